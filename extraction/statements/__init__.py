"""Find a filing's primary statements, and read the built-in fields from them."""
