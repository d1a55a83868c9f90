"""Lessons about the boxes of a form: finding a label or a region, reading its box, and guessing."""
