from collections.abc import Callable, Iterable, Iterator
from typing import Any, cast
from urllib.parse import quote, urlencode, urlsplit

from commonbrain_client import shapes
from commonbrain_client.errors import BrainError, Problem
from commonbrain_client.transport import TIMEOUT, Answer, send, server_address


class Client:
    """One method for each REST call. `renew` is given a token that was refused, and returns one to try instead."""

    def __init__(
        self, url: str, token: str, *, timeout: float = TIMEOUT, renew: Callable[[str], str] | None = None
    ) -> None:
        self.url, self.token, self.timeout, self._renew = server_address(url), token.strip(), timeout, renew
        if not (self.token and self.token.isascii() and self.token.isprintable()):
            raise BrainError("That is not a token. Copy it again, on one line.")

    def me(self) -> shapes.Me:
        return self._call("GET", "me").body

    def status(self) -> shapes.Status:
        return self._call("GET", "status").body

    def prompt(
        self, query: str | None = None, *, chat: str | None = None, hook: bool = False, **options: Any
    ) -> shapes.Prompt:
        """`options` are filters and recall settings, as in REST: `space`, `tag`, `max_facts`, `format` and so on."""
        return _prompt(self._call("POST", "prompt", _given(q=query, chat=chat, hook=hook or None, **options)))

    def prompt_if_changed(self, etag: str) -> shapes.Prompt | None:
        """The prompt for no query, or None while it is still the one that had this `etag`."""
        answer = self._call("GET", "prompt", headers={"If-None-Match": etag})
        return None if answer.status == 304 else _prompt(answer)

    def search(
        self,
        query: str,
        *,
        mode: shapes.Mode | None = None,
        limit: int | None = None,
        chat: str | None = None,
        hook: bool = False,
        **filters: Any,
    ) -> shapes.SearchResults:
        asked = _given(q=query, mode=mode, limit=limit, chat=chat, hook=hook or None, **filters)
        return self._call("POST", "search", asked).body

    def facts(self, *, page_size: int | None = None, **filters: Any) -> Iterator[shapes.Fact]:
        return self._pages("facts", limit=page_size, **filters)

    def fetch(self, name: str) -> shapes.Fact:
        """By an id, the start of one as a prompt gives it, or a procedure's name."""
        return self._call("GET", f"fetch?{urlencode({'id': name})}").body

    def rate(
        self, id: str, rating: shapes.Rating, *, note: str | None = None, correction: str | None = None
    ) -> shapes.SavedFact:
        report = _given(rating=rating, note=note, correction=correction)
        return self._call("POST", f"{_one('facts', id)}/ratings", report).body

    def fact(self, id: str) -> shapes.Fact:
        return self._call("GET", _one("facts", id)).body

    def add(self, text: str, **content: Any) -> shapes.SavedFact:
        """`content` is any of the other fields of `shapes.Content`."""
        return self._call("POST", "facts", _given(text=text, **content)).body

    def add_many(self, facts: Iterable[shapes.Content]) -> list[shapes.Outcome]:
        return self._call("POST", "facts/bulk", {"facts": list(facts)}).body["results"]

    def edit(self, id: str, *, version: int, changes: shapes.Content) -> shapes.SavedFact:
        return self._call("PATCH", _one("facts", id), {**changes, "version": version}).body

    def forget(self, id: str, *, version: int | None = None) -> None:
        self._call("DELETE", f"{_one('facts', id)}?{urlencode(_given(version=version))}")

    def propose(
        self,
        text: str,
        *,
        chat: str | None = None,
        chat_title: str | None = None,
        quote: str | None = None,
        corrects: str | None = None,
        **content: Any,
    ) -> shapes.Outcome:
        source = _given(chat=chat, chat_title=chat_title, quote=quote, corrects=corrects)
        return self._call("POST", "proposals", _given(text=text, **content) | source).body

    def own_proposals(self, *, chat: str | None = None) -> Iterator[shapes.OwnProposal]:
        return self._pages("proposals/mine", chat=chat)

    def withdraw(self, id: str) -> shapes.Decided:
        return self._call("POST", f"{_one('proposals', id)}/withdraw", {}).body

    def proposals(self, *, space: str | None = None) -> Iterator[shapes.Proposal]:
        return self._pages("proposals", space=space)

    def proposal(self, id: str) -> shapes.Card:
        return self._call("GET", _one("proposals", id)).body

    def approve(self, id: str, *, version: int, changes: shapes.Content | None = None) -> shapes.SavedFact:
        return self._call("POST", f"{_one('proposals', id)}/approve", {**(changes or {}), "version": version}).body

    def dismiss(self, id: str, *, version: int, reason: str | None = None) -> shapes.Decided:
        return self._call("POST", f"{_one('proposals', id)}/dismiss", _given(version=version, reason=reason)).body

    def _pages(self, path: str, **arguments: Any) -> Iterator[Any]:
        query = urlencode(_given(**arguments))
        while True:
            page = self._call("GET", f"{path}?{query}").body
            yield from page["results"]
            if not page["next"]:
                return
            # `next` names the server's public address, which may not be the one that this token was meant for.
            query = urlsplit(page["next"]).query

    def _call(
        self, method: str, path: str, body: dict[str, Any] | None = None, headers: dict[str, str] | None = None
    ) -> Answer:
        def attempt(token: str) -> Answer:
            sent = {"Authorization": f"Bearer {token}", **(headers or {})}
            return send(method, f"{self.url}/api/v1/{path}", body=body, headers=sent, timeout=self.timeout)

        token = self.token
        try:
            return attempt(token)
        except Problem as problem:
            if problem.status != 401 or not self._renew:
                raise
        self.token = self._renew(token)
        return attempt(self.token)


def _given(**arguments: Any) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value is not None}


def _one(collection: str, id: str) -> str:
    return f"{collection}/{quote(str(id), safe='')}"


def _prompt(answer: Answer) -> shapes.Prompt:
    return cast(shapes.Prompt, {**answer.body, "etag": answer.headers.get("ETag", "")})
