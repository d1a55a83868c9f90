"""The family that a fund belongs to, named the same way in each of its documents."""

import re
from collections import Counter
from collections.abc import Iterator

from extraction.layout.running_text import RunningText
from extraction.text.folding import spaced, squashed
from extraction.text.labels import is_a
from extraction.text.vocabulary import alternatives, word_pattern

_SITE = re.compile(
    r"(?<![a-z0-9-])((?:[a-z0-9-]+\.)+?)((?:co\.uk|co\.at|com|net|org|at|de|ch|li|lu|fr|es|nl|be|ie|it|eu|uk|us)\b)(?!\.[a-z])",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W_](?:[\w.&'’]*[\w.])?|&")
_LONGEST_BRAND = 4
_LONGEST_COMPANY = 9


def website_in(text: str, fund_name: str | None) -> str | None:
    """The family's site: one that is named after the fund, or else the one that the text names most.

    A family's funds, trusts and advisers have many names, but one site. A service provider's may be printed more often.
    """
    sites = Counter(
        f"{name}.{ending.lower()}"
        for host, ending in _SITE.findall(text)
        if len(name := host.lower().split(".")[-2]) > 1 and not is_a("fund_site.shared", name) and name != "www"
    )
    return max(sites, key=lambda site: (bool(_name_in_site(site, fund_name, "")), sites[site]), default=None)


def family_named_by(website: str | None, fund_name: str | None, text: str) -> str | None:
    """The printed words that the site's name spells or abbreviates, or else the fund's brand."""
    if website and (name := _name_in_site(website, fund_name, text)):
        return name
    return _brand(fund_name) if fund_name else None


def brand_of_website(text: str) -> str | None:
    """The printed words that the family's site spells."""
    website = website_in(text, None)
    return _name_in_site(website, None, text) if website else None


def _name_in_site(website: str, fund_name: str | None, text: str) -> str | None:
    whole = squashed(website.partition(".")[0])
    short = re.sub(f"(?<=..){alternatives('fund_site.suffix')}+$", "", whole)
    for stem in dict.fromkeys((short, whole)):
        if name := _spelled(stem, f"{fund_name or ''}\n{text}") or _abbreviated(stem, fund_name or ""):
            return name
    return None


def manager_in(words: RunningText) -> str | None:
    """The company that a key information document calls its manager, or holds liable."""
    names = []
    for cue in words.find("fund_cue.manager_before"):
        names += [_company(words, start) for start in words.clipped(cue.stop, cue.stop + 2)]
    for cue in words.find("fund_cue.manager_after"):
        before = {start: _company(words, start) for start in words.clipped(cue.start - _LONGEST_COMPANY, cue.start)}
        names += [name for start, name in before.items() if start + len(name.split()) == cue.start]
    votes = Counter(filter(None, names))
    return max(votes, key=lambda name: (votes[name], len(name)), default=None)


def _opens_name(words: RunningText, index: int) -> bool:
    text = words.texts[index]
    before = words.texts[index - 1] if index else "."
    starts_afresh = not _is_capitalised(before) or before[-1] in ".:" or is_a("fund_site.article", before)
    return _is_capitalised(text) and starts_afresh and not is_a("fund_site.article", text)


def _company(words: RunningText, start: int) -> str:
    """Capitalised words up to a legal form; nothing if they end without one."""
    legal_form = word_pattern("fund_site.legal_form")
    for index in words.clipped(start, start + _LONGEST_COMPANY) if _opens_name(words, start) else ():
        text = words.texts[index]
        if index > start and legal_form.fullmatch(spaced(text)):
            # "S.à" is a legal form, and so is "S.à r.l."
            longer = legal_form.fullmatch(spaced(words.text(range(index, index + 2))))
            name = words.text(range(start, index + (2 if longer else 1))).rstrip(",;:)")
            return name if name.count(".") > 1 else name.rstrip(".")
        is_part = _is_capitalised(text) or text in "&-–" or is_a("fund_site.article", text)
        if not is_part or re.search(r"[a-z]{4}[.:]$", text):
            break
    return ""


def _is_capitalised(text: str) -> bool:
    return any(character.isupper() for character in text[:2]) or text[0].isdigit()


def _spelled(stem: str, text: str) -> str | None:
    names = Counter(name for name in _runs_of_words(text) if squashed(name) == stem)
    return max(names, key=lambda name: (not name.isupper(), names[name]), default=None)


def _runs_of_words(text: str) -> Iterator[str]:
    words = _WORD.findall(text)
    for start, word in enumerate(words):
        if _is_capitalised(word):
            yield from (" ".join(words[start : start + count]).rstrip(".") for count in range(1, _LONGEST_BRAND + 1))


def _abbreviated(stem: str, fund_name: str) -> str | None:
    words = _WORD.findall(fund_name)[: len(stem)]
    return " ".join(words) if "".join(word[0] for word in words).lower() == stem else None


def _brand(fund_name: str) -> str:
    first, *rest = fund_name.removeprefix("The ").split()
    generic = word_pattern("fund_name.generic")
    count = next((index for index in range(len(rest)) if generic.match(spaced(" ".join(rest[index:])))), 0)
    return " ".join([first, *rest[: min(count, _LONGEST_BRAND - 1)]])
