from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0007_rekey_for_new_vocabulary"),
    ]

    operations = [
        migrations.AddField(
            model_name="filing",
            name="followed",
            field=models.JSONField(db_default={}, default=dict),
        ),
        migrations.AlterField(
            model_name="episode",
            name="cause",
            field=models.CharField(
                blank=True,
                choices=[
                    ("row", "Wrong row"),
                    ("place", "Wrong table"),
                    ("column", "Wrong column"),
                    ("scale", "Wrong scale"),
                    ("sign", "Wrong sign"),
                    ("absent", "Not reported"),
                    ("formula", "Sum of rows"),
                    ("anchor", "Wrong text"),
                    ("table", "Wrong rows or cells"),
                    ("identity", "Wrong issuer or type"),
                    ("unexplained", "Unexplained"),
                ],
                max_length=20,
            ),
        ),
    ]
