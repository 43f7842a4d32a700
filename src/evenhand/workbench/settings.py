"""Django's settings that are the same for every workspace. `startup` adds the rest."""

from pathlib import Path

from evenhand.workbench import limits
from evenhand.workbench.exposure import Exposure
from evenhand.workbench.workspace import Workspace

# Read these three through `evenhand.workbench.current`.
EVENHAND_WORKSPACE: Workspace | None = None
EVENHAND_EXPOSURE = Exposure()
EVENHAND_HOUSE_STYLE: Path | None = None

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "evenhand.workbench",
    "evenhand.workbench.accounts",
    "evenhand.workbench.jobs",
    "evenhand.workbench.collections",
    "evenhand.workbench.reading",
    "evenhand.workbench.studies",
    "evenhand.workbench.comparing",
    "evenhand.workbench.labelstudio",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "evenhand.workbench.guard.guard",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "evenhand.workbench.jobs.priority.requests_first",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "evenhand.workbench.accounts.middleware.AccessMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
ROOT_URLCONF = "evenhand.workbench.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

# `guard` checks the host, by rules that a list cannot state.
ALLOWED_HOSTS = ["*"]
AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]
LOGIN_URL = "/login/"
# Cookies ignore ports, so the usual names would clash with other sites on this machine.
SESSION_COOKIE_NAME = "evenhand_session"
CSRF_COOKIE_NAME = "evenhand_csrf"
CSRF_FAILURE_VIEW = "evenhand.workbench.refusals.stale_form"
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.BODY_BYTES
DATA_UPLOAD_MAX_NUMBER_FILES = limits.UPLOAD_FILES

# Served from the package itself, so there is nothing to collect.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0
WHITENOISE_ALLOW_ALL_ORIGINS = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "()": "evenhand.render.escape.SafeFormatter",
            "fmt": "%(asctime)s %(levelname)s %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "loggers": {
        name: {"handlers": ["stderr"], "level": "ERROR"}
        for name in ("django", "waitress", "evenhand.workbench")
    },
}
