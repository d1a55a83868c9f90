import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models


def shelve_corrected_values(apps: Apps, _: object) -> None:
    """Until now, only the correction of a removed field was kept. Its value is made again from it."""
    values, shelved = apps.get_model("documents", "FieldValue"), apps.get_model("workflow", "ShelvedValue")
    present = values.objects.filter(document=models.OuterRef("document"), field=models.OuterRef("field"))
    corrections = apps.get_model("documents", "Correction").objects.filter(~models.Exists(present), state="shelved")
    for correction in corrections.order_by("document", "field", "-id").distinct("document", "field").iterator():
        proposed = correction.proposed_json
        influences = proposed.get("influences", [])
        columns = {
            "proposed_json": proposed,
            "proposed_text": proposed.get("text"),
            "corrected_json": correction.value_json,
            "text": correction.value_json.get("text"),
            "flagged": bool(proposed.get("doubts")),
            "fact_ids": sorted({each["fact_id"] for each in influences if each.get("fact_id")}),
            "shaped_by_memory": bool(influences),
            "state": "corrected",
            "note": correction.note,
            "changed_by_id": correction.user_id,
            "changed_at": correction.created_at,
        }
        shelved.objects.create(
            document_id=correction.document_id,
            field_id=correction.field_id,
            columns=columns,
            correction=correction,
            shelved_at=correction.created_at,
        )


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0002_definitions_by_type"),
        ("documents", "0002_remarks"),
    ]

    operations = [
        migrations.CreateModel(
            name="ShelvedValue",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("columns", models.JSONField(encoder=django.core.serializers.json.DjangoJSONEncoder)),
                ("approved_as", models.CharField(blank=True, max_length=60)),
                ("shelved_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "correction",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="documents.correction",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="shelved_values",
                        to="documents.document",
                    ),
                ),
                (
                    "field",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="catalog.field"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("document", "field"), name="one_shelved_value_a_field")
                ],
            },
        ),
        migrations.RunPython(shelve_corrected_values, migrations.RunPython.noop),
    ]
