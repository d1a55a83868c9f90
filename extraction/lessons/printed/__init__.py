"""Any printed table as rows and columns of text and figures, whichever way it runs."""
