from django.apps.registry import Apps
from django.db import migrations, models


def mark_imported_reviews(apps: Apps, schema_editor: object) -> None:
    """The audit log names each import's documents, and the import's own approval of each has a set reason."""
    for details in (
        apps.get_model("audit", "Event").objects.filter(action="history.imported").values_list("details", flat=True)
    ):
        apps.get_model("documents", "Review").objects.filter(
            document__in=details["documents"], reason__startswith="Approved earlier, according to "
        ).update(imported=True)


class Migration(migrations.Migration):
    dependencies = [("audit", "0002_chain"), ("documents", "0004_hold_approved_values")]
    operations = [
        migrations.AddField(model_name="review", name="imported", field=models.BooleanField(default=False)),
        migrations.RunPython(mark_imported_reviews, migrations.RunPython.noop),
    ]
