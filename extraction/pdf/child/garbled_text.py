"""Whether a page's own text is garbled, so that only OCR can read it."""

import re

from extraction.pdf.child.characters import UNKNOWN, cleaned

_SAMPLE = 1500
_REPEATS = re.compile(r"(.)\1{2,}", re.DOTALL)
_LOST_FIGURE = re.compile(rf"(?<!\S)[($£€−-]*[\d{UNKNOWN}]{{1,3}}(?:[.,][\d{UNKNOWN}]{{2,3}})+\)?(?!\S)")
_WORD, _FEWEST_WORDS = re.compile(r"\b[^\W\d_][a-z]{3,}\b"), 10
_LETTERS = b"abcdefghijklmnopqrstuvwxyz"
_VOWELS = b"aeiouy"
_NOT_SYMBOLS = bytes(set(range(128)) - set(b'!"#&*+<=>?@[\\]^`{|}~'))
_PLAUSIBLE_TOKEN = re.compile(
    r"""[(\["“‘'$€£]*([-+−]?[\d.,/:-]*\d[)%]*|[^\W\d_]+([-'’/.][^\W\d_]+)*|\W)[)\]"”’'.,:;]*"""
)


def is_garbled(text: str, *, unmapped: bool) -> bool:
    """`text` is not yet cleaned. `unmapped` says that its font has no Unicode map.

    Glyph numbers then stand in for letters, but that alone proves nothing, because the numbers are often ASCII's.
    """
    middle = max(0, (len(text) - _SAMPLE) // 2)
    sample = text[middle : middle + _SAMPLE]
    if not (_is_gibberish(sample, unmapped=unmapped) or _is_noise(sample)):
        return False
    # Sound labels are worth keeping even if their figures' digits have no characters: those are read from the picture.
    labels = _LOST_FIGURE.sub(" ", cleaned(sample))
    if labels != cleaned(sample) and len(_WORD.findall(labels)) >= _FEWEST_WORDS:
        sample = labels
    # Test again without repeated characters: dot leaders and rules are often glyphs of unknown meaning.
    return _is_gibberish(sample, unmapped=unmapped) or (_is_noise(sample) and _is_noise(_REPEATS.sub(" ", sample)))


def _is_gibberish(sample: str, *, unmapped: bool) -> bool:
    """Glyph numbers that were read as ASCII are full of symbols, and form neither words nor figures."""
    symbols = sample.encode("ascii", "ignore").translate(None, _NOT_SYMBOLS)
    if not unmapped and (len(set(symbols)) < 2 or len(symbols) < 0.15 * len(sample)):
        return False
    tokens = cleaned(_REPEATS.sub(r"\1", sample)).split()
    return 2 * sum(len(token) for token in tokens if _PLAUSIBLE_TOKEN.fullmatch(token)) < sum(map(len, tokens))


def _is_noise(sample: str) -> bool:
    text = cleaned(sample)
    unknown, printed = text.count(UNKNOWN), len(text) - text.count(" ") - text.count("\n")
    if unknown > 0.5 * printed or unknown > max(20, 0.15 * printed):
        return True
    ascii_only = text.encode("ascii", "ignore").lower()
    letters = _count(_LETTERS, ascii_only)
    # Languages written in Latin letters are a third vowels or more; the same text in a shifted alphabet is not.
    return letters >= 150 and _count(_VOWELS, ascii_only) < 0.2 * letters


def _count(wanted: bytes, text: bytes) -> int:
    return len(text) - len(text.translate(None, wanted))
