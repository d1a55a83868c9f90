"""Which pages of a scan to read. The engine that reads them is in `extraction.pdf.child.ocr`."""
