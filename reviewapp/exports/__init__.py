"""Approved values as CSV, XLSX or JSON."""
