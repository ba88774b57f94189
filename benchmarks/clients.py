"""One thin HTTP client for every service, so that none is timed through a heavier one."""

import http.client
import json
import time
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode, urlsplit

BATCH = 500
MCP_REVISIONS = ("2026-07-28", "2025-11-25")


class Service:
    """A store behind benchmarks/peers/server.py."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=1800)

    def send(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> http.client.HTTPResponse:
        try:
            self.connection.request(method, path, body, headers)
            return self.connection.getresponse()
        except ConnectionError:  # it was closed for lying idle while another service had its turn
            self.connection.close()
            self.connection.request(method, path, body, headers)
            return self.connection.getresponse()

    def call(self, path: str, body: Any = None, headers: dict[str, str] | None = None, method: str = "") -> Any:
        payload = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json", **(headers or {})}
        response = self.send(method or ("POST" if payload else "GET"), path, payload, headers)
        content = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{path[:60]} answered {response.status}: {content[:200]!r}")
        return content and json.loads(content)

    def load(self, facts: Sequence[str]) -> float:
        """Facts a second, until the last can be found by its meaning."""
        started = time.perf_counter()
        for start in range(0, len(facts), BATCH):
            self.add(facts[start : start + BATCH])
        self.await_indexed()
        return len(facts) / (time.perf_counter() - started)

    def add(self, facts: Sequence[str]) -> None:
        self.call("/facts", facts)

    def await_indexed(self) -> None:
        """The peers index before they answer."""

    def search(self, query: str, limit: int = 10) -> list[str]:
        return self.call("/search?" + urlencode({"q": query, "limit": limit}))


class Hindsight(Service):
    BANK = "/v1/default/banks/team/memories"
    TOKENS_PER_FACT = 60

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.answers: dict[str, list[str]] = {}

    def add(self, facts: Sequence[str]) -> None:
        self.call(self.BANK, {"items": [{"content": fact} for fact in facts]})

    def search(self, query: str, limit: int = 10) -> list[str]:
        """It ranks the same candidates whatever it is to return, so the timed call also serves the one for 80."""
        if limit != 80 or query not in self.answers:
            answer = self.call(f"{self.BANK}/recall", {"query": query, "max_tokens": 80 * self.TOKENS_PER_FACT})
            self.answers[query] = [result["text"] for result in answer["results"]]
        return self.answers[query][:limit]


class Brain(Service):
    def __init__(self, url: str, *, admin: str, agent: str) -> None:
        super().__init__(url)
        self.tokens = {"admin": admin, "agent": agent}

    def rest(self, path: str, body: Any = None, method: str = "", by: str = "admin") -> Any:
        return self.call(f"/api/v1{path}", body, {"Authorization": f"Bearer {self.tokens[by]}"}, method)

    def add(self, facts: Sequence[str]) -> None:
        self.rest("/facts/bulk", {"facts": [{"text": fact} for fact in facts]})

    def await_indexed(self) -> None:
        while self.rest("/status")["unindexed"]:
            time.sleep(0.05)

    def search(self, query: str, limit: int = 10, mode: str = "hybrid") -> list[str]:
        answer = self.rest("/search?" + urlencode({"q": query, "limit": limit, "mode": mode}), by="agent")
        if answer["mode"] != mode:
            raise RuntimeError(f"Asked for {mode}, and {answer['mode']} ran.")
        return [result["text"] for result in answer["results"]]

    def prompt(self, query: str = "") -> list[str]:
        text = self.rest("/prompt?" + urlencode({"q": query}), by="agent")["text"]
        return [line[2:] for line in text.splitlines() if line.startswith("- ")]

    def tool(self, name: str, arguments: dict[str, Any], revision: str = MCP_REVISIONS[0]) -> Any:
        headers = {"Authorization": f"Bearer {self.tokens['agent']}", "Accept": "application/json, text/event-stream"}
        headers |= {"MCP-Protocol-Version": revision, "Mcp-Method": "tools/call", "Mcp-Name": name}
        params: dict[str, Any] = {"name": name, "arguments": arguments}
        if revision == MCP_REVISIONS[0]:
            envelope = {"protocolVersion": revision, "clientCapabilities": {}}
            params["_meta"] = {f"io.modelcontextprotocol/{key}": value for key, value in envelope.items()}
        result = self.call("/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}, headers)[
            "result"
        ]
        return result["structuredContent"]
