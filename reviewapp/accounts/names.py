"""Telling people's names from the program's own."""

import unicodedata

PROGRAM = "Errata"
USER_MARK = " (user)"


def is_program_name(username: str) -> bool:
    return unicodedata.normalize("NFKC", username).casefold() == PROGRAM.casefold()


def actor_name(username: str | None) -> str:
    """Who did something, as screens say it. No username means the program.

    A new user cannot take the program's name, but one from an earlier release may have it.
    """
    if not username:
        return PROGRAM
    return username + USER_MARK if is_program_name(username) else username
