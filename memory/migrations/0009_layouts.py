import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0008_columns"),
    ]

    operations = [
        migrations.CreateModel(
            name="Layout",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("doc_type", models.CharField(db_index=True, max_length=100)),
                ("name", models.CharField(max_length=120)),
                ("is_named", models.BooleanField(default=False)),
                ("title", models.TextField(blank=True)),
                ("words", models.JSONField(default=dict)),
                ("labels", models.JSONField(default=list)),
                ("name_places", models.JSONField(default=list)),
                ("issuer_count", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="TypeProfile",
            fields=[
                ("doc_type", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("words", models.JSONField(default=list)),
                ("cover_names_issuer", models.BooleanField(default=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="fact",
            name="one_fact_a_field_kind_and_scope",
        ),
        migrations.AddField(
            model_name="filing",
            name="marks",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="fact",
            name="layout",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="memory.layout",
            ),
        ),
        migrations.AddField(
            model_name="factversion",
            name="layout",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="memory.layout",
            ),
        ),
        migrations.AddField(
            model_name="filing",
            name="layout",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="filings",
                to="memory.layout",
            ),
        ),
        migrations.AddField(
            model_name="finding",
            name="layout",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="findings",
                to="memory.layout",
            ),
        ),
        migrations.AddField(
            model_name="wordinguse",
            name="layout",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="memory.layout",
            ),
        ),
        migrations.AddIndex(
            model_name="filing",
            index=models.Index(fields=["layout", "-approved_at"], name="filing_by_layout"),
        ),
        migrations.AddIndex(
            model_name="finding",
            index=models.Index(fields=["layout", "field", "-seen_at"], name="finding_by_layout"),
        ),
        migrations.AddConstraint(
            model_name="fact",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status__in", ["rejected", "decayed"]), _negated=True),
                fields=("issuer", "doc_type", "layout", "field", "kind", "subject", "collection"),
                name="one_fact_a_field_kind_and_scope",
                nulls_distinct=False,
            ),
        ),
    ]
