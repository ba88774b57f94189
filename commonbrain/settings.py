"""Every setting comes from the environment. docs/operating.md lists them."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from commonbrain import folders, model_settings, signin_settings
from commonbrain.operating.options import read_options

env = environ.Env()

# These libraries report to their makers unless they are told not to, before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# A download by Xet can't be cancelled.
os.environ["HF_HUB_DISABLE_XET"] = "1"
# Our matrices are tiny: a pool of threads for them only spins.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

DATA_DIR = Path(env.str("COMMONBRAIN_DATA_DIR", "") or folders.default_data_folder()).expanduser().resolve()
CACHE_DIR = Path(env.str("COMMONBRAIN_CACHE_DIR", "") or folders.default_cache_folder()).expanduser().resolve()
SOCKET_DIR = folders.socket_folder(DATA_DIR)
SECRET_KEY = env.str("COMMONBRAIN_SECRET_KEY", "") or folders.stored_secret(DATA_DIR)

# The address. Without the setting, it is the one that `serve` last listened on.

ADDRESS_FILE = DATA_DIR / "address"
PUBLIC_URL_IS_SET = bool(env.str("COMMONBRAIN_PUBLIC_URL", ""))
PUBLIC_URL = env.str("COMMONBRAIN_PUBLIC_URL", "").strip().rstrip("/").lower() or (
    ADDRESS_FILE.read_text() if ADDRESS_FILE.exists() else "http://127.0.0.1:8000"
)
_public = urlsplit(PUBLIC_URL)
if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
    raise ImproperlyConfigured("COMMONBRAIN_PUBLIC_URL must be like https://brain.example.com, with no path.")
ALLOWED_HOSTS = [f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname]
ALLOWED_HOSTS += ["localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SESSION_COOKIE_SECURE else 0
# Browsers share cookies between the ports of one host, and Django's default names are in every Django app.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "commonbrain_session", "commonbrain_csrf"
TRUSTED_PROXIES = env.list("COMMONBRAIN_TRUSTED_PROXIES", default=["127.0.0.1", "::1"])
WEB_PROCESSES = env.int("COMMONBRAIN_WEB_PROCESSES", 1)
OPERATING = read_options(env)

# Postgres and Redis

EMBEDDED_POSTGRES = not env.str("DATABASE_URL", "")
EMBEDDED_REDIS = not env.str("REDIS_URL", "")
_database: dict[str, Any] = (
    {"NAME": "commonbrain", "USER": "commonbrain", "HOST": str(SOCKET_DIR / "postgres"), "PORT": 5432}
    if EMBEDDED_POSTGRES
    else env.db_url("DATABASE_URL")
)
_session_options = [
    "-c plan_cache_mode=force_generic_plan",  # see foundation.sql
    "-c jit=off",  # compiling takes longer than any of our queries
    "-c hnsw.iterative_scan=relaxed_order",  # or an index gives no more than ef_search rows, dead ones included
    _database.get("OPTIONS", {}).pop("options", ""),
]
DATABASES = {
    "default": {
        **_database,
        "ENGINE": "django.db.backends.postgresql",
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": {
            # A server that has vanished from the network is given up on within seconds.
            "connect_timeout": 2,
            "tcp_user_timeout": 5000,
            "keepalives_idle": 5,
            "keepalives_interval": 1,
            "prepare_threshold": 0,
            "options": " ".join(_session_options),
            **_database.get("OPTIONS", {}),
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# In Postgres, so that signing in, and its rate limits, work while Redis is down.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "foundation_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

_redis_url = env.str("REDIS_URL", "") or f"unix://{SOCKET_DIR / 'redis.sock'}"
CELERY_BROKER_URL = _redis_url.replace("unix://", "redis+socket://")
# A request that wakes a worker must not wait on a Redis that is down.
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 1}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in {
        "brain.tend_model": 5,
        "brain.compute_vectors": 5,
        "brain.compute_review_vectors": 30,
        "brain.run_imports": 5,
        "brain.run_captures": 5,
        "brain.release_held": 5,
        "brain.run_upkeep": 30,
        "brain.send_alerts": 5,
        "brain.clear_expired": 600,
        "accounts.send_mail": 30,
        "accounts.clear_expired": 600,
    }.items()
}

# The memory


def _model(variable: str, default: str) -> str:
    name = env.str(variable, "") or default
    return "" if name == "none" else str(Path(name).expanduser().resolve()) if name[0] in "/.~" else name


BUILT_IN_MODEL = "Xenova/all-MiniLM-L6-v2"
_embedding = model_settings.read_embedding(env, local_model=_model("COMMONBRAIN_EMBEDDING_MODEL", BUILT_IN_MODEL))
EMBEDDING_PROVIDER, EMBEDDING_MODEL, EMBEDDING_URL, EMBEDDING_KEY, EMBEDDING_BATCH, EMBEDDING_TIMEOUT = _embedding
RERANKER_MODEL = _model("COMMONBRAIN_RERANKER_MODEL", "Xenova/ms-marco-MiniLM-L-6-v2")
BACKGROUND_URL, BACKGROUND_MODEL, BACKGROUND_KEY, BACKGROUND_TIMEOUT = model_settings.read_background(env)

# Mail and webhooks

ALLOW_PRIVATE_WEBHOOKS = env.bool("COMMONBRAIN_ALLOW_PRIVATE_WEBHOOKS", False)
_smtp_url = env.str("COMMONBRAIN_SMTP_URL", "")
SENDS_MAIL = bool(_smtp_url)
if SENDS_MAIL:
    vars().update(env.email_url_config(_smtp_url))
EMAIL_BACKEND = "accounts.mail.OutboxBackend"
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("COMMONBRAIN_MAIL_FROM", "") or f"Commonbrain <commonbrain@{_public.hostname}>"

# Signing in

OPEN_SIGNUP = env.bool("COMMONBRAIN_OPEN_SIGNUP", False)
AUTH_USER_MODEL = "accounts.Person"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL, LOGIN_REDIRECT_URL = "account_login", "memory"
ACCOUNT_ADAPTER = "accounts.web.adapter.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
# An address grants nothing by itself: joining a team always takes a link.
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
ACCOUNT_RATE_LIMITS = signin_settings.RATE_LIMITS
OIDC = signin_settings.read_oidc(env)
MFA_TOTP_ISSUER = f"Commonbrain ({_public.hostname})"
MFA_TOTP_TOLERANCE = 1  # a code still works for half a minute after the app has moved on
MFA_ALLOW_UNVERIFIED_EMAIL = True
SILENCED_SYSTEM_CHECKS = signin_settings.SILENCED_CHECKS

OAUTH2_PROVIDER = {
    "OAUTH2_VALIDATOR_CLASS": "accounts.oauth.validator.Validator",
    "ACCESS_TOKEN_GENERATOR": "accounts.oauth.validator.new_access_token",
    "REFRESH_TOKEN_GENERATOR": "accounts.oauth.validator.new_refresh_token",
    "ACCESS_TOKEN_EXPIRE_SECONDS": 3600,
    "REFRESH_TOKEN_EXPIRE_SECONDS": 90 * 24 * 3600,
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
    "SCOPES": {"read": "Read", "propose": "Propose"},
    "OIDC_ISS_ENDPOINT": PUBLIC_URL,
    "ALLOWED_REDIRECT_URI_SCHEMES": ["https", "http", "cursor", "vscode", "vscode-insiders", "windsurf", "zed"],
    "ALLOW_LOCALHOST_LOOPBACK": True,
    "COMPLIANT_BCP_RFC9700_ACCESS_TOKEN_TRANSPORT": True,
    "CIMD_ENABLED": True,
    "CIMD_METADATA_FETCHER": "accounts.oauth.clients.MetadataFetcher",
    "CIMD_REGISTRATION_PERMISSION_CLASSES": ["accounts.oauth.clients.OnlyAtConsent"],
    "CIMD_MAX_CONCURRENT_FETCHES": 2,
    **{
        f"COMPLIANT_BCP_RFC9700_{rule}": True
        for rule in ("IMPLICIT_GRANT", "PASSWORD_GRANT", "PKCE_METHOD", "AUTHZ_RESPONSE_ISS", "TOKEN_STORAGE")
    },
}

# Pages and REST

INSTALLED_APPS = [
    "commonbrain",
    "brain",
    "accounts",
    "foundation",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "oauth2_provider",
]
MIDDLEWARE = [
    "commonbrain.operating.requests.note_route",
    "django.middleware.security.SecurityMiddleware",
    "foundation.middleware.page_policy",
    "django.middleware.common.CommonMiddleware",
    "commonbrain.limits.refuse_large_bodies",
    "brain.api.middleware.rest_shortcut",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "accounts.web.sessions.require_provider",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "commonbrain.urls"
APPEND_SLASH = False
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS, DATA_UPLOAD_MAX_NUMBER_FILES = 20_000, 1000  # a large group's people; a folder of notes
CALLS_PER_MINUTE = env.int("COMMONBRAIN_CALLS_PER_MINUTE", 12_000)
FORM_RENDERER = "foundation.forms.Renderer"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["foundation.components", "django.contrib.humanize.templatetags.humanize"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "accounts.web.context.site",
                "brain.web.context.waiting",
            ],
        },
    }
]
# Served from the packages themselves, so that there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
TIME_ZONE = "UTC"
USE_I18N = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["brain.api.authentication.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["brain.api.authentication.HasActor"],
    "DEFAULT_PARSER_CLASSES": ["brain.api.formats.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["brain.api.formats.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "brain.api.formats.AlwaysJson",
    "DEFAULT_SCHEMA_CLASS": "brain.api.schema.Schema",
    "EXCEPTION_HANDLER": "brain.api.problems.answer_exception",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Commonbrain",
    "DESCRIPTION": "A team's shared memory for AI agents. Scopes are read, propose and admin; each includes the last.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_PATCH": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "/static/favicon.svg",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": "foundation.logs.DiscreetFormatter", "fmt": "%(asctime)s %(levelname)s %(message)s"},
        "json": {"()": "foundation.logs.JsonFormatter"},
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": OPERATING.log_format}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "huggingface_hub": {"level": "ERROR"},
    },
}
