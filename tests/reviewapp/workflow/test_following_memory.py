import pytest

from extraction.errors import UnreadableFileError
from memory.facts import decisions as facts
from memory.learning import learn_from
from reviewapp.base.errors import ConflictError
from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.documents import claims
from reviewapp.documents.locking import StaleVersionError
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import SecondLook, Status
from reviewapp.jobs.queue import enqueue
from reviewapp.workflow import corrections, decisions, pipeline
from reviewapp.workflow.moved_values import CHANGED, LOST_ITS_RULE
from tests.documents import Api, row, type_in
from tests.team import CAPEX, NEGATIVE, PRINTED, capex_of, words_of

OVERRIDE = {"override_reason": "Checked against the source."}


@pytest.fixture
def fact(team):
    return facts.approve(team.teach_negative_capex(), actor=team.admin)


@pytest.fixture
def waiting(team, fact):
    document = team.next_filing()
    assert capex_of(document) == (NEGATIVE, False)
    return document


@pytest.fixture
def api(team):
    return Api(team.reviewer)


def reject(team, fact):
    facts.reject(fact, actor=team.admin)
    team.settled()


def test_an_untouched_field_follows_memory_whatever_happened_to_its_neighbours(team, fact, waiting, browsing):
    corrections.accept(waiting.pk, ["cash"], user=team.reviewer)
    reject(team, fact)
    assert (row(waiting, CAPEX).text, row(waiting, CAPEX).second_look) == (PRINTED, SecondLook(CHANGED, NEGATIVE))
    assert (row(waiting, "cash").state, get_document(waiting.pk).open_flags) == ("accepted", 1)
    assert "Changed from −4,260,000,000." in words_of(browsing.get(f"/documents/{waiting.pk}"))


def test_a_lesson_reaches_the_filing_that_was_started_before_it_was_learned(team):
    first, following = team.next_filing(), team.next_filing()
    type_in(first, CAPEX, NEGATIVE, team.reviewer)
    decisions.approve(first.pk, user=team.reviewer)
    corrections.accept(following.pk, ["revenue"], user=team.reviewer)
    team.settled()
    assert (row(following, CAPEX).text, row(following, CAPEX).second_look.was) == (NEGATIVE, PRINTED)


def test_a_value_that_nobody_has_seen_changes_without_a_flag(team, fact, waiting):
    reject(team, fact)
    assert (row(waiting, CAPEX).text, row(waiting, CAPEX).needs_attention) == (PRINTED, False)


def test_undo_survives_a_refresh_and_does_not_take_its_flag_away(team, fact, waiting):
    type_in(waiting, "cash", "7", team.reviewer)
    corrections.set_note(waiting.pk, CAPEX, "Look at this.", user=team.reviewer)
    reject(team, fact)
    for _ in range(2):
        corrections.undo(waiting.pk, user=team.reviewer)
    capex = row(waiting, CAPEX)
    assert (row(waiting, "cash").text, capex.text, capex.note, capex.needs_attention) == (
        "9350000000",
        PRINTED,
        "",
        True,
    )


@pytest.mark.parametrize(
    "touch",
    [
        lambda document, user: corrections.accept(document.pk, [CAPEX], user=user),
        lambda document, user: type_in(document, CAPEX, "7", user),
        lambda document, user: corrections.mark_unchecked(document.pk, CAPEX, unchecked=True, user=user),
    ],
    ids=["accepted", "corrected", "unchecked"],
)
def test_a_touched_field_stands_and_gets_the_current_reading_when_undone(team, fact, waiting, touch):
    touch(waiting, team.reviewer)
    stood = row(waiting, CAPEX).text
    reject(team, fact)
    assert row(waiting, CAPEX).text == stood

    document, _ = corrections.undo(waiting.pk, user=team.reviewer)
    assert (row(waiting, CAPEX).text, row(waiting, CAPEX).second_look.was, document.open_flags) == (
        PRINTED,
        NEGATIVE,
        1,
    )


@pytest.mark.parametrize(
    ("method", "path"), [("GET", "/documents/{}"), ("GET", "/documents?status=in_review"), ("POST", "/queue/next")]
)
def test_no_approval_slips_past_a_value_that_changed_after_it_was_read(team, fact, waiting, api, method, path):
    api.ok(method, path.format(waiting.pk))
    reject(team, fact)
    Api(team.admin).ok("GET", f"/documents/{waiting.pk}")
    approval = f"/documents/{waiting.pk}/approve"
    bodies = ({}, {"version": waiting.version}, OVERRIDE, OVERRIDE | {"version": waiting.version})
    assert [api.call("POST", approval, body).status_code for body in bodies] == [422, 409, 409, 409]

    shown = api.ok("GET", f"/documents/{waiting.pk}")["fields"][CAPEX]
    assert shown["reasons"] == [CHANGED, f"Changed from {NEGATIVE}."]
    assert api.ok("POST", approval, OVERRIDE)["status"] == "approved"


@pytest.mark.parametrize(("body", "status"), [({}, 422), (OVERRIDE, 409)])
def test_an_approval_that_races_a_refresh_waits_for_it(team, fact, waiting, api, body, status):
    facts.reject(fact, actor=team.admin)
    assert api.call("POST", f"/documents/{waiting.pk}/approve", body).status_code == status
    assert (row(waiting, CAPEX).text, row(waiting, CAPEX).second_look.was) == (PRINTED, NEGATIVE)


def test_an_approval_goes_through_when_the_refresh_that_it_races_moves_nothing(team):
    fact, waiting = team.teach_negative_capex(), team.next_filing()
    facts.approve(fact, actor=team.admin)
    assert decisions.approve(waiting.pk, user=team.reviewer, version=waiting.version).status == Status.APPROVED


def test_an_approval_is_refused_while_the_refresh_waits_for_the_model(team, fact, waiting):
    facts.reject(fact, actor=team.admin)
    enqueue("extract-with-model", document_id=str(waiting.pk))
    with pytest.raises(ConflictError, match="being read again"):
        decisions.approve(waiting.pk, user=team.reviewer)


@pytest.mark.parametrize("error", [UnreadableFileError, FileNotFoundError])
def test_a_remembered_value_is_flagged_when_its_file_cannot_be_read_again(team, fact, waiting, monkeypatch, error):
    def unreadable(*_, **__):
        raise error("The file is damaged.")

    monkeypatch.setattr(pipeline, "open_original", unreadable)
    facts.reject(fact, actor=team.admin)
    with pytest.raises(decisions.OverrideNeededError):
        decisions.approve(waiting.pk, user=team.reviewer)
    assert "could not be read again" in row(waiting, CAPEX).second_look.reason
    corrections.accept(waiting.pk, [CAPEX], user=team.reviewer)
    assert decisions.approve(waiting.pk, user=team.reviewer).status == Status.APPROVED


def test_a_value_that_lost_its_fact_is_flagged_though_a_suggestion_gives_the_same_figure(team, fact, waiting, api):
    api.ok("GET", f"/documents/{waiting.pk}")
    Api(team.admin).ok("POST", f"/facts/{fact.pk}/expire")
    team.settled()
    assert capex_of(waiting) == (NEGATIVE, True)
    assert row(waiting, CAPEX).second_look == SecondLook(LOST_ITS_RULE, NEGATIVE)
    assert api.call("POST", f"/documents/{waiting.pk}/approve", OVERRIDE).status_code == 409


def test_a_value_that_was_once_approved_stays_when_its_fact_is_rejected(team, fact, waiting):
    decisions.reopen(team.finish(waiting).pk, user=team.admin, reason="The cash looks odd.")
    reject(team, fact)
    assert (row(waiting, CAPEX).text, row(waiting, CAPEX).needs_attention) == (NEGATIVE, False)


def test_a_refresh_outdates_only_the_field_that_it_moved(team, fact, waiting):
    claims.claim(waiting.pk, user=team.reviewer)
    reject(team, fact)
    with pytest.raises(StaleVersionError):
        corrections.accept(waiting.pk, [CAPEX], user=team.reviewer, version=waiting.version)
    corrections.accept(waiting.pk, ["cash"], user=team.reviewer, version=waiting.version)
    with pytest.raises(StaleVersionError):
        corrections.accept(waiting.pk, ["revenue"], user=team.reviewer, version=waiting.version)


def test_a_field_that_missed_a_lesson_is_flagged_when_its_file_cannot_be_read_again(team):
    teacher, following = team.next_filing(), team.next_filing()
    type_in(teacher, CAPEX, NEGATIVE, team.reviewer)
    decisions.approve(teacher.pk, user=team.reviewer)
    learn_from(str(teacher.pk))
    pipeline.fail(str(following.pk), "The reader kept crashing.")
    assert [each.field_id for each in following.field_values.all() if each.needs_attention] == [CAPEX]


def test_workers_that_start_on_the_same_refresh_do_not_get_an_approval_refused(team, monkeypatch):
    fact, waiting, run_agent = team.teach_negative_capex(), team.next_filing(), pipeline.run_agent

    def a_worker_starts_meanwhile(*arguments, **options):
        pipeline._begin(str(waiting.pk))
        return run_agent(*arguments, **options)

    facts.approve(fact, actor=team.admin)
    monkeypatch.setattr(pipeline, "run_agent", a_worker_starts_meanwhile)
    assert decisions.approve(waiting.pk, user=team.reviewer).status == Status.APPROVED


def test_a_refresh_that_a_newer_one_has_overtaken_writes_nothing(team, monkeypatch):
    fact, waiting, run_agent = team.teach_negative_capex(), team.next_filing(), pipeline.run_agent

    def overtaken(*arguments, **options):
        monkeypatch.undo()
        reject(team, fact)
        return run_agent(*arguments, **options)

    facts.approve(fact, actor=team.admin)
    monkeypatch.setattr(pipeline, "run_agent", overtaken)
    pipeline.read_document(str(waiting.pk))
    assert capex_of(waiting) == (PRINTED, False)


@pytest.mark.parametrize("was_approved", [True, False])
def test_a_rejected_document_that_is_tried_again_follows_memory_unless_in_second_review(
    team, fact, waiting, was_approved
):
    if was_approved:
        decisions.reopen(team.finish(waiting).pk, user=team.admin, reason="The cash looks odd.")
    else:
        DocumentType.objects.update(second_review=SecondReview.ALWAYS)
        team.finish(waiting)
    decisions.reject(waiting.pk, user=team.admin, reason="A draft.")
    reject(team, fact)
    decisions.retry(waiting.pk, user=team.admin)
    team.settled()
    assert row(waiting, CAPEX).text == (PRINTED if was_approved else f"-{PRINTED}")


def test_a_second_review_starts_from_the_current_reading_whatever_the_first_touched(team, fact, waiting):
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    type_in(waiting, CAPEX, "777", team.reviewer)
    reject(team, fact)
    team.finish(waiting)
    capex = row(waiting, CAPEX)
    assert (capex.text, capex.fact_ids, capex.second_look) == (PRINTED, [], None)
