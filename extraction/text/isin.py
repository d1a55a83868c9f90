"""International Securities Identification Numbers."""

import re


def is_isin(text: str) -> bool:
    """ISO 6166: letters become two digits each, and the whole passes the Luhn test."""
    if not re.fullmatch(r"[A-Z]{2}[A-Z0-9]{9}[0-9]", text):
        return False
    digits = "".join(str(int(character, 36)) for character in text)
    total = sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    return total % 10 == 0 and sum(map(str.isdigit, text)) >= 3
