"""What admins change: users, API tokens, document types and fields."""
