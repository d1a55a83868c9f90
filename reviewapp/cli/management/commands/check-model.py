import logging
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from extraction.llm.gateway import Gateway
from extraction.llm.messages import ModelError, ModelRequest, to_json
from extraction.llm.protocols import CallProtocol
from extraction.llm.schemas import read_arguments, tool_schema
from reviewapp.agent.model_calls import model_settings
from reviewapp.cli.command import ErrataCommand

_TOTAL = "4,217"
_TABLE = ["Item | 2024 | 2023", "Tools | 3,105 | 2,950", "Parts | 1,112 | 1,010", f"Total | {_TOTAL} | 3,960"]
_PROTOCOLS = {
    CallProtocol.TOOLS: "native tool calls",
    CallProtocol.SCHEMA: "a JSON schema, without tool calls",
    CallProtocol.PROMPT: "plain JSON, without tool calls or a schema",
}
# By words of the failure, what to look at.
_ADVICE = {
    "API key": "Check ERRATA_LLM_API_KEY, or the provider's own credentials.",
    "that name": "Check ERRATA_LLM_MODEL, which is provider/model, and ERRATA_LLM_API_BASE, which often ends in /v1.",
    "reached": "Check ERRATA_LLM_API_BASE, and that the server is running.",
    "in time": "Raise ERRATA_LLM_TIMEOUT, or use a faster model.",
    "limiting": "Check the account's rate limit and credit.",
    "does not support": "Unset ERRATA_LLM_PROTOCOL, or set it to prompt.",
    "JSON that": "The model may be too small to follow instructions. ERRATA_LLM_PROTOCOL=schema can help a local one.",
    "cut off": "The model may be too small to follow instructions. ERRATA_LLM_PROTOCOL=schema can help a local one.",
}


@dataclass(frozen=True, slots=True)
class Printed:
    printed: str


class Command(ErrataCommand):
    help = "Put one made-up question to the configured model, and say what is wrong. No document is sent."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.ERRATA_LLM_MODEL:
            raise CommandError("No model is configured: set ERRATA_LLM_MODEL. Errata works without one.")
        gateway = Gateway(model_settings())
        self.stdout.write(f"Asking {settings.ERRATA_LLM_MODEL}…")
        logging.disable(logging.WARNING)
        try:
            call = gateway.ask(_request(), seconds=settings.ERRATA_LLM_TIMEOUT * (settings.ERRATA_LLM_ATTEMPTS + 3))
        except ModelError as error:
            advice = [text for words, text in _ADVICE.items() if words in str(error)]
            raise CommandError("\n".join([str(error), *advice, error.detail]).strip()) from None
        finally:
            logging.disable(logging.NOTSET)
        price = "price unknown" if call.usage.cost is None else f"${call.usage.cost:f}"
        self.stdout.write(f"It answers through {_PROTOCOLS[gateway.protocol]}.")
        self.stdout.write(f"Requests: {call.requests}; {call.seconds:.1f} s; {call.usage.tokens:,} tokens; {price}.")
        if (printed := read_arguments(call.arguments, Printed).printed.strip()) != _TOTAL:
            raise CommandError(
                f"The connection works, but the model read {printed[:60]!r} for {_TOTAL} in a four-line table."
            )
        self.stdout.write("It read a made-up table rightly. The model is ready.")


def _request() -> ModelRequest:
    return ModelRequest(
        "Check the model",
        "Give the total for 2024, exactly as the table prints it.",
        to_json({"table": _TABLE}),
        (tool_schema("answer", "Give the figure as printed.", Printed),),
        check=lambda arguments: read_arguments(arguments, Printed),
    )
