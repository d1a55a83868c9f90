"""Reading a CSV or XLSX file, or pasted cells."""
