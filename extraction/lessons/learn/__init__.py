"""Working out lessons from corrections, and merging those that agree."""
