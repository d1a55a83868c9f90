"""Whether memory's confidence is true: the share of values that are right, in each band of their facts' confidence.

    python -m benchmarks.calibration PDFS LABELS [--only REGEX] [--type FIELD=TYPE ...] [--misses] [--cache FOLDER]

LABELS is as for `benchmarks.accuracy`. Each line also needs an "issuer", and a value may give its "page". Types and
fields that are not built in are added, so that only corrections can teach them. Such a field holds dates or amounts of
money if all its labels do, and otherwise text; --type says otherwise.

Issuers take turns, oldest filing first. Each file is scored as it arrives, then corrected from its labels and approved.
Pending facts that break nothing are then approved too.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import django

# These settings make a database that lasts as long as the process.
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.conf import settings  # noqa: E402
from django.core.management import call_command  # noqa: E402

from benchmarks.accuracy import Label, Scored, chosen_labels, describe, parser_for, share  # noqa: E402
from extraction.fields import FieldType  # noqa: E402
from extraction.values import as_amount  # noqa: E402
from memory.models import Fact, FactStatus  # noqa: E402
from reviewapp.accounts.models import User  # noqa: E402
from reviewapp.accounts.roles import Role  # noqa: E402
from reviewapp.administration import catalog  # noqa: E402
from reviewapp.catalog.lookup import fields_of  # noqa: E402
from reviewapp.catalog.models import DocumentType  # noqa: E402
from reviewapp.demo.team import run_due_jobs  # noqa: E402
from reviewapp.documents.lookup import get_document  # noqa: E402
from reviewapp.documents.models import Document, FieldValue, Status  # noqa: E402
from reviewapp.memory_admin.fact_decisions import decide_many  # noqa: E402
from reviewapp.workflow import corrections, decisions  # noqa: E402
from reviewapp.workflow.entered_values import typed_value  # noqa: E402
from reviewapp.workflow.type_and_issuer import identify_as  # noqa: E402
from reviewapp.workflow.uploads import first_document, upload  # noqa: E402

BANDS = (0.0, 0.6, 0.8, 0.9, 0.95, 1.0)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Offered:
    """A value that memory shaped. `confidence` is the lowest of its facts' at the time, or None if it had no fact."""

    scored: Scored
    flagged: bool
    confidence: float | None


def in_arrival_order(labels: Sequence[Label]) -> list[Label]:
    def period(label: Label) -> str:
        dates = (label.fields[name].value for name in ("period_end", "prospectus_date") if name in label.fields)
        return next(dates, None) or "9999"

    turns: Counter[str | None] = Counter()
    order = {}
    for label in sorted(labels, key=lambda label: (period(label), label.file)):
        turns[label.issuer] += 1
        order[label.file] = turns[label.issuer], label.file
    return sorted(labels, key=lambda label: order[label.file])


def type_of(name: str, labels: Sequence[Label]) -> FieldType:
    texts = [text for label in labels if name in label.fields and (text := label.fields[name].value)]
    if all(map(_DATE.fullmatch, texts)):
        return FieldType.DATE
    return FieldType.TEXT if None in map(as_amount, texts) else FieldType.MONEY


def add_fields(labels: Sequence[Label], types: dict[str, FieldType], admin: User) -> None:
    for type_name, name in dict.fromkeys((label.doc_type, name) for label in labels for name in label.fields):
        doc_type = DocumentType.objects.filter(name=type_name).first()
        doc_type = doc_type or catalog.add_type(name=type_name, label=type_name, user=admin)
        if name not in {field.name for field in fields_of(type_name)}:
            # The label must not tell the extractor which row is meant.
            label = f"Taught {sorted({each for label in labels for each in label.fields}).index(name)}"
            field_type = types.get(name) or type_of(name, labels)
            catalog.add_field(doc_type, name=name, label=label, field_type=field_type, user=admin)


def receive(label: Label, pdfs: Path, user: User) -> Document:
    """The document, read as its labelled type and issuer."""
    with (pdfs / label.file).open("rb") as content:
        document = first_document(upload(content, name=label.file, user=user))
    run_due_jobs()
    if get_document(document.pk).status == Status.IN_REVIEW:
        identify_as(document.pk, user=user, doc_type=label.doc_type, issuer=label.issuer)
        run_due_jobs()
    return get_document(document.pk)


def offered(label: Label, row: FieldValue) -> Offered:
    value = row.proposed
    facts = Fact.objects.filter(pk__in=row.fact_ids)
    confidences = facts.values_list("confidence", flat=True)
    return Offered(Scored(label, row.field_id, value, value.doubts), row.flagged, min(confidences, default=None))


def review(document: Document, label: Label, admin: User) -> Iterator[Offered]:
    rows = list(document.field_values.order_by("id"))
    for row in (each for each in rows if each.field_id in label.fields):
        found, answer = offered(label, row), label.fields[row.field_id]
        if row.proposed.influences:
            yield found
        if not found.scored.right:
            entered = typed_value(document, row.field_id, answer.value, page=answer.page, literal=True)
            corrections.correct(document.pk, [entered], user=admin)
        elif row.needs_attention:
            corrections.accept(document.pk, [row.field_id], user=admin)
    unchecked = [row.field_id for row in rows if row.field_id not in label.fields]
    decisions.approve(document.pk, user=admin, override_reason="Checked against the labels.", unchecked=unchecked)
    run_due_jobs()
    if sound := Fact.objects.filter(status=FactStatus.PENDING, backtest__broken=0).values_list("pk", flat=True):
        decide_many(dict.fromkeys(sound), "approve", user=admin)
        run_due_jobs()


def report(values: Sequence[Offered]) -> Iterator[str]:
    yield "Values that memory shaped: share right, by their fact's confidence at the time"
    for low, high in pairwise(BANDS):
        band = [each for each in values if each.confidence is not None and low <= each.confidence < high]
        stated = f"  (mean confidence {sum(each.confidence for each in band) / len(band):.1%})" if band else ""
        yield share(f"{low:.2f} to {high:.2f}", [each.scored.right for each in band]) + stated
    yield share("no fact yet", [each.scored.right for each in values if each.confidence is None])
    yield ""
    yield share("flagged", [each.scored.right for each in values if each.flagged])
    yield share("unflagged", [each.scored.right for each in values if not each.flagged])


def named_type(text: str) -> tuple[str, FieldType]:
    name, _, field_type = text.partition("=")
    return name, FieldType(field_type)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--type", type=named_type, nargs="+", default=[], metavar="FIELD=TYPE", dest="types")
    parser.add_argument("--cache", type=Path, help="keep page layouts here between runs")
    options = parser.parse_args()
    labels = chosen_labels(parser, options)
    if nameless := [label.file for label in labels if not label.issuer]:
        parser.error(f"{len(nameless)} of the labelled files have no issuer, such as {nameless[0]}")
    settings.ERRATA_CACHE_DIR = options.cache or settings.ERRATA_CACHE_DIR
    call_command("migrate", verbosity=0)
    admin = User.objects.create_user("benchmark", role=Role.ADMIN)
    add_fields(labels, dict(options.types), admin)
    values: list[Offered] = []
    for label in in_arrival_order(labels):
        document = receive(label, options.pdfs, admin)
        if document.status != Status.IN_REVIEW:
            print(f"{label.file} is left out: {document.error or 'it is a copy of an earlier file'}")
            continue
        for each in review(document, label, admin):
            values.append(each)
            if options.misses and (each.flagged or not each.scored.right):
                print(describe(each.scored), flush=True)
    print("\n".join(report(values)))


if __name__ == "__main__":
    main()
