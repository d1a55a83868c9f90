"""Semantic memory: lessons that held, with their backtests, their versions and the decisions made about them."""
