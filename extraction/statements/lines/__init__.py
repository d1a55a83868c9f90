"""The primary statements, line by line, as tables of values."""
