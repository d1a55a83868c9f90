"""What one lesson makes of one column."""

from dataclasses import dataclass, replace

from extraction.fields import FieldSpec
from extraction.table_values import column_value
from extraction.values import TableRow, Value


@dataclass(frozen=True, slots=True)
class ColumnResult:
    """Each row has the key's cells and the column's. `sure`, `confirmed` and `wording` are as in `LessonResult`."""

    rows: tuple[TableRow, ...]
    # Reasons to think that rows are missing or too many.
    doubts: tuple[str, ...] = ()
    sure: bool = True
    confirmed: bool = False
    score: float = 0.0
    # False if they are the baseline's rows, or some of them, so that its doubts about them still hold.
    has_own_rows: bool = False
    wording: str = ""

    def as_value(self, spec: FieldSpec) -> Value:
        value = column_value(spec, self.rows)
        return replace(value, doubts=tuple(dict.fromkeys((*self.doubts, *value.doubts))))
