"""The official Python client, from a bare address to a refreshed token, with consent in Chromium."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from queue import Queue
from urllib.parse import parse_qsl, urlsplit

import httpx2
import pytest
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata
from playwright.sync_api import expect

from tests.support.browser import PASSWORD, axe_faults, choose_password, look
from tests.support.server import new_team


class Storage:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


class Callback(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.answer = dict(parse_qsl(urlsplit(self.path).query))
        self.send_response(200)
        self.end_headers()


async def converse(url, mode, addresses):
    with HTTPServer(("127.0.0.1", 0), Callback) as listener:
        listener.timeout = 60

        async def open_browser(address):
            addresses.put(address)

        async def await_code():
            await asyncio.to_thread(listener.handle_request)
            return AuthorizationCodeResult(**listener.answer)

        storage = Storage()
        metadata = OAuthClientMetadata(
            client_name="Test Client", redirect_uris=[f"http://127.0.0.1:{listener.server_port}/cb"]
        )
        auth = OAuthClientProvider(url, metadata, storage, open_browser, await_code)
        async with (
            httpx2.AsyncClient(auth=auth) as http,
            Client(streamable_http_client(url, http_client=http), mode=mode) as client,
        ):
            tools = [tool.name for tool in (await client.list_tools()).tools]
            proposed = await client.call_tool("propose", {"text": "We ship by rail"})
            first_token = storage.tokens.access_token
            auth.context.token_expiry_time = 1
            recalled = await client.call_tool("recall", {})
            assert storage.tokens.access_token != first_token
            return client.protocol_version, tools, proposed.structured_content, recalled.structured_content


@pytest.mark.parametrize(
    ("mode", "revision", "size"), [("auto", "2026-07-28", "desktop"), ("legacy", "2025-11-25", "phone")]
)
def test_from_a_bare_address_through_consent_to_a_call_and_a_refresh(server, open_page, mode, revision, size):
    team = new_team()
    admin = server.api(server.token(team))
    admin.post("/facts", json={"text": "Toner is in cabinet 4"})
    connect_page = choose_password(open_page(server.password_link(team), size))
    connect_page.goto(f"{server.url}/connect")
    expect(connect_page.get_by_text("Waiting for the first call")).to_be_visible()

    addresses = Queue()
    with ThreadPoolExecutor(1) as pool:
        conversation = pool.submit(asyncio.run, converse(f"{server.url}/mcp", mode, addresses))
        conversation.add_done_callback(lambda done: addresses.put(str(done.exception())))
        page = open_page(addresses.get(timeout=60), size)
        page.get_by_label("Email").fill(f"owner@{team}.example")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("heading")).to_have_text("Connect Test Client?")
        look(page, "consent")
        assert not axe_faults(page)
        page.get_by_role("button", name="Allow").click()
        spoken, tools, proposed, recalled = conversation.result(60)

    assert (spoken, proposed["outcome"]) == (revision, "pending")
    assert tools == ["recall", "search", "fetch", "propose", "rate"]
    assert "Toner is in cabinet 4" in recalled["text"]
    assert admin.get("/proposals").json()["results"][0]["agent"] == "Test Client"
    expect(connect_page.get_by_text("its first call has arrived")).to_contain_text("Test Client")
    look(connect_page, "connect")
    connect_page.get_by_role("link", name="ChatGPT").click()
    expect(connect_page.get_by_text("public HTTPS address")).to_be_visible()
    look(connect_page, "connect-chatgpt")
