"""Every setting comes from the environment; docs/configuration.md lists the variables."""

from pathlib import Path
from typing import Any

import environ

from reviewapp.runtime import environment as env
from reviewapp.runtime import folders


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
ERRATA_MAX_FILE_MB = env.whole_number("ERRATA_MAX_FILE_MB", 200)
ERRATA_MAX_PAGES = env.whole_number("ERRATA_MAX_PAGES", 2000)
ERRATA_MAX_ZIP_FILES = env.whole_number("ERRATA_MAX_ZIP_FILES", 500)
ERRATA_READ_SECONDS = env.whole_number("ERRATA_READ_SECONDS", 600)
ERRATA_READ_MEMORY_MB = env.whole_number("ERRATA_READ_MEMORY_MB", 2048)
ERRATA_LLM_MODEL = env.text("ERRATA_LLM_MODEL")
ERRATA_LLM_API_BASE = env.text("ERRATA_LLM_API_BASE")
ERRATA_LLM_API_KEY = env.secret("ERRATA_LLM_API_KEY")

# Database and broker

_database_url = env.secret("DATABASE_URL")
ERRATA_EMBEDDED_DATABASE = not _database_url
ERRATA_POSTGRES_BIN = env.folder("ERRATA_POSTGRES_BIN", Path()) if env.text("ERRATA_POSTGRES_BIN") else None
ERRATA_POSTGRES_USER = env.text("ERRATA_POSTGRES_USER", "nobody")
# Our queries are short, so compiling them costs more than it saves.
ERRATA_POSTGRES_OPTIONS = {"jit": "off", "shared_buffers": "256MB", "work_mem": "16MB", "random_page_cost": "1.1"}
_embedded = {"NAME": "errata", "USER": "errata", "HOST": str(folders.socket_dir(ERRATA_DATA_DIR)), "PORT": 5432}
DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        **(environ.Env.db_url_config(_database_url) if _database_url else _embedded),
        "ENGINE": "reviewapp.runtime.postgres",
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ERRATA_BROKER_URL = env.secret("ERRATA_BROKER_URL")

# Django

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.postgres",
    "django.contrib.humanize",
    "django_htmx",
    "ninja",
    "memory",
    "reviewapp.runtime",
    "reviewapp.jobs",
    "reviewapp.accounts",
    "reviewapp.audit",
    "reviewapp.catalog",
    "reviewapp.documents",
    "reviewapp.api",
    "reviewapp.learning",
    "reviewapp.desk",
    "reviewapp.governance",
    "reviewapp.dashboards",
    "reviewapp.exports",
    "reviewapp.demo",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "reviewapp.runtime.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "reviewapp.accounts.middleware.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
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
                "reviewapp.accounts.permissions.context",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSET_DIR / "static"]
WHITENOISE_USE_FINDERS = True
TIME_ZONE = env.text("ERRATA_TIME_ZONE", "UTC")
USE_I18N = False
DATA_UPLOAD_MAX_NUMBER_FILES = ERRATA_MAX_ZIP_FILES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

# Access

DEBUG = env.switch("ERRATA_DEBUG", False)
SECRET_KEY = env.secret("ERRATA_SECRET_KEY") or folders.stored_secret(ERRATA_DATA_DIR / "secret-key")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "accounts:login"
LOGIN_REDIRECT_URL = "/"
