from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("dashboards", "0002_moments_and_imports"),
    ]

    operations = [
        migrations.AlterField(
            model_name="mistake",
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
