"""The Celery application. Its one task runs the next due job of a queue; reviewapp.jobs keeps the jobs."""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewapp.settings")

app = Celery("errata", broker=settings.ERRATA_BROKER_URL or "memory://", fixups=[])
