"""The issuer's name as printed, its former names and its registration numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from extraction.layout.lines import lines_of, upright_tokens
from extraction.pages import Document, pages_from, printed_lines
from extraction.text.folding import spaced, squashed
from extraction.text.labels import is_a
from extraction.text.vocabulary import alternatives, has_word, words_of

_SAMPLED_PAGES = 40
_MOST_WORDS = 7
_LONGEST_LABEL = 4
_EXACT_NAME = re.compile(r"\(?\s*exact\s+names?\s+of\s+(?:each\s+)?(?:the\s+)?registrant", re.I)
_FORM_WORDING = re.compile(
    r"commission|file (?:no|num)|transition|^\W*or\W*$|\d-\d{3}|incorporat\w+ or|address|charter", re.I
)
_JOINING_WORDS = words_of("issuer.joining") | {"&", "für"}
_LISTING = re.compile(r"\s\((?:NYSE|NASDAQ|TSX|LSE|ASX)[\w ]{0,14}:", re.I)
_ASIDES = re.compile(r"(?:\s*\([^()]*\))+$")
_DASHES = re.compile(r"--|[–—]")
_ENDING = re.compile(rf"(?<!\S)(?:{alternatives('issuer.legal_form')}|{alternatives('issuer.collective')})(?!\S)")
_FORMERLY = re.compile(rf"\b{alternatives('issuer.formerly')}\b", re.I)
_IDENTIFIERS = {
    "lei": re.compile(r"\bLEI\b\D{0,25}?\b([A-Z0-9]{18}\d\d)\b"),
    "cin": re.compile(r"\b([LU]\d{5}[A-Z]{2}\d{4}[A-Z]{3}\d{6})\b"),
    "abn": re.compile(r"\bABN:?\s*(\d\d ?\d{3} ?\d{3} ?\d{3})\b"),
    "company_number": re.compile(
        r"(?i:(?:company|registered|registration)\s+(?:number|no\.?))[\s:.]*([A-Z]{0,2}\d{6,8})\b"
    ),
}
_FORM_IDENTIFIERS = {
    "ein": re.compile(r"(?<![\d-])(\d\d[-–‑]\d{7})(?![\d-])"),
    "file_number": re.compile(r"(?<![\d-])((?:00[01]|333|[01])[-–‑]\d{3,6})(?![\d-])"),
    "ticker": re.compile(
        r"(?i:common|ordinary)\s+(?i:stock|shares)[^\n]{0,70}?\s"
        r"([A-Z]{1,5}(?:\.[A-Z])?)\s+(?i:the\s+)?(?i:new york|nasdaq|nyse)"
    ),
}


def registrant_on(document: Document, cover: int) -> str | None:
    """The line above "(Exact name of registrant…)" or, in a combined filing's table, the first name below it."""
    lines = lines_of(token for tokens in upright_tokens(document.page(cover))[:1] for token in tokens)
    at = next((index for index, line in enumerate(lines) if _EXACT_NAME.search(line.whole.text)), None)
    if at is None:
        return None
    if any(re.match(r"\(\s*exact", phrase.text, re.I) for phrase in lines[at].phrases):
        for line in reversed(lines[max(at - 2, 0) : at]):
            texts = (phrase.text for phrase in line.phrases if re.search(r"[A-Za-z]{2}", phrase.text))
            if names := [text for text in texts if not _FORM_WORDING.search(text)]:
                return max(names, key=len).strip(" _*")
    below = (name for line in lines[at + 1 : at + 12] for phrase in line.phrases for name in _names_in(phrase.text))
    return next(below, None)


def listed_on_cover(document: Document) -> str | None:
    """A press release gives its issuer's name, legal form or none, just before "(NYSE: …)"."""
    before, *listings = _LISTING.split(_DASHES.sub(" | ", document.text(1)), maxsplit=1)
    words = _ASIDES.sub("", before).split()
    if not listings or not words or not _is_capitalised(words[-1]):
        return None
    return " ".join(words[_start(words, len(words) - 1) :]).rstrip(",")


def issuer_named_in(document: Document) -> str | None:
    """The company that a form or the cover names, or else the one that most pages name, as in running heads."""
    if named := _name_in_form(document):
        return named
    step = max(document.page_count // _SAMPLED_PAGES, 1)
    numbers = sorted({*pages_from(document, 1, 6), *range(1, document.page_count + 1, step), document.page_count})
    votes: dict[str, float] = defaultdict(float)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for number in numbers:
        names = list(dict.fromkeys(_names_in(document.text(number))))
        for rank, name in enumerate(names):
            weight = (8 if number == 1 and rank == 0 else 3 if number <= 2 else 1) / (1 + len(names) // 6)
            votes[_stem(name)] += weight
            spellings[_stem(name)][name] += _rank_of_spelling(name)
    legal = [stem for stem in votes if any(has_word("issuer.legal_form", name) for name in spellings[stem])]
    best = max(votes, key=lambda stem: votes[stem] * (2 if stem in legal else 1), default=None)
    return spellings[best].most_common(1)[0][0] if best else None


def _name_in_form(document: Document) -> str | None:
    """A registry's or an exchange's form gives it after a label, such as "Entity name"."""
    lines = (line for number in pages_from(document, 1, 2) for line in printed_lines(document.text(number)))
    for label, name in ((line.partition(name)[0], name) for line in lines for name in _names_in(line)):
        words = [*label.split(), *name.split()]
        for count in range(1, _LONGEST_LABEL + 1):
            if count >= len(label.split()) and is_a("issuer.label", " ".join(words[:count])):
                return " ".join(words[count:]) or None
    return None


def former_names_of(document: Document, issuer: str, cover: int) -> tuple[str, ...]:
    """Only where the words before "formerly" are about the issuer: subsidiaries change their names too."""
    text = " ".join(" ".join(document.text(n).split()) for n in pages_from(document, cover, 6))
    found = []
    for match in _FORMERLY.finditer(text):
        subject = squashed(text[max(match.start() - 70, 0) : match.start()])
        about_issuer = re.search(rf"(?:{re.escape(_stem(issuer))}\w{{0,14}}|thecompany|we)$", subject)
        name = next(_names_in(text[match.end() : match.end() + 90]), None)
        if about_issuer and name and text[match.end() :].lstrip(" “\"'").startswith(name):
            found.append(name)
    if label := re.search(r"([^\n]+)\n\s*\(former name", document.text(cover), re.I):
        found += [name for name in _names_in(label[1]) if label[1].strip().startswith(name)]
    return tuple(name for name in dict.fromkeys(found) if _stem(name) != _stem(issuer))


def identifiers_in(document: Document, cover: int, *, is_form: bool) -> dict[str, str]:
    pages = [cover] if is_form else pages_from(document, 1, 2)
    text = "\n".join(document.text(number) for number in pages)
    patterns = _FORM_IDENTIFIERS if is_form else _IDENTIFIERS
    found = {scheme: match[1] for scheme, pattern in patterns.items() if (match := pattern.search(text))}
    if "file_number" in found:
        # The same number is printed as 1-5805 and as 001-05805.
        found["file_number"] = "-".join(str(int(part)) for part in re.findall(r"\d+", found["file_number"]))
    return found


def _names_in(text: str) -> Iterator[str]:
    """Runs of capitalised words that end in a legal form, or in a word such as "Group"."""
    for line in text.splitlines():
        words = _DASHES.sub(" | ", line).split() if _ENDING.search(spaced(line)) else []
        for index in (index for index, word in enumerate(words) if _is_ending(word)):
            start, end = _start(words, index), _end(words, index)
            name = " ".join(words[start : end + 1]).lstrip('(“"‘').rstrip(',;:)”"’')
            name = name.removesuffix(".") if len(words[end]) > 6 else name
            goes_on = any(map(_is_ending, words[index + 1 : end + 2]))
            if not goes_on and len(_stem(name)) > 1 and not _is_tail(words, start):
                yield name


def _is_ending(word: str) -> bool:
    capitalised = word[0].isupper() or word.lower().startswith(("plc", "p.l.c"))
    # Initials, as in "SA" and "S.A.", are never written "Sa", which is a day of the week.
    is_a_word = len(word) == 2 and word.istitle() and _ENDING.fullmatch(" ".join(word.lower())) is not None
    return capitalised and not is_a_word and _ENDING.fullmatch(spaced(word)) is not None


def _is_capitalised(word: str) -> bool:
    """A name may also start with a digit, or have its capital further in."""
    return re.match(r"\d+[A-Za-z]+$|[a-z]{1,5}[A-Z]", word) is not None or word.lstrip('(“"‘')[:1].isupper()


def _end(words: list[str], ending: int) -> int:
    """The name's last word: usually its ending, but later in "AB Volta" and in "Bank of Ruritania"."""
    following = words[ending + 1 : ending + 3]
    if spaced(" ".join(following)) == "de c v":  # Mexico's "S.A. de C.V."
        return ending + 2
    if words[ending] == "AB" and following and following[0][0].isupper() and _start(words, ending) == ending:
        return ending + 1
    placed = words[ending].lower() == "bank" and len(following) == 2 and following[0].lower() == "of"
    return ending + 2 if placed and following[1][0].isupper() else ending


def _is_tail(words: list[str], start: int) -> bool:
    """Whether the name is only the end of another, as "India Limited" is of a stock exchange's."""
    return start > 1 and words[start - 1] in _JOINING_WORDS and words[start - 2].lower().startswith("exchange")


def _start(words: list[str], end: int) -> int:
    start = end
    while start > 0 and end - start < _MOST_WORDS:
        word = words[start - 1]
        # A country in brackets is part of the name: "Widget (UK) Limited".
        country = start == end and re.fullmatch(r"\([A-Z][\w.]+\)", word) is not None
        ends_sentence = word[-1] in ".," and start < end and not _is_ending(word) and len(word) > 4
        if ends_sentence or (word[-1] in ":;)|" and not country) or has_word("issuer.not_a_name", word):
            break
        if not _is_capitalised(word) and word not in _JOINING_WORDS:
            break
        start -= 1
        if word[0] in '(“"‘' and not country:
            break
    while start < end and words[start].lower() in _JOINING_WORDS | {"the", "for", "to", "in"}:
        start += 1
    return start


def _stem(name: str) -> str:
    return squashed(_ENDING.sub("", spaced(name)))


def _rank_of_spelling(name: str) -> int:
    """Of three spellings, "Acme Group plc" is the issuer's, "Acme Limited" a subsidiary's, "Acme Group" short."""
    return 1000 * (1 + 3 * has_word("issuer.collective", name)) if has_word("issuer.legal_form", name) else 1
