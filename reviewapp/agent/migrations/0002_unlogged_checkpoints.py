from django.db import migrations

# A checkpoint is written after every step, so it skips the write-ahead log and compression.
LIGHTEN = """
ALTER TABLE agent_checkpoint SET UNLOGGED;
ALTER TABLE agent_checkpoint ALTER COLUMN state SET STORAGE EXTERNAL;
"""


class Migration(migrations.Migration):
    dependencies = [("agent", "0001_initial")]
    operations = [migrations.RunSQL(LIGHTEN, "ALTER TABLE agent_checkpoint SET LOGGED")]
