from django.urls import path
from drf_spectacular.renderers import OpenApiJsonRenderer
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from brain.api import facts, hints, me, preferences, proposals, ratings, recall, records, spaces, vocabulary

app_name = "api"

ENDPOINTS = {
    "search": recall.Search,
    "prompt": recall.Prompt,
    "prompt/explain": recall.Explaining,
    "fetch": facts.Fetching,
    "status": recall.Status,
    "me": me.Me,
    "proposals": proposals.Proposals,
    "proposals/mine": proposals.OwnProposals,
    "proposals/bulk": proposals.Bulk,
    "proposals/<uuid:id>": hints.OneProposal,
    "proposals/<uuid:id>/approve": proposals.Approval,
    "proposals/<uuid:id>/dismiss": proposals.Dismissal,
    "proposals/<uuid:id>/reopen": proposals.Reopening,
    "proposals/<uuid:id>/withdraw": proposals.Withdrawal,
    "facts": facts.Facts,
    "facts/bulk": facts.Bulk,
    "facts/hints": hints.Preview,
    "facts/past": facts.Past,
    "facts/forget": facts.ForgetFrom,
    "facts/to-check": ratings.ToCheck,
    "facts/<uuid:id>": facts.OneFact,
    "facts/<uuid:id>/ratings": ratings.Ratings,
    "facts/<uuid:id>/confirm": ratings.Confirming,
    "facts/<uuid:id>/suggest": proposals.Suggestion,
    "facts/<uuid:id>/restore": facts.Restoring,
    "facts/<uuid:id>/erase": facts.Erasing,
    "facts/<uuid:id>/history": records.History,
    "facts/<uuid:id>/chats": records.ChatsOfFact,
    "topics": vocabulary.Topics,
    "topics/rename": vocabulary.TopicRenaming,
    "tags": vocabulary.Tags,
    "tags/rename": vocabulary.TagRenaming,
    "map": vocabulary.Map,
    "spaces": spaces.Spaces,
    "spaces/<str:space>": spaces.OneSpace,
    "spaces/<str:space>/contents": spaces.Contents,
    "spaces/<str:space>/clear": spaces.Clearing,
    "spaces/<str:space>/recall": spaces.RecallSettings,
    "audit": records.Audit,
    "chats": records.Chats,
    "chats/<uuid:id>/facts": records.FactsOfChat,
    "settings": preferences.TeamSettings,
    "settings/test-webhook": preferences.WebhookTest,
    "gaps": preferences.Gaps,
    "gaps/answer": preferences.GapAnswer,
    "gaps/dismiss": preferences.GapDismissal,
}

urlpatterns = [
    *(path(route, endpoint.as_view()) for route, endpoint in ENDPOINTS.items()),
    path("schema", SpectacularAPIView.as_view(renderer_classes=[OpenApiJsonRenderer]), name="schema"),
    path("docs", SpectacularSwaggerSplitView.as_view(url_name="api:schema", title="Commonbrain API"), name="docs"),
]
