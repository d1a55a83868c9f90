from django.apps.registry import Apps
from django.db import migrations
from django.utils import timezone


def queue_assessment(apps: Apps, schema_editor: object) -> None:
    """Assessing reads documents, which is too slow for a migration, so a job does it once Errata is running."""
    if apps.get_model("memory", "Finding").objects.exists() or apps.get_model("memory", "Fact").objects.exists():
        apps.get_model("jobs", "Job").objects.create(
            kind="upgrade-findings",
            key="0",
            queue="learning",
            arguments={"after": 0},
            counts_as_pending=True,
            due_at=timezone.now(),
        )


class Migration(migrations.Migration):
    dependencies = [
        ("governance", "0003_tell_read_again_from_sent_back"),
        ("jobs", "0001_initial"),
        ("memory", "0005_wording_records"),
    ]
    operations = [migrations.RunPython(queue_assessment, migrations.RunPython.noop)]
