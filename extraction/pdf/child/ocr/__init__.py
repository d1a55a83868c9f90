"""The OCR engine: from the picture of a page to its words."""
