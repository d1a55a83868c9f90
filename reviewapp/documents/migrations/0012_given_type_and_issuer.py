from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("documents", "0011_tables")]

    operations = [
        migrations.AddField("document", "given_type", models.CharField(blank=True, default="", max_length=60)),
        migrations.AddField("document", "given_issuer", models.TextField(blank=True, default="")),
    ]
