from django.urls import include, path

from reviewapp.screens.review.views import claims, decisions, documents, editing, identity, mapping, pages, tables, teaching

app_name = "review"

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
    path("fields/<str:name>/preview", editing.preview, name="preview"),
    path("fields/<str:name>/save", editing.save, name="save"),
    path("fields/<str:name>/accept", editing.accept, name="accept"),
    path("fields/<str:name>/unchecked", editing.mark_unchecked, name="unchecked"),
    path("fields/<str:name>/same-fix", editing.apply_same_fix, name="same_fix"),
    path("fields/<str:name>/match", editing.match, name="match"),
    path("fields/<str:name>/from-cell", mapping.fill, name="from_cell"),
    path("cells/<str:name>", tables.cell, name="cell"),
    path("cells/<str:name>/offers", mapping.offers, name="offers"),
    path("cells/<str:name>/new-field", mapping.add_field, name="new_field"),
    path("tables/<slug:name>/rows", tables.rows, name="rows"),
    path("tables/<slug:name>/change-rows", tables.change_rows, name="change_rows"),
    path("tables/<slug:name>/accept-flagged", tables.accept_flagged, name="accept_flagged"),
    path("tables/<slug:name>/settle", tables.settle, name="settle"),
    path("tables/<slug:name>/dragged", teaching.dragged, name="dragged"),
    path("tables/<slug:name>/teach", teaching.teach, name="teach"),
    path("undo", editing.undo, name="undo"),
    path("approve", decisions.approve, name="approve"),
    path("reject", decisions.reject, name="reject"),
    path("reopen", decisions.reopen, name="reopen"),
    path("identify", identity.identify, name="identify"),
    path("printed-name", identity.printed_name, name="printed_name"),
    path("new-type", identity.new_type, name="new_type"),
    path("escalate", decisions.escalate, name="escalate"),
    path("answer", decisions.answer, name="answer"),
    path("withdraw-question", decisions.withdraw_question, name="withdraw_question"),
    path("claim", claims.claim, name="claim"),
    path("release", claims.release, name="release"),
    path("skip", claims.skip, name="skip"),
    path("upcoming", claims.upcoming, name="upcoming"),
]


urlpatterns = [
    path("documents/next", claims.take_next, name="next"),
    path("documents/samples/<slug:name>", claims.review_samples, name="samples"),
    path("documents/<uuid:document_id>", documents.document, name="document"),
    path("documents/<uuid:document_id>/", include(document_patterns)),
]
