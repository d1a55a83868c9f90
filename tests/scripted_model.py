"""An OpenAI-compatible server on loopback that says what a test tells it to, and keeps every request.

A reply is a `Reply`, or a function from the `Sent` request to one. Queued replies go first; then `otherwise` answers.
"""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from extraction.llm.gateway import Gateway, ModelSettings

MODEL = "openai/scripted"
KEY = "sk-made-up-for-tests"
USAGE = {"prompt_tokens": 500, "completion_tokens": 40, "total_tokens": 540}


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


@dataclass
class Sent:
    body: dict
    authorization: str

    @property
    def tools(self):
        return [tool["function"]["name"] for tool in self.body.get("tools", ())]

    @property
    def data(self):
        return json.loads(self.body["messages"][1]["content"])

    @property
    def last_result(self):
        return json.loads(self.body["messages"][-1]["content"])

    @property
    def text(self):
        return json.dumps(self.body, ensure_ascii=False)


def completion(*choices, usage=USAGE):
    return Reply(
        {"id": "1", "object": "chat.completion", "model": "scripted", "choices": list(choices), "usage": usage}
    )


def says(content, finish="stop", **message):
    return completion(
        {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    )


def calls(tool, arguments, finish="tool_calls"):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return says(
        None, finish, tool_calls=[{"id": "1", "type": "function", "function": {"name": tool, "arguments": text}}]
    )


def fails(status, message="Something went wrong.", **headers):
    return Reply({"error": {"message": message, "type": "error"}}, status, headers)


def points(field, page, printed, **more):
    return {"field": field, "status": "found", "page": page, "printed": printed, **more}


def answers(*pointings):
    return calls("answer", {"answers": list(pointings)})


def judges(verdict="right", reason="It is the row described."):
    def reply(sent):
        fields = [claim["goal"]["field"] for claim in sent.data["claims"]]
        return calls(
            "judge_values", {"verdicts": [{"field": name, "verdict": verdict, "reason": reason} for name in fields]}
        )

    return reply


def knows(*pointings):
    """A model that can find these, finds nothing else, and approves of every value."""
    known = {pointing["field"]: pointing for pointing in pointings}

    def reply(sent):
        if sent.tools == ["judge_values"]:
            return judges()(sent)
        asked = [goal["field"] for goal in sent.data["fields"]]
        return answers(*(known.get(name, {"field": name, "status": "not_reported"}) for name in asked))

    return reply


class ScriptedModel:
    def __init__(self):
        self.queued, self.requests = deque(), []
        self.otherwise = fails(400, "The script has run out.")
        self.closing = threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.model = self
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()

    def will(self, *replies):
        self.queued.extend(replies)

    def gateway(self, **settings):
        return Gateway(ModelSettings(**{"model": MODEL, "api_base": self.url, "api_key": KEY} | settings))

    def sent_with(self, tool):
        return [sent for sent in self.requests if tool in sent.tools]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server.model
        sent = Sent(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.headers["Authorization"])
        model.requests.append(sent)
        reply = model.queued.popleft() if model.queued else model.otherwise
        reply = reply(sent) if callable(reply) else reply
        model.closing.wait(reply.delay)
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, text in {
                "Content-Type": "application/json",
                "Content-Length": len(content),
                **reply.headers,
            }.items():
                self.send_header(name.replace("_", "-"), text)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass
