from django.urls import URLPattern, URLResolver, include, path

from reviewapp.governance.views import episodes, facts, fields, inbox, pictures, recall, runs, search, settings, writing

app_name = "governance"

fact_patterns = [
    path("decide", inbox.decide, name="decide"),
    path("edit", writing.edit, name="edit"),
    path("exceptions", facts.set_exception, name="set_exception"),
    path("versions", facts.versions, name="versions"),
    path("versions/<int:number>", facts.version, name="version"),
    path("versions/<int:number>/roll-back", facts.roll_back, name="roll_back"),
    path("values", recall.values, name="values"),
    path("values/check", recall.check, name="check_values"),
    path("recall", recall.order, name="recall"),
]

memory_patterns: list[URLPattern | URLResolver] = [
    path("facts/new", writing.write, name="write"),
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

type_patterns = [
    path("change", fields.change_type, name="change_type"),
    path("remove", fields.remove_type, name="remove_type"),
    path("fields", fields.add_field, name="add_field"),
    path("fields/<slug:field_name>", fields.change_field, name="change_field"),
    path("fields/<slug:field_name>/remove", fields.remove_field, name="remove_field"),
    path("checks", fields.add_check, name="add_check"),
    path("checks/<int:check_id>/remove", fields.remove_check, name="remove_check"),
]

urlpatterns = [
    path("inbox", inbox.inbox, name="inbox"),
    path("memory", search.facts, name="search"),
    path("memory/", include(memory_patterns)),
    path("fields", fields.fields, name="fields"),
    path("fields/types", fields.add_type, name="add_type"),
    path("fields/types/<slug:name>", fields.fields, name="type"),
    path("fields/types/<slug:name>/", include(type_patterns)),
]
