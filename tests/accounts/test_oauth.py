from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone
from oauth2_provider.models import AccessToken, RefreshToken

from accounts.actions.teams import add_member
from accounts.models import Connection
from accounts.tasks import clear_expired
from brain.actions.members import remove_member
from tests.support import oauth
from tests.support.cast import Api
from tests.support.database import at_once, every_row


def me(tokens):
    return Api(tokens["access_token"]).get("/me")


@pytest.fixture
def client_id(db):
    return oauth.register().json()["client_id"]


@pytest.mark.parametrize(
    ("redirect", "status"),
    [
        ("cursor://anysphere.cursor-mcp/oauth/callback", 201),
        ("http://localhost:1234/cb", 201),
        ("http://[::1]/cb", 201),
        ("https://tool.example/cb?x=1", 201),
        ("javascript:alert(1)", 400),
        ("javascript://x/%0aalert(1)", 400),
        ("http://tool.example/cb", 400),
        ("http://localhost@tool.example/cb", 400),
        ("https://tool.example/cb http://tool.example/cb", 400),
        ("https://tool.example/cb#part", 400),
        ("https://[", 400),
        (7, 400),
    ],
)
def test_which_redirects_a_client_may_register(db, redirect, status):
    response = oauth.register(redirect_uris=[redirect])
    assert (response.status_code, response.json().get("error")) == (
        status,
        "invalid_redirect_uri" if status == 400 else None,
    )


def test_registration_is_limited_by_address(db):
    assert [oauth.register().status_code for _ in range(61)][-2:] == [201, 429]


def test_whatever_grants_a_client_lists_no_token_comes_without_a_person(db):
    grants = ["authorization_code", "client_credentials", "urn:ietf:params:oauth:grant-type:jwt-bearer"]
    client = oauth.register(grant_types=grants, token_endpoint_auth_method="client_secret_post").json()
    assert client["grant_types"] == ["authorization_code", "refresh_token"]
    credentials = {name: client[name] for name in ("client_id", "client_secret")}
    assert (
        oauth.form_post("/oauth/token", grant_type="client_credentials", **credentials).json()["error"]
        == "unsupported_grant_type"
    )


def test_a_client_with_a_secret_must_show_it(cast):
    client = oauth.register(token_endpoint_auth_method="client_secret_post").json()
    code = oauth.sent_back(oauth.allow(cast.member, client["client_id"]))["code"]
    assert oauth.redeem(client["client_id"], code).status_code == 401
    assert oauth.redeem(client["client_id"], code, client_secret=client["client_secret"]).status_code == 200


def test_consent_names_the_client_its_redirect_and_its_rights(cast):
    client_id = oauth.register(client_name="<b>Tool</b>").json()["client_id"]
    page = cast.member.browser.get(oauth.consent_address(client_id)).text
    assert all(words in page for words in ("&lt;b&gt;Tool", "http://127.0.0.1:7777", "can propose", "never approve"))
    assert "can propose" not in cast.member.browser.get(oauth.consent_address(client_id, scope="read")).text


def test_a_token_is_for_the_chosen_team_and_makes_the_client_its_agent(cast, client_id):
    assert oauth.allow(cast.member, client_id, team=cast.outsider.team).status_code == 404
    add_member(cast.outsider.team, cast.member.person, "member")
    tokens = oauth.sign_in(cast.member, client_id, team=cast.outsider.team)
    assert (me(tokens).json()["team"]["slug"], me(tokens).json()["agent"]) == ("elm-lab", "Some Tool")
    assert "Some Tool" in cast.outsider.browser.get("/team").text
    assert tokens["access_token"] not in every_row()
    assert tokens["refresh_token"] not in every_row()


@pytest.mark.parametrize(
    ("asked", "granted"), [(None, "propose"), ("admin", "propose"), ("read admin offline_access", "read")]
)
def test_no_scope_that_is_asked_for_lets_an_owners_token_approve(cast, asked, granted):
    tokens = oauth.sign_in(cast.owner, scope=asked)
    assert me(tokens).json()["scope"] == granted
    assert Api(tokens["access_token"]).approve(cast.waiting("A fact")).status_code == 403
    assert oauth.refresh(tokens, scope="read admin").json()["error"] == "invalid_scope"


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"resource": "https://elsewhere.example/mcp"}, "invalid_target"),
        ({"code_challenge": None}, "invalid_request"),
        ({"code_challenge": "x" * 200}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"response_type": "token"}, "unauthorized_client"),
    ],
)
def test_a_bad_request_is_sent_back_with_its_error(cast, client_id, changes, error):
    answer = oauth.sent_back(oauth.allow(cast.member, client_id, **changes))
    assert (answer["error"], answer["state"]) == (error, "s")
    assert not Connection.objects.exists()


@pytest.mark.parametrize(
    "changes", [{"redirect_uri": "https://elsewhere.example/cb"}, {"redirect_uri": "http://["}, {"client_id": "\x00"}]
)
def test_a_wrong_client_or_redirect_is_never_followed(cast, client_id, changes):
    assert cast.member.browser.get(oauth.consent_address(**{"client_id": client_id} | changes)).status_code == 400


@pytest.mark.parametrize(
    "resource", [None, "http://127.0.0.1:8000/mcp/", "http://localhost:8000/mcp", "http://127.0.0.1:8000"]
)
def test_our_resource_may_be_missing_or_spelt_another_way(cast, resource):
    assert me(oauth.sign_in(cast.member, resource=resource)).status_code == 200


def test_denying_connects_nothing(cast, client_id):
    assert (
        oauth.sent_back(cast.member.browser.post(oauth.consent_address(client_id), {"deny": ""}))["error"]
        == "access_denied"
    )
    assert not Connection.objects.exists()


def test_a_code_needs_its_verifier_works_once_and_is_no_bearer_token(cast, client_id):
    any_port = "http://127.0.0.1:5555/callback"
    code = oauth.sent_back(oauth.allow(cast.member, client_id, redirect_uri=any_port))["code"]
    assert Api(code).get("/me").status_code == 401
    tries = [{"code_verifier": "w" * 50}, {"resource": "https://elsewhere.example"}, {}, {}]
    assert [oauth.redeem(client_id, code, redirect_uri=any_port, **each).status_code for each in tries] == [
        400,
        400,
        200,
        400,
    ]


def test_an_expired_token_is_renewed_by_a_refresh(cast):
    tokens = oauth.sign_in(cast.member)
    AccessToken.objects.update(expires=timezone.now())
    clear_expired()
    assert me(tokens).status_code == 401
    assert me(oauth.refresh(tokens).json()).status_code == 200


def test_two_refreshes_at_once_do_not_sign_the_client_out_but_a_later_reuse_does(committed_cast):
    tokens = oauth.sign_in(committed_cast.member)
    (renewed,) = [
        answer.json() for answer in at_once(*[partial(oauth.refresh, tokens)] * 4) if answer.status_code == 200
    ]
    assert me(renewed).status_code == 200
    RefreshToken.objects.exclude(revoked=None).update(revoked=timezone.now() - timedelta(minutes=2))
    assert oauth.refresh(tokens).status_code == 400
    assert me(renewed).status_code == 401


@pytest.mark.parametrize(
    "end",
    [
        lambda cast, tokens: oauth.form_post(
            "/oauth/revoke", token=tokens["refresh_token"], client_id=tokens["client_id"]
        ),
        lambda cast, tokens: cast.member.browser.post(f"/connections/{Connection.objects.get().id}/end"),
        lambda cast, tokens: cast.admin.browser.post(f"/connections/{Connection.objects.get().id}/end"),
        lambda cast, tokens: remove_member(cast.admin.actor, cast.member.membership.id),
    ],
    ids=["by the client", "by the person", "by an admin", "by removal"],
)
def test_an_ended_connection_neither_calls_nor_refreshes(cast, end):
    tokens = oauth.sign_in(cast.member)
    end(cast, tokens)
    assert (me(tokens).status_code, oauth.refresh(tokens).status_code) == (401, 400)
    assert not Connection.objects.exists()


def test_people_see_their_own_connections_and_everyone_sees_who_has_recalled(cast):
    Api(oauth.sign_in(cast.member)["access_token"]).prompt()
    seen = [
        "Disconnect" in someone.browser.get("/connect").text for someone in (cast.member, cast.colleague, cast.admin)
    ]
    assert seen == [True, False, True]
    for path in ("/team", f"/agents/{Connection.objects.get().agent_id}"):
        page = cast.colleague.browser.get(path).text
        assert (page.count("last recall"), page.count("no agent connected")) == (1, 3)


@pytest.mark.parametrize("path", ["/oauth/token", "/oauth/revoke"])
@pytest.mark.parametrize(("query", "login"), [("", "YQA6Yg=="), ("", "YSUwMDpi"), ("?a=%zz", "YTpi")])
def test_an_unreadable_request_is_a_400(transactional_db, client, path, query, login):
    body, form = "grant_type=authorization_code&code=x&token=x", "application/x-www-form-urlencoded"
    assert client.post(path + query, body, form, headers={"Authorization": f"Basic {login}"}).status_code == 400
