"""The reader process. Only this package touches PDFium and pdfplumber; `extraction.pdf.readers` starts it."""
