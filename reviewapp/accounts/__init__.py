"""Users, their roles, and limits on guessing passwords."""
