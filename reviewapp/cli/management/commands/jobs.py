from argparse import ArgumentParser
from typing import Any

from django.db.models import Count
from django.utils import timezone

from reviewapp.cli.command import InstanceCommand
from reviewapp.jobs.models import Job, JobState


class Command(InstanceCommand):
    help = "Count the jobs that wait or run, and list those that were given up."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--retry", action="store_true", help="queue the given-up jobs again")

    def handle(self, *, retry: bool, **_: Any) -> None:
        given_up = Job.objects.filter(state=JobState.FAILED)
        if retry:
            count = given_up.update(state=JobState.WAITING, attempts=0, due_at=timezone.now())
            self.stdout.write(f"Queued again: {count}")
            return
        live = Job.objects.exclude(state=JobState.FAILED).values_list("state", "kind").annotate(Count("pk"))
        lines = [f"{count:>6} {state:<8} {kind}" for state, kind, count in live.order_by("state", "kind")]
        lines += [f"Gave up on {job}: {job.error}" for job in given_up.order_by("pk")]
        self.stdout.write("\n".join(lines) or "No jobs.")
