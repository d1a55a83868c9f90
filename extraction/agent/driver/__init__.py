"""Asking a language model about doubtful fields. The coordinator gives groups of fields to workers."""
