"""The document types that a new instance starts with."""

import tomllib
from pathlib import Path

from django.apps import apps as current_apps
from django.apps.registry import Apps
from django.db import transaction


def install_built_in_types(*, apps: Apps = current_apps, using: str = "default", **_: object) -> None:
    """Adds only the types that are missing, so an admin's edits survive upgrades."""
    try:
        types, fields, placements = (
            apps.get_model("catalog", name)._default_manager.using(using)
            for name in ("DocumentType", "Field", "TypeField")
        )
    except LookupError:  # migrated to a state before the catalog
        return
    shipped = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    with transaction.atomic(using):
        for name, entry in shipped["types"].items():
            doc_type, created = types.get_or_create(name=name, defaults={"label": entry["label"]})
            if not created:
                continue
            for position, (field_name, details) in enumerate(shipped["fields"].get(entry.get("fields"), {}).items()):
                field, _created = fields.get_or_create(name=field_name, defaults=details)
                placements.create(doc_type=doc_type, field=field, position=position)
