from django.apps.registry import Apps
from django.db import migrations
from django.utils import timezone

BUILT_IN = ("annual_report", "quarterly_report", "fund_prospectus", "other")


def queue_layouts(apps: Apps, schema_editor: object) -> None:
    """It reads documents, which is too slow for a migration, so a job does it once Errata is running."""
    if apps.get_model("documents", "Document").objects.exclude(doc_type=None).exclude(doc_type__in=BUILT_IN).exists():
        apps.get_model("jobs", "Job").objects.create(
            kind="upgrade-forms",
            key="0",
            queue="learning",
            arguments={"after": 0},
            counts_as_pending=True,
            due_at=timezone.now(),
        )


class Migration(migrations.Migration):
    dependencies = [
        ("governance", "0005_rereading_columns"),
        ("documents", "0011_tables"),
        ("jobs", "0001_initial"),
        ("memory", "0010_imported_layouts"),
    ]
    operations = [migrations.RunPython(queue_layouts, migrations.RunPython.noop)]
