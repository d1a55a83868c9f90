"""What removing a field from a type would touch, for the admin to see first."""

from dataclasses import dataclass

from django.db.models import Count, Q

from extraction.checks.admin_rules import parse_rule
from extraction.checks.formulas import formulas_using
from extraction.fields import FieldSpec
from extraction.lessons.kinds import Kind
from memory.models import Fact
from memory.models.facts import RETIRED
from reviewapp.catalog.lookup import fields_of
from reviewapp.catalog.models import CheckRule, DocumentType, Field
from reviewapp.documents.models import FieldState, FieldValue, Status


@dataclass(frozen=True, slots=True)
class FieldRemoval:
    # The documents in review that have the field, and how many of its values people entered in them.
    waiting_documents: int
    entered_values: int
    approved_values: int
    # Those that would rest.
    facts: int
    # They must be removed first.
    checks: list[CheckRule]
    # The fields whose formulas use it, which must be changed first.
    formulas: list[FieldSpec]


def removal_of(doc_type: DocumentType, field: Field) -> FieldRemoval:
    waiting = Q(document__status=Status.IN_REVIEW)
    counts = FieldValue.objects.filter(document__doc_type=doc_type, field=field).aggregate(
        waiting_documents=Count("pk", filter=waiting),
        entered_values=Count("pk", filter=waiting & Q(state=FieldState.CORRECTED)),
        approved_values=Count("pk", filter=Q(document__status=Status.APPROVED)),
    )
    types = [doc_type.name] if field.placements.exclude(doc_type=doc_type).exists() else [doc_type.name, ""]
    facts = Fact.objects.filter(field=field.name, doc_type__in=types).exclude(status__in=RETIRED)
    return FieldRemoval(
        **counts,
        facts=facts.exclude(kind=Kind.IDENTITY).count(),
        checks=checks_using(doc_type, field),
        formulas=formulas_using(field.name, fields_of(doc_type.name)),
    )


def checks_using(doc_type: DocumentType, field: Field) -> list[CheckRule]:
    remaining = [each.name for each in fields_of(doc_type.name) if each.name != field.name]
    using = []
    for rule in doc_type.rules.all():
        try:
            parse_rule(rule.expression, remaining)
        except ValueError:
            using.append(rule)
    return using
