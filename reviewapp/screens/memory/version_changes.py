"""A fact's versions, and how one differs from another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from extraction.lessons.kinds import Lesson
from extraction.lessons.sentences import describe
from extraction.lessons.wordings import wordings_of
from memory.models import FactVersion
from reviewapp.web.display import day, percent
from reviewapp.web.labels import Labels

_Aspects = dict[str, Callable[[FactVersion], str]]
_ACTIONS = {
    "excepted": "Exception made",
    "written": "Written by hand",
    "reassessed": "Assessed again",
    "sent_back": "Sent back to the inbox",
    "wording_struck": "Wording struck out",
}


@dataclass(frozen=True, slots=True)
class DiffPhrase:
    """Words that only the old text has, that only the new one has, or that both share."""

    removed: str = ""
    added: str = ""
    kept: str = ""


@dataclass(frozen=True, slots=True)
class Difference:
    """A rule differs phrase by phrase, and anything else as a whole."""

    label: str
    before: str = ""
    after: str = ""
    phrases: Sequence[DiffPhrase] = ()


def action_of(version: FactVersion) -> str:
    return _ACTIONS.get(version.action, version.action.replace("_", " ").capitalize())


def differences(old: FactVersion, new: FactVersion, labels: Labels) -> list[Difference]:
    assessed: _Aspects = {
        "Confidence": lambda each: percent(each.confidence),
        "Documents": lambda each: str(each.support),
        "Backtest": _backtest_in_words,
        "Expires": lambda each: day(each.expires_at) if each.expires_at else "not set",
    }
    return restored_differences(old, new, labels) + _differing(old, new, assessed)


def restored_differences(old: FactVersion, new: FactVersion, labels: Labels) -> list[Difference]:
    """In what a roll-back restores. The rest is worked out afresh."""
    aspects: _Aspects = {
        "State": lambda each: each.get_status_display(),
        "Applies to": lambda each: labels.scope(each.issuer_name, each.doc_type, each.layout),
        "Except for": lambda each: ", ".join(each.exceptions) or "nobody",
    }
    return _rule_difference(old, new) + _wording_differences(old, new) + _differing(old, new, aspects)


def _differing(old: FactVersion, new: FactVersion, aspects: _Aspects) -> list[Difference]:
    return [Difference(label, say(old), say(new)) for label, say in aspects.items() if say(old) != say(new)]


def _backtest_in_words(version: FactVersion) -> str:
    counts = "{fixed} fixed, {broken} broken, {unchanged} unchanged".format_map(version.backtest)
    return f"{counts} by that change" if version.backtest.get("of_change") else counts


def wording_sentences(lesson: Lesson, field_label: str) -> list[str]:
    return list(dict.fromkeys(describe(wording, field_label) for wording in wordings_of(lesson).values()))


def _wording_differences(old: FactVersion, new: FactVersion) -> list[Difference]:
    """A rule's sentence names only its first few wordings."""
    before, after = (wording_sentences(each.lesson, new.fact.field_label) for each in (old, new))
    if len(before) == len(after) == 1:
        return []
    phrases = [DiffPhrase(removed=each) for each in before if each not in after]
    phrases += [DiffPhrase(added=each) for each in after if each not in before]
    return [Difference("Wording", phrases=[each]) for each in phrases]


def _rule_difference(old: FactVersion, new: FactVersion) -> list[Difference]:
    if old.sentence == new.sentence:
        details = DiffPhrase(kept="It reads the same, but the details by which it finds the value differ.")
        return [] if old.rule == new.rule else [Difference("Rule", phrases=[details])]
    before, after = old.sentence.split(), new.sentence.split()
    phrases = [
        DiffPhrase(kept=" ".join(before[a:b]))
        if tag == "equal"
        else DiffPhrase(" ".join(before[a:b]), " ".join(after[c:d]))
        for tag, a, b, c, d in SequenceMatcher(a=before, b=after, autojunk=False).get_opcodes()
    ]
    return [Difference("Rule", phrases=phrases)]
