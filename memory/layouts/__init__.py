"""Knowing a document by the approved ones that it looks like: its layout, its type and its sender."""
