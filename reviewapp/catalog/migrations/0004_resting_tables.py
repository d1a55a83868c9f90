from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0003_tables"),
    ]

    operations = [
        migrations.AddField(
            model_name="typetable",
            name="resting_since",
            field=models.DateTimeField(null=True),
        ),
    ]
