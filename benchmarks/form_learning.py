"""The CPU that learning from one approval of a form takes, and whether that grows with the archive. The target is 1 s.

    python -m benchmarks.form_learning [--stored 10 100 1000] [--embed-with MODEL] [--profile FILE]

Ten made-up invoices in three layouts are reviewed through the real workflow, and memory's rows for them are then
copied until the archive has each size. Every job that a timed form's corrections and approval start is counted, with
the CPU of this process, of the PDF readers and of the database. This process forgets every page before each approval.
"""

import argparse
import cProfile
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path

import psutil

# This sets Django up, with a database that lasts as long as the process.
from benchmarks.learning import forget_pages, grow_archive

# isort: split
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from memory import shelf
from memory.models import Fact, Filing
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.jobs import attempts
from reviewapp.jobs.queue import SOON
from reviewapp.jobs.registry import QUEUES, kinds
from reviewapp.learning.memory_records import open_by_key
from tests.documents import Inbox
from tests.form_layouts import INVOICES, plain_invoice, typewritten_invoice
from tests.form_reviews import FormReviews
from tests.team import Team

TARGET_SECONDS = 1
ORIGINALS, ITEMS = 10, 15
SENDERS = ("Quince Fasteners Inc", "Rowan Abrasives Ltd", "Sorrel Software LLC", "Tansy Packaging Ltd")
# What was approved, and the seconds of CPU in this process and in the others.
Timing = tuple[str, float, float]


def run_jobs() -> None:
    while job := attempts.claim(QUEUES, due_by=timezone.now() + SOON):
        kinds()[job.kind].handler(**job.arguments)
        attempts.finish(job)
        attempts.release(job)


def cpu_of_others() -> float:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        processes = {psutil.Process(cursor.fetchone()[0]), *psutil.Process().children(recursive=True)}
    return sum(sum(each.cpu_times()[:4]) for each in processes)


def time_learning(case: str, profile: cProfile.Profile | None) -> Timing:
    forget_pages()
    facts, others, own = Fact.objects.count(), cpu_of_others(), time.process_time()
    with profile or nullcontext():
        run_jobs()
    own, others = time.process_time() - own, cpu_of_others() - others
    return f"{case}, and it makes facts" if Fact.objects.count() > facts else case, own, others


def approvals(reviews: FormReviews) -> Iterator[str]:
    """Approves one form after another, and says what is special about each."""

    def approve(layout: Callable[..., None], sender: str, **taken_for: str) -> None:
        document, form = reviews.receive(layout, sender=sender, items=ITEMS)
        form.values |= {name: form.values[other] for name, other in taken_for.items()}
        reviews.approve(reviews.identify(document, form), form)

    for layout in INVOICES:
        approve(layout, SENDERS[0])
        yield "nothing is corrected"
    for _ in range(3):
        approve(typewritten_invoice, "Umber Coatings Ltd")
        yield "its layout is new"
    for _ in range(3):
        approve(plain_invoice, SENDERS[1], invoice_number="purchase_order", invoice_date="due_date", total="tax")
        yield "three active facts are overruled"


def measure(reviews: FormReviews, size: int, originals: list[Filing], profile: cProfile.Profile | None) -> float:
    """Returns the most CPU that an approval took."""
    grow_archive(originals, size, new_issuers=False)
    with transaction.atomic():
        timings = [time_learning(case, profile) for case in approvals(reviews)]
        transaction.set_rollback(True)
    by_case, totals = defaultdict(list), [own + others for _, own, others in timings]
    for case, own, others in timings:
        by_case[case].append(f"{own:.2f} + {others:.2f}")
    print(f"{size:>6,} approved forms: median {statistics.median(totals):.2f} s, worst {max(totals):.2f} s")
    print(*(f"         {case}: {', '.join(each)}" for case, each in by_case.items()), sep="\n")
    return max(totals)


def new_team(folder: Path) -> Team:
    call_command("migrate", verbosity=0)
    shelf.open_documents_with(lambda key: open_by_key(key.rpartition(":")[2]))
    admin = User.objects.create_user("admin", role=Role.ADMIN)
    return Team(Inbox(folder, admin, run_jobs), admin)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--stored", type=int, nargs="+", default=[10, 100, 1000], help="sizes of the archive")
    parser.add_argument("--embed-with", default="off", help="count the embedding of episodes too, with this model")
    parser.add_argument("--profile", type=Path, help="write a profile of the timed jobs here, which slows them")
    options = parser.parse_args()
    settings.ERRATA_EMBEDDING_MODEL = options.embed_with
    profile = cProfile.Profile() if options.profile else None
    with tempfile.TemporaryDirectory() as scratch:
        reviews = FormReviews(new_team(Path(scratch)), "Supplier invoice", plain_invoice)
        for number in range(ORIGINALS):
            reviews.review(INVOICES[number % len(INVOICES)], sender=SENDERS[number % len(SENDERS)], items=ITEMS)
        originals = list(Filing.objects.all())
        print("Seconds of CPU: this process + the readers and the database.")
        worst = max(measure(reviews, size, originals, profile) for size in sorted(options.stored))
    if profile:
        profile.dump_stats(options.profile)
    sys.exit(0 if worst < TARGET_SECONDS else 1)


if __name__ == "__main__":
    main()
