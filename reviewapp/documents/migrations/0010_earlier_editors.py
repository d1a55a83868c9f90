from django.apps.registry import Apps
from django.contrib.postgres.fields import ArrayField
from django.db import migrations, models

EDITS = ("value.accepted", "value.corrected", "value.noted", "value.unchecked", "document.identified")


def name_earlier_editors(apps: Apps, schema_editor: object) -> None:
    """For the documents that are past their first review, from the audit log."""
    events, users = apps.get_model("audit", "Event").objects, apps.get_model("accounts", "User").objects
    for document in apps.get_model("documents", "Document").objects.exclude(stage="first"):
        own = events.filter(subject_type="document", subject_id=str(document.pk))
        reopening = own.filter(action="document.reopened").order_by("id").last()
        handed_on = document.reviews.filter(outcome="approved").latest("id").finished_at
        edits = own.filter(action__in=EDITS, id__gt=reopening.pk if reopening else 0, at__lte=handed_on)
        document.earlier_editors = list(users.filter(username__in=edits.values("actor")).values_list("pk", flat=True))
        document.save(update_fields=["earlier_editors"])


class Migration(migrations.Migration):
    dependencies = [("documents", "0009_explain_stored_values")]
    operations = [
        migrations.AddField("document", "earlier_editors", ArrayField(models.BigIntegerField(), default=list)),
        migrations.RunPython(name_earlier_editors, migrations.RunPython.noop),
    ]
