"""The record of a document: its models, its file, look-ups, claims, and the lock under which it changes."""
