"""Document types, their fields and their checks."""
