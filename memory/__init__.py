"""What Errata remembers: episodes, the facts that grow out of them, playbooks, and their recall into a brief."""
