"""From a PDF to values with evidence. Plain Python: no Django, no database, no memory."""
