"""Real litellm against a scripted server."""

import json
import time
from dataclasses import dataclass, replace
from decimal import Decimal
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from extraction.llm import gateway
from extraction.llm.messages import ModelError, ModelRequest, OutOfTimeError, TooLargeError, ToolExchange
from extraction.llm.protocols import CallProtocol
from extraction.llm.schemas import read_arguments, tool_schema
from tests.instances import free_port
from tests.scripted_model import KEY, Reply, calls, completion, fails, says


@dataclass
class Figure:
    printed: str


TOOL = tool_schema("answer", "Give it.", Figure)
REQUEST = ModelRequest("Test", "Find it.", "{}", (TOOL,), check=lambda arguments: read_arguments(arguments, Figure))
GOOD = calls("answer", {"printed": "12"})
IN_WORDS = json.dumps({"tool": "answer", "arguments": {"printed": "12"}})


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(gateway, "time", SimpleNamespace(monotonic=time.monotonic, sleep=taken.append))
    return taken


def failure(model, seconds=600, **settings):
    with pytest.raises(ModelError) as caught:
        model.gateway(**settings).ask(REQUEST, seconds=seconds)
    return caught.value


def test_a_call_reports_its_reply_its_tokens_and_what_was_sent(model):
    model.will(GOOD)
    call = model.gateway().ask(REQUEST, seconds=60)
    assert (call.tool, call.arguments, call.requests) == ("answer", '{"printed":"12"}', 1)
    assert (call.usage.prompt_tokens, call.usage.reply_tokens, call.usage.cost) == (500, 40, None)
    assert [message.role for message in call.sent] == ["system", "user", "tools"]
    assert [sent.authorization for sent in model.requests] == [f"Bearer {KEY}"]


def test_a_listed_model_has_a_cost(model):
    model.will(GOOD)
    assert 0 < model.gateway(model="openai/gpt-4o-mini").ask(REQUEST, seconds=60).usage.cost < Decimal("0.001")


def test_a_server_that_counts_no_tokens_is_given_an_estimate(model):
    model.will(completion(*GOOD.body["choices"], usage=None))
    assert model.gateway().ask(REQUEST, seconds=60).usage.prompt_tokens > 20


def test_a_local_server_is_not_sent_another_providers_key(model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up-for-someone-else")
    model.will(GOOD)
    model.gateway(api_key="").ask(REQUEST, seconds=60)
    assert model.requests[0].authorization == "Bearer none"


PASSING = {
    "500": (fails(500), "failed (500)"),
    "503": (fails(503), "failed (503)"),
    "429": (fails(429), "limiting requests"),
    "no choices": (completion(), "empty reply"),
    "null choices": (Reply({"id": "1", "choices": None}), "empty reply"),
    "no content": (says(""), "empty reply"),
    "a page of HTML": (Reply(b"<html>Bad gateway</html>"), "failed"),
    "cut off": (calls("answer", '{"printed": "1', "length"), "cut off"),
    "cut off, yet valid": (calls("answer", {"printed": "1"}, "length"), "cut off"),
    "malformed": (calls("answer", '{"printed": 12,,}'), "not the JSON"),
    "not an object": (calls("answer", "[12]"), "not the JSON"),
    "wrong shape": (calls("answer", {"figure": "12"}), "not the JSON"),
    "half a character": (calls("answer", '{"printed": "\\ud800"}'), "not the JSON"),
    "endless nesting": (calls("answer", '{"printed":' + "[" * 5000 + "]" * 5000 + "}"), "reply"),
}


@pytest.mark.parametrize(("reply", "reason"), PASSING.values(), ids=PASSING)
def test_a_passing_fault_is_tried_exactly_three_times(model, reply, reason):
    model.otherwise = reply
    error = failure(model)
    assert reason in str(error)
    assert len(model.requests) == error.call.requests == 3

    model.will(reply, GOOD)
    assert model.gateway().ask(REQUEST, seconds=60).arguments == '{"printed":"12"}'
    assert len(model.requests) == 5


LASTING = {
    "wrong key": (fails(401, f"Incorrect API key provided: {KEY}"), "did not accept the API key"),
    "forbidden": (fails(403), "did not accept the API key"),
    "unknown model": (fails(404, "The model does not exist"), "No model was found"),
    "bad request": (fails(400), "refused the request (400)"),
    "filtered": (says("", "content_filter"), "declined"),
    "refusal": (says(None, refusal="I cannot help."), "declined"),
    "an hour's wait": (fails(429, Retry_After="3600"), "limiting requests"),
}


@pytest.mark.parametrize(("reply", "reason"), LASTING.values(), ids=LASTING)
def test_a_lasting_fault_is_not_retried_and_never_shows_the_key(model, caplog, reply, reason):
    model.otherwise = reply
    error = failure(model)
    assert reason in str(error)
    assert len(model.requests) == 1
    assert KEY not in f"{error} {error.detail} {error.call} {caplog.text}"


def test_the_wait_is_what_retry_after_asks_for(model, pauses):
    model.will(fails(429, Retry_After="7"), fails(429, Retry_After=formatdate(time.time() + 50, usegmt=True)), GOOD)
    assert model.gateway().ask(REQUEST, seconds=600).requests == 3
    assert pauses[0] == 7 and 20 < pauses[1] <= 50


def test_waits_grow_when_the_server_names_none(model, pauses):
    model.otherwise = fails(502)
    failure(model, attempts=4)
    assert len(model.requests) == 4
    assert 0 < pauses[0] < pauses[1] < pauses[2]


def test_a_slow_model_times_out_each_try(model):
    model.otherwise = replace(GOOD, delay=60)
    error = failure(model, timeout=0.5, attempts=2)
    assert "did not answer in time" in str(error) and not isinstance(error, OutOfTimeError)
    assert len(model.requests) == 2


def test_the_callers_time_ends_the_retries(model):
    model.otherwise = replace(GOOD, delay=60)
    assert isinstance(failure(model, seconds=0.5), OutOfTimeError)
    assert len(model.requests) == 1


def test_a_server_that_is_not_there_is_said_to_be_unreachable(model):
    assert "could not be reached" in str(failure(model, api_base=f"http://127.0.0.1:{free_port()}/v1"))


def test_too_long_a_request_is_told_apart(model):
    model.otherwise = fails(400, "This model's maximum context length is 2048 tokens.")
    assert isinstance(failure(model), TooLargeError)
    assert len(model.requests) == 1


def test_a_cut_off_reply_gets_more_room_from_then_on_and_its_tokens_still_count(model):
    model.will(calls("answer", "{", "length"), GOOD, GOOD)
    gateway = model.gateway()
    assert [gateway.ask(REQUEST, seconds=60).usage.tokens for _ in range(2)] == [1080, 540]
    assert [sent.body["max_tokens"] for sent in model.requests] == [1024, 4096, 4096]


def test_a_model_without_tools_or_schemas_is_asked_in_words_from_then_on(model):
    model.will(fails(400, "tools are not supported"), fails(400, "response_format is not supported"))
    model.otherwise = says(f"<think>{{hm}}</think>Here you are:\n```json\n{IN_WORDS}\n```")
    asker = model.gateway()
    assert asker.ask(REQUEST, seconds=60).arguments == '{"printed":"12"}'
    asker.ask(replace(REQUEST, turns=(ToolExchange("answer", "{}", '{"error":"bad_arguments"}'),)), seconds=60)
    used = [sorted({"tools", "response_format"} & sent.body.keys()) for sent in model.requests]
    assert used == [["tools"], ["response_format"], [], []]
    assert [message["role"] for message in model.requests[-1].body["messages"]] == [
        "system",
        "user",
        "assistant",
        "user",
    ]


@pytest.mark.parametrize("finish", ["stop", "length"])
def test_a_model_that_ignores_its_tools_is_given_a_schema(model, finish):
    model.will(says("The figure is twelve.", finish), says(IN_WORDS))
    asker = model.gateway()
    assert asker.ask(REQUEST, seconds=60).tool == "answer"
    assert (asker.protocol, len(model.requests)) == (CallProtocol.SCHEMA, 2)


def test_a_chosen_protocol_is_kept_to(model):
    model.otherwise = fails(400, "tools are not supported")
    assert "does not support" in str(failure(model, protocol=CallProtocol.TOOLS))
    assert len(model.requests) == 1
