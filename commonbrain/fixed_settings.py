"""The settings that are the same in every installation."""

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

# Signing in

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
MFA_TOTP_TOLERANCE = 1  # a code still works for half a minute after the app has moved on
MFA_ALLOW_UNVERIFIED_EMAIL = True
# "ip" may be a whole office. "key" is one account, for which wrong passwords and wrong codes count apart.
ACCOUNT_RATE_LIMITS = {
    "login": "120/m/ip",
    "login_failed": "60/m/ip,10/10m/key",
    "signup": "60/m/ip",
    "reset_password": "20/m/ip,5/m/key",
    "reset_password_from_key": "20/m/ip",
    "change_password": "5/m/user",
    "register_client": "60/m/ip",
}

SILENCED_SYSTEM_CHECKS = [
    # The redirect to HTTPS is the proxy's. We only hear plain HTTP: from it, and from probes and tools on loopback.
    "security.W008",
    # HSTS is on for our host. Its subdomains, and browsers' preload list, are for the domain's owner to pledge.
    "security.W005",
    "security.W021",
    # Command-line clients need http://127.0.0.1 as a redirect. accounts.oauth.clients refuses http to any other host.
    "oauth2_provider.W008",
]

# The sweeps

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
