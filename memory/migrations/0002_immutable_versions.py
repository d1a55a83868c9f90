from django.db import migrations

CREATE = """
CREATE FUNCTION memory_refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'A version is immutable: make a new one.' USING ERRCODE = 'integrity_constraint_violation';
END $$;
CREATE TRIGGER immutable BEFORE UPDATE OR DELETE ON memory_factversion
    FOR EACH ROW EXECUTE FUNCTION memory_refuse_change();
"""
DROP = "DROP FUNCTION memory_refuse_change CASCADE;"


class Migration(migrations.Migration):
    dependencies = [("memory", "0001_initial")]
    operations = [migrations.RunSQL([CREATE], [DROP])]
