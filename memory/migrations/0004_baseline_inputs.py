from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0003_rekey_lessons"),
    ]

    operations = [
        migrations.AddField(
            model_name="filing",
            name="baseline_inputs",
            field=models.CharField(blank=True, db_default="", default="", max_length=64),
        ),
    ]
