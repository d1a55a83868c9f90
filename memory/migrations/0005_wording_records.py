import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0004_baseline_inputs"),
    ]

    operations = [
        migrations.AddField(
            model_name="fact",
            name="struck",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="factversion",
            name="struck",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="filing",
            name="phrases",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="finding",
            name="tests_lesson",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AddField(
            model_name="finding",
            name="typed",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.CreateModel(
            name="WordingUse",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("doc_type", models.CharField(max_length=100)),
                ("field", models.CharField(max_length=100)),
                ("wording", models.CharField(max_length=32)),
                ("kept", models.BooleanField(null=True)),
                (
                    "filing",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="wording_uses",
                        to="memory.filing",
                    ),
                ),
                (
                    "issuer",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="wording_uses",
                        to="memory.issuer",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["field", "wording", "-id"], name="use_by_wording"),
                    models.Index(fields=["issuer", "field"], name="use_by_issuer"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("filing", "field", "wording"), name="one_use_a_wording")
                ],
            },
        ),
    ]
