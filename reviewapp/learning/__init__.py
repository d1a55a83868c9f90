"""Joins review to memory: what a reviewer does becomes episodes, and what memory learns reaches waiting documents."""
