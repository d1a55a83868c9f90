"""Housekeeping that keeps memory small and searchable, and moves it between instances."""
