import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("documents", "0002_remarks"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="document",
            name="read_with",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="document",
            name="refreshes",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="fieldvalue",
            name="checked_in",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="fieldvalue",
            name="held",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="fieldvalue",
            name="moved_in",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="fieldvalue",
            name="newer_json",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="fieldvalue",
            name="second_look_json",
            field=models.JSONField(null=True),
        ),
        migrations.CreateModel(
            name="Opening",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="openings",
                        to="documents.document",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("document", "user"), name="one_opening_a_user")],
            },
        ),
    ]
