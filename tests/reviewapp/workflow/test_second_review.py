import json

import pytest

from memory.models import Episode
from reviewapp.base.errors import ConflictError, NotAllowedError
from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.documents import claims
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Document, Stage, Status
from reviewapp.workflow import corrections, type_and_issuer
from reviewapp.workflow.second_review import needs_second_review
from tests.documents import Api, approve, type_in, values

INVENTORY = "5120000000"


@pytest.fixture
def second(make_user):
    return make_user("second")


@pytest.fixture
def document(inbox, reviewer):
    """After a first review that took the inventory for cash."""
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    document = inbox.ready()
    type_in(document, "cash", INVENTORY, reviewer, note="A private thought.")
    approve(document, reviewer)
    inbox.run_jobs()
    return get_document(document.pk)


def teaching():
    return Episode.objects.filter(field="cash", status="admitted").count()


def test_the_second_review_is_someone_elses(document, reviewer, second):
    assert (document.status, document.stage) == (Status.IN_REVIEW, Stage.SECOND)
    assert Api(reviewer).call("POST", f"/documents/{document.pk}/approve").status_code == 403
    assert (claims.take_next(reviewer), claims.take_next(second)) == (None, document)


def test_the_second_review_is_blind_even_to_an_admin(document, admin):
    paths = ["", "/reviews", "/questions", "/runs", "/fields/cash/lineage"]
    paths = [*(f"/documents/{document.pk}{path}" for path in paths), "/audit/events", "/documents"]
    shown = json.dumps([Api(admin).call("GET", path).json() for path in paths])
    assert "9350000000" in shown
    assert INVENTORY not in shown
    assert "private thought" not in shown


def test_two_reviews_that_agree_approve_the_document_and_teach_once(inbox, document, second):
    assert teaching() == 0
    type_in(document, "cash", INVENTORY, second)
    assert approve(document, second).status == Status.APPROVED
    inbox.run_jobs()

    first = document.reviews.earliest("id")
    assert (teaching(), first.rechecked, first.escaped) == (1, 12, [])


def test_an_admin_settles_a_disagreement_and_only_that_result_teaches(inbox, document, second, admin):
    assert approve(document, second).stage == Stage.SETTLEMENT
    with pytest.raises(NotAllowedError):
        approve(document, second)
    with pytest.raises(ConflictError, match="Cash"):
        approve(document, admin)

    corrections.accept(document.pk, ["cash"], user=admin)
    assert approve(document, admin).status == Status.APPROVED
    inbox.run_jobs()

    assert (values(document)["cash"], teaching()) == ("9350000000", 0)
    assert document.reviews.earliest("id").escaped == ["cash"]


def test_a_change_of_type_keeps_the_review_blind_and_the_comparison(inbox, document, admin):
    type_and_issuer.identify_as(document.pk, user=admin, doc_type="quarterly_report")
    assert INVENTORY not in json.dumps(Api(admin).ok("GET", "/audit/events"))
    inbox.run_jobs()
    assert approve(document, admin).stage == Stage.SETTLEMENT


def test_a_sample_takes_about_its_share(settings):
    settings.SECRET_KEY = "seeded"
    sampled = DocumentType(name="any", second_review=SecondReview.SAMPLE, second_review_percent=20)
    chosen = sum(needs_second_review(Document(sha256=str(number), doc_type=sampled)) for number in range(1000))
    assert 160 < chosen < 240
