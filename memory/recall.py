"""Building the brief for one run from facts, episodes, the issuer's summary and the playbook."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from extraction.brief import Advice, Brief
from extraction.fields import WITH_READERS
from extraction.layout.marks import Mark
from extraction.lessons.kinds import FOR_FORMS, LOCATING, Kind
from memory.brief.guesses import stopped_lessons
from memory.brief.queries import summary_for
from memory.brief.query_threads import start_query
from memory.brief.selection import select_advice, with_proof
from memory.brief.text import write_text
from memory.layouts.recognising import recognise
from memory.playbooks.lookup import for_brief, plan_for
from memory.scopes import Scope
from memory.trust.precedents import Precedents


@dataclass(frozen=True, slots=True)
class Request:
    doc_type: str
    fields: Sequence[str]
    issuer_id: int | None = None
    # Words about the document, such as its title, to rank by when not everything fits in the budget.
    about: str = ""
    # Only these collections, by name, with "" for what the team itself taught. None means all that are switched on.
    collections: Collection[str] | None = None
    # The document's `Classification.phrases`, which tell its layout.
    phrases: Sequence[str] = ()
    # Its `Classification.marks`, which tell a form's layout.
    marks: Sequence[Mark] = ()


def recall(request: Request, *, only: Callable[[Advice], bool] | None = None) -> Brief:
    """`only` filters item by item."""
    known = None if request.doc_type in WITH_READERS else recognise(request.marks, request.doc_type)
    scope = Scope(request.issuer_id, request.doc_type, known.layout.pk if known else None)
    summary_and_plan = start_query(lambda: (summary_for(scope.issuer_id), plan_for(scope.on_any_layout)))
    items, unused = select_advice(scope, request.fields, collections=request.collections, only=only)
    precedents = Precedents(scope, request.phrases, request.marks)
    advice = with_proof(items, precedents)
    shapes = precedents.shapes({each.field for each in advice if each.rule["kind"] in LOCATING})
    labels = precedents.labels() if any(each.rule["kind"] in (Kind.ANCHOR, *FOR_FORMS) for each in advice) else ()
    summary, plan = summary_and_plan.result()
    text, tokens, unsaid = write_text(items, summary=summary, plan=plan, about=request.about)
    left_out = tuple(dict.fromkeys(unused + unsaid))
    return Brief(
        advice, text, tokens, left_out, for_brief(plan), shapes, labels, stopped_lessons(scope, request.fields)
    )
