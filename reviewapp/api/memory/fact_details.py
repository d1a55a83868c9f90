"""The parts of a fact in depth, as the API shows them: its backtest, its wordings and its overrulings."""

from datetime import datetime
from enum import StrEnum
from typing import Self

from django.db.models import F
from ninja import Field, Schema

from extraction.values import Blank
from memory.facts.backtest import Backtest
from memory.facts.striking import struck_records
from memory.models import EpisodeStatus, Fact
from memory.trust.records import wording_records
from reviewapp.api.memory.schemas import CountsOut
from reviewapp.api.schemas import RecordOut
from reviewapp.memory_admin.second_review_filter import blind_documents, visible_backtest_values


# Generated clients know memory's `BacktestOutcome` by this name.
class Outcome(StrEnum):
    FIXED = "fixed"
    BROKEN = "broken"
    UNCHANGED = "unchanged"


class TrialOut(Schema):
    document: str
    approved: str | None
    without: str | None
    with_lesson: str | None
    without_blank: Blank | None
    with_lesson_blank: Blank | None
    outcome: Outcome
    issuer_id: int | None
    wording: str = Field(description="The key of the fact's wording that shaped the value; empty if it had no say.")
    taught: bool = Field(description="A correction by this document's issuer taught that wording.")


class BacktestOut(CountsOut, RecordOut):
    trials: list[TrialOut]
    of_change: bool = Field(description="`without` is then the value before the change, and `with_lesson` after it.")
    if_approved: bool = Field(description="The fact is out of use, and was tested as it would be once approved.")

    @classmethod
    def of(cls, backtest: Backtest) -> Self:
        return cls.copy_of(backtest, trials=visible_backtest_values(backtest, blind_documents()))


class WordingOut(RecordOut):
    key: str
    sentence: str
    struck: bool
    taught_by: int = Field(description="Issuers whose corrections taught it.")
    offered: int = Field(description="Values that it gave in approved documents.")
    stood: int
    overruled: int

    @classmethod
    def all_of(cls, fact: Fact) -> list[Self]:
        records = wording_records(fact) + struck_records(fact)
        return [cls.copy_of(each, struck=each.key in fact.struck) for each in records]


class OverrulingOut(Schema):
    episode_id: int
    document: str
    issuer_id: int | None
    is_open: bool = Field(description="False once a person has approved or changed the fact despite it.")
    created_at: datetime

    @classmethod
    def all_of(cls, fact: Fact) -> list[Self]:
        found = fact.contradictions.filter(episode__status=EpisodeStatus.ADMITTED).order_by("created_at")
        visible = found.annotate(document=F("episode__filing__key")).exclude(document__in=blind_documents())
        return [cls(**row) for row in visible.values(*cls.model_fields)]
