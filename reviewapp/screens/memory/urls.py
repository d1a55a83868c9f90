from django.urls import URLPattern, URLResolver, include, path

from reviewapp.screens.memory.views import (
    episodes,
    fact_changes,
    fact_editing,
    fact_recall,
    facts,
    inbox,
    pictures,
    runs,
    search,
    settings,
)

app_name = "memory"

fact_patterns = [
    path("decide", inbox.decide, name="decide"),
    path("edit", fact_editing.edit, name="edit"),
    path("exceptions", fact_changes.set_exception, name="set_exception"),
    path("wordings/<slug:key>/strike-out", fact_changes.strike_wording, {"struck": True}, name="strike_wording"),
    path("wordings/<slug:key>/restore", fact_changes.strike_wording, {"struck": False}, name="restore_wording"),
    path("versions", facts.versions, name="versions"),
    path("versions/<int:number>", facts.version, name="version"),
    path("versions/<int:number>/roll-back", fact_changes.roll_back, name="roll_back"),
    path("values", fact_recall.values, name="values"),
    path("values/check", fact_recall.check, name="check_values"),
    path("recall", fact_recall.order, name="recall"),
    path("recalls/<int:recall_id>", fact_recall.record, name="recall_record"),
]

memory_patterns: list[URLPattern | URLResolver] = [
    path("facts/new", fact_editing.write, name="write"),
    path("facts/decide", inbox.decide_many, name="decide_many"),
    path("facts/<int:fact_id>", facts.fact, name="fact"),
    path("facts/<int:fact_id>/", include(fact_patterns)),
    path("episodes", search.episodes, name="episodes"),
    path("episodes/<int:episode_id>", episodes.episode, name="episode"),
    path("runs/<uuid:document_id>", runs.run, name="run"),
    path("pictures/<uuid:document_id>/<int:number>.webp", pictures.picture, name="picture"),
    path("settings", settings.settings, name="settings"),
    path("settings/thresholds", settings.change_thresholds, name="change_thresholds"),
    path("settings/freeze", settings.freeze, name="freeze"),
    path("collections/<int:collection_id>/switch", settings.switch, name="switch_collection"),
    path("export", settings.export, name="export"),
    path("import", settings.start_import, name="import"),
]


urlpatterns = [
    path("inbox", inbox.inbox, name="inbox"),
    path("inbox/facts/<int:fact_id>", inbox.fact_evidence, name="fact_evidence"),
    path("inbox/playbooks/<int:version_id>", inbox.playbook_evidence, name="playbook_evidence"),
    path("memory", search.facts, name="search"),
    path("memory/", include(memory_patterns)),
]
