"""The HTML screens, a folder for each topic. Their templates are in the same folders under `templates/`."""
