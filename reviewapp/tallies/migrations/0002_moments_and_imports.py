from django.apps.registry import Apps
from django.contrib.postgres.fields import ArrayField
from django.db import migrations, models
from django.utils import timezone

COUNTED = ("tally", "mistake", "runtally")
COPY_MOMENTS = """
    UPDATE dashboards_tally tally SET at = COALESCE(
        (SELECT decided_at FROM documents_document WHERE id = tally.document_id),
        (SELECT max(finished_at) FROM documents_review WHERE document_id = tally.document_id),
        at
    );
    UPDATE dashboards_mistake SET at = tally.at FROM dashboards_tally tally WHERE tally.document_id = tally_id;
    UPDATE dashboards_runtally SET at = run.finished_at FROM documents_run run WHERE run.id = run_id;
"""


def tally_imports_again(apps: Apps, schema_editor: object) -> None:
    """They were counted as people's reviews. The job also recounts the repeats that followed from them."""
    job, imported = apps.get_model("jobs", "Job"), apps.get_model("documents", "Review").objects.filter(imported=True)
    job.objects.bulk_create(
        job(
            kind="tally",
            key=key,
            queue="learning",
            arguments={"document_id": key},
            counts_as_pending=False,
            due_at=timezone.now(),
        )
        for key in map(str, imported.values_list("document", flat=True).distinct())
    )


class Migration(migrations.Migration):
    dependencies = [("dashboards", "0001_initial"), ("documents", "0005_imported_reviews"), ("jobs", "0001_initial")]
    operations = [
        *(migrations.RenameField(name, "day", "at") for name in COUNTED),
        *(migrations.AlterField(name, "at", models.DateTimeField(db_index=True)) for name in COUNTED),
        migrations.AlterField(
            "tally",
            "standing",
            models.CharField(
                max_length=10,
                choices=[
                    ("approved", "Approved"),
                    ("rejected", "Rejected"),
                    ("reopened", "Reopened"),
                    ("imported", "Imported"),
                ],
            ),
        ),
        migrations.AddField("baseline", "for_model", ArrayField(models.TextField(), default=list)),
        migrations.AddField("tally", "spared_model", ArrayField(models.TextField(), default=list)),
        migrations.RunSQL(COPY_MOMENTS, migrations.RunSQL.noop),
        migrations.RunPython(tally_imports_again, migrations.RunPython.noop),
    ]
