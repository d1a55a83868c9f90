"""An episode as text, for a model's prompt or an embedding. Notes and values are escaped, so they add no entries."""

import re
from xml.etree.ElementTree import Element, SubElement, tostring

from extraction.values import Blank
from memory.models import Episode, Intent
from memory.models.values import value_from_json

# Of a value's text. Only a column's is often longer.
_LONGEST = 500
_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def as_text(episode: Episode) -> str:
    """One `key: value` line each."""
    return "\n".join(f"{key}: {' '.join(value.split())}" for key, value in _entries(episode).items())


def as_xml(episode: Episode) -> str:
    root = Element("episode", id=str(episode.pk))
    for key, value in _entries(episode).items():
        is_metadata = key.startswith("metadata.")
        attributes = {"key": _NOT_IN_XML.sub("", key.removeprefix("metadata."))} if is_metadata else {}
        SubElement(root, "metadata" if is_metadata else key, attributes).text = _NOT_IN_XML.sub("", value)
    return tostring(root, encoding="unicode")


def _entries(episode: Episode) -> dict[str, str]:
    entries = {
        "lesson": episode.sentence,
        "note": episode.note,
        "field": episode.field,
        "issuer": episode.issuer.name if episode.issuer else "",
        "document_type": episode.doc_type,
        "intent": episode.intent,
        "cause": episode.cause,
    }
    if episode.intent == Intent.CORRECTION:
        produced = value_from_json(episode.produced)
        entries["produced"] = (produced.text or "")[:_LONGEST] or (produced.blank or Blank.NOT_FOUND).wording.lower()
        corrected = (episode.corrected or {}).get("text") or ""
        entries["corrected"] = corrected[:_LONGEST] or Blank.NOT_REPORTED.wording.lower()
    entries |= {"steps": ", ".join(episode.steps), "outcome": episode.outcome, "date": f"{episode.created_at:%Y-%m-%d}"}
    entries |= {f"metadata.{' '.join(key.split())}": str(value) for key, value in episode.metadata.items()}
    return {key: value for key, value in entries.items() if value}
