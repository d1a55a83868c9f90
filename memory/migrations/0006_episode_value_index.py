import django.contrib.postgres.indexes
import django.db.models.fields.json
import django.db.models.functions.text
from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0005_wording_records"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="episode",
            index=django.contrib.postgres.indexes.GinIndex(
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.text.Upper("reviewer"), name="gin_trgm_ops"
                ),
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.text.Upper(
                        django.db.models.fields.json.KeyTextTransform("text", "corrected")
                    ),
                    name="gin_trgm_ops",
                ),
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.text.Upper(
                        django.db.models.fields.json.KeyTextTransform(
                            "text",
                            django.db.models.fields.json.KeyTextTransform(
                                "figure", django.db.models.fields.json.KeyTextTransform("evidence", "corrected")
                            ),
                        )
                    ),
                    name="gin_trgm_ops",
                ),
                name="episode_value_trigrams",
            ),
        ),
    ]
