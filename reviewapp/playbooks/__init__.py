"""Playbooks in the browser and the API, and the job that learns them."""
