"""The fields' side of the review screen, gathered in a fixed number of queries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import RefusedError
from reviewapp.documents.claims import NotYoursError, require_yours
from reviewapp.documents.earlier_values import earlier_value, last_approved
from reviewapp.documents.locking import require_may_review
from reviewapp.documents.models import CellName, Document, FieldState, FieldValue, Question, Review, Status, StoredTable
from reviewapp.documents.table_checks import linked_cells
from reviewapp.documents.tables import tables_in_order
from reviewapp.learning.document_layouts import DocumentLayout, layouts_of_documents
from reviewapp.screens.review.cards import FieldCard, Link, with_routine_marked
from reviewapp.screens.review.choices import DisagreeingReview, choices_for, disagreeing_reviews, reviewed_values
from reviewapp.screens.review.evidence_boxes import marks_for_field
from reviewapp.screens.review.identity import TypeQuestion, lacks_its_sender, type_question
from reviewapp.screens.review.learned import learned_from
from reviewapp.screens.review.remembered import Remembered
from reviewapp.screens.review.table_cards import TableCard, table_cards
from reviewapp.screens.review.workings import working_of
from reviewapp.workflow.decisions import objections_to, obstacle_to
from reviewapp.workflow.edit_steps import last_step
from reviewapp.workflow.questions import current_questions
from reviewapp.workflow.same_fix import same_fix_for
from reviewapp.workflow.second_review import visible_reviews


@dataclass(frozen=True, slots=True)
class FieldPanel:
    document: Document
    cards: Sequence[FieldCard]
    tables: Sequence[TableCard]
    editable: bool
    # Why a reviewer cannot work on this document just now.
    why_read_only: str
    # Nothing but an ended claim or an assignment stands in the way.
    may_take_over: bool
    objections: Sequence[str]
    obstacle: str
    reviews: Sequence[DisagreeingReview]
    questions: Sequence[Question]
    last_review: Review | None
    can_undo: bool
    type_question: TypeQuestion | None
    asks_for_issuer: bool
    form: DocumentLayout

    @property
    def last_corrected(self) -> str | None:
        """The field whose lesson stays in sight when the reviewer moves on."""
        corrections = [card.lesson.correction for card in self.cards if card.lesson]
        return max(corrections, key=lambda correction: correction.pk).field_id if corrections else None

    @property
    def disputed(self) -> int:
        return sum(card.row.disputed for card in self.cards) + sum(table.disputed for table in self.tables)

    @property
    def flagged_fields(self) -> int:
        return sum(card.row.awaits_reviewer for card in self.cards)

    @property
    def flagged(self) -> int:
        return self.flagged_fields + sum(table.flagged for table in self.tables)


def rows_of(document: Document) -> list[FieldValue]:
    """In the order of the document type's fields."""
    rows = document.field_values.filter(field__placements__doc_type=document.doc_type_id)
    return list(rows.select_related("field", "changed_by").order_by("field__placements__position", "id"))


def panel_of(document: Document, user: User, *, had_claim: bool = False) -> FieldPanel:
    in_review = document.status == Status.IN_REVIEW
    editable, refusal = may_edit(document, user, had_claim=had_claim)
    rows, tables = rows_of(document), tables_in_order(document)
    links = linked_cells(tables, rows)
    worked_on = document.touched or not in_review
    reviews = disagreeing_reviews(document)
    names = [each.name for each in (*rows, *tables) if not each.formula]
    step = last_step(document, names) if editable and worked_on else None
    last_review = visible_reviews(document).defer("values_json").last() if worked_on else None
    return FieldPanel(
        document=document,
        cards=_cards(document, rows, reviews, _links(document, tables, links), last_review, editable=editable),
        tables=table_cards(document, tables, reviews),
        editable=editable,
        why_read_only=str(refusal or ""),
        may_take_over=isinstance(refusal, NotYoursError),
        objections=objections_to(document, rows, tables),
        obstacle=obstacle_to(document, rows),
        reviews=reviews,
        questions=current_questions(document) if in_review else (),
        last_review=last_review,
        can_undo=step is not None and step.user_id == user.pk,
        type_question=type_question(document),
        asks_for_issuer=editable and lacks_its_sender(document),
        form=layouts_of_documents([document])[document.pk],
    )


def _cards(
    document: Document,
    rows: Sequence[FieldValue],
    reviews: Sequence[DisagreeingReview],
    links: Mapping[str, Link],
    last_review: Review | None,
    *,
    editable: bool,
) -> list[FieldCard]:
    values = {row.field_id: row.current for row in rows}
    previous, failed = last_approved(document, values), document.failed_checks
    corrected = any(row.state == FieldState.CORRECTED for row in rows)
    standing = list(document.corrections.standing().defer("proposed_json", "value_json")) if corrected else []
    lessons = {lesson.correction.field_id: lesson for lesson in learned_from(standing)}
    remembered = Remembered(values.values())
    named = {row.field_id: row for row in rows}
    cards = []
    for row in rows:
        field, value = row.spec, values[row.field_id]
        working = working_of(row, named, last_review)
        cards.append(
            FieldCard(
                row=row,
                field=field,
                value=value,
                remembered=remembered.about(value, field),
                marks=working.marks if working else marks_for_field(row, values),
                failed_checks=[check.message for check in failed if field.name in check.fields],
                earlier=earlier_value(field, value, previous),
                choices=choices_for(row, reviews) if editable or row.disputed else (),
                reviewed=reviewed_values(field.name, reviews),
                lesson=lessons.get(field.name),
                same_fix=same_fix_for(row, rows) if editable else None,
                link=links.get(field.name),
                working=working,
            )
        )
    return with_routine_marked(cards)


def _links(document: Document, tables: Sequence[StoredTable], links: Mapping[str, CellName]) -> dict[str, Link]:
    named, failed = {table.name: table for table in tables}, {check.fields for check in document.failed_checks}
    return {
        field: Link(
            str(cell),
            f"{named[cell.table].spec.label}, row {named[cell.table].row_ids.index(cell.row) + 1:,}",
            (field, str(cell)) in failed,
        )
        for field, cell in links.items()
    }


def may_edit(document: Document, user: User, *, had_claim: bool) -> tuple[bool, RefusedError | None]:
    """Also returns why a reviewer may not, just now."""
    if document.status != Status.IN_REVIEW or not user.can(Permission.REVIEW):
        return False, None
    try:
        require_may_review(document, user)
        require_yours(document, user, had_claim=had_claim)
    except RefusedError as refusal:
        return False, refusal
    return True, None
