from typing import Any, TypedDict

from django.utils import timezone
from django.utils.http import parse_etags
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import directory
from brain.actions.serving import serve_prompt, serve_search
from brain.api import inputs, outputs
from brain.api.endpoint import Endpoint
from brain.api.schema import PAGING, documented
from brain.recall.captures import capture_is_on
from brain.recall.explaining import explain_prompt
from brain.recall.filters import accept_filters
from brain.recall.preferences import gaps_are_on
from brain.recall.proposals import waiting_proposals
from brain.recall.status import memory_status


class Reason(outputs.Placed):
    in_prompt: bool
    why: str
    detail: str


class Explained(TypedDict):
    inside: list[Reason]
    results: list[Reason]
    next: str | None


def with_filters(asked: dict[str, Any]) -> dict[str, Any]:
    filters = {name: asked.pop(name) for name in ("topic", "tag", "kind", "about", "pinned") if name in asked}
    return {"query": asked.pop("q", ""), "only": accept_filters(**filters), **asked}


class Search(Endpoint):
    @documented("search", "Search known facts", "read", {200: outputs.SearchResults}, parameters=[inputs.SearchInput])
    def get(self, request: Request) -> Response:
        """`mode` in the answer is the one that ran: keyword, if the model is not there."""
        asked = self.parsed(inputs.SearchInput)
        access, results, retractions = serve_search(self.actor, **with_filters(asked))
        return Response(
            {
                "mode": results.mode,
                "results": outputs.found(access, results.hits),
                **outputs.news(access, retractions),
            }
        )

    @documented(
        "search_by_post",
        "Search, with the query in the body",
        "read",
        {200: outputs.SearchResults},
        request=inputs.SearchInput,
    )
    def post(self, request: Request) -> Response:
        return self.get(request)


class Prompt(Endpoint):
    @documented(
        "get_prompt", "Get the prompt", "read", {200: outputs.Prompt, 304: None}, parameters=[inputs.PromptInput]
    )
    def get(self, request: Request) -> Response:
        """Send the last ETag as If-None-Match to get a 304 while the prompt is unchanged."""
        asked = self.parsed(inputs.PromptInput)
        access, prompt, retractions = serve_prompt(self.actor, **with_filters(asked))
        headers = {"ETag": prompt.etag, "Cache-Control": "private, no-cache"}
        # A proxy that compresses the answer marks the tag as weak.
        held = [tag.removeprefix("W/") for tag in parse_etags(request.META.get("HTTP_IF_NONE_MATCH", ""))]
        if prompt.etag in held and request.method != "POST" and not retractions:
            return Response(status=304, headers=headers)
        return Response(
            {
                "text": prompt.text,
                "facts": prompt.facts,
                "omitted": prompt.omitted,
                **outputs.news(access, retractions),
            },
            headers=headers,
        )

    @documented(
        "get_prompt_by_post",
        "Get the prompt, with the query in the body",
        "read",
        {200: outputs.Prompt},
        request=inputs.PromptInput,
    )
    def post(self, request: Request) -> Response:
        return self.get(request)


class Explaining(Endpoint):
    @documented(
        "explain_prompt",
        "Why each fact is in the prompt or out",
        "read",
        {200: Explained},
        parameters=[inputs.ExplainInput, *PAGING],
    )
    def get(self, request: Request) -> Response:
        """`inside` has all that is in; `results` is a page of the rest."""
        asked, now = self.parsed(inputs.ExplainInput), timezone.now()
        explained = explain_prompt(self.actor, agent_id=asked.pop("agent", None), **with_filters(asked))
        outside, following = self.page(explained.outside, "-id")
        inside, results = (
            [
                {**outputs.placed(explained.access, fact, now), "in_prompt": is_in, "why": why, "detail": why.label}
                for fact, why in reasons
            ]
            for is_in, reasons in ((True, explained.inside), (False, map(explained.why_not, outside)))
        )
        return Response({"inside": inside, "results": results, "next": following})


class Status(Endpoint):
    @documented("get_status", "Counts, and the state of similarity search", "read", {200: outputs.Status})
    def get(self, request: Request) -> Response:
        status = memory_status(self.actor)
        switches = {
            "gaps": gaps_are_on(self.actor),
            "capture": capture_is_on(self.actor),
            "incognito": directory.own_membership(self.actor).is_incognito,
        }
        waiting = {"waiting": waiting_proposals(self.actor).count()} if self.actor.is_admin else {}
        return Response({**vars(status), **switches, **waiting})
