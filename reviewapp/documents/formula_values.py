"""Keeping the value of each formula field in step with its terms.

Its row is never a person's work. It is flagged while a term is, and unchecked if one is.
"""

from collections.abc import Collection, Mapping

from extraction.checks.expressions import in_labels
from extraction.checks.formulas import parse_formula, parse_formulas
from extraction.fields import FieldSpec
from reviewapp.base.errors import InvalidInputError
from reviewapp.documents.lookup import blank_value
from reviewapp.documents.models import FieldValue, StoredValue


def work_out(rows: Collection[FieldValue], fields: Collection[FieldSpec]) -> list[FieldValue]:
    """Gives one document's formula rows what the formulas of `fields` give. Returns those that changed, unsaved."""
    named, labels = {row.field_id: row for row in rows}, {field.name: field.label for field in fields}
    changed = []
    for name, formula in parse_formulas(fields).items():
        if not ((row := named.get(name)) and row.formula):
            continue
        terms = {term: named.get(term) or blank_value(row.document, term) for term in formula.terms}
        flagged = [labels[term] for term, each in terms.items() if each.needs_attention]
        value = formula.value({term: each.current for term, each in terms.items()}, flagged)
        # It is held, because reading the file again cannot change it.
        marks = (formula.text, bool(flagged), any(each.unchecked for each in terms.values()), True)
        if marks != (row.formula, row.flagged, row.unchecked, row.held) or value != row.proposed:
            row.propose(value)
            row.formula, row.flagged, row.unchecked, row.held = marks
            changed.append(row)
    return changed


def formula_in_labels(row: StoredValue) -> str:
    """Empty for a value that was read."""
    if not (isinstance(row, FieldValue) and row.formula and row.document.doc_type):
        return ""
    return in_labels(row.formula, {name: spec.label for name, spec in row.document.doc_type.specs.items()})


def require_no_formula(row: StoredValue) -> None:
    if row.formula:
        raise InvalidInputError(
            f"{row.spec.label} is worked out as “{formula_in_labels(row)}”, so it takes no value, note or mark of its "
            "own. Change the fields in its formula."
        )


def terms_of(row: StoredValue, rows: Mapping[str, FieldValue]) -> list[FieldValue]:
    """Those of `rows` that it was worked out from, by the formula that it had then."""
    return [rows[name] for name in parse_formula(row.formula).terms if name in rows] if row.formula else []
