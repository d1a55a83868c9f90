"""Checks on a filing's values. Only `gather` needs the PDF."""
