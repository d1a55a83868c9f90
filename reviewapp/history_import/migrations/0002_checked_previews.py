import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("intake", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="historyimport",
            name="confirmed",
            field=django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, size=None),
        ),
        migrations.AddField(
            model_name="historyimport",
            name="preview_json",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="historyimport",
            name="state",
            field=models.CharField(
                choices=[
                    ("checking", "Being checked"),
                    ("preview", "Waiting to be confirmed"),
                    ("importing", "Importing"),
                    ("done", "Imported"),
                    ("failed", "Not imported"),
                ],
                default="preview",
                max_length=10,
            ),
        ),
    ]
