"""Messages to other systems: webhooks and Slack."""
