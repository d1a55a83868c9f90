"""Why a file cannot be read. Each message is meant for the person who uploaded it."""


class UnreadableFileError(Exception):
    """Trying again will not help."""


class PasswordNeededError(UnreadableFileError):
    """The file is encrypted, and the password is missing or wrong."""


class LimitExceededError(UnreadableFileError):
    """The file is past a limit on size, pages, time or memory, which the message names."""


class NotUnderstoodError(ValueError):
    """Some text is no value of its field's type. The message names the cause."""
