"""The web application. Each request's sync code runs in a thread of its own, with a connection from the pool."""

import os

import django
from django.conf import settings
from django.db import connections

from reviewapp.web.body_limit import BodyLimit
from reviewapp.web.handler import OneThreadHandler

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewapp.settings")
django.setup(set_prefix=False)
application = BodyLimit(OneThreadHandler(), megabytes=settings.ERRATA_MAX_FILE_MB)

# Only the web processes use a pool. A worker's locks belong to its session, so it must keep one connection.
connections.settings["default"]["OPTIONS"]["pool"] = {
    "min_size": min(2, settings.ERRATA_WEB_CONNECTIONS),
    "max_size": settings.ERRATA_WEB_CONNECTIONS,
    "timeout": 15,
    # The pool waits ever longer between tries. Giving up early makes it start afresh soon after an outage.
    "reconnect_timeout": 2,
}
