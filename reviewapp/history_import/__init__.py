"""Importing a spreadsheet of values that were approved elsewhere."""
