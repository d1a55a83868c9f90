"""One episode: what happened, what it taught, and what came of that."""

from collections import defaultdict
from itertools import islice

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from memory.models import Episode, Intent
from memory.models.values import value_from_json
from reviewapp.accounts.roles import Permission
from reviewapp.documents.models import FieldValue
from reviewapp.memory_admin.lookup import all_facts, document_id
from reviewapp.memory_admin.second_review_filter import visible_episodes
from reviewapp.memory_admin.shaped_cells import shaped_cells
from reviewapp.memory_admin.shaped_values import ShapedValue, values_of
from reviewapp.screens.memory.column_cells import marked_cells
from reviewapp.web.evidence_pictures import picture_of
from reviewapp.web.labels import Labels
from reviewapp.web.permissions import requires

_MOST_VALUES = 50


@requires(Permission.READ, "GET")
def episode(request: HttpRequest, episode_id: int) -> HttpResponse:
    shown = get_object_or_404(visible_episodes().select_related("filing", "issuer", "collection"), pk=episode_id)
    labels, document = Labels(shown.doc_type), document_id(shown.filing.key)
    context = {
        "episode": shown,
        "labels": labels,
        "field_type": labels.field_type(shown.field),
        "document_id": document,
        "metadata": sorted(shown.metadata.items()),
        "findings": shown.findings.select_related("refuted_by").order_by("field", "rank", "pk"),
        "facts": all_facts().filter(pk__in=shown.findings.values("facts")).order_by("pk"),
        "contradicted": all_facts().filter(contradictions__episode=shown).order_by("pk"),
        "suggested": _values_suggested_by(shown),
    }
    if shown.intent == Intent.CORRECTION:
        values = {
            "Errata read": value_from_json(shown.produced),
            "The reviewer entered": value_from_json(shown.corrected),
        }
        context["readings"] = [
            (who, value, picture_of(document, marked_cells(shown.field, value))) for who, value in values.items()
        ]
    return render(request, "memory/episode.html", context)


def _values_suggested_by(episode: Episode) -> list[ShapedValue]:
    """Only its own issuer's documents are searched, because an episode suggests nothing to any other."""
    cites = Q(proposed_json__influences__contains=[{"episode_ids": [episode.pk]}])
    own, documents = Q(document__issuer=episode.issuer_id or 0), defaultdict(list)
    fields = FieldValue.objects.filter(cites, own, shaped_by_memory=True).order_by("-pk")
    for name, pk in fields.values_list("field", "document")[:_MOST_VALUES]:
        documents[name].append(pk)
    columns = set(episode.findings.filter(field__contains=".").values_list("field", flat=True))
    for name in sorted(columns):
        for pk, cells in shaped_cells(name, (), own).items():
            if any(episode.pk in each.episode_ids for each in cells.proposed[name]):
                documents[name].append(pk)
    return list(islice((each for name, keys in documents.items() for each in values_of(name, keys)), _MOST_VALUES))
