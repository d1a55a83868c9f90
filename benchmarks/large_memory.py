"""A large, made-up memory, written with one SQL statement a table."""

import json

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from extraction.fields import FieldSpec
from extraction.lessons.kinds import Place, RowDescription, RowLesson, lesson_to_json
from extraction.tables.model import StatementKind
from memory.facts.backtest import Backtest, BacktestValue
from memory.models import Episode, Fact, Filing, Finding, Issuer, IssuerSummary
from reviewapp.catalog.lookup import fields_of

DOC_TYPE = "annual_report"
_FACTS_AN_ISSUER, _EPISODES_A_FILING, _EPISODES_A_BUSY_ISSUER, _WORDINGS = 5, 5, 500, 3
# The share of episodes that are young enough to have a vector.
_UNARCHIVED = 0.05
_VECTOR = [(index % 7 - 3) / 39 for index in range(384)]
_SIGHTING = RowDescription(
    "Net sales", Place(StatementKind.INCOME), ("Revenues",), "Services", "Cost of sales", ("Other",)
)
_RULE = lesson_to_json(RowLesson((_SIGHTING,)))


def fields() -> list[FieldSpec]:
    return fields_of(DOC_TYPE)


def fill(*, episodes: int, facts: int) -> None:
    """Every episode is a correction with a lesson. Each issuer has five facts, and each field has a wide one."""
    names = [field.name for field in fields()]
    issuers = (facts - len(names)) // _FACTS_AN_ISSUER + 1
    with transaction.atomic(), connection.cursor() as cursor:
        # The rows refer to one another by construction, so foreign keys need not be checked.
        cursor.execute("SET LOCAL session_replication_role = replica")
        _insert(Issuer(created_at=timezone.now()), issuers, name="'Issuer ' || n")
        summary = "Filings approved from May 2016 to May 2026: 20. Corrected: revenue (wrong row ×4)."
        _insert(IssuerSummary(text=summary, episode_count=95, updated_at=timezone.now()), issuers, issuer_id="n")
        _fill_episodes(episodes, issuers, names)
        _fill_facts(facts, names)
        cursor.execute(
            f"INSERT INTO {Fact.findings.through._meta.db_table} (fact_id, finding_id) SELECT fact.id, finding.id "
            "FROM memory_fact fact JOIN memory_finding finding USING (issuer_id, field)"
        )
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def _fill_episodes(count: int, issuers: int, names: list[str]) -> None:
    busy = max(count // 10 // _EPISODES_A_BUSY_ISSUER, 1)

    def issuer_of(filing: str) -> str:
        one_of_the_busy, anyone = f"mod({filing} / 10, {busy})", f"mod(abs(hashint8({filing})), {issuers})"
        return f"1 + CASE WHEN mod({filing}, 10) = 0 THEN {one_of_the_busy} ELSE {anyone} END"

    filings = count // _EPISODES_A_FILING + 1
    _insert(Filing(doc_type=DOC_TYPE, approved_at=timezone.now()), filings, key="n", issuer_id=issuer_of("n"))
    filing, field = f"(1 + n / {_EPISODES_A_FILING})", _one_of(names, "abs(hashint8(n))")
    wording = f"mod(n, {_WORDINGS})"
    shared = {
        "filing_id": filing,
        "issuer_id": issuer_of(filing),
        "field": field,
        "sentence": _sentence(field, wording),
    }
    moment, is_young = (
        f"now() - (({count} - n) * 1800.0 / {count}) * interval '1 day'",
        f"n > {count * (1 - _UNARCHIVED)}",
    )
    _insert(
        Episode(doc_type=DOC_TYPE, intent="correction", status="admitted", cause="row", corrected={"text": "86400"}),
        count,
        **shared,
        source="n",
        created_at=moment,
        archived_at=f"CASE WHEN NOT {is_young} THEN now() END",
        embedding=f"CASE WHEN {is_young} THEN '{json.dumps(_VECTOR)}'::vector END",
        embedding_model=f"CASE WHEN {is_young} THEN '{settings.ERRATA_EMBEDDING_MODEL}' ELSE '' END",
    )
    finding = Finding(doc_type=DOC_TYPE, kind="row", rule=_RULE)
    _insert(finding, count, **shared, episode_id="n", key=f"md5({wording}::text)", seen_at=moment)


def _fill_facts(count: int, names: list[str]) -> None:
    trials = [BacktestValue(f"document {each}", "annual-report.pdf", "86400", "1200", "86400") for each in range(6)]
    fact = Fact(doc_type=DOC_TYPE, kind="row", rule=_RULE, confidence=0.936, support=3, version=1, embedding=_VECTOR)
    fact.backtest, fact.embedding_model = Backtest.of(trials).to_json(), settings.ERRATA_EMBEDDING_MODEL
    field = _one_of(names, "n")
    _insert(
        fact,
        count,
        issuer_id=f"CASE WHEN n > {len(names)} THEN 1 + (n - {len(names)} - 1) / {_FACTS_AN_ISSUER} END",
        field=field,
        key="md5('0')",
        sentence=_sentence(field, "0"),
        status=_one_of(["active"] * 7 + ["pending", "expired", "suspended"], "abs(hashint8(n))"),
        expires_at="now() + interval '30 days'",
    )


def _one_of(texts: list[str], number: str) -> str:
    return f"(ARRAY{texts})[1 + mod({number}, {len(texts)})]"


def _sentence(field: str, wording: str) -> str:
    return f"{field} || ' is the row “Net sales, wording ' || {wording} || '” in the income statement.'"


def _insert(template: Model, count: int, **expressions: str) -> None:
    """Rows with the keys n = 1 to `count`. A column is an SQL expression in n, or else the template's value."""
    expressions["id"] = "n"
    constant = [field for field in template._meta.concrete_fields if field.column not in expressions]
    columns = ", ".join(f'"{name}"' for name in (*expressions, *(field.column for field in constant)))
    values = ", ".join([*expressions.values(), *(f"%s::{field.cast_db_type(connection)}" for field in constant)])
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {template._meta.db_table} ({columns}) "
            f"SELECT {values} FROM generate_series(1::bigint, {count}) n",
            [field.get_db_prep_save(getattr(template, field.attname), connection) for field in constant],
        )
