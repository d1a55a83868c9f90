"""What people do to memory: deciding, editing and recalling facts, playbooks, settings, export and import."""
