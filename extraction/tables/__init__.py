"""Rows and columns, rebuilt from word positions."""
