import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date, timedelta

import pytest
import time_machine
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from extraction.values import Value
from reviewapp.base.errors import ConflictError, InvalidInputError
from reviewapp.documents import claims, locking
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Document, Priority, Status
from reviewapp.documents.search import DocumentFilter, find_documents
from reviewapp.jobs import attempts
from reviewapp.workflow import assignments, corrections, questions, type_and_issuer
from reviewapp.workflow.entered_values import EnteredValue
from reviewapp.workflow.uploads import UploadOptions
from tests.documents import approve, type_in, values


def waiting(name, **fields):
    return Document.objects.create(
        sha256=name, file_name=name, size=1, status=Status.IN_REVIEW, doc_type_id="other", **fields
    )


def at_once(work, inputs):
    start = threading.Barrier(len(inputs))

    def run(each):
        try:
            start.wait()
            return work(each)
        except ConflictError as conflict:
            return conflict
        finally:
            connection.close()

    with ThreadPoolExecutor(len(inputs)) as pool:
        return list(pool.map(run, inputs))


@pytest.mark.django_db(transaction=True)
def test_twenty_reviewers_asking_at_once_get_twenty_documents(make_user):
    reviewers = [make_user(f"reviewer{number}") for number in range(20)]
    documents = {waiting(str(number)) for number in range(20)}
    assert set(at_once(claims.take_next, reviewers)) == documents


@pytest.mark.django_db(transaction=True)
def test_a_document_that_is_locked_for_a_moment_is_still_given_out(reviewer):
    document, locked, answered = waiting("only"), threading.Event(), threading.Event()

    @transaction.atomic
    def refresh():
        locking.lock(document.pk)
        locked.set()
        answered.wait(1)

    def ask():
        locked.wait()
        taken = claims.take_next(reviewer)
        answered.set()
        return taken

    assert at_once(lambda work: work(), [refresh, ask])[1] == document


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("locks", "saves"), [(True, 1), (False, 2)])
def test_of_two_simultaneous_saves_the_row_lock_lets_one_through(inbox, reviewer, monkeypatch, locks, saves):
    document, both_have_read = inbox.ready(), threading.Barrier(2)

    def pause(*_):
        with suppress(threading.BrokenBarrierError):
            both_have_read.wait(0.5 if locks else 30)

    monkeypatch.setattr(locking, "require_may_review", pause)
    if not locks:
        monkeypatch.setattr(QuerySet, "select_for_update", lambda rows, **_: rows)

    def save(name):
        return corrections.correct(
            document.pk, [EnteredValue(name, Value("1"))], user=reviewer, version=document.version
        )

    results = at_once(save, ["revenue", "cash"])
    assert sum(isinstance(result, Document) for result in results) == saves
    assert list(values(document).values()).count("1") == saves


@pytest.mark.django_db(transaction=True)
def test_simultaneous_uploads_of_one_file_give_one_document(inbox):
    assert len(set(at_once(inbox.upload, [inbox.pdf()] * 4))) == 1


def test_the_next_document_goes_by_assignment_then_priority_then_due_date(reviewer, admin):
    waiting("someone else's", assignee=admin, priority=Priority.URGENT)
    expected = [
        waiting("mine", assignee=reviewer, priority=Priority.LOW),
        waiting("urgent", priority=Priority.URGENT),
        waiting("due first", due_on=date(2030, 1, 1)),
        waiting("due later", due_on=date(2030, 2, 1)),
        waiting("whenever", uploaded_at=timezone.now() - timedelta(days=9)),
    ]
    taken = []
    while document := claims.take_next(reviewer, skipping=[each.pk for each in taken]):
        taken.append(document)
    assert taken == expected


def test_an_abandoned_claim_shows_its_holder_then_lapses_and_the_work_is_kept(inbox, reviewer, admin):
    document = inbox.ready()
    claims.take_next(reviewer)
    type_in(document, "revenue", "1", reviewer)

    assert (get_document(document.pk).holder, claims.take_next(admin)) == (reviewer, None)
    with pytest.raises(ConflictError, match="reviewer is reviewing"):
        type_in(document, "revenue", "2", admin)
    with time_machine.travel(timezone.now() + locking.CLAIM_LENGTH):
        assert claims.take_next(admin) == document
    assert values(document)["revenue"] == "1"


def test_handling_time_leaves_out_breaks(reviewer):
    document = waiting("one")
    with time_machine.travel(timezone.now(), tick=False) as clock:
        for seconds in (30, 3600, 15):
            claims.claim(document.pk, user=reviewer)
            clock.shift(seconds)
        approve(document, reviewer)
    assert document.reviews.get().seconds == 45


def test_reassigning_ends_the_old_claim_and_passes_over_finished_documents(reviewer, admin, manager):
    held, done = waiting("held"), waiting("done")
    claims.claim(held.pk, user=reviewer)
    approve(done, reviewer)

    assert assignments.assign([held.pk, done.pk], assignee=admin, user=manager) == 1
    assert (claims.take_next(reviewer), claims.take_next(admin)) == (None, held)
    with pytest.raises(InvalidInputError, match="cannot review"):
        assignments.assign([held.pk], assignee=manager, user=manager)


def test_a_backlog_holds_up_neither_a_pressing_file_nor_a_reviewer_who_waits(inbox, reviewer, admin):
    mistyped = inbox.ready()
    first, raised, last = (inbox.upload(inbox.pdf()) for _ in range(3))
    urgent = inbox.upload(inbox.pdf(), options=UploadOptions(priority=Priority.URGENT))
    assignments.set_priority([raised.pk], priority=Priority.HIGH, user=admin)
    type_and_issuer.identify_as(mistyped.pk, user=reviewer, doc_type="quarterly_report")

    order = attempts.startable().filter(kind="extract").values_list("key", flat=True)
    assert list(order) == [str(document.pk) for document in (mistyped, raised, urgent, first, last)]


def test_a_question_goes_to_the_admins_and_the_answer_comes_back(reviewer, admin):
    document = waiting("one")
    questions.escalate(document.pk, user=reviewer, question="Group or company?")
    assert (claims.take_next(reviewer), claims.take_next(admin)) == (None, None)

    questions.answer(document.pk, user=admin, text="Group.")
    assert (claims.take_next(reviewer), document.questions.get().answer) == (document, "Group.")


@pytest.mark.parametrize("change", [{"is_active": False}, {"role": "manager"}])
def test_an_answer_for_someone_who_no_longer_reviews_goes_back_to_everyone(reviewer, admin, change):
    document = waiting("one")
    questions.escalate(document.pk, user=reviewer, question="Group or company?")
    type(reviewer).objects.filter(pk=reviewer.pk).update(**change)
    questions.answer(document.pk, user=admin, text="Group.")
    assert claims.take_next(admin) == document


@pytest.mark.parametrize(("text", "found"), [("societe gen", 1), ("Q3_", 1), ("%", 0), ("\0harbour", 0)])
def test_search_matches_issuers_and_file_names_as_plain_text(inbox, text, found):
    inbox.ready("q3_report.pdf", issuer="Société Générique S.A.")
    assert find_documents(DocumentFilter(text=text)).count() == found
