"""Telling people's names from the program's own."""

import unicodedata

PROGRAM = "Errata"
USER_MARK = " (user)"


def is_program_name(username: str) -> bool:
    return unicodedata.normalize("NFKC", username).casefold() == PROGRAM.casefold()


def actor_name(actor: object) -> str:
    """A user or a username, as histories show it. Nobody means the program.

    A new user cannot take the program's name, but one from an earlier release may have it.
    """
    if not actor:
        return PROGRAM
    username = str(actor)
    return username + USER_MARK if is_program_name(username) else username
