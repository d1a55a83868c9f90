"""Saving a whole instance to one file, and restoring it."""
