from django.urls import include, path
from django.views.generic import RedirectView

from commonbrain import views

urlpatterns = [
    path("api/v1/", include("brain.api.urls")),
    path("", RedirectView.as_view(pattern_name="memory"), name="home"),
    path("healthz", views.healthz, name="healthz"),
    path("readyz", views.readyz, name="readyz"),
    path("metrics", views.metrics, name="metrics"),
    path("", include("brain.web.urls")),
    path("", include("accounts.web.urls")),
    path("", include("accounts.oauth.urls")),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler429 = "accounts.web.sessions.too_many"  # for allauth
handler500 = views.server_error
