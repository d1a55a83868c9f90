"""A list of fields, pasted or in a file: reading it, adding it to a type, and writing a type's own."""
