"""What the review screen says was remembered: of a fact's many wordings, the one that gave the value."""

from collections.abc import Iterable
from dataclasses import replace

from django.db.models import Q

from extraction.fields import FieldSpec
from extraction.lessons.sentences import describe
from extraction.lessons.wordings import wordings_of
from extraction.values import Influence, Value
from memory.models import FactVersion


class Remembered:
    def __init__(self, values: Iterable[Value]) -> None:
        used = {(each.fact_id, each.fact_version) for value in values for each in value.influences if each.fact_id}
        any_used = Q(*(Q(fact=fact, number=number) for fact, number in used), _connector=Q.OR)
        versions = FactVersion.objects.filter(any_used).only("fact", "number", "rule", "sentence") if used else ()
        self._versions = {(each.fact_id, each.number): each for each in versions}

    def about(self, value: Value, field: FieldSpec) -> list[Influence]:
        return [replace(each, sentence=self._sentence(each, field)) for each in value.influences]

    def _sentence(self, influence: Influence, field: FieldSpec) -> str:
        version = self._versions.get((influence.fact_id or 0, influence.fact_version or 0))
        wordings = wordings_of(version.lesson) if version else {}
        if not version or len(wordings) == 1 or influence.wording not in wordings:
            return influence.sentence
        # A recall hook may have put words of its own round the fact's sentence.
        return influence.sentence.replace(version.sentence, describe(wordings[influence.wording], field.label))
