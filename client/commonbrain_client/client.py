from collections.abc import Iterable, Iterator
from typing import Any, cast
from urllib.parse import quote, urlencode

from commonbrain_client import shapes
from commonbrain_client.calling import FILE_TIMEOUT, Caller, given
from commonbrain_client.transport import Answer, download, send


class Client(Caller):
    """One method for each REST call."""

    def me(self) -> shapes.Me:
        return self._call("GET", "me").body

    def status(self) -> shapes.Status:
        return self._call("GET", "status").body

    def prompt(
        self, query: str | None = None, *, chat: str | None = None, hook: bool = False, **options: Any
    ) -> shapes.Prompt:
        """`options` are filters and recall settings, as in REST: `space`, `tag`, `max_facts`, `format` and so on."""
        return _prompt(self._call("POST", "prompt", given(q=query, chat=chat, hook=hook or None, **options)))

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
        asked = given(q=query, mode=mode, limit=limit, chat=chat, hook=hook or None, **filters)
        return self._call("POST", "search", asked).body

    def facts(self, *, page_size: int | None = None, **filters: Any) -> Iterator[shapes.Fact]:
        return self._pages("facts", limit=page_size, **filters)

    def fetch(self, name: str) -> shapes.Fact:
        """By an id, the start of one as a prompt gives it, or a procedure's name."""
        return self._call("GET", f"fetch?{urlencode({'id': name})}").body

    def rate(
        self, id: str, rating: shapes.Rating, *, note: str | None = None, correction: str | None = None
    ) -> shapes.RatedFact:
        report = given(rating=rating, note=note, correction=correction)
        return self._call("POST", f"{_one('facts', id)}/ratings", report).body

    def fact(self, id: str) -> shapes.Fact:
        return self._call("GET", _one("facts", id)).body

    def add(self, text: str, **content: Any) -> shapes.SavedFact:
        """`content` is any of the other fields of `shapes.Content`."""
        return self._call("POST", "facts", given(text=text, **content)).body

    def add_many(self, facts: Iterable[shapes.Content]) -> list[shapes.Outcome]:
        return self._call("POST", "facts/bulk", {"facts": list(facts)}).body["results"]

    def edit(self, id: str, *, version: int, changes: shapes.Content) -> shapes.SavedFact:
        return self._call("PATCH", _one("facts", id), {**changes, "version": version}).body

    def forget(self, id: str, *, version: int | None = None) -> None:
        self._call("DELETE", f"{_one('facts', id)}?{urlencode(given(version=version))}")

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
        source = given(chat=chat, chat_title=chat_title, quote=quote, corrects=corrects)
        return self._call("POST", "proposals", given(text=text, **content) | source).body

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
        return self._call("POST", f"{_one('proposals', id)}/dismiss", given(version=version, reason=reason)).body

    def start_import(
        self, content: bytes, *, name: str, space: str | None = None, review: bool = False, dry_run: bool = False
    ) -> shapes.Import:
        """A large one goes on after this returns. A dry run stops at a preview, to confirm or discard."""
        path = f"imports?{urlencode(given(space=space, review=review, dry_run=dry_run))}"
        return self._signed(
            path, lambda url, token: send("POST", url, file=(name, content), headers=token, timeout=FILE_TIMEOUT)
        ).body

    def import_report(self, id: str) -> shapes.Import:
        return self._call("GET", _one("imports", id)).body

    def import_rows(self, id: str, *, outcome: str | None = None) -> Iterator[shapes.Row]:
        return self._pages(f"{_one('imports', id)}/rows", outcome=outcome, limit=1000)

    def confirm_import(self, id: str) -> shapes.Import:
        return self._call("POST", f"{_one('imports', id)}/confirm", {}).body

    def discard_import(self, id: str) -> None:
        self._call("DELETE", _one("imports", id))

    def undo_import(self, id: str) -> shapes.Import:
        return self._call("POST", f"{_one('imports', id)}/undo", {}).body

    def export(self, format: shapes.ExportFormat = "markdown", *, space: str | None = None) -> Iterator[bytes]:
        path = f"export?{urlencode(given(format=format, space=space))}"
        return self._signed(path, lambda url, token: download(url, headers=token, timeout=FILE_TIMEOUT))

    def capture(self, transcript: str, *, chat: str | None = None, chat_title: str | None = None) -> shapes.Receipt:
        return self._call("POST", "captures", given(transcript=transcript, chat=chat, chat_title=chat_title)).body

    def receipt(self, id: str) -> shapes.Receipt:
        return self._call("GET", _one("captures", id)).body

    def set_incognito(self, on: bool = True, *, chat: str | None = None) -> None:
        self._call("POST", "incognito", given(on=on, chat=chat))


def _one(collection: str, id: str) -> str:
    return f"{collection}/{quote(str(id), safe='')}"


def _prompt(answer: Answer) -> shapes.Prompt:
    return cast(shapes.Prompt, {**answer.body, "etag": answer.headers.get("ETag", "")})
