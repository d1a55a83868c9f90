"""Joins the agent to the application: checkpoints, the configured model, and the jobs that wait on it."""
