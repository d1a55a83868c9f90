"""Strict readers for environment variables: a bad value stops start-up with the variable's name."""

import ipaddress
import os
import zoneinfo
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

ON, OFF = ("on", "true", "yes", "1"), ("off", "false", "no", "0")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def secret(name: str) -> str:
    """The variable, or the content of the file that NAME_FILE points to."""
    if file := text(f"{name}_FILE"):
        try:
            return Path(file).read_text(encoding="utf-8-sig").strip()
        except (OSError, UnicodeError) as error:
            raise ImproperlyConfigured(f"{name}_FILE cannot be read: {error}") from None
    return text(name)


def choice(name: str, choices: Sequence[str], default: str) -> str:
    value = text(name, default).lower()
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}, not {text(name)!r}.")
    return value


def switch(name: str, default: bool) -> bool:
    return choice(name, ON + OFF, "on" if default else "off") in ON


def whole_number(name: str, default: int, *, least: int = 1) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def names(name: str) -> list[str]:
    return [part.strip() for part in text(name).split(",") if part.strip()]


def networks(name: str) -> list[str]:
    for each in names(name):
        try:
            ipaddress.ip_network(each)
        except ValueError:
            raise ImproperlyConfigured(
                f"{name} must list addresses or networks, such as 10.0.0.8 or 10.0.0.0/24, not {each!r}."
            ) from None
    return names(name)


def apps(name: str) -> list[str]:
    """Checks only each app's top package, because importing the rest would need the settings."""
    for each in names(name):
        if not (package := each.partition(".")[0]) or find_spec(package) is None:
            raise ImproperlyConfigured(f"{name} must list apps that are installed or on PYTHONPATH, not {each!r}.")
    return names(name)


def folder(name: str, default: Path) -> Path:
    return Path(text(name) or default).expanduser().resolve()


def url(name: str, *, schemes: Sequence[str] = ("https", "http"), is_secret: bool = False) -> str:
    value = secret(name) if is_secret else text(name)
    try:
        parts = urlsplit(value)
        valid = parts.scheme in schemes and parts.port != 0 and "://" in value
    except ValueError:
        valid = False
    if value and not valid:
        # The value may hold a password, so it is not repeated.
        raise ImproperlyConfigured(
            f"{name} must be a URL that starts with {' or '.join(f'{scheme}://' for scheme in schemes)}, "
            "with any special characters in its password percent-encoded."
        )
    return value


def origin(name: str) -> str:
    """A site's address as a browser reports it: in lower case, without a path or the scheme's usual port."""
    if not (value := url(name)):
        return ""
    parts = urlsplit(value.lower())
    if parts.path.strip("/") or parts.query or not parts.hostname:
        raise ImproperlyConfigured(f"{name} must be a host with no path, such as https://errata.example.com.")
    return f"{parts.scheme}://{parts.netloc.removesuffix(':443' if parts.scheme == 'https' else ':80')}"


def database(name: str) -> dict[str, Any]:
    if not (value := url(name, schemes=("postgresql", "postgres"), is_secret=True)):
        return {}
    config: dict[str, Any] = environ.Env.db_url_config(value)
    if not config.get("NAME"):
        raise ImproperlyConfigured(f"{name} must end in a database's name, as in postgresql://user@host/errata.")
    config["OPTIONS"] = {"connect_timeout": 10, **config.get("OPTIONS", {})}
    return config


def time_zone(name: str) -> str:
    value = text(name, "UTC")
    try:
        zoneinfo.ZoneInfo(value)
    except (KeyError, ValueError, OSError):
        raise ImproperlyConfigured(f"{name} must name a time zone, such as Europe/London, not {value!r}.") from None
    return value
