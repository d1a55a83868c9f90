from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("documents", "0012_given_type_and_issuer")]

    operations = [
        migrations.AddField("fieldvalue", "formula", models.TextField(blank=True, db_default="", default="")),
    ]
