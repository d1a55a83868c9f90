"""The processes that make up an instance: web, workers and beat."""

import functools
import socket
import sys
import time
from collections.abc import Iterable

import uvicorn
from django.conf import settings
from django.core.management import CommandError
from django.urls import get_resolver

from extraction.pdf.readers import warm_up
from reviewapp.jobs.beat import run_beat
from reviewapp.jobs.worker import preload, run_worker
from reviewapp.runtime.supervisor import Child

# The web process of a killed instance takes a moment to notice, and to let go of the port.
WAIT_FOR_PORT_SECONDS = 4
# After each query a request waits this long for any thread that is computing, and a save makes dozens of queries.
THREAD_TURN_SECONDS = 0.0005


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
            # Connections inherit this. Without it, each answer on a kept connection waits 40 ms for an acknowledgement.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener


def web(listener: socket.socket) -> Child:
    get_resolver().check()  # imports every view before the fork
    return Child("web", functools.partial(_run_web, listener))


def _run_web(listener: socket.socket) -> None:
    from reviewapp.asgi import application

    sys.setswitchinterval(THREAD_TURN_SECONDS)
    warm_up()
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
        Child(f"{queue} worker", functools.partial(run_worker, queue))
        for queue in queues
        for _ in range(settings.ERRATA_WORKERS[queue])
    ]


def beat() -> Child:
    return Child("beat", run_beat)


def revive_embedded_server() -> None:
    if settings.ERRATA_EMBEDDED_DATABASE or not settings.ERRATA_BROKER_URL:
        from reviewapp.runtime.postgres.cluster import embedded

        embedded().revive()
