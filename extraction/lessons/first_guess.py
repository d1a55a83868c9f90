"""Where a field that no lesson finds seems to be, going by its label and description. Always flagged."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.brief import Advice
from extraction.fields import FieldSpec
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.guess.fees import guess_fee
from extraction.lessons.guess.rows import guess_row
from extraction.lessons.guess.wanted import wanted_by
from extraction.values import Origin, Value


def first_guess(filing: FilingIndex, spec: FieldSpec, advice: Sequence[Advice] = ()) -> Value | None:
    """For a blank field with no built-in reader. `advice` is the field's own, which found nothing here."""
    guess = guess_fee if filing.reading.doc_type == "fund_prospectus" else guess_row
    value = guess(filing, spec, wanted_by(spec.label, spec.description)) if spec.type.is_numeric else None
    return value and replace(value, origin=Origin.GUESS)
