from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models.functions import Now


def end_access_of_inactive_users(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Earlier releases only suspended their sessions and tokens."""
    inactive = apps.get_model("accounts", "User").objects.filter(is_active=False)
    inactive.update(session_generation=1)
    apps.get_model("accounts", "ApiToken").objects.filter(user__in=inactive, revoked_at=None).update(revoked_at=Now())


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="FormAnswer",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("encrypted", models.TextField()),
                ("at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.AddField(
            model_name="user",
            name="session_generation",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.RunPython(end_access_of_inactive_users, migrations.RunPython.noop),
    ]
