"""The audit log: writing, searching and verifying it, and each value's lineage."""
