from django.urls import include, path

from reviewapp.desk.views import decisions, documents, editing, issuers, pages, queue, turns, uploads

app_name = "desk"

document_patterns = [
    path("panel", documents.fields, name="panel"),
    path("version", documents.version, name="version"),
    path("history", documents.history, name="history"),
    path("retry", documents.retry, name="retry"),
    path("dismiss", documents.dismiss, name="dismiss"),
    path("corrections/<int:correction_id>/lesson", documents.lesson, name="lesson"),
    path("original", pages.original, name="original"),
    path("outline", pages.outline, name="outline"),
    path("search", pages.search, name="search"),
    path("pages/<int:number>.webp", pages.image, name="image"),
    path("pages/<int:number>/figures", pages.figures, name="figures"),
    path("pages/<int:number>/read", pages.read, name="read_page"),
    path("fields/<slug:name>/preview", editing.preview, name="preview"),
    path("fields/<slug:name>/save", editing.save, name="save"),
    path("fields/<slug:name>/accept", editing.accept, name="accept"),
    path("fields/<slug:name>/unchecked", editing.mark_unchecked, name="unchecked"),
    path("fields/<slug:name>/same-fix", editing.apply_same_fix, name="same_fix"),
    path("undo", editing.undo, name="undo"),
    path("approve", decisions.approve, name="approve"),
    path("reject", decisions.reject, name="reject"),
    path("reopen", decisions.reopen, name="reopen"),
    path("identify", decisions.identify, name="identify"),
    path("escalate", decisions.escalate, name="escalate"),
    path("answer", decisions.answer, name="answer"),
    path("claim", turns.claim, name="claim"),
    path("release", turns.release, name="release"),
    path("skip", turns.skip, name="skip"),
    path("upcoming", turns.upcoming, name="upcoming"),
]

issuer_patterns = [
    path("rename", issuers.rename, name="rename_issuer"),
    path("merge", issuers.merge, name="merge_issuer"),
    path("aliases", issuers.add_alias, name="add_alias"),
    path("aliases/<int:alias_id>/remove", issuers.remove_alias, name="remove_alias"),
]

urlpatterns = [
    path("", queue.queue, name="queue"),
    path("documents/change", queue.change_many, name="change_many"),
    path("documents/next", turns.take_next, name="next"),
    path("documents/upload", uploads.upload, name="upload"),
    path("documents/progress", uploads.progress, name="progress"),
    path("documents/<uuid:document_id>", documents.document, name="document"),
    path("documents/<uuid:document_id>/", include(document_patterns)),
    path("issuers", issuers.issuers, name="issuers"),
    path("issuers/names", issuers.suggest_names, name="issuer_names"),
    path("issuers/<int:issuer_id>", issuers.issuer, name="issuer"),
    path("issuers/<int:issuer_id>/", include(issuer_patterns)),
]
