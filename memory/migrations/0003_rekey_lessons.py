from django.db import migrations

from memory.migrations._rekeying import rekey


class Migration(migrations.Migration):
    """Labels are compared in a new way, and keys are hashes of labels."""

    dependencies = [("memory", "0002_immutable_versions"), ("judging", "0001_initial")]
    operations = [migrations.RunPython(rekey)]
