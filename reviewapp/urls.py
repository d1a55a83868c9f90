from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("reviewapp.api.urls")),
    path("audit/", include("reviewapp.audit.urls")),
    path("playbooks/", include("reviewapp.playbooks.urls")),
    path("notices/", include("reviewapp.notices.urls")),
    path("imports/", include("reviewapp.intake.urls")),
    path("dashboards/", include("reviewapp.dashboards.urls")),
    path("exports/", include("reviewapp.exports.urls")),
    path("", include("reviewapp.accounts.urls")),
    path("", include("reviewapp.governance.urls")),
    path("", include("reviewapp.desk.urls")),
]

handler400 = "reviewapp.runtime.error_pages.bad_request"
handler403 = "reviewapp.runtime.error_pages.forbidden"
handler404 = "reviewapp.runtime.error_pages.not_found"
handler500 = "reviewapp.runtime.error_pages.server_error"
