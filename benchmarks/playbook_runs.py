"""Reading labelled files one after another, with the default playbook and with whatever has been learned so far."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import msgspec
from django.utils import timezone

from benchmarks.accuracy import Label, share
from extraction.agent.shorter_steps import experience_of
from extraction.agent.state import RunState
from extraction.agent.tools import ASK_MODEL, FALL_BACK
from extraction.brief import Brief
from extraction.errors import UnreadableFileError
from extraction.pdf.document import PdfDocument, open_document
from extraction.run import Extraction, extract
from memory import shelf
from memory.issuers.registry import find_or_create_issuer
from memory.models import Filing
from memory.playbooks.learning import learn_playbooks, observe
from memory.playbooks.lookup import for_brief, plan_for
from memory.scopes import Scope
from reviewapp.agent.model_calls import UnavailableModel
from reviewapp.base import schema
from reviewapp.catalog.lookup import fields_of


@dataclass(frozen=True)
class Run:
    filing: Filing
    opener: Callable[[], PdfDocument]
    pages: int
    default: Extraction
    # With a learned playbook, if the issuer had one by then, and how many pages that weighed as statements.
    learned: Extraction | None
    pages_weighed: int

    @property
    def default_steps(self) -> int:
        return sum(step.tool != ASK_MODEL for step in self.default.trace)


def replay(labels: Sequence[Label], pdfs: Path, cache: Path) -> list[Run]:
    schema.require_current()
    files = {str(number): label for number, label in enumerate(labels) if fields_of(label.doc_type)}

    def open_file(key: str) -> PdfDocument:
        return open_document(pdfs / files[key].file, cache_dir=cache / Path(files[key].file).stem)

    shelf.open_documents_with(open_file)
    runs = []
    for key, label in files.items():
        try:
            runs.append(_read(_filing(key, label), open_file))
        except UnreadableFileError as error:
            print(f"{label.file} is left out: {error}", file=sys.stderr)
    return runs


def report(runs: Sequence[Run]) -> Iterator[str]:
    yield share("need no model call", [not run.default.calls for run in runs])
    pairs = [(run, run.learned) for run in runs if run.learned]
    yield share("had a learned playbook", [run.learned is not None for run in runs])
    if pairs:
        yield share("of those, fell back", [any(step.tool == FALL_BACK for step in got.trace) for _, got in pairs])
        steps = mean(run.default_steps for run, _ in pairs), mean(len(got.trace) for _, got in pairs)
        pages = mean(run.pages for run, _ in pairs), mean(run.pages_weighed for run, _ in pairs)
        yield f"{'steps a run':22}default {steps[0]:.1f}, learned {steps[1]:.1f}, fallbacks included"
        yield f"{'pages weighed a run':22}default {pages[0]:.0f}, learned {pages[1]:.0f}"
        same = [got.values[name].text == value.text for run, got in pairs for name, value in run.default.values.items()]
        yield share("values unchanged", same)


def _filing(key: str, label: Label) -> Filing:
    fields = fields_of(label.doc_type)
    return Filing(
        key=key,
        title=label.file,
        issuer=find_or_create_issuer(label.issuer) if label.issuer else None,
        doc_type=label.doc_type,
        field_specs=msgspec.to_builtins(fields),
        approved={spec.name: label.fields[spec.name].value for spec in fields if spec.name in label.fields},
    )


def _read(filing: Filing, open_file: Callable[[str], PdfDocument]) -> Run:
    doc_type, fields = filing.doc_type, list(filing.specs.values())
    playbook = for_brief(plan_for(Scope(filing.issuer_id, doc_type)))
    with open_file(filing.key) as document:
        # The stand-in records that a call was wanted, and leaves every value as it is.
        default = extract(document, doc_type=doc_type, fields=fields, model=UnavailableModel("None is called here."))
        states = [RunState()]
        learned = None
        if playbook:
            brief = Brief(playbook=playbook)
            learned = extract(
                document, doc_type=doc_type, fields=fields, brief=brief, after_step=lambda _, now: states.append(now)
            )
        pages = document.page_count
    filing.approved_at = timezone.now()
    filing.save()
    followed = learned or default
    used = {value.evidence.figure.page for value in followed.values.values() if value.evidence}
    observe(filing, experience_of(followed.trace, pages_used=used, scanned=()))
    learn_playbooks(Scope(filing.issuer_id, doc_type))
    return Run(filing, lambda: open_file(filing.key), pages, default, learned, len(states[-1].window) or pages)
