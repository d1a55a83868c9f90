"""Finding a figure by its field's label and description alone."""
