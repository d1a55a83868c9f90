from django.db import migrations, models


class Migration(migrations.Migration):
    """Renames the field in Python only. Its column keeps its name."""

    dependencies = [("documents", "0001_initial")]

    operations = [
        migrations.AlterField("document", "notices", models.JSONField(db_column="notices", default=list)),
        migrations.RenameField("document", "notices", "remarks"),
    ]
