"""The processes that make up an instance: web, workers and beat."""

import functools
import gc
import os
import shutil
import socket
import time
from collections.abc import Iterable
from pathlib import Path

import uvicorn
from django.conf import settings
from django.core.management import CommandError
from django.template.loader import get_template
from django.urls import get_resolver, reverse

from extraction.pdf.readers import READERS
from reviewapp.base import storage
from reviewapp.jobs import broker
from reviewapp.jobs.beat import run_beat
from reviewapp.jobs.worker import Worker, preload
from reviewapp.server.supervisor import Child, Supervisor

# How long to wait for the port, which the web process of a killed instance takes a moment to release.
WAIT_FOR_PORT_SECONDS = 4
# The processes that draw pages run at a lower priority than the web processes, and a higher one than jobs.
READER_NICENESS = 7
# Python's garbage collector runs less often than by default, which interrupts one request dozens of times.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    deadline = time.monotonic() + WAIT_FOR_PORT_SECONDS
    while True:
        try:
            listener = socket.create_server((host, port), family=family, backlog=1024)
        except OverflowError:
            raise CommandError(f"A port is a number from 0 to 65535, not {port}.") from None
        except OSError as error:
            if time.monotonic() > deadline:
                raise CommandError(f"Cannot listen: {error.strerror}. Choose another port with --port.") from None
            time.sleep(0.2)
        else:
            # Accepted connections inherit TCP_NODELAY. Without it, each answer on a kept-alive connection is delayed by
            # 40 ms.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener


def web(listener: socket.socket) -> list[Child]:
    """There are several even on a small machine, because one process runs only one request's Python at a time."""
    _share_metrics(settings.ERRATA_DATA_DIR / "metrics" / str(listener.getsockname()[1]))
    _preload_screens()
    return [Child("web", functools.partial(_run_web, listener)) for _ in range(settings.ERRATA_WEB_WORKERS)]


def _share_metrics(folder: Path) -> None:
    """Gives the web processes one folder for their counts. prometheus_client reads the variable after the fork."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(folder)


def _preload_screens() -> None:
    """Loads the URLs and templates before the fork, so that no process does it during its first request."""
    get_resolver().check()
    reverse("queue:queue")
    templates = settings.ASSET_DIR / "templates"
    for path in templates.rglob("*.html"):
        get_template(path.relative_to(templates).as_posix())


def _run_web(listener: socket.socket) -> None:
    from reviewapp.asgi import application

    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    READERS.niceness = READER_NICENESS
    READERS.warm_up(1)
    config = uvicorn.Config(
        application,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=settings.ERRATA_TRUSTED_PROXIES,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    uvicorn.Server(config).run(sockets=[listener])


def workers(queues: Iterable[str]) -> list[Child]:
    preload()
    return [
        Child(f"{queue} worker", Worker(queue).run) for queue in queues for _ in range(settings.ERRATA_WORKERS[queue])
    ]


def beat() -> Child:
    return Child("beat", run_beat)


def run_separately(children: Iterable[Child]) -> None:
    """Runs one kind of process. The instance's other processes are other commands, perhaps on other machines."""
    if broker.is_embedded() and not settings.ERRATA_EMBEDDED_DATABASE:
        raise CommandError("Separate parts on your own database need a broker that they share: ERRATA_BROKER_URL.")
    storage.require_reachable()
    broker.prepare()
    Supervisor(children).run(watch=revive_embedded_server)


def revive_embedded_server() -> None:
    if settings.ERRATA_EMBEDDED_DATABASE or broker.is_embedded():
        from reviewapp.base.postgres.cluster import embedded

        embedded().revive()
