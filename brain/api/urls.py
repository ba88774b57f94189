from django.urls import path
from drf_spectacular.renderers import OpenApiJsonRenderer
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from brain.api import facts, me, proposals, recall

app_name = "api"

urlpatterns = [
    path("search", recall.Search.as_view(), name="search"),
    path("prompt", recall.Prompt.as_view(), name="prompt"),
    path("status", recall.Status.as_view(), name="status"),
    path("me", me.Me.as_view(), name="me"),
    path("proposals", proposals.Proposals.as_view(), name="proposals"),
    path("proposals/mine", proposals.OwnProposals.as_view(), name="own_proposals"),
    path("proposals/<uuid:id>", proposals.OneProposal.as_view(), name="proposal"),
    path("proposals/<uuid:id>/approve", proposals.Approval.as_view(), name="approve"),
    path("proposals/<uuid:id>/dismiss", proposals.Dismissal.as_view(), name="dismiss"),
    path("proposals/<uuid:id>/withdraw", proposals.Withdrawal.as_view(), name="withdraw"),
    path("facts", facts.Facts.as_view(), name="facts"),
    path("facts/bulk", facts.Bulk.as_view(), name="bulk"),
    path("facts/<uuid:id>", facts.OneFact.as_view(), name="fact"),
    path("facts/<uuid:id>/history", facts.History.as_view(), name="history"),
    path("schema", SpectacularAPIView.as_view(renderer_classes=[OpenApiJsonRenderer]), name="schema"),
    path("docs", SpectacularSwaggerSplitView.as_view(url_name="api:schema", title="Commonbrain API"), name="docs"),
]
