"""The model in the pipeline: queues, checkpoints, cost and notices."""

import io
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from extraction.llm.gateway import Gateway
from memory import hooks
from reviewapp.agent.models import Checkpoint
from reviewapp.documents.lookup import get_document
from reviewapp.documents.reading_queue import refresh_waiting
from reviewapp.jobs.registry import kinds
from reviewapp.tallies.models import Baseline
from reviewapp.workflow import pipeline
from tests.documents import Api, row, type_in, values
from tests.scripted_model import answers, calls, fails, knows, points
from tests.team import amount, figures

TAX = points("tax", 2, f"{figures(2024)['tax']:,}")


class Killed(BaseException):
    pass


def test_only_the_model_queue_waits_for_the_model(taxed, inbox, model, run_jobs):
    model.otherwise = knows(points("tax", 2, "2,710"))
    waiting, other = inbox.upload(inbox.pdf()), inbox.upload(inbox.pdf(form="8-K"))
    run_jobs("documents")
    assert (get_document(waiting.pk).progress_step, get_document(other.pk).status) == (
        "Waiting for the model",
        "in_review",
    )
    assert model.requests == []
    assert run_jobs("model") == ["extract-with-model"]
    run = waiting.runs.get()
    assert (values(waiting)["tax"], run.tokens, run.cost, run.steps) == ("2710000000", 1080, None, 11)
    assert not Checkpoint.objects.exists()


def test_the_run_and_each_step_are_announced_only_once(taxed, model):
    model.otherwise, started, seen = knows(TAX), [], []
    with (
        hooks.on_run_start.using(lambda key, brief: started.append(key)),
        hooks.after_step.using(lambda key, tool: seen.append((tool, len(model.requests)))),
    ):
        document = taxed.receive(2024)
    assert started == [str(document.pk)]
    assert [tool for tool, _ in seen] == [step["tool"] for step in document.runs.get().trace]
    assert [requests for _, requests in seen] == [0] * 9 + [2, 2]


def test_a_run_killed_between_two_calls_pays_for_neither_again(taxed, inbox, model, run_jobs, monkeypatch):
    model.otherwise, ask = knows(points("tax", 2, "2,710")), Gateway.ask
    document = inbox.upload(inbox.pdf())
    run_jobs("documents")

    def die_before_judging(self, request, *, seconds):
        if request.purpose.startswith("Judge"):
            raise Killed
        return ask(self, request, seconds=seconds)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Gateway, "ask", die_before_judging)
        kinds()["extract-with-model"].handler(document_id=str(document.pk))
    run_jobs()
    assert (values(document)["tax"], len(model.requests), document.runs.get().tokens) == ("2710000000", 2, 1080)


def test_a_run_killed_between_two_groups_of_fields_goes_on_with_the_second(taxed, inbox, model, run_jobs):
    taxed.add_field("inventories")
    model.otherwise, seen = knows(points("tax", 2, "2,710"), points("inventories", 3, "5,120")), []
    document = inbox.upload(inbox.pdf())
    run_jobs("documents")

    def die_after_the_first(key, tool):
        seen.append(tool)
        if len(seen) == 1:
            raise Killed

    with hooks.after_step.using(die_after_the_first):
        with pytest.raises(Killed):
            kinds()["extract-with-model"].handler(document_id=str(document.pk))
        run_jobs("model")
    assert seen == ["ask_model", "ask_model", "check"]
    assert (values(document)["tax"], values(document)["inventories"]) == ("2710000000", "5120000000")
    assert (len(model.requests), document.runs.get().tokens) == (4, 2160)


def test_a_killed_run_resumes_after_its_last_step_without_a_model(inbox):
    document, seen = inbox.upload(inbox.pdf()), []

    def die_after_the_fourth(key, tool):
        seen.append(tool)
        if len(seen) == 4:
            raise Killed

    with hooks.after_step.using(die_after_the_fourth):
        with pytest.raises(Killed):
            pipeline.read_document(str(document.pk))
        pipeline.read_document(str(document.pk))
    assert seen == [step["tool"] for step in document.runs.get().trace] and len(seen) == 9
    assert values(document)["revenue"] == "86400000000"


def test_a_refresh_after_a_lesson_about_one_field_does_not_ask_again_about_its_neighbour(taxed, model):
    taxed.add_field("interest")
    model.otherwise = knows(TAX)
    earlier, waiting = taxed.receive(2023), taxed.receive(2024)
    assert len(model.sent_with("answer")[-1].data["fields"]) == 2
    before = len(model.requests)
    taxed.finish(earlier, tax=amount("tax", 2023))
    refresh_waiting()
    taxed.settled()
    assert row(waiting, "tax").proposed.origin == "memory"
    assert (len(model.requests), waiting.runs.latest().tokens) == (before, 0)


def test_a_models_value_that_stands_teaches_a_lesson_and_the_next_filing_needs_no_call(taxed, model):
    model.otherwise = knows(TAX)
    taxed.finish(taxed.receive(2024))
    assert row(taxed.receive(2025), "tax").text == amount("tax", 2025)
    assert len(model.requests) == 2


def test_the_baseline_without_memory_makes_no_call(taxed, model):
    model.otherwise = knows(TAX)
    taxed.finish(taxed.receive(2023), revenue=amount("revenue", 2023, 1000))
    model.requests.clear()
    document = taxed.receive(2024)
    unaided = Baseline.objects.get(document=document).unaided
    assert (unaided["revenue"], unaided["tax"]) == (amount("revenue", 2024), amount("tax", 2024))
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    ("reply", "kind", "said", "requests"),
    [
        (fails(401), "model_failed", "did not accept the API key", 1),
        (fails(429, Retry_After="0"), "model_failed", "limiting requests", 2),
        (answers(points("tax", 2, "1")), "question", "limit of 6 steps", 6),
    ],
)
def test_trouble_reaches_review_with_built_in_values_and_a_notice(
    taxed, model, reviewer, client_for, reply, kind, said, requests
):
    model.otherwise = reply
    document = taxed.receive(2024)
    shown = Api(reviewer).ok("GET", f"/documents/{document.pk}")
    assert (shown["status"], shown["fields"]["revenue"]["value"]) == ("in_review", amount("revenue", 2024))
    assert [(notice["kind"], said in notice["text"]) for notice in shown["notices"]] == [(kind, True)]
    assert said in client_for(reviewer).get(f"/documents/{document.pk}", follow=True).text
    assert len(model.requests) == requests


def test_a_notice_goes_once_the_model_is_back(taxed, model):
    document = taxed.receive(2024)
    assert document.remarks
    model.otherwise = knows(TAX)
    refresh_waiting()
    assert (taxed.settled(document).remarks, values(document)["tax"]) == ([], amount("tax", 2024))


def test_a_model_job_that_is_given_up_still_brings_the_document_to_review(taxed, inbox, model, run_jobs):
    document = inbox.upload(inbox.pdf())
    run_jobs("documents")
    kinds()["extract-with-model"].on_give_up("It took longer than its time limit.", document_id=str(document.pk))
    run_jobs("documents")
    document = get_document(document.pk)
    assert document.status == "in_review" and "time limit" in document.remarks[0]["text"]


def test_no_transaction_is_open_during_any_call(transactional_db, taxed, model, monkeypatch):
    open_during, ask = {}, Gateway.ask

    def watched(self, request, *, seconds):
        open_during[request.purpose] = connection.in_atomic_block
        return ask(self, request, seconds=seconds)

    monkeypatch.setattr(Gateway, "ask", watched)
    for year in (2022, 2023):
        document = taxed.receive(year)
        type_in(document, "tax", amount("tax", year), taxed.reviewer, literal=True, note="The provision.")
        taxed.finish(document)
    assert open_during == {"Find tax": False, "Read a note on tax": False, "Judge a fact": False}


def test_the_runs_page_and_the_api_show_what_was_sent(taxed, model, manager, client_for):
    model.otherwise = knows(TAX)
    document = taxed.receive(2024)
    page = client_for(manager).get(f"/memory/runs/{document.pk}").text
    assert all(text in page for text in ("What the model was sent", "Provision for income taxes", "1,080"))
    listed = Api(manager).ok("GET", f"/documents/{document.pk}/runs/{document.runs.get().pk}/calls")["items"]
    sent = [[message["content"] for message in each.body["messages"]] for each in model.requests]
    assert [[message["text"] for message in call["sent"][:2]] for call in listed] == sent


def check_model():
    call_command("check-model", stdout=(said := io.StringIO()))
    return said.getvalue()


def test_check_model_says_what_works_and_what_is_wrong(model, settings):
    model.will(calls("answer", {"printed": "4,217"}), calls("answer", {"printed": "3,960"}), fails(401))
    assert "native tool calls" in check_model()
    for said in ("read '3,960' for 4,217", "Check ERRATA_LLM_API_KEY"):
        with pytest.raises(CommandError, match=said):
            check_model()
    for name, said in (("scripted", "provider/model"), ("", "No model is configured")):
        settings.ERRATA_LLM_MODEL = name
        with pytest.raises(CommandError, match=said):
            check_model()
    assert len(model.requests) == 3


def test_loading_every_view_and_job_does_not_import_litellm():
    loading = "import django; django.setup(); import reviewapp.urls, reviewapp.jobs.registry as jobs; jobs.kinds()"
    script = f"{loading}; import sys; print('litellm' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
