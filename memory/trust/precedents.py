"""The approved documents that a new one can be compared with, and what they say about its values and labels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import msgspec

from extraction.brief import Shape
from extraction.fields import WITH_READERS, FieldSpec
from extraction.layout.fixed_words import same_layout
from extraction.layout.marks import Mark, is_form
from extraction.lessons.shapes import learn_shape
from extraction.text.equality import text_key
from memory.layouts.recognising import layouts_of
from memory.models import Filing, Layout
from memory.models.filings import APPROVED_FIELDS
from memory.scopes import Scope

_OWN_FILINGS, _LAYOUTS = 12, 50
_FILINGS_OF_THE_TYPE = 60
# How many approved values make a shape: of the issuer's own, or else of the whole type.
_OWN_VALUES, _VALUES_OF_THE_TYPE = 2, 5
_FILINGS_TO_KNOW_A_LABEL = 2


class _Approved(NamedTuple):
    pk: int
    key: str
    phrases: list[str]
    approved: dict[str, str | None]


@dataclass(frozen=True)
class Precedents:
    """For one document, known by its scope and its `first_page_phrases`. Each query is bounded, and runs if needed."""

    scope: Scope
    phrases: Sequence[str] = ()
    marks: Sequence[Mark] = ()

    @classmethod
    def of(cls, filing: Filing) -> Self:
        return cls(Scope.of(filing), filing.phrases, filing.first_page)

    def own_of_this_layout(self) -> dict[str, int]:
        """The ids, by key, of the issuer's filings of this type, except those that plainly have another layout."""
        alike = (
            each for each in self._own if self.scope.layout_id or same_layout(self.phrases, each.phrases) is not False
        )
        return {each.key: each.pk for each in alike}

    def labels(self) -> tuple[str, ...]:
        """Its phrases that every approved document of its layout prints too, and that none had as a value."""
        if self.scope.doc_type not in WITH_READERS and is_form(self.marks):
            return self._labels_of_form()
        every = {each.pk: each for each in (*self._own, *self._of_the_type)}
        alike = [each for each in every.values() if same_layout(self.phrases, each.phrases)]
        if len(alike) < _FILINGS_TO_KNOW_A_LABEL:
            return ()
        values = {text_key(text) for each in alike for text in each.approved.values() if text}
        return tuple(sorted(set(self.phrases).intersection(*(each.phrases for each in alike)) - values))

    def shapes(self, names: Collection[str]) -> dict[str, Shape]:
        """Of the named fields, where enough values have been approved."""
        latest = Scope(doc_type=self.scope.doc_type).approved_filings().values_list("field_specs", flat=True)
        fields = msgspec.convert(latest.first() or [], list[FieldSpec]) if names else []
        shapes = {}
        for spec in (each for each in fields if each.name in names and not each.table):
            approved = [each.approved for each in self._own if each.approved.get(spec.name)]
            if len(approved) < _OWN_VALUES:
                approved = [each.approved for each in self._of_the_type if each.approved.get(spec.name)]
                approved = approved if len(approved) >= _VALUES_OF_THE_TYPE else []
            if approved:
                shapes[spec.name] = learn_shape(spec, fields, approved)
        return shapes

    def _labels_of_form(self) -> tuple[str, ...]:
        """A new layout has many of the labels that the type's others have."""
        pk = self.scope.layout_id
        layouts = Layout.objects.filter(pk=pk) if pk else layouts_of(self.scope.doc_type)[:_LAYOUTS]
        printed = "".join(text_key(each.text) for each in self.marks)
        return tuple(
            sorted({key for keys in layouts.values_list("labels", flat=True) for key in keys if key in printed})
        )

    @cached_property
    def _own(self) -> list[_Approved]:
        return _newest(self.scope, _OWN_FILINGS) if self.scope.issuer_id else []

    @cached_property
    def _of_the_type(self) -> list[_Approved]:
        return _newest(Scope(doc_type=self.scope.doc_type), _FILINGS_OF_THE_TYPE)


def _newest(scope: Scope, count: int) -> list[_Approved]:
    rows = scope.approved_filings().values_list("pk", "key", "phrases", APPROVED_FIELDS)
    return [_Approved(*row) for row in rows[:count]]
