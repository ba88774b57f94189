"""Client metadata documents. The resolver is a stub, and every connection goes to a loopback server of our own."""

import json
import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trustme
import urllib3.util.connection

from tests.support import oauth
from tests.support.cast import Api

CLIENT_ID = "https://tool.example/client.json"
A_PUBLIC_ADDRESS = "100.0.0.1"  # only ever compared: the stub below connects to loopback whatever it is given


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(self.server.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Location", "https://tool.example/elsewhere.json")
        self.end_headers()
        self.wfile.write(json.dumps(self.server.document).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def publisher(cast, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("tool.example").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    server = HTTPServer(("127.0.0.1", 0), Publisher)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.status, server.resolves_to, server.dialled = 200, [A_PUBLIC_ADDRESS], []
    server.document = {"client_id": CLIENT_ID, "client_name": "Published Tool", "redirect_uris": [oauth.CALLBACK]}

    def dial(address, *args, **kwargs):
        server.dialled.append(address[0])
        connection = socket.socket()
        connection.connect(server.server_address)
        return connection

    monkeypatch.setattr(socket, "getaddrinfo", lambda *a, **k: [(0, 0, 0, "", (ip, 443)) for ip in server.resolves_to])
    monkeypatch.setattr(urllib3.util.connection, "create_connection", dial)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    "shape",
    [
        {},
        {"grant_types": ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:jwt-bearer"]},
        {
            "token_endpoint_auth_method": "private_key_jwt",
            "token_endpoint_auth_methods_supported": ["none", "private_key_jwt"],
        },
    ],
    ids=["plain", "with an extra grant", "preferring a signed assertion"],
)
def test_a_client_is_known_by_its_published_document(cast, publisher, shape):
    publisher.document |= shape
    assert "published by <strong>tool.example" in cast.member.browser.get(oauth.consent_address(CLIENT_ID)).text
    assert Api(oauth.sign_in(cast.member, CLIENT_ID)["access_token"]).get("/me").json()["agent"] == "Published Tool"
    assert publisher.dialled == [A_PUBLIC_ADDRESS]


@pytest.mark.parametrize(
    "address", ["127.0.0.1", "10.1.2.3", "192.168.0.9", "169.254.0.7", "::1", "::ffff:127.0.0.1", "fd00::1"]
)
def test_a_name_with_any_private_address_is_not_dialled(cast, publisher, address):
    publisher.resolves_to.append(address)
    assert cast.member.browser.get(oauth.consent_address(CLIENT_ID)).status_code == 400
    assert publisher.dialled == []


def test_nothing_is_fetched_over_plain_http_or_for_someone_not_signed_in(cast, client, publisher):
    assert cast.member.browser.get(oauth.consent_address(CLIENT_ID.replace("https", "http"))).status_code == 400
    assert client.get(oauth.consent_address(CLIENT_ID)).url.startswith("/sign-in")
    assert oauth.redeem(CLIENT_ID, "code").status_code == 401
    assert publisher.dialled == []


@pytest.mark.parametrize(
    ("status", "change"),
    [
        (302, {}),
        (200, {"client_id": "https://other.example/c"}),
        (200, {"redirect_uris": ["http://tool.example/cb"]}),
        (200, {"x": "y" * 20_000}),
    ],
)
def test_a_redirect_or_a_wrong_document_is_refused(cast, publisher, status, change):
    publisher.status = status
    publisher.document |= change
    assert cast.member.browser.get(oauth.consent_address(CLIENT_ID)).status_code == 400
    assert len(publisher.dialled) == 1
