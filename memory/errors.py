"""Why memory turns a request down. Each message is meant for the person who made it."""


class FactConflictError(Exception):
    """The fact is in the wrong state, has changed since it was read, or another fact holds its place."""


class InvalidSettingError(ValueError):
    """A threshold is out of range."""
