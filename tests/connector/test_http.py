"""/mcp on the running product."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from tests.support.server import new_team

HEADERS = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-06-18"}


def rpc(url, token, method="tools/list", headers=None, **params):
    headers = HEADERS | ({"Authorization": f"Bearer {token}"} if token else {}) | (headers or {})
    return httpx2.post(
        url, json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params}, headers=headers, timeout=30
    )


@pytest.fixture(scope="module")
def token(server):
    return server.token(new_team(), "member", "propose")


def test_behind_a_proxy_both_spellings_answer_401_with_a_link_to_the_metadata(new_server, tmp_path):
    public, host = "https://brain.example", {"Host": "brain.example"}
    with new_server(tmp_path, COMMONBRAIN_PUBLIC_URL=public) as server:
        for path in ("/mcp", "/mcp/"):
            refusal = rpc(server.url + path, None, headers=host)
            assert refusal.status_code == 401
            assert (
                f'resource_metadata="{public}/.well-known/oauth-protected-resource/mcp"'
                in refusal.headers["WWW-Authenticate"]
            )
            assert rpc(server.url + path, server.token("oak", scope="read"), headers=host).status_code == 200
        metadata = httpx2.get(f"{server.url}/.well-known/oauth-protected-resource/mcp", headers=host).json()
        assert (metadata["resource"], metadata["authorization_servers"]) == (f"{public}/mcp", [public])
        assert "Secure" in httpx2.get(f"{server.url}/sign-in", headers=host).headers["Set-Cookie"]


def test_who_never_reaches_a_tool(server, token):
    url = f"{server.url}/mcp"
    assert rpc(url, "cb_wrong").status_code == 401
    assert rpc(url, server.token(new_team(), scope="admin")).status_code == 403
    assert rpc(url, token, headers={"Origin": "https://elsewhere.example"}).status_code == 403
    assert httpx2.get(url, headers=HEADERS | {"Authorization": f"Bearer {token}"}).status_code == 405


@pytest.mark.parametrize("text", ["Dock\u0000 7 is closed", "Dock 8 is closed \ud83d"])
def test_broken_characters_are_cleaned_or_refused_and_never_a_500(server, token, text):
    params = {"name": "propose", "arguments": {"text": text}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    headers = HEADERS | {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    response = httpx2.post(f"{server.url}/mcp", content=body, headers=headers)
    assert response.status_code == 400 or response.json()["result"]["structuredContent"]["outcome"] == "pending"


def test_twenty_proposals_at_once_in_one_chat_leave_five(server):
    team = new_team()
    token, admin = server.token(team, "member", "propose"), server.api(server.token(team))

    def propose(n):
        arguments = {"text": f"Fact {n}", "chat": "a"}
        return rpc(f"{server.url}/mcp", token, "tools/call", name="propose", arguments=arguments).json()["result"]

    with ThreadPoolExecutor(20) as pool:
        results = list(pool.map(propose, range(20)))
    assert sum(result["content"][0]["text"].startswith("chat_limit") for result in results) == 15
    assert len(admin.get("/proposals").json()["results"]) == 5
