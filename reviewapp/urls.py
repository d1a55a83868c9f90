from django.urls import include, path

from reviewapp.api.root import api

urlpatterns = [
    path("api/v1/", api.urls),
    path("audit/", include("reviewapp.screens.audit.urls")),
    path("memory/layouts/", include("reviewapp.screens.layouts.urls")),
    path("playbooks/", include("reviewapp.screens.playbooks.urls")),
    path("notices/", include("reviewapp.screens.webhooks.urls")),
    path("imports/", include("reviewapp.screens.history_import.urls")),
    path("dashboards/", include("reviewapp.screens.dashboards.urls")),
    path("exports/", include("reviewapp.screens.exports.urls")),
    path("", include("reviewapp.screens.accounts.urls")),
    path("", include("reviewapp.screens.memory.urls")),
    path("", include("reviewapp.screens.catalog.urls")),
    path("", include("reviewapp.screens.onboarding.urls")),
    path("", include("reviewapp.screens.queue.urls")),
    path("", include("reviewapp.screens.review.urls")),
    path("", include("reviewapp.screens.issuers.urls")),
]

handler400 = "reviewapp.web.error_pages.bad_request"
handler403 = "reviewapp.web.error_pages.forbidden"
handler404 = "reviewapp.web.error_pages.not_found"
handler500 = "reviewapp.web.error_pages.server_error"
