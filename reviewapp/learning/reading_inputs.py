"""Telling, without opening its file, whether reading a document again could change a value or a flag."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import msgspec
from django.db.models.functions import Coalesce

from extraction.agent.tools import THOROUGH_OCR
from extraction.brief import Advice, Brief
from extraction.fields import FieldSpec, TableSpec
from extraction.lessons.shapes import misfit
from extraction.llm.messages import digest
from extraction.run import plan_of
from extraction.values import ApprovedFiling, Value
from reviewapp.catalog.lookup import read_fields_of, tables_of
from reviewapp.documents.checking import remembered_filings
from reviewapp.documents.models import Document
from reviewapp.learning.briefing import brief_for

# A lesson knows its row by the approved figures in the comparative columns, which go back two years.
_COMPARATIVES_REACH = timedelta(days=750)


@dataclass(frozen=True, slots=True)
class ReadingInputs:
    """All that a reading is given besides the file."""

    fields: Sequence[FieldSpec]
    brief: Brief
    history: Sequence[ApprovedFiling]
    tables: Sequence[TableSpec]

    @classmethod
    def of(cls, document: Document, brief: Brief | None = None) -> "ReadingInputs":
        doc_type, brief = document.doc_type_id, brief or brief_for(document)
        return cls(read_fields_of(doc_type), brief, remembered_filings(document), tables_of(doc_type))

    def digest_for(self, document: Document) -> str:
        """Covers everything but what is known to change no value or flag, so a new part of a brief counts at once."""
        advice = tuple(sorted(map(_as_executed, self.brief.advice), key=lambda each: each.field))
        brief = replace(self.brief, advice=advice, text="", tokens=0, left_out=(), playbook=None, shapes={})
        plan = plan_of(self.brief, str(document.doc_type_id))
        # A learned shortcut gives the same values sooner.
        steps = plan.steps if THOROUGH_OCR in plan.steps else plan.full_steps
        plan = replace(plan, steps=steps, fallback=(), learned=False, version_ids=())
        # Other fields use history only in checks, which run again without the file. But checks also set confidence.
        advised = {each.field for each in advice}
        # The order in which reviewers see the fields changes no value.
        fields = sorted(self.fields, key=lambda each: each.name)
        names = [each.name for each in fields if each.type.is_numeric and (each.name in advised or plan.escalate_below)]
        # A taught column is confirmed by its comparatives.
        names += sorted(advised - {each.name for each in self.fields})
        effects = (self._comparatives(document, names), self._misfits(document))
        return digest((document.doc_type_id, fields, self.tables, brief, plan, effects))

    def _misfits(self, document: Document) -> dict[str, str]:
        """What the shapes say against the values as last read. A shape that changes and still fits changes nothing."""
        if not (shapes := self.brief.shapes):
            return {}
        rows = document.field_values.values_list("field", Coalesce("newer_json", "proposed_json"))
        values = msgspec.convert(dict(rows), dict[str, Value])
        labels = {each.name: each.label for each in self.fields}
        return {
            each.name: doubt
            for each in sorted(self.fields, key=lambda each: each.name)
            if each.name in shapes and each.name in values and values[each.name].influences
            if (doubt := misfit(each, shapes[each.name], values, labels))
        }

    def _comparatives(self, document: Document, names: Sequence[str]) -> list[object]:
        end = document.period_end
        return [
            (filing.doc_type, filing.period_end, values)
            for filing in self.history
            if filing.period_end and (end is None or timedelta() < end - filing.period_end <= _COMPARATIVES_REACH)
            if (values := {name: filing.values[name] for name in names if name in filing.values})
        ]


def is_outdated(document: Document, brief: Brief | None = None) -> bool:
    """Pass the document's `brief` if it is at hand."""
    return ReadingInputs.of(document, brief).digest_for(document) != document.read_with


def _as_executed(advice: Advice) -> Advice:
    influence = replace(advice.influence, sentence="", fact_version=None, episode_ids=())
    return replace(advice, influence=influence, confidence=0)
