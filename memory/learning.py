"""Everything that memory does about one document in the background. Doing it twice changes nothing."""

from collections import defaultdict

from django.db.models import QuerySet
from django.utils import timezone

from extraction.fields import WITH_READERS
from extraction.layout.marks import first_page_marks
from extraction.lessons.kinds import FOR_FORMS, Kind
from memory.episodes.diagnosis import diagnose_filing
from memory.episodes.findings import record_findings
from memory.episodes.type_and_issuer import IDENTITY_FIELDS
from memory.facts import contradictions
from memory.facts.layout_facts import decide_between_rivals, promote_on_layout
from memory.facts.promotion import Slot, follow_review, promote, reassess
from memory.facts.transactions import field_lock, short_transaction
from memory.facts.widening import widen
from memory.layouts.placing import follow_filing
from memory.models import EpisodeStatus, Fact, Filing, Intent
from memory.models.facts import RETIRED
from memory.models.values import value_from_json
from memory.scopes import Scope
from memory.shelf import OpenFilings


def learn_from(key: str, *, promoting: bool = True) -> bool:
    """Diagnose the document's episodes and let its approval, or the loss of it, take effect.

    Returns whether the advice for its issuer may have changed.
    """
    filing = Filing.objects.select_related("issuer").filter(key=key).first()
    if not filing:
        return False
    changed = _take_effect(filing, promoting=promoting)
    # If its issuer was merged into another meanwhile, nothing was written, so start again.
    has_moved = Filing.objects.filter(pk=filing.pk).exclude(issuer=filing.issuer_id).exists()
    return learn_from(key, promoting=promoting) if has_moved else changed


def _take_effect(filing: Filing, *, promoting: bool) -> bool:
    with OpenFilings() as files:
        if promoting:
            place(filing, files)
        diagnose_filing(filing, files)
        if not promoting:
            return False
        # This must come before the findings are rewritten, as they show which facts counted an earlier approval.
        withdrawn = list(filing.findings.filter(standing=False).values_list("facts", flat=True))
        if filing.approved_at and not record_findings(filing, files):
            return False
        _reassess(filing, withdrawn, files)
        if filing.approved_at:
            _learn(filing, files)
        follow_review(filing)
        if not filing.approved_at:
            return filing.findings.exists() or filing.episodes.filter(outcome="reopened").exists()
        filing.episodes.filter(intent=Intent.RUN).update(diagnosed_at=timezone.now())
        return filing.episodes.exclude(intent=Intent.RUN).exists() or filing.findings.exists()


def place(filing: Filing, files: OpenFilings) -> None:
    """Brings its layout and its type's profile up to date. An earlier release kept no marks of its first page."""
    if not filing.marks and filing.doc_type not in WITH_READERS and (opened := files.get(filing)):
        filing.marks = list(map(list, first_page_marks(opened.document)))
        Filing.objects.filter(pk=filing.pk, doc_type=filing.doc_type).update(marks=filing.marks)
    follow_filing(filing)


def _reassess(filing: Filing, fact_ids: list[int], files: OpenFilings) -> None:
    """The facts that counted a finding which this document has withdrawn, and those that it no longer contradicts."""
    facts = Fact.objects.filter(pk__in=fact_ids).exclude(status__in=RETIRED)
    contradicted = contradictions.lapsed_contradictions(filing).values_list("fact__field", flat=True)
    for field in sorted({*facts.values_list("field", flat=True), *contradicted}):
        _reassess_field(filing, field, facts, files)


@short_transaction
def _reassess_field(filing: Filing, field: str, facts: QuerySet[Fact], files: OpenFilings) -> None:
    with field_lock(field):
        contradictions.withdraw_contradictions(filing, field, files)
        for fact in facts.filter(field=field).order_by("pk"):
            reassess(fact, files, f"The approval of {filing} was withdrawn.")


def _learn(filing: Filing, files: OpenFilings) -> None:
    admitted = list(filing.episodes.filter(status=EpisodeStatus.ADMITTED).defer("embedding"))
    corrections = {episode.field: episode for episode in admitted if episode.intent == Intent.CORRECTION}
    identity = next((episode for episode in admitted if episode.intent == Intent.IDENTITY), None)
    stood = next((episode.produced for episode in admitted if episode.intent == Intent.RUN), None) or {}
    shown = stood | {name: episode.produced for name, episode in corrections.items()}
    taught: dict[str, set[Slot]] = defaultdict(set)
    findings = filing.findings.filter(standing=True).exclude(kind=Kind.GUIDANCE)
    for name, kind, subject in findings.values_list("field", "kind", "subject"):
        taught[name].add((kind, subject))
    # A value that a layout's fact filled still decides between that fact and its rivals.
    on_layout = filing.approved.keys() & filing.specs.keys() if filing.layout_id else ()
    for name in sorted({*shown, *taught, *on_layout, *(IDENTITY_FIELDS if identity else ())}):
        field = IDENTITY_FIELDS.get(name) or filing.specs[name]
        if identity and name in IDENTITY_FIELDS:
            contradictions.record_identity_contradictions(identity, filing, name)
        if name in shown and (opened := files.get(filing)):
            contradictions.mark_findings_wrong(opened, field, value_from_json(shown[name]))
            if name in corrections:
                contradictions.record_contradictions(corrections[name], filing, files)
        slots = {slot for slot in taught[name] if slot[0] not in FOR_FORMS}
        form = files.get(filing) if name in on_layout else None
        if form and (decide_between_rivals(form, field) or slots != taught[name]):
            promote_on_layout(filing, field, files)
        doc_type = "" if name in IDENTITY_FIELDS else filing.doc_type
        if slots and filing.issuer_id:
            promote(Scope(filing.issuer_id, doc_type), field, files)
        if slots:
            widen(doc_type, field, slots, files)
