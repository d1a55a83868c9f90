from django.db import migrations

# Chaining takes a lock that every writer shares. Taken at commit, it is held only for an instant, and comes after
# the transaction's row locks.
CHAIN = """
CREATE FUNCTION audit_chain() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    last audit_link;
    content text := jsonb_build_array(
        NEW.id, (extract(epoch FROM NEW.at) * 1000000)::bigint,
        NEW.actor, NEW.action, NEW.subject_type, NEW.subject_id, NEW.details
    )::text;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended('audit chain', 0));
    SELECT * INTO last FROM audit_link ORDER BY position DESC LIMIT 1;
    INSERT INTO audit_link (position, event_id, digest) VALUES (
        coalesce(last.position, 0) + 1,
        NEW.id,
        encode(sha256(convert_to(coalesce(last.digest, '') || content, 'UTF8')), 'hex')
    );
    RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER chain AFTER INSERT ON audit_event
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION audit_chain();

CREATE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'The audit log is append-only.' USING ERRCODE = 'restrict_violation';
END $$;

CREATE TRIGGER refuse_change BEFORE UPDATE OR DELETE ON audit_event FOR EACH ROW EXECUTE FUNCTION audit_refuse();
CREATE TRIGGER refuse_change BEFORE UPDATE OR DELETE ON audit_link FOR EACH ROW EXECUTE FUNCTION audit_refuse();
CREATE TRIGGER refuse_truncate BEFORE TRUNCATE ON audit_event EXECUTE FUNCTION audit_refuse();
CREATE TRIGGER refuse_truncate BEFORE TRUNCATE ON audit_link EXECUTE FUNCTION audit_refuse();
"""


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial")]
    operations = [migrations.RunSQL([CHAIN], "DROP FUNCTION audit_chain, audit_refuse CASCADE")]
