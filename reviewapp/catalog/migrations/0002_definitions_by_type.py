import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def define_on_each_type(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Each type starts with the definition that they shared. The audit log says which fields were removed."""
    placements, removals = (apps.get_model("catalog", name).objects for name in ("TypeField", "RemovedField"))
    fields, types = (apps.get_model("catalog", name).objects.in_bulk() for name in ("Field", "DocumentType"))
    for field in fields.values():
        placements.filter(field=field).update(label=field.label, description=field.description)
    for event in apps.get_model("audit", "Event").objects.filter(action="field.removed").order_by("id"):
        field, doc_type = fields.get(event.subject_id), types.get(event.details["doc_type"])
        if field and doc_type and not placements.filter(doc_type=doc_type, field=field).exists():
            last = placements.filter(doc_type=doc_type).aggregate(last=models.Max("position", default=-1))["last"]
            definition = {"label": field.label, "description": field.description, "position": last + 1}
            removals.get_or_create(doc_type=doc_type, field=field, defaults=definition)
    # A table cannot be altered while checks of its foreign keys are waiting.
    schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [("catalog", "0001_initial"), ("audit", "0002_chain")]

    operations = [
        migrations.AddField("typefield", "label", models.CharField(default="", max_length=120), preserve_default=False),
        migrations.AddField("typefield", "description", models.TextField(blank=True)),
        migrations.CreateModel(
            name="RemovedField",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("label", models.CharField(max_length=120)),
                ("description", models.TextField(blank=True)),
                ("position", models.PositiveIntegerField()),
                ("removed_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "doc_type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="removed_fields",
                        to="catalog.documenttype",
                    ),
                ),
                (
                    "field",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="removals", to="catalog.field"
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
                "constraints": [
                    models.UniqueConstraint(fields=("doc_type", "field"), name="field_removed_once_a_type")
                ],
            },
        ),
        migrations.RunPython(define_on_each_type, migrations.RunPython.noop),
        migrations.RemoveField("field", "description"),
    ]
