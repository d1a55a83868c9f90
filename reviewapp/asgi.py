"""The web application. Each request's sync code runs in a thread of its own, with a connection from the pool."""

import os

from django.conf import settings
from django.core.asgi import get_asgi_application
from django.db import connections

from reviewapp.web.body_limit import BodyLimit

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewapp.settings")
application = BodyLimit(get_asgi_application(), megabytes=settings.ERRATA_MAX_FILE_MB)

# Only the web processes use a pool. A worker's locks belong to its session, so it must keep one connection.
connections.settings["default"]["OPTIONS"]["pool"] = {
    "min_size": min(2, settings.ERRATA_WEB_CONNECTIONS),
    "max_size": settings.ERRATA_WEB_CONNECTIONS,
    "timeout": 15,
    # The pool waits ever longer between tries. Giving up early makes it start afresh soon after an outage.
    "reconnect_timeout": 2,
}
