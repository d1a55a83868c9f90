"""The document types that a new instance starts with."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from django.apps import apps as current_apps
from django.apps.registry import Apps
from django.db import transaction

from extraction.fields import FieldSpec, FieldType, TableSpec


@dataclass(frozen=True, slots=True)
class BuiltInType:
    label: str
    fields: tuple[FieldSpec, ...]
    tables: tuple[TableSpec, ...]
    # The tables that a new instance starts with switched on.
    tables_on: tuple[str, ...]


@cache
def built_in_types() -> dict[str, BuiltInType]:
    shipped = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    groups = {
        group: tuple(FieldSpec(name, f["label"], FieldType(f["type"]), f["description"]) for name, f in fields.items())
        for group, fields in shipped["fields"].items()
    }
    tables = {
        name: TableSpec(name, table["label"], groups[table["columns"]], tuple(table["key"]), built_in=True)
        for name, table in shipped["tables"].items()
    }
    return {
        name: BuiltInType(
            entry["label"],
            groups.get(entry.get("fields"), ()),
            tuple(tables[each] for each in entry.get("tables", ())),
            tuple(entry.get("tables_on", ())),
        )
        for name, entry in shipped["types"].items()
    }


def install_built_in_types(*, apps: Apps = current_apps, using: str = "default", **_: object) -> None:
    """Adds only the types and tables that are missing, so an admin's edits survive upgrades."""
    try:
        types, fields, placements, tables = (
            apps.get_model("catalog", name)._default_manager.using(using)
            for name in ("DocumentType", "Field", "TypeField", "TypeTable")
        )
    except LookupError:  # migrated to an earlier state
        return
    with transaction.atomic(using):
        for name, shipped in built_in_types().items():
            doc_type, created = types.get_or_create(name=name, defaults={"label": shipped.label})
            for position, spec in enumerate(shipped.fields if created else ()):
                field = fields.get_or_create(name=spec.name, defaults={"label": spec.label, "type": spec.type})[0]
                definition = {"label": spec.label, "description": spec.description, "position": position}
                placements.create(doc_type=doc_type, field=field, **definition)
            for table in shipped.tables:
                # An upgrade switches none on, since that would add to the work of a team that did not ask for it.
                _install_table(tables, doc_type, table, enabled=created and table.name in shipped.tables_on)


def _install_table(tables: Any, doc_type: Any, spec: TableSpec, *, enabled: bool) -> None:
    shipped = {"label": spec.label, "key": list(spec.key), "enabled": enabled, "built_in": True}
    table, created = tables.get_or_create(doc_type=doc_type, name=spec.name, defaults=shipped)
    for column in spec.columns if created else ():
        table.columns.create(name=column.name, label=column.label, type=column.type, description=column.description)
