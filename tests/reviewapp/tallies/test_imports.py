"""Imported history is kept apart from people's reviews."""

import io
from datetime import date

import pytest

from reviewapp.documents import claims
from reviewapp.documents.models import Review
from reviewapp.history_import import importing
from reviewapp.tallies.models import Mistake, RunTally, Tally
from reviewapp.tallies.tallying import tally_document
from reviewapp.workflow import decisions
from tests.documents import approve, type_in
from tests.reviewapp.catalog.test_migrations import migrate

CAPEX = "capital_expenditure"


def import_capex(documents, admin, run_jobs):
    lines = [f"file,{CAPEX}", *(f"{each.file_name},4260000000" for each in documents)]
    sheet, _ = importing.preview(io.BytesIO("\n".join(lines).encode()), name="history.csv", user=admin)
    importing.confirm(sheet, user=admin)
    run_jobs()


@pytest.fixture
def imported(inbox, reviewer, admin, run_jobs):
    """Two filings are imported with the same correction. A person made it on a third, which was read before that."""
    *imported, reviewed = (
        inbox.ready(f"{year}.pdf", labels={CAPEX: "Workshop outlay"}, period_end=date(year, 12, 31))
        for year in (2020, 2022, 2024)
    )
    type_in(reviewed, CAPEX, "4260m", reviewer)
    import_capex(imported, admin, run_jobs)
    approve(reviewed, reviewer)
    run_jobs()
    return imported


@pytest.fixture
def headlines(browsing):
    def figures():
        boards = [browsing.get(f"/dashboards/{name}").context["report"] for name in ("repeats", "accuracy", "team")]
        assert not any(board.caveat for board in boards)
        return {stat.label: (stat.figure.raw, stat.note) for board in boards for stat in board.stats}

    return figures


def assert_only_the_persons_review_counts(figures):
    assert figures["Repeated-error rate"] == (0, "0 of 12 values checked")
    assert figures["First-pass accuracy"][1] == "11 of 12 values right"
    assert figures["Handling time"][1] == "median of 1 document"
    assert (figures["Corrections"][0], figures["Throughput"][0], figures["Imported"][0]) == (1, 1, 2)


def test_imports_are_neither_reviews_nor_repeated_errors(imported, headlines):
    assert_only_the_persons_review_counts(headlines())


def test_a_person_who_amends_an_imported_document_is_timed_but_errata_is_not_scored(
    imported, headlines, reviewer, admin, run_jobs
):
    decisions.reopen(imported[0].pk, user=admin, reason="The sheet was wrong")
    run_jobs()
    assert [headlines()[name][0] for name in ("Imported", "Reopened")] == [1, 0]

    claims.claim(imported[0].pk, user=reviewer)
    approve(type_in(imported[0], CAPEX, "4000m", reviewer), reviewer)
    run_jobs()

    tally = Tally.objects.get(document=imported[0])
    assert (tally.reviewer, tally.desk_seconds) == (reviewer, imported[0].reviews.get(user=reviewer).seconds)
    assert [headlines()[name][0] for name in ("Throughput", "Corrections")] == [2, 1]


def test_an_upgrade_takes_earlier_imports_out_of_the_reviews_and_keeps_each_moment(imported, headlines, run_jobs):
    def moments():
        return [set(model.objects.values_list("at", flat=True)) for model in (Tally, Mistake, RunTally)]

    Review.objects.update(imported=False)
    for document in imported:
        tally_document(str(document.pk))
    assert headlines()["Corrections"][0] == 3
    before = moments()
    migrate(("documents", "0004_hold_approved_values"))

    migrate()

    assert moments() == before
    run_jobs()
    assert_only_the_persons_review_counts(headlines())
