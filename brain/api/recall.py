from django.utils.http import parse_etags
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.usage import note_recall
from brain.api import inputs, outputs
from brain.api.endpoint import Endpoint
from brain.api.schema import documented
from brain.recall.prompt import prompt_for
from brain.recall.search import search_facts
from brain.recall.status import memory_status


class Search(Endpoint):
    @documented("search", "Search known facts", "read", {200: outputs.SearchResults}, parameters=[inputs.SearchInput])
    def get(self, request: Request) -> Response:
        """`mode` in the answer is the one that ran: keyword, if the model is not there."""
        asked = self.parsed(inputs.SearchInput)
        results = search_facts(self.actor, query=asked["q"], mode=asked["mode"], limit=asked["limit"])
        return Response({"mode": results.mode, "results": [outputs.found(hit) for hit in results.hits]})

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
        prompt = prompt_for(self.actor, query=self.parsed(inputs.PromptInput).get("q", ""))
        note_recall(self.actor)
        headers = {"ETag": prompt.etag, "Cache-Control": "private, no-cache"}
        # A proxy that compresses the answer marks the tag as weak.
        held = [tag.removeprefix("W/") for tag in parse_etags(request.META.get("HTTP_IF_NONE_MATCH", ""))]
        if prompt.etag in held and request.method != "POST":
            return Response(status=304, headers=headers)
        return Response({"text": prompt.text, "facts": prompt.facts, "omitted": prompt.omitted}, headers=headers)

    @documented(
        "get_prompt_by_post",
        "Get the prompt, with the query in the body",
        "read",
        {200: outputs.Prompt},
        request=inputs.PromptInput,
    )
    def post(self, request: Request) -> Response:
        return self.get(request)


class Status(Endpoint):
    @documented("get_status", "Counts, and the state of similarity search", "read", {200: outputs.Status})
    def get(self, request: Request) -> Response:
        status = memory_status(self.actor)
        return Response({**vars(status), "detail": status.similarity.label})
