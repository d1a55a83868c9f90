"""The Celery application. Its one task drains a queue of jobs; reviewapp.jobs keeps the jobs themselves."""

import os

from celery import Celery

from reviewapp.jobs import broker
from reviewapp.jobs.registry import QUEUES

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewapp.settings")

app = Celery("errata", fixups=[])
app.conf.update(
    broker_read_url=broker.url(),
    broker_write_url=broker.url(),
    broker_transport_options=broker.transport_options(),
    broker_connection_max_retries=None,
    task_queues={name: {"exchange": name, "routing_key": name} for name in QUEUES},
    task_default_queue="background",
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)
