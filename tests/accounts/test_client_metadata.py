"""Client metadata documents. The resolver is a stub, and every connection goes to a loopback server of our own."""

import pytest

from tests.support import oauth
from tests.support.cast import Api
from tests.support.loopback import A_PUBLIC_ADDRESS, stand_in_host

CLIENT_ID = "https://tool.example/client.json"


@pytest.fixture
def publisher(cast, monkeypatch, tmp_path):
    with stand_in_host("tool.example", monkeypatch, tmp_path) as host:
        host.document = {"client_id": CLIENT_ID, "client_name": "Published Tool", "redirect_uris": [oauth.CALLBACK]}
        yield host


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
