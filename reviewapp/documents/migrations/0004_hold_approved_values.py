from django.apps.registry import Apps
from django.db import migrations


def hold_approved_values(apps: Apps, schema_editor: object) -> None:
    """Those of reopened documents, and of documents past their first review. Reopening holds the rest.

    A document that is queued is left out, because its untouched values were queued to be replaced.
    """
    approvals = apps.get_model("documents", "Review").objects.filter(outcome="approved")
    values = apps.get_model("documents", "FieldValue").objects.filter(document__status="in_review")
    values.filter(document__in=approvals.values("document")).update(held=True)


class Migration(migrations.Migration):
    dependencies = [("documents", "0003_follow_memory")]

    operations = [migrations.RunPython(hold_approved_values, migrations.RunPython.noop)]
