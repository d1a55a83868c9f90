from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Exists, OuterRef


def tell_apart(apps: Apps, schema_editor: object) -> None:
    """Earlier recalls counted a document as sent back even if it had never left review."""
    reopened = apps.get_model("documents", "Review").objects.filter(
        document=OuterRef("document"),
        reopened_at__gte=OuterRef("recall__started_at"),
        reopened_because__regex=r"^Fact \d+ was recalled: ",
    )
    sent_back = apps.get_model("governance", "Rereading").objects.filter(effect="sent_back")
    sent_back.exclude(Exists(reopened)).update(effect="read_again")


class Migration(migrations.Migration):
    dependencies = [("governance", "0002_recall_history")]

    operations = [migrations.RunPython(tell_apart, migrations.RunPython.noop)]
