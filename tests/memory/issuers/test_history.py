from datetime import date

import pytest
from django.core.management import call_command

from memory.models import Filing, Policy
from memory.shelf import OpenFilings
from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.documents.checking import remembered_filings
from reviewapp.workflow import decisions, issuers
from tests.documents import approve, assert_history_is_what_was_approved, type_in
from tests.team import ISSUERS, amount


def seen_by_a_backtest(document):
    with OpenFilings() as files:
        return files.get(Filing.objects.get(key=document.pk)).history


def test_a_backtest_sees_the_same_ten_earlier_filings_as_a_run(team, django_assert_num_queries):
    *_, latest, _ = [team.finish(team.receive(year), unchecked=["cash"]) for year in range(2011, 2024)]
    with django_assert_num_queries(1):
        history = remembered_filings(latest)
    assert [each.period_end for each in history] == [date(year, 12, 31) for year in range(2021, 2011, -1)]
    assert (history[0].values["revenue"], "cash" in history[0].values) == (amount("revenue", 2021), False)
    assert seen_by_a_backtest(latest) == history


def test_with_its_period_unknown_a_document_sees_the_issuers_other_approved_filings(team):
    dated = team.finish(team.receive(2020), revenue="7")
    undated, other_undated = (team.finish(team.receive(year), period_end=None) for year in (2021, 2022))
    team.finish(team.receive(2019, ISSUERS[1]))
    decisions.reopen(team.finish(team.receive(2018)).pk, user=team.admin, reason="Look again.")
    history = remembered_filings(undated)
    assert [(each.period_end, each.values["revenue"]) for each in history] == [
        (dated.period_end, "7"),
        (other_undated.period_end, amount("revenue", 2022)),
    ]
    assert seen_by_a_backtest(undated) == history
    assert seen_by_a_backtest(dated) == remembered_filings(dated) == []


@pytest.mark.parametrize(("memory", "frozen"), [(False, False), (True, True)], ids=["off", "frozen"])
def test_the_history_follows_reopening_and_merging_even_while_nothing_is_learned(team, settings, memory, frozen):
    settings.ERRATA_MEMORY = memory
    Policy.objects.create(frozen=frozen)
    first = team.finish(team.receive(2020), unchecked=["cash"], revenue="7")
    other = team.finish(team.receive(2021, ISSUERS[1]), revenue=None)
    assert_history_is_what_was_approved(first.issuer, 1)
    decisions.reopen(first.pk, user=team.admin, reason="Look again.")
    assert_history_is_what_was_approved(first.issuer, 0)
    team.finish(first, revenue="8", period_end="2020-06-30")
    issuers.merge_issuers(source=other.issuer, target=first.issuer, user=team.admin)
    assert_history_is_what_was_approved(first.issuer, 2)


def test_a_document_in_second_review_joins_the_history_with_its_settled_values(team, make_user):
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    document, second = team.finish(team.receive(2020), revenue="7", cash="5"), make_user("second")
    type_in(document, "revenue", "8", second, literal=True)
    approve(document, second)
    assert_history_is_what_was_approved(document.issuer, 0)
    for name, text in {"revenue": "7", "cash": amount("cash", 2020)}.items():
        type_in(document, name, text, team.admin, literal=True)
    approve(document, team.admin)
    assert_history_is_what_was_approved(document.issuer, 1)


def test_imported_values_join_the_history(team, tmp_path):
    document = team.receive(2020)
    sheet = tmp_path / "approved.csv"
    sheet.write_text(f"file,revenue,cash\n{document.file_name},7,not reported\n")
    call_command("import-history", sheet, "--apply", "--despite-objections", document.file_name)
    assert_history_is_what_was_approved(document.issuer, 1)
