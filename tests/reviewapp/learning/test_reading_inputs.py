import pytest

from memory.facts import decisions as facts
from reviewapp.documents import claims
from reviewapp.documents.lookup import get_document
from reviewapp.workflow import corrections, pipeline, type_and_issuer
from tests.documents import Api, approve, row, type_in
from tests.team import CAPEX, ISSUERS, NEGATIVE, PRINTED, THOUSAND, amount, figures

ALDER, BIRCH = ISSUERS[:2]


@pytest.fixture
def opened_files(monkeypatch):
    """The documents whose file a reading has opened."""
    opened, open_original = [], pipeline.open_original

    def counting(document, **options):
        opened.append(document)
        return open_original(document, **options)

    monkeypatch.setattr(pipeline, "open_original", counting)
    return opened


def test_approvals_with_no_correction_read_nothing_again_but_update_the_checks(team, opened_files):
    filings = [team.receive(year) for year in range(2011, 2017)]
    restated = team.receive(2017, prior=figures(2016) | {"revenue": 1})
    opened_files.clear()
    for document in filings:
        team.finish(document)
    assert opened_files == []
    assert [check.name for check in get_document(restated.pk).failed_checks] == ["revenue_ties"]
    assert row(restated, "revenue").needs_attention


def test_where_there_is_a_lesson_an_approval_reads_only_the_filings_that_print_its_figures(team, opened_files):
    team.teach_thousands(2011, 2012, 2013, 2014)
    first, *later = [team.unscaled(year) for year in range(2015, 2022)]
    opened_files.clear()
    corrections.accept(first.pk, ["revenue"], user=team.reviewer)
    team.finish(first)
    assert row(first, "revenue").text == amount("revenue", 2015, THOUSAND)
    assert opened_files == later[:2]


def test_a_new_shape_reads_only_the_documents_whose_flag_it_changes(team, opened_files):
    team.add_field("tax")
    team.teach_tax(2001, 2002, 2003, 2004)
    large, usual, huge = (
        team.receive(year, extra={"tax": tax}) for year, tax in ((2007, 71234), (2011, 2345), (2015, 512345))
    )
    assert any("much larger" in doubt for doubt in row(huge, "tax").proposed.doubts)
    opened_files.clear()
    team.finish(large)
    assert not any("much larger" in doubt for doubt in row(huge, "tax").proposed.doubts)
    assert (opened_files, row(usual, "tax").text) == ([huge], "2345000000")


def test_a_lesson_reads_only_the_documents_that_it_is_offered_to(team, opened_files):
    first, own, _ = team.next_filing(ALDER), team.next_filing(ALDER), team.next_filing(BIRCH)
    opened_files.clear()
    team.finish(first, **{CAPEX: NEGATIVE})
    assert opened_files == [own]


def test_a_corrected_issuer_reaches_its_namesakes_without_reading_any_other_document(team, opened_files):
    first, namesake, started = (team.receive(year, "Shell Holdco LLC") for year in (2011, 2013, 2015))
    other = team.receive(2012, BIRCH)
    corrections.accept(started.pk, ["cash"], user=team.reviewer)
    opened_files.clear()
    type_and_issuer.identify_as(first.pk, user=team.reviewer, issuer=ALDER)
    team.finish(team.settled(first))

    assert opened_files == [first]
    assert [get_document(each.pk).issuer.name for each in (namesake, started, other)] == [
        ALDER,
        "Shell Holdco LLC",
        BIRCH,
    ]
    assert [remark.get("issuer") for remark in get_document(started.pk).remarks] == [ALDER]


def test_a_new_version_of_a_fact_that_says_the_same_reads_nothing_again(team, opened_files):
    fact = facts.approve(team.teach_negative_capex(), actor=team.admin)
    waiting = team.next_filing()
    opened_files.clear()
    Api(team.admin).ok("POST", f"/facts/{fact.pk}/reconfirm")
    pipeline.read_document(str(waiting.pk))
    assert opened_files == []


def test_refreshes_leave_the_uploads_queue_to_documents_that_somebody_has_open(team):
    first, claimed, opened, unopened = (team.next_filing() for _ in range(4))
    claims.claim(claimed.pk, user=team.reviewer)
    type_in(first, CAPEX, NEGATIVE, team.reviewer)
    approve(first, team.reviewer)
    team.run_jobs("learning")
    Api(team.reviewer).ok("GET", f"/documents/{opened.pk}")
    upload = team.inbox.upload(team.inbox.pdf())

    assert team.run_jobs("documents") == ["refresh-now", "refresh-now", "extract"]
    assert [row(each, CAPEX).text for each in (claimed, opened, upload, unopened)] == [*[NEGATIVE] * 3, PRINTED]
    team.run_jobs("background")
    assert row(unopened, CAPEX).text == NEGATIVE
