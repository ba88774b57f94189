"""Every route, by every kind of caller. A route without a row fails the last test."""

import json
import re
from copy import deepcopy
from html import unescape
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.http import HttpResponse
from django.test import Client
from django.urls import get_resolver, resolve

from accounts.actions import invitations
from accounts.models import Connection, Team
from brain.models import Capture, Change, Chat, Fact, Preferences
from tests.support.cast import Api, Cast, Someone
from tests.support.database import every_row
from tests.support.oauth import sign_in

ADMINS = {"admin", "owner"}
PEOPLE = ADMINS | {"member", "reviewer"}
ADMIN_TOKENS = {"admin token", "owner token"}
ADMIN_SCOPE = ADMIN_TOKENS | {"member's admin token", "reviewer's admin token"}
PROPOSING_TOKENS = ADMIN_SCOPE | {"propose token", "owner by OAuth", "member token"}
TOKENS = PROPOSING_TOKENS | {"read token"}
OUTSIDERS = {"other team", "other team's token"}
EVERYONE = PEOPLE | TOKENS | OUTSIDERS | {"anonymous"}

REVIEWER = {"reviewer", "reviewer's admin token"}
VERSION = {"version": 1}
# Method, address, body, and who is let in. An outsider is let into an address without an id, in their own team.
ROWS = [
    ("GET", "/api/v1/search?q=a", None, TOKENS),
    ("POST", "/api/v1/search", {"q": "a"}, TOKENS),
    ("GET", "/api/v1/prompt", None, TOKENS),
    ("POST", "/api/v1/prompt", {}, TOKENS),
    ("GET", "/api/v1/status", None, TOKENS),
    ("GET", "/api/v1/proposals", None, ADMIN_TOKENS | {"reviewer's admin token"}),
    ("POST", "/api/v1/proposals", {"text": "New"}, PROPOSING_TOKENS),
    ("GET", "/api/v1/proposals/mine", None, PROPOSING_TOKENS),
    ("GET", "/api/v1/proposals/{proposal}", None, ADMIN_TOKENS),
    ("POST", "/api/v1/proposals/{proposal}/approve", VERSION, ADMIN_TOKENS),
    ("POST", "/api/v1/proposals/{proposal}/dismiss", VERSION, ADMIN_TOKENS),
    ("POST", "/api/v1/proposals/{proposal}/withdraw", {}, {"member token", "member's admin token"}),
    ("GET", "/api/v1/facts", None, TOKENS),
    ("POST", "/api/v1/facts", {"text": "New"}, ADMIN_TOKENS),
    ("POST", "/api/v1/facts/bulk", {"facts": [{"text": "New"}]}, ADMIN_TOKENS),
    ("GET", "/api/v1/facts/{fact}", None, TOKENS),
    ("PATCH", "/api/v1/facts/{fact}", {**VERSION, "text": "New"}, ADMIN_TOKENS),
    ("DELETE", "/api/v1/facts/{fact}", None, ADMIN_TOKENS),
    ("GET", "/api/v1/facts/{fact}/history", None, ADMIN_TOKENS),
    (
        "POST",
        "/api/v1/proposals/bulk",
        {"decision": "approve", "proposals": [{"id": uuid4(), **VERSION}]},
        ADMIN_SCOPE,
    ),
    ("POST", "/api/v1/proposals/{dismissed}/reopen", VERSION, ADMIN_TOKENS),
    ("POST", "/api/v1/facts/hints", {"text": "A known fact"}, ADMIN_TOKENS),
    ("POST", "/api/v1/facts/forget", {"chat": "{chat}"}, ADMIN_TOKENS),
    ("POST", "/api/v1/facts/forget", {"person": "{person}"}, ADMIN_TOKENS),
    ("POST", "/api/v1/facts/forget", {"agent": "{agent}"}, ADMIN_TOKENS),
    ("POST", "/api/v1/facts/{dismissed}/restore", VERSION, ADMIN_TOKENS),
    ("POST", "/api/v1/facts/{fact}/erase", VERSION, ADMIN_TOKENS),
    *(("GET", f"/api/v1/{path}", None, ADMIN_TOKENS) for path in ("facts/{fact}/chats", "audit", "settings", "gaps")),
    ("GET", "/api/v1/chats", None, ADMIN_SCOPE),
    ("GET", "/api/v1/chats/{chat}/facts", None, ADMIN_TOKENS | {"member's admin token"}),
    *(
        ("GET", f"/api/v1/facts/{path}", None, ADMIN_TOKENS | {"reviewer's admin token"})
        for path in ("past", "to-check")
    ),
    *(
        ("GET", f"/api/v1/{path}?space=personal", None, ADMIN_SCOPE)
        for path in ("proposals", "facts/past", "facts/to-check")
    ),
    *(
        ("GET", f"/api/v1/{path}", None, TOKENS)
        for path in ("prompt/explain", "fetch?id={fact}", "topics", "tags", "map", "spaces", "spaces/personal")
    ),
    ("GET", "/api/v1/prompt/explain?agent={agent}", None, ADMIN_TOKENS),
    ("GET", "/api/v1/facts/{fact}/ratings", None, ADMIN_SCOPE),
    ("POST", "/api/v1/facts/{fact}/ratings", {"rating": "outdated"}, PROPOSING_TOKENS),
    ("POST", "/api/v1/facts/{fact}/confirm", VERSION, ADMIN_TOKENS),
    ("POST", "/api/v1/topics/rename", {"old": "General", "new": "Other"}, ADMIN_TOKENS),
    ("POST", "/api/v1/tags/rename", {"old": "tree", "new": "wood"}, ADMIN_TOKENS),
    ("POST", "/api/v1/spaces", {"name": "New"}, ADMIN_TOKENS),
    ("PATCH", "/api/v1/spaces/{group}", {"name": "New"}, ADMIN_TOKENS),
    ("GET", "/api/v1/spaces/{group}/contents", None, ADMIN_TOKENS),
    ("POST", "/api/v1/spaces/{group}/clear", {"mark": "{mark}"}, ADMIN_TOKENS),
    ("DELETE", "/api/v1/spaces/{group}?mark={mark}", None, ADMIN_TOKENS),
    *((method, "/api/v1/spaces/team/recall", {}, ADMIN_TOKENS) for method in ("GET", "PATCH")),
    ("POST", "/api/v1/facts", {"text": "New", "space": "personal"}, ADMIN_SCOPE),
    ("POST", "/api/v1/proposals", {"text": "New", "space": "personal"}, PROPOSING_TOKENS),
    ("GET", "/api/v1/imports", None, ADMIN_SCOPE),
    ("POST", "/api/v1/imports", {"file": "A fact"}, ADMIN_TOKENS),
    ("POST", "/api/v1/imports?space=personal", {"file": "A fact"}, ADMIN_SCOPE),
    *(("GET", f"/api/v1/imports/{{import}}{part}", None, ADMIN_TOKENS) for part in ("", "/rows")),
    *(("POST", f"/api/v1/imports/{{import}}/{step}", {}, ADMIN_TOKENS) for step in ("approve", "undo")),
    ("POST", "/api/v1/imports/{preview}/confirm", {}, ADMIN_TOKENS),
    ("DELETE", "/api/v1/imports/{preview}", None, ADMIN_TOKENS),
    ("GET", "/api/v1/export?space=all", None, TOKENS),
    ("GET", "/api/v1/export?format=archive", None, ADMIN_TOKENS),
    *((method, "/api/v1/captures", {"transcript": "Hello"}, PROPOSING_TOKENS) for method in ("GET", "POST")),
    ("GET", "/api/v1/captures/{own_capture}", None, {"member token", "member's admin token"}),
    ("POST", "/api/v1/captures/{own_capture}/retry", {}, {"member token", "member's admin token"}),
    ("DELETE", "/api/v1/captures/{own_capture}", None, {"member's admin token"}),
    ("POST", "/api/v1/incognito", {}, PROPOSING_TOKENS),
    ("POST", "/api/v1/incognito", {"on": False}, ADMIN_SCOPE),
    *((method, "/api/v1/upkeep", {}, ADMIN_TOKENS) for method in ("GET", "POST")),
    ("GET", "/api/v1/changes", None, ADMIN_TOKENS),
    ("POST", "/api/v1/changes/{change}/approve", {"seen": [{"id": "{fact}", **VERSION}]}, ADMIN_TOKENS),
    ("POST", "/api/v1/changes/{change}/dismiss", {}, ADMIN_TOKENS),
    ("POST", "/api/v1/search/rewrite", {"q": "a"}, ADMIN_SCOPE),
    *(("GET", path, None, PEOPLE) for path in ("/imports", "/export?space=all", "/captures")),
    ("POST", "/imports", {"text": "A fact"}, ADMINS),
    *((method, "/imports/{import}", {"action": "undo"}, ADMINS) for method in ("GET", "POST")),
    ("GET", "/export?format=archive", None, ADMINS),
    *(
        ("POST", path, {"transcript": "Hello", "q": "a"}, PEOPLE)
        for path in ("/captures", "/captures/incognito", "/memory/rewrite")
    ),
    *((method, "/captures/{own_capture}", {}, {"member"}) for method in ("GET", "POST")),
    ("POST", "/captures/incognito", {"chat": "{chat}"}, {"member"}),
    ("POST", "/captures/switch", {}, ADMINS),
    *((method, "/memory/upkeep", {}, ADMINS) for method in ("GET", "POST")),
    ("POST", "/memory/upkeep/{change}", {"dismiss": ""}, ADMINS),
    ("POST", "/memory/upkeep/test", {}, set()),
    # The reviewer's group, which the member is not in.
    *(
        ("GET", f"/api/v1/{path}", None, ADMIN_TOKENS | {"reviewer's admin token"})
        for path in ("spaces/{group}", "facts/{group_fact}", "search?q=a&space={group}", "proposals/{group_proposal}")
    ),
    *(
        ("POST", f"/api/v1/proposals/{{group_proposal}}/{decision}", VERSION, ADMIN_TOKENS | {"reviewer's admin token"})
        for decision in ("approve", "dismiss")
    ),
    ("POST", "/api/v1/proposals/{group_proposal}/approve", {**VERSION, "space": "team"}, ADMIN_TOKENS),
    ("POST", "/api/v1/proposals/{group_proposal}/approve", {**VERSION, "pinned": True}, ADMIN_TOKENS),
    ("POST", "/api/v1/proposals", {"text": "New", "space": "{group}"}, ADMIN_TOKENS | {"reviewer's admin token"}),
    ("POST", "/api/v1/facts", {"text": "New", "space": "{group}"}, ADMIN_TOKENS),
    ("PATCH", "/api/v1/facts/{group_fact}", {**VERSION, "text": "New"}, ADMIN_TOKENS),
    ("DELETE", "/api/v1/facts/{group_fact}", None, ADMIN_TOKENS),
    *(
        ("GET", path, None, ADMINS | {"reviewer"})
        for path in (
            "/spaces/{group}",
            "/memory?space={group}",
            "/memory/facts/{group_fact}",
            "/memory/map/{group_fact}",
        )
    ),
    ("POST", "/memory/proposals/{group_proposal}/approve", VERSION, ADMINS | {"reviewer"}),
    # The member's own space.
    *(
        ("GET", f"/api/v1/{path}", None, {"member token", "member's admin token"})
        for path in ("facts/{own_fact}", "spaces/{own}")
    ),
    ("POST", "/api/v1/facts/{own_fact}/suggest", {}, {"member token", "member's admin token"}),
    *(
        (method, f"/api/v1/{path}", body, {"member's admin token"})
        for method, path, body in [
            ("POST", "proposals/{own_proposal}/approve", VERSION),
            ("PATCH", "facts/{own_fact}", {**VERSION, "pinned": True}),
            ("DELETE", "facts/{own_fact}", None),
            ("POST", "facts/{own_fact}/erase", VERSION),
            *(("GET", f"facts/{{own_fact}}/{part}", None) for part in ("history", "chats", "ratings")),
            ("GET", "spaces/{own}/contents", None),
        ]
    ),
    ("PATCH", "/api/v1/facts/{own_fact}", {**VERSION, "space": "team"}, set()),
    *(("GET", f"/memory/facts/{{own_fact}}{page}", None, {"member"}) for page in ("", "/edit", "/ratings")),
    *(("POST", f"/memory/facts/{{own_fact}}/{step}", VERSION, {"member"}) for step in ("pin", "confirm", "suggest")),
    ("POST", "/memory/proposals/{own_proposal}/approve", VERSION, {"member"}),
    *(("POST", f"/memory/facts/{{fact}}/{step}", VERSION, ADMINS) for step in ("pin", "confirm")),
    ("POST", "/memory/facts/{fact}/ratings", {**VERSION, "rating": "outdated"}, PEOPLE),
    *(
        ("GET", path, None, PEOPLE)
        for path in ("/spaces", "/memory/new", "/memory/topics", "/memory/map", "/memory/map/matches?q=fact")
    ),
    *(
        ("GET", path, None, PEOPLE)
        for path in ("/memory?view=graph", "/memory/past", "/team/alerts", "/agents/{agent}?show=out")
    ),
    ("POST", "/memory/new", {"text": "New"}, PEOPLE),
    ("POST", "/team/alerts/mail", {}, PEOPLE),
    ("POST", "/memory/topics", {"old": "General", "new": "Other"}, ADMINS),
    *(("POST", path, {"name": "New"}, ADMINS) for path in ("/spaces", "/spaces/{group}")),
    *((method, "/spaces/{group}/clear", {"mark": "{mark}"}, ADMINS) for method in ("GET", "POST")),
    *((method, "/spaces/team/recall", {}, ADMINS) for method in ("GET", "POST")),
    ("PATCH", "/api/v1/settings", {"gaps": True}, ADMIN_TOKENS),
    ("POST", "/api/v1/settings/test-webhook", {}, ADMIN_TOKENS),
    ("POST", "/api/v1/gaps/answer", {"gaps": [], "text": "New"}, ADMIN_TOKENS),
    ("POST", "/api/v1/gaps/dismiss", {"gaps": []}, ADMIN_TOKENS),
    ("POST", "/memory/facts/hints", {"text": "A fact"}, ADMINS),
    ("POST", "/memory/facts/{dismissed}/restore", VERSION, ADMINS),
    *((method, "/memory/facts/{fact}/erase", VERSION, ADMINS) for method in ("GET", "POST")),
    ("POST", "/memory/proposals/mine", {"text": "New"}, PEOPLE),
    ("GET", "/memory/proposals/mine?corrects={fact}", None, PEOPLE),
    ("GET", "/memory/proposals/{proposal}/edit?merge={fact}", None, ADMINS),
    ("POST", "/memory/proposals/decide", {"decision": "approve", "seen": "{proposal}:1"}, ADMINS),
    *((method, "/memory/forget?chat={chat}", None, ADMINS) for method in ("GET", "POST")),
    *(("GET", path, None, ADMINS) for path in ("/memory/gaps", "/team/audit")),
    *(("POST", path, {"text": "New"}, ADMINS) for path in ("/memory/gaps", "/memory/gaps/switch", "/team/alerts")),
    ("GET", "/memory/similarity", None, PEOPLE),
    ("POST", "/memory/similarity", {"action": "retry"}, set()),  # none of these is the operator
    ("POST", "/memory/gaps/note", {"q": "a"}, PEOPLE),
    ("GET", "/chats", None, PEOPLE),
    ("GET", "/chats/{chat}", None, ADMINS | {"member"}),
    ("GET", "/api/v1/schema", None, EVERYONE),
    ("GET", "/api/v1/docs", None, EVERYONE),
    ("GET", "/", None, EVERYONE),
    ("GET", "/healthz", None, EVERYONE),
    ("GET", "/readyz", None, EVERYONE),
    ("GET", "/metrics", None, set()),  # it has a token of its own
    ("GET", "/memory", None, PEOPLE),
    ("POST", "/memory/facts", {"text": "New"}, ADMINS),
    ("GET", "/memory/facts/{fact}", None, PEOPLE),
    ("GET", "/memory/facts/{fact}/edit", None, ADMINS),
    ("POST", "/memory/facts/{fact}/edit", {**VERSION, "text": "New"}, ADMINS),
    ("GET", "/memory/facts/{fact}/forget", None, ADMINS),
    ("POST", "/memory/facts/{fact}/forget", VERSION, ADMINS),
    ("GET", "/memory/proposals/{proposal}", None, ADMINS),
    ("POST", "/memory/proposals/{proposal}/approve", VERSION, ADMINS),
    ("GET", "/memory/proposals/{proposal}/edit", None, ADMINS),
    ("POST", "/memory/proposals/{proposal}/edit", {**VERSION, "text": "New"}, ADMINS),
    ("POST", "/memory/proposals/{proposal}/dismiss", VERSION, ADMINS),
    ("GET", "/agents/{agent}", None, PEOPLE),
    ("GET", "/team", None, PEOPLE),
    ("GET", "/team/settings", None, ADMINS),
    ("POST", "/team/settings", {"name": "New", "waiting_limit": 9}, ADMINS),
    ("POST", "/team/delete-demo", {}, set()),
    ("POST", "/team/members/{colleague}/role", {"role": "admin"}, ADMINS),
    ("POST", "/team/members/{colleague}/role", {"role": "owner"}, {"owner"}),
    ("GET", "/team/members/{colleague}/remove", None, ADMINS),
    ("POST", "/team/members/{colleague}/remove", {}, ADMINS),
    ("GET", "/team/invitations", None, ADMINS),
    ("POST", "/team/invitations", {"addresses": "a@x.example", "role": "member"}, ADMINS),
    ("POST", "/team/invitations/link", {}, ADMINS),
    ("POST", "/team/invitations/{invitation}/revoke", {}, ADMINS),
    ("GET", "/teams/new", None, PEOPLE),
    ("POST", "/teams/new", {"team_name": "New"}, PEOPLE),
    ("POST", "/teams/{team}/switch", {}, PEOPLE),
    ("GET", "/tokens", None, PEOPLE),
    ("POST", "/tokens", {"agent_name": "New", "scope": "read"}, PEOPLE),
    ("POST", "/connections/{colleagues_token}/end", {}, ADMINS),
    ("GET", "/connect", None, PEOPLE),
    ("GET", "/memory/proposals/mine", None, PEOPLE),
    ("POST", "/memory/proposals/{proposal}/withdraw", {}, {"member"}),
    ("GET", "/api/v1/me", None, TOKENS),
    ("GET", "/account", None, PEOPLE),
    ("POST", "/account", {"name": "New"}, PEOPLE),
    *(("GET", f"/account/{page}", None, PEOPLE) for page in ("sign-in-again", "second-factor", "recovery-codes/new")),
    *((method, "/account/delete", {}, PEOPLE) for method in ("GET", "POST")),
    *((method, "/team/delete", {"typed": "Lab"}, {"owner"}) for method in ("GET", "POST")),
    *((method, "/agents/{agent}/delete", {"mark": "{agents_mark}"}, ADMINS) for method in ("GET", "POST")),
    # These need a second factor or a provider; tests/accounts has them with one.
    *(("GET", f"/account/{page}", None, set()) for page in ("second-factor/off", "recovery-codes")),
    ("POST", "/sso/start", {}, set()),
    ("GET", "/sso/callback", None, set()),
    *((method, path, {}, EVERYONE) for path in ("/sso/link", "/sign-in/code") for method in ("GET", "POST")),
    ("GET", "/password/change", None, PEOPLE),
    ("GET", "/password/set", None, PEOPLE),
    *(("GET", path, None, EVERYONE) for path in ("/sign-in", "/sign-up", "/sign-out", "/account/inactive")),
    *(("GET", f"/password/{page}", None, EVERYONE) for page in ("forgotten", "sent", "done", "reset/a-b")),
    # These take a key, not a role; tests/accounts has them with the right one.
    *((method, f"/{link}/wrong", {}, set()) for link in ("setup", "join", "enter") for method in ("GET", "POST")),
    ("GET", "/demo/wrong", None, set()),
    *(("POST", f"/oauth/{name}", {}, set()) for name in ("register", "token", "revoke")),
    *((method, "/oauth/authorize", {}, set()) for method in ("GET", "POST")),
    *(("OPTIONS", f"/oauth/{name}", "", EVERYONE) for name in ("register", "token", "revoke")),
    *(
        (method, f"/.well-known/oauth-{name}", "", EVERYONE)
        for name in ("protected-resource/mcp", "authorization-server")
        for method in ("GET", "OPTIONS")
    ),
]


class Stage:
    def __init__(self, cast):
        self.cast = cast
        self.ids = self._ids()
        self.callers = self._callers()

    def _ids(self):
        cast = self.cast
        cast.colleague.token("read", agent="Colleague's agent")
        token = Connection.objects.get(membership=cast.colleague.membership)
        dismissed = cast.waiting("Oak's dismissed fact")
        cast.admin.api.dismiss(dismissed)
        Team.objects.update(name="Lab")
        Preferences.objects.update(webhook_url="unusable", captures=True)
        fact = Fact.objects.get(uuid=cast.admin.api.add("Oak's known fact", tags=["tree"])["id"])
        change = Change.objects.create(
            team=fact.team, kind="refile", fact=fact, topic="Trees", wordings=fact.fingerprint
        )
        capture = cast.member.api.post("/captures", transcript="Oak's personal transcript").json()["id"]
        Capture.objects.update(state="failed")
        self.reviewer = Someone("reviewer", "member")
        group = cast.group("Oak's group", reviewers=[self.reviewer])
        cast.outsider.api.add("Elm's fact", tags=["tree"])
        return {
            "dismissed": dismissed,
            "chat": Chat.objects.get().uuid,
            "group": group,
            "group_fact": cast.admin.api.add("Oak's group's fact", space=group)["id"],
            "group_proposal": self.reviewer.api.propose("Oak's group's proposal", space=group).json()["id"],
            "mark": cast.admin.api.get(f"/spaces/{group}/contents").json()["mark"],
            "own": cast.member.api.get("/spaces/personal").json()["id"],
            "own_fact": cast.member.own_api.add("Oak's personal fact", space="personal")["id"],
            "own_proposal": cast.waiting("Oak's personal proposal", space="personal", chat_title="Oak's personal chat"),
            "person": cast.member.person.id,
            "fact": fact.uuid,
            "change": change.uuid,
            "own_capture": capture,
            "import": cast.admin.api.upload("Oak's imported waiting fact", review=True).json()["id"],
            "preview": cast.admin.api.upload("Oak's previewed waiting fact", dry_run=True).json()["id"],
            "proposal": cast.waiting("Oak's waiting fact"),
            "agent": token.agent_id,
            "agents_mark": cast.admin.api.get(f"/spaces/{token.agent.space.uuid}/contents").json()["mark"],
            "colleagues_token": token.id,
            "colleague": cast.colleague.membership.id,
            "invitation": invitations.renew_team_link(cast.owner.actor).id,
            "team": cast.owner.team.id,
        }

    def _callers(self):
        cast = self.cast
        return {
            "anonymous": Client(),
            "member": cast.member.browser,
            "admin": cast.admin.browser,
            "owner": cast.owner.browser,
            "other team": cast.outsider.browser,
            "read token": cast.owner.token("read").client,
            "propose token": cast.owner.token("propose").client,
            "member token": cast.member.api.client,
            "member's admin token": cast.member.own_api.client,
            "reviewer": self.reviewer.browser,
            "reviewer's admin token": self.reviewer.own_api.client,
            "owner by OAuth": Api(sign_in(cast.owner)["access_token"]).client,
            "admin token": cast.admin.api.client,
            "owner token": cast.owner.api.client,
            "other team's token": cast.outsider.api.client,
        }


@pytest.fixture(scope="module")
def set_stage(django_db_setup, django_db_blocker):
    """Set once, in a transaction that holds each test's own."""
    with django_db_blocker.unblock(), transaction.atomic():
        yield Stage(Cast())
        transaction.set_rollback(True)


@pytest.fixture
def stage(set_stage, db):
    cookies = {client: deepcopy(client.cookies) for client in set_stage.callers.values()}
    yield set_stage
    for client, before in cookies.items():
        client.cookies = before


def send(client, method, path, body, ids):
    path = path.format(**ids)
    body = body and json.loads(re.sub(r"{(\w+)}", lambda name: str(ids[name[1]]), json.dumps(body, default=str)))
    options = {"content_type": "application/json"} if path.startswith("/api/") and method != "GET" else {}
    if "file" in (body or {}):
        body, options = {"file": SimpleUploadedFile("facts.txt", body["file"].encode())}, {}
    response = getattr(client, method.lower())(path, body, **options)
    return HttpResponse(response.getvalue()) if response.streaming else response


def is_let_in(response):
    return response.status_code < 400 and not response.get("Location", "").startswith("/sign-in?next=")


@pytest.mark.parametrize(("method", "path", "body", "allowed"), ROWS, ids=[f"{row[0]} {row[1]}" for row in ROWS])
def test_a_route_lets_in_exactly_these_callers(request, stage, method, path, body, allowed):
    if path == "/api/v1/search/rewrite":
        request.getfixturevalue("chat_model").usual = {"query": "b"}
    ids, callers, names_an_id = stage.ids, stage.callers, re.search(r"{\w+}", f"{path}{body}")
    assert callers.keys() == EVERYONE
    if not names_an_id:
        allowed = allowed | {
            outsider
            for outsider, peer in (("other team", "owner"), ("other team's token", "owner token"))
            if peer in allowed
        }
    before = every_row()
    for name, client in callers.items():
        with transaction.atomic():
            response = send(client, method, path, body, ids)
            assert is_let_in(response) == (name in allowed), (name, response.status_code)
            if name not in allowed:
                assert response.status_code in (302, 401, 403, 404) or path.startswith("/oauth/"), name
                assert every_row() == before, name
            if name in OUTSIDERS:
                assert "Oak" not in response.text
                missing = send(client, method, path, body, dict.fromkeys(ids, uuid4()))
                assert (
                    not names_an_id
                    or (response.status_code, response.content) == (missing.status_code, missing.content)
                    or response.status_code == 302
                )
            if name not in ADMINS | ADMIN_TOKENS and "mine" not in path:
                assert "waiting fact" not in response.text
            if not name.startswith("member"):
                assert "Oak's personal" not in unescape(response.text), name
            if name not in ADMINS | ADMIN_TOKENS | REVIEWER:
                assert "Oak's group" not in unescape(response.text), name
            transaction.set_rollback(True)


@pytest.mark.parametrize("caller", ["admin", "owner token", "reviewer", "reviewer's admin token"])
def test_an_id_from_someone_elses_personal_space_answers_as_a_missing_one(stage, caller):
    ids, client = stage.ids, stage.callers[caller]
    missing = dict.fromkeys(ids, uuid4())
    for method, path, body, _ in [row for row in ROWS if "{own" in row[1]]:
        found, absent = (send(client, method, path, body, each) for each in (ids, missing))
        assert found.status_code == absent.status_code, path
        assert found.status_code == 302 or found.content == absent.content, path


def test_a_browsers_write_needs_its_csrf_token(stage):
    client = Client(enforce_csrf_checks=True)
    client.force_login(stage.cast.admin.person)
    assert client.post("/memory/facts", {"text": "Forged"}).status_code == 403
    assert Api().post("/facts", text="Forged").status_code == 401


def views_in(patterns):
    for pattern in patterns:
        yield from views_in(pattern.url_patterns) if hasattr(pattern, "url_patterns") else [pattern.callback]


def test_every_route_has_a_row():
    class AnyId(dict):
        def __missing__(self, name):
            return uuid4()

    covered = {(resolve(path.format_map(AnyId()).partition("?")[0]).func, method) for method, path, *_ in ROWS}
    for view in views_in(get_resolver().url_patterns):
        rest_methods = [
            method
            for method in ("GET", "POST", "PATCH", "PUT", "DELETE")
            if hasattr(getattr(view, "cls", None), method.lower())
        ]
        for method in getattr(view, "methods", rest_methods):
            assert (view, method) in covered
        assert view in {view for view, _ in covered}
