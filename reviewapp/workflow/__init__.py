"""What happens to a document: upload, reading, corrections, decisions and second review."""
