from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0004_resting_tables"),
    ]

    operations = [
        migrations.AddField(
            model_name="removedfield",
            name="choices",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="removedfield",
            name="formula",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="removedfield",
            name="group",
            field=models.CharField(blank=True, db_default="", default="", max_length=120),
        ),
        migrations.AddField(
            model_name="typefield",
            name="choices",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="typefield",
            name="formula",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="typefield",
            name="group",
            field=models.CharField(blank=True, db_default="", default="", max_length=120),
        ),
    ]
