"""What everything else stands on: refusals, safe text, the environment, folders, storage and PostgreSQL."""
