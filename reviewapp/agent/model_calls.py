"""The configured model, and the stored replies that keep a document from asking it the same question twice."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from uuid import UUID

import msgspec
from django.conf import settings

from extraction.agent.state import ModelAnswer
from extraction.llm.gateway import Gateway, ModelSettings
from extraction.llm.messages import Call, Model, ModelError, ModelRequest, Usage, digest
from extraction.llm.protocols import CallProtocol
from reviewapp.agent.models import KeptAnswer, Reply

_gateway_for = cache(Gateway)


class ModelNeededError(Exception):
    """The run has a new question for the model, and is on a queue that must not wait for one."""


def model_settings() -> ModelSettings:
    return ModelSettings(
        model=settings.ERRATA_LLM_MODEL,
        api_base=settings.ERRATA_LLM_API_BASE,
        api_key=settings.ERRATA_LLM_API_KEY,
        protocol=None if settings.ERRATA_LLM_PROTOCOL == "auto" else CallProtocol(settings.ERRATA_LLM_PROTOCOL),
        timeout=settings.ERRATA_LLM_TIMEOUT,
        attempts=settings.ERRATA_LLM_ATTEMPTS,
    )


def gateway() -> Gateway:
    return _gateway_for(model_settings())


@dataclass(frozen=True, slots=True)
class DeferredModel:
    """Stands in for the model on queues that must not wait for it. A question moves the run to the model's queue."""

    def ask(self, request: ModelRequest, *, seconds: float) -> Call:
        raise ModelNeededError


@dataclass(frozen=True, slots=True)
class UnavailableModel:
    """Stands in for the model once the job that waits for it has been given up."""

    reason: str

    def ask(self, request: ModelRequest, *, seconds: float) -> Call:
        raise ModelError(Call(request.purpose, settings.ERRATA_LLM_MODEL, error=self.reason))


@dataclass(frozen=True, slots=True)
class CachedModel:
    """Implements `Model` for one document, passing on only the requests that have not been answered before."""

    document_id: UUID
    model: Model
    # False for calls that are not part of reading the document. They count towards no run's cost.
    in_a_run: bool = True

    def ask(self, request: ModelRequest, *, seconds: float) -> Call:
        key = digest((settings.ERRATA_LLM_MODEL, request.content))
        if kept := Reply.objects.filter(document=self.document_id, request=key).first():
            return replace(_call_of(kept), reused=kept.counted)
        try:
            call = self.model.ask(request, seconds=seconds)
        except ModelError as error:
            if error.call.usage.tokens:
                self._keep("", replace(error.call, sent=()))
            raise
        self._keep(key, call)
        return call

    def _keep(self, key: str, call: Call) -> None:
        Reply.objects.create(
            document_id=self.document_id, request=key, call=msgspec.json.encode(call), counted=not self.in_a_run
        )


def earlier_answers(document_id: UUID) -> dict[str, ModelAnswer]:
    kept = KeptAnswer.objects.filter(document=document_id, model=settings.ERRATA_LLM_MODEL)
    return {each.topic: msgspec.json.decode(each.answer, type=ModelAnswer) for each in kept}


def keep_answers(document_id: UUID, answers: Mapping[str, ModelAnswer]) -> None:
    rows = [
        KeptAnswer(
            document_id=document_id, model=settings.ERRATA_LLM_MODEL, topic=topic, answer=msgspec.json.encode(each)
        )
        for topic, each in answers.items()
    ]
    KeptAnswer.objects.bulk_create(rows, ignore_conflicts=True)


def count_usage(document_id: UUID) -> Usage:
    """What the document has cost since its last run, including attempts that were killed or superseded."""
    replies = list(Reply.objects.filter(document=document_id, counted=False))
    Reply.objects.filter(pk__in=[each.pk for each in replies]).update(counted=True)
    return sum((_call_of(each).usage for each in replies), Usage())


def _call_of(reply: Reply) -> Call:
    return msgspec.json.decode(reply.call, type=Call)
