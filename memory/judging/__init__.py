"""A model as a second opinion in memory: it scores candidate facts, and reads notes for lessons."""
