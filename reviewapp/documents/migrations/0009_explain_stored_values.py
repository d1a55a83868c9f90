"""Earlier releases stored neither why a value is blank nor a fund's currency. This adds what their records prove."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Q

# These were blank without a flag only if their statement or fee table had been read, and had no such line.
_IN_STATEMENTS = {"operating_income", "eps_diluted", "total_assets", "total_liabilities", "capital_expenditure"}
_IN_FEE_TABLE = {"net_expense_ratio", "max_sales_charge"}
_COST = "expense_example_1y"


def explain_stored_values(apps: Apps, schema_editor: object) -> None:
    rows = apps.get_model("documents", "FieldValue").objects
    affected = rows.filter(Q(proposed_text=None) | Q(field=_COST)).values("document")
    for document in apps.get_model("documents", "Document").objects.filter(pk__in=affected).only("status").iterator():
        own = {row.field_id: row for row in rows.filter(document=document)}
        rows.bulk_update(_explained(own), ["proposed_json", "corrected_json"])
        untouched = {name: row.proposed_json for name, row in own.items() if row.text is None and not _is_reviewed(row)}
        not_found = {name for name, value in untouched.items() if not _is_claimed(value)}
        if document.status == "approved":
            absent = {name for name, row in own.items() if row.text is None and not row.unchecked} - not_found
            _tell_review(document.reviews.order_by("id").last(), absent)
            for filing in apps.get_model("memory", "Filing").objects.filter(key=str(document.pk)).only("approved"):
                filing.approved = {name: text for name, text in filing.approved.items() if name not in not_found}
                filing.save(update_fields=["approved"])


def _explained(rows: dict[str, Any]) -> list[Any]:
    """Changes some of a document's rows in place, and returns those."""
    read = {name for name, row in rows.items() if row.proposed_text and row.proposed_json["origin"] == "built_in"}
    # Only the reader of US prospectuses gave a management fee.
    is_us_fund = "management_fee" in read
    shown = _IN_STATEMENTS | (_IN_FEE_TABLE if is_us_fund and "total_expense_ratio" in read else set())
    blanks = [row for name, row in rows.items() if name in shown and row.proposed_text is None]
    changed = [row for row in blanks if not row.proposed_json["doubts"]]
    for row in changed:
        row.proposed_json["absent"] = True
    if is_us_fund and (cost := rows.get(_COST)):
        for value in filter(None, (cost.proposed_json, cost.corrected_json)):
            value["currency"] = value.get("currency") or "USD"
        changed.append(cost)
    return changed


def _is_reviewed(row: Any) -> bool:
    return row.state != "untouched" and row.changed_by_id is not None


def _is_claimed(value: dict[str, Any]) -> bool:
    return bool(value.get("absent")) or (value["origin"] == "memory" and not value["doubts"])


def _tell_review(review: Any, absent: set[str]) -> None:
    if review:
        for name in absent & review.values_json.keys():
            review.values_json[name]["absent"] = True
        review.save(update_fields=["values_json"])


class Migration(migrations.Migration):
    dependencies = [("documents", "0008_drop_currency_copy"), ("memory", "0006_episode_value_index")]
    operations = [migrations.RunPython(explain_stored_values, migrations.RunPython.noop)]
