"""The document types that a new instance starts with."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from django.apps import apps as current_apps
from django.apps.registry import Apps
from django.db import transaction

from extraction.fields import FieldSpec, FieldType


@dataclass(frozen=True, slots=True)
class BuiltInType:
    label: str
    fields: tuple[FieldSpec, ...]


def built_in_types() -> dict[str, BuiltInType]:
    shipped = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    groups = {
        group: tuple(FieldSpec(name, f["label"], FieldType(f["type"]), f["description"]) for name, f in fields.items())
        for group, fields in shipped["fields"].items()
    }
    return {
        name: BuiltInType(entry["label"], groups.get(entry.get("fields"), ()))
        for name, entry in shipped["types"].items()
    }


def install_built_in_types(*, apps: Apps = current_apps, using: str = "default", **_: object) -> None:
    """Adds only the types that are missing, so an admin's edits survive upgrades."""
    try:
        types, fields, placements, _removed = (
            apps.get_model("catalog", name)._default_manager.using(using)
            for name in ("DocumentType", "Field", "TypeField", "RemovedField")
        )
    except LookupError:  # migrated to a state before each type had its own definitions
        return
    with transaction.atomic(using):
        for name, shipped in built_in_types().items():
            doc_type, created = types.get_or_create(name=name, defaults={"label": shipped.label})
            for position, spec in enumerate(shipped.fields if created else ()):
                field = fields.get_or_create(name=spec.name, defaults={"label": spec.label, "type": spec.type})[0]
                definition = {"label": spec.label, "description": spec.description, "position": position}
                placements.create(doc_type=doc_type, field=field, **definition)
