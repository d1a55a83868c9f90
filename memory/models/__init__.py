from memory.models.episodes import Cause, Episode, EpisodeStatus, Finding, Intent, IssuerSummary, Miss
from memory.models.facts import Contradiction, Fact, FactStatus, FactVersion, Use, WordingUse
from memory.models.filings import Filing
from memory.models.issuers import Issuer, IssuerIdentifier, IssuerName
from memory.models.layouts import Layout, TypeProfile
from memory.models.policy import Collection, Policy

__all__ = [
    "Cause",
    "Collection",
    "Contradiction",
    "Episode",
    "EpisodeStatus",
    "Fact",
    "FactStatus",
    "FactVersion",
    "Filing",
    "Finding",
    "Intent",
    "Issuer",
    "IssuerIdentifier",
    "IssuerName",
    "IssuerSummary",
    "Layout",
    "Miss",
    "Policy",
    "TypeProfile",
    "Use",
    "WordingUse",
]
