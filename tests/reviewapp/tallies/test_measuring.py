from datetime import date

from reviewapp.jobs.models import Job
from reviewapp.tallies.models import Baseline, Mistake, Tally
from reviewapp.tallies.tasks import tally
from tests.documents import approve, type_in
from tests.scripted_model import knows, points
from tests.team import amount, figures

CAPEX = "capital_expenditure"
ODD = {CAPEX: "Workshop outlay"}


def test_the_second_reading_runs_only_where_memory_shaped_something_and_holds_nothing_up(inbox, reviewer, run_jobs):
    first = inbox.upload(inbox.pdf(labels=ODD, period_end=date(2023, 12, 31)))
    assert "read-unaided" not in run_jobs()
    approve(type_in(first, CAPEX, "4260m", reviewer), reviewer)
    run_jobs()

    second = inbox.upload(inbox.pdf(labels=ODD))
    run_jobs("documents", "learning")
    approve(second, reviewer)
    run_jobs("documents", "learning")
    assert not Job.objects.get(kind="read-unaided").counts_as_pending
    assert not Tally.objects.get(document=second).compared

    assert "read-unaided" in run_jobs("background")
    baseline = Baseline.objects.get(document=second)
    assert (baseline.offered[CAPEX], baseline.unaided[CAPEX]) == ("4260000000", None)
    assert Tally.objects.get(document=second).avoided == [CAPEX]


def test_memory_gets_no_credit_for_a_value_that_would_have_gone_to_the_model(taxed, model, browsing):
    model.otherwise = knows(points("tax", 2, f"{figures(2023)['tax']:,}"))
    taxed.finish(taxed.receive(2023), revenue=amount("revenue", 2023))
    model.requests.clear()

    taxed.finish(taxed.receive(2024), tax=amount("tax", 2024))

    shown = {stat.label: stat.figure.raw for stat in browsing.get("/dashboards/accuracy").context["report"].stats}
    assert (shown["Without memory"], shown["Corrections avoided"], shown["Model not needed"]) == (100, 0, 1)
    assert model.sent_with("answer") == []


def test_with_a_model_memory_keeps_the_credit_for_an_error_that_the_model_would_never_have_seen(team, model):
    model.otherwise = knows()
    team.teach_negative_capex()
    assert Tally.objects.values_list("avoided", "spared_model").latest("at") == ([CAPEX], [])


def test_a_tally_that_comes_before_the_diagnosis_is_completed_after_it(inbox, reviewer, run_jobs):
    document = approve(type_in(inbox.ready(labels=ODD), CAPEX, "4260m", reviewer), reviewer)
    tally(str(document.pk))
    assert Mistake.objects.get().cause == ""

    run_jobs()

    assert Mistake.objects.get().cause == "row"
