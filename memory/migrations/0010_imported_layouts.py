from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memory", "0009_layouts")]
    operations = [
        migrations.AddField(
            "layout",
            "collection",
            models.ForeignKey(
                "memory.collection",
                models.PROTECT,
                null=True,
                related_name="layouts",
                db_index=False,
            ),
        ),
        migrations.AddField("layout", "as_imported", models.JSONField(db_default={}, default=dict)),
    ]
