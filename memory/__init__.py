"""What Errata remembers: episodes, the facts that grow out of them, and their recall into a brief."""
