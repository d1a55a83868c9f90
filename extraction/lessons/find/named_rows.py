"""The row of a report that a field's label names."""

from extraction.fields import FieldSpec
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.rows import RowSearch
from extraction.lessons.kinds import RowDescription
from extraction.values import Value


def row_named_by(filing: FilingIndex, spec: FieldSpec) -> Value | None:
    if filing.reading.doc_type not in ("annual_report", "quarterly_report"):
        return None
    search = RowSearch(filing, spec, own=False, use_history=False)
    match = next((each for each in search.ranked([RowDescription(spec.label)]) if each.is_exact), None)
    return match and search.result(match).value.doubted(f"Errata guessed “{match.position.name}” from the label.")
