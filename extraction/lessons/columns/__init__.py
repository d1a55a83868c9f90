"""Applying lessons about the columns of a table of values."""
