from django.db import migrations

from memory.migrations._rekeying import rekey


class Migration(migrations.Migration):
    """A label's key leaves out the words for scales and months, and the vocabulary's lists of them have changed."""

    dependencies = [("memory", "0006_episode_value_index"), ("judging", "0001_initial")]
    operations = [migrations.RunPython(rekey)]
