"""Where a field that no lesson finds seems to be, going by its label and description. Always flagged."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.brief import Advice
from extraction.fields import FieldSpec
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.named_rows import row_named_by
from extraction.values import Origin, Value


def first_guess(filing: FilingIndex, spec: FieldSpec, advice: Sequence[Advice] = ()) -> Value | None:
    """For a blank field with no built-in reader. `advice` is the field's own, which found nothing here."""
    value = row_named_by(filing, spec) if spec.type.is_numeric else None
    return value and replace(value, origin=Origin.GUESS)
