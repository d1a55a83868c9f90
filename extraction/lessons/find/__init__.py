"""Describing a row, column, table, scale, sign or passage, and finding it again in another filing."""
