"""The settings that come from the environment. docs/operating.md lists them."""

import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from commonbrain import folders, model_settings, signin_settings
from commonbrain.fixed_settings import *  # noqa: F403
from commonbrain.operating.options import read_count, read_options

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
# Not by `env`, which takes a value that starts with $ for another variable's name.
SECRET_KEY = os.environ.get("COMMONBRAIN_SECRET_KEY") or folders.stored_secret(DATA_DIR)

# The address. Without the setting, it is the one that `serve` last listened on.

ADDRESS_FILE = DATA_DIR / "address"
PUBLIC_URL_IS_SET = bool(env.str("COMMONBRAIN_PUBLIC_URL", ""))
PUBLIC_URL = env.str("COMMONBRAIN_PUBLIC_URL", "").strip().rstrip("/").lower() or (
    ADDRESS_FILE.read_text() if ADDRESS_FILE.exists() else "http://127.0.0.1:8000"
)
if not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-fA-F:.]+(%\w+)?\])(:[0-9]{1,5})?", PUBLIC_URL):
    raise ImproperlyConfigured("COMMONBRAIN_PUBLIC_URL must be like https://brain.example.com, with no path.")
_host = urlsplit(PUBLIC_URL).hostname or ""
ALLOWED_HOSTS = [f"[{_host}]" if ":" in _host else _host, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SESSION_COOKIE_SECURE else 0
# Browsers share cookies between the ports of one host, and Django's default names are in every Django app.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "commonbrain_session", "commonbrain_csrf"
TRUSTED_PROXIES = env.list("COMMONBRAIN_TRUSTED_PROXIES", default=["127.0.0.1", "::1"])
WEB_PROCESSES = read_count(env, "WEB_PROCESSES", 1)
CALLS_PER_MINUTE = read_count(env, "CALLS_PER_MINUTE", 12_000)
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
DEFAULT_FROM_EMAIL = env.str("COMMONBRAIN_MAIL_FROM", "") or f"Commonbrain <commonbrain@{_host}>"

# Signing in

OPEN_SIGNUP = env.bool("COMMONBRAIN_OPEN_SIGNUP", False)
OIDC = signin_settings.read_oidc(env)
MFA_TOTP_ISSUER = f"Commonbrain ({_host})"
OAUTH2_PROVIDER = signin_settings.oauth_provider(issuer=PUBLIC_URL)

# Logs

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
