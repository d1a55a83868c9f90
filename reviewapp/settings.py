"""Every setting comes from the environment; docs/configuration.md lists the variables."""

import hashlib
import os
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from reviewapp.base import environment as env
from reviewapp.base import folders

# A wheel carries templates and static files inside the package; a checkout has them beside it.
PACKAGE_DIR = Path(__file__).resolve().parent
ASSET_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

# Folders

ERRATA_HOME = env.folder("ERRATA_HOME", folders.default_home())
ERRATA_DATA_DIR = env.folder("ERRATA_DATA_DIR", ERRATA_HOME / "data")
ERRATA_CACHE_DIR = env.folder("ERRATA_CACHE_DIR", ERRATA_DATA_DIR / "cache")
MEDIA_ROOT = ERRATA_DATA_DIR / "files"
folders.prepare_data_dir(ERRATA_DATA_DIR, ERRATA_CACHE_DIR, MEDIA_ROOT)

# Reading and remembering

ERRATA_MEMORY = env.switch("ERRATA_MEMORY", True)
ERRATA_EMBEDDING_MODEL = env.text("ERRATA_EMBEDDING_MODEL", "Xenova/all-MiniLM-L6-v2")
ERRATA_MAX_FILE_MB = env.whole_number("ERRATA_MAX_FILE_MB", 200)
ERRATA_MAX_PAGES = env.whole_number("ERRATA_MAX_PAGES", 2000)
ERRATA_MAX_ZIP_FILES = env.whole_number("ERRATA_MAX_ZIP_FILES", 500)
ERRATA_READ_SECONDS = env.whole_number("ERRATA_READ_SECONDS", 600)
ERRATA_READ_MEMORY_MB = env.whole_number("ERRATA_READ_MEMORY_MB", 2048)
ERRATA_LLM_MODEL = env.text("ERRATA_LLM_MODEL")
ERRATA_LLM_API_BASE = env.url("ERRATA_LLM_API_BASE")
ERRATA_LLM_API_KEY = env.secret("ERRATA_LLM_API_KEY")
ERRATA_LLM_PROTOCOL = env.choice("ERRATA_LLM_PROTOCOL", ("auto", "tools", "schema", "prompt"), "auto")
ERRATA_LLM_TIMEOUT = env.whole_number("ERRATA_LLM_TIMEOUT", 60)
ERRATA_LLM_ATTEMPTS = env.whole_number("ERRATA_LLM_ATTEMPTS", 3)

# Database and broker

_own_database = env.database("DATABASE_URL")
ERRATA_EMBEDDED_DATABASE = not _own_database
ERRATA_POSTGRES_BIN = env.folder("ERRATA_POSTGRES_BIN", Path()) if env.text("ERRATA_POSTGRES_BIN") else None
ERRATA_POSTGRES_USER = env.text("ERRATA_POSTGRES_USER", "nobody")
# JIT is off because our queries are short, so compiling them costs more than it saves.
ERRATA_POSTGRES_OPTIONS = {"jit": "off", "shared_buffers": "256MB", "work_mem": "16MB", "random_page_cost": "1.1"}
_embedded = {"NAME": "errata", "USER": "errata", "HOST": str(folders.socket_dir(ERRATA_DATA_DIR)), "PORT": 5432}
DATABASES: dict[str, dict[str, Any]] = {
    "default": {**(_own_database or _embedded), "ENGINE": "reviewapp.base.postgres"}
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ERRATA_WEB_WORKERS = env.whole_number("ERRATA_WEB_WORKERS", 4)
ERRATA_WEB_CONNECTIONS = env.whole_number("ERRATA_WEB_CONNECTIONS", 10)
ERRATA_BROKER_URL = env.url("ERRATA_BROKER_URL", schemes=("redis", "rediss"), is_secret=True)
ERRATA_WORKERS = {
    "documents": env.whole_number("ERRATA_DOCUMENT_WORKERS", min(os.cpu_count() or 1, 4)),
    "scans": env.whole_number("ERRATA_SCAN_WORKERS", 1),
    "model": env.whole_number("ERRATA_MODEL_WORKERS", 4 if ERRATA_LLM_MODEL else 1),
    "learning": env.whole_number("ERRATA_LEARNING_WORKERS", 1),
    "notices": env.whole_number("ERRATA_NOTICE_WORKERS", 1),
    "background": env.whole_number("ERRATA_BACKGROUND_WORKERS", 1),
}
ERRATA_WORKER_MEMORY_MB = env.whole_number("ERRATA_WORKER_MEMORY_MB", 1500)

# Originals

_in_folder = {"BACKEND": "reviewapp.base.storage.DurableStorage"}
_in_bucket = {
    "BACKEND": "storages.backends.s3.S3Storage",
    "OPTIONS": {
        "bucket_name": env.text("ERRATA_S3_BUCKET"),
        "endpoint_url": env.url("ERRATA_S3_ENDPOINT") or None,
        "region_name": env.text("ERRATA_S3_REGION") or None,
        "access_key": env.secret("ERRATA_S3_ACCESS_KEY") or None,
        "secret_key": env.secret("ERRATA_S3_SECRET_KEY") or None,
        "location": env.text("ERRATA_S3_PREFIX").strip("/"),
        "max_memory_size": 8 * 2**20,
    },
}
if not env.text("ERRATA_S3_BUCKET") and any(env.text(name) for name in os.environ if name.startswith("ERRATA_S3_")):
    raise ImproperlyConfigured("The ERRATA_S3_* variables need ERRATA_S3_BUCKET.")
STORAGES = {
    "default": _in_bucket if env.text("ERRATA_S3_BUCKET") else _in_folder,
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

# Django

INSTALLED_APPS = [
    "memory",
    "memory.playbooks",
    "memory.facts.judging",
    "reviewapp.jobs",
    "reviewapp.accounts",
    "reviewapp.catalog",
    "reviewapp.documents",
    "reviewapp.audit",
    "reviewapp.notices",
    "reviewapp.learning",
    "reviewapp.agent",
    "reviewapp.tallies",
    "reviewapp.workflow",
    "reviewapp.administration",
    "reviewapp.memory_admin",
    "reviewapp.history_import",
    "reviewapp.demo",
    "reviewapp.screens",
    "reviewapp.cli",
    *env.apps("ERRATA_EXTRA_APPS"),
    # These come last, so that our commands take the place of theirs.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.postgres",
    "django.contrib.humanize",
    "django_htmx",
    "ninja",
]
MIDDLEWARE = [
    "reviewapp.web.probes.answer_probes",
    "reviewapp.web.middleware.log_and_time",
    "reviewapp.web.middleware.stream_in_pieces",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "reviewapp.web.middleware.content_security_policy",
    "reviewapp.web.repeated_forms.answer_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "reviewapp.web.login_required.LoginRequired",
    "reviewapp.web.middleware.keep_private",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "reviewapp.web.error_pages.Refusals",
]
ROOT_URLCONF = "reviewapp.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSET_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "reviewapp.web.permissions.context",
                "reviewapp.memory_admin.waiting_facts.context",
            ],
            "builtins": ["reviewapp.web.display"],
        },
    }
]
_in_process = "django.core.cache.backends.locmem.LocMemCache"
CACHES = {
    "default": {"BACKEND": _in_process},
    "template_fragments": {"BACKEND": _in_process, "LOCATION": "fragments", "OPTIONS": {"MAX_ENTRIES": 5000}},
}
# The address changes whenever a file does, so browsers can cache the files without asking about each again.
STATIC_URL = f"/static/{folders.fingerprint(ASSET_DIR / 'static')}/"
STATICFILES_DIRS = [ASSET_DIR / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 7 * 24 * 3600
TIME_ZONE = env.time_zone("ERRATA_TIME_ZONE")
USE_I18N = False
DATA_UPLOAD_MAX_NUMBER_FILES = ERRATA_MAX_ZIP_FILES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
# Room for the JSON of the longest table.
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20

# Access

DEBUG = env.switch("ERRATA_DEBUG", False)
SECRET_KEY = env.secret("ERRATA_SECRET_KEY") or folders.stored_secret(ERRATA_DATA_DIR / "secret-key")
AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = "accounts:login"
LOGIN_REDIRECT_URL = "/"
CSRF_FAILURE_VIEW = "reviewapp.web.error_pages.csrf_failure"
SESSION_COOKIE_AGE = env.whole_number("ERRATA_SESSION_HOURS", 12) * 3600
# Each instance names its cookie differently. Browsers share cookies between ports, so two instances on one machine
# would otherwise sign each other out.
SESSION_COOKIE_NAME = f"errata_{hashlib.sha256(f'cookie {SECRET_KEY}'.encode()).hexdigest()[:8]}"

ERRATA_PUBLIC_URL = env.origin("ERRATA_PUBLIC_URL")
ERRATA_TRUSTED_PROXIES = env.networks("ERRATA_TRUSTED_PROXIES") or ["127.0.0.1", "::1"]
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.names("ERRATA_ALLOWED_HOSTS")]
if ERRATA_PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(ERRATA_PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [ERRATA_PUBLIC_URL]
if ERRATA_PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(ERRATA_PUBLIC_URL).netloc
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

ERRATA_OIDC_ISSUER = env.url("ERRATA_OIDC_ISSUER")
ERRATA_OIDC_CLIENT_ID = env.text("ERRATA_OIDC_CLIENT_ID")
ERRATA_OIDC_CLIENT_SECRET = env.secret("ERRATA_OIDC_CLIENT_SECRET")
ERRATA_OIDC_SCOPES = env.text("ERRATA_OIDC_SCOPES", "openid profile email")
ERRATA_OIDC_GROUPS_CLAIM = env.text("ERRATA_OIDC_GROUPS_CLAIM", "groups")
ERRATA_OIDC_GROUPS = {
    role: env.names(f"ERRATA_OIDC_{role.upper()}_GROUPS") for role in ("admin", "reviewer", "manager")
}
ERRATA_PASSWORD_LOGIN = env.switch("ERRATA_PASSWORD_LOGIN", True)
if ERRATA_OIDC_ISSUER and not (ERRATA_OIDC_CLIENT_ID and any(ERRATA_OIDC_GROUPS.values())):
    raise ImproperlyConfigured(
        "ERRATA_OIDC_ISSUER needs ERRATA_OIDC_CLIENT_ID and, for some role, ERRATA_OIDC_*_GROUPS."
    )
if not (ERRATA_PASSWORD_LOGIN or ERRATA_OIDC_ISSUER):
    raise ImproperlyConfigured("With ERRATA_PASSWORD_LOGIN off and no ERRATA_OIDC_ISSUER, nobody could sign in.")

# Notices

ERRATA_SLACK_TOKEN = env.secret("ERRATA_SLACK_TOKEN")
ERRATA_SLACK_CHANNEL = env.text("ERRATA_SLACK_CHANNEL")
if bool(ERRATA_SLACK_TOKEN) != bool(ERRATA_SLACK_CHANNEL):
    raise ImproperlyConfigured("ERRATA_SLACK_TOKEN and ERRATA_SLACK_CHANNEL must be set together.")
ERRATA_SLACK_API_URL = (env.url("ERRATA_SLACK_API_URL") or "https://slack.com/api").rstrip("/") + "/"
_mail_url = env.url("ERRATA_EMAIL_URL", schemes=("smtp", "smtp+tls", "smtp+ssl"), is_secret=True)
ERRATA_EMAIL = bool(_mail_url)
if ERRATA_EMAIL:
    _mail = urlsplit(_mail_url)
    EMAIL_HOST = _mail.hostname
    EMAIL_PORT = _mail.port or {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}[_mail.scheme]
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = unquote(_mail.username or ""), unquote(_mail.password or "")
    EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.scheme == "smtp+tls", _mail.scheme == "smtp+ssl"
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.text("ERRATA_EMAIL_FROM", f"errata@{urlsplit(ERRATA_PUBLIC_URL).hostname or 'localhost'}")

# Logs

_log_level = env.choice("ERRATA_LOG_LEVEL", ("debug", "info", "warning", "error"), "warning").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": ["levelname", "name", "process", "message"],
            "rename_fields": {"levelname": "level", "name": "logger", "process": "pid", "exc_info": "traceback"},
            "timestamp": "time",
        },
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": env.choice("ERRATA_LOG_FORMAT", ("text", "json"), "text"),
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        **{package: {"level": _log_level} for package in ("reviewapp", "memory", "extraction")},
        "django": {"handlers": [], "level": "ERROR"},
        "psycopg": {"level": "ERROR"},
    },
}
