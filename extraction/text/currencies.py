"""The signs, codes and names of currencies."""

import re
import unicodedata
from functools import cache, lru_cache

from babel.numbers import is_currency

from extraction.text.folding import spaced
from extraction.text.vocabulary import data_file

CURRENCY_SIGN = r"(?:(?:US|AU?|CA?|HK|NZ|S|R|NT|Ch)?\$|Ps\.|[£€¥￥₹₩₦₱₺₪฿]|Rs\.?|RMB?)"
_SHORT_FORMS = frozenset({"r", "ps", "ps.", "fr", "us", "hk"})


@lru_cache(maxsize=1024)
def currency_named_in(text: str, *, whole: bool = False) -> str | None:
    """The code of the first currency that the text names beyond doubt, or that the `whole` text is."""
    match = (currency_names().fullmatch if whole else currency_names().search)(spaced(text))
    return match.lastgroup if match else None


def is_currency_word(word: str) -> bool:
    """Whether one word beside a number, such as "$", "EUR" or "kr", stands for some currency."""
    if unicodedata.category(word[-1]) == "Sc" or word.casefold() in _SHORT_FORMS:
        return True
    return is_currency(word.upper()) or re.fullmatch(unit_pattern(), spaced(word)) is not None


@cache
def unit_pattern() -> str:
    """Matches a currency as it stands beside a scale: the "£" of "£m", or the "EUR" of "TEUR"."""
    currencies = data_file("currencies")
    codes = [code.lower() for code in currencies["names"] if code not in currencies["also_words"]]
    return "(?:" + "|".join([*codes, *currencies["units"]]) + ")"


@cache
def currency_names() -> re.Pattern[str]:
    """Matches a currency's code or name, in a group that is named for the code."""
    currencies = data_file("currencies")
    groups = []
    for code, names in currencies["names"].items():
        spellings = [] if code in currencies["also_words"] else [rf"[kmt]?{code.lower()}(?:[km]|mn|bn)?"]
        groups.append(f"(?P<{code}>{'|'.join([*spellings, *names])})")
    return re.compile(rf"(?<!\S)(?:{'|'.join(groups)})(?!\S)")
