import re
from datetime import timedelta

import pytest
import time_machine
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.actions import invitations
from accounts.actions.connections import issue_token
from accounts.actions.people import rename
from accounts.actions.provisioning import provision_member
from accounts.actors import Actor
from accounts.models import Agent, AuditEvent, OutgoingMail, Person
from brain.actions import deleting
from brain.actions.members import remove_member
from brain.actions.notebook import write_notes
from brain.alerts.sending import send_alerts
from brain.models import ImportRow, Receipt, Space, Use
from brain.tasks import run_captures
from foundation.refusals import Conflict
from tests.support import oauth
from tests.support.cast import Api, Someone, index
from tests.support.database import every_row
from tests.support.server import ROOT
from tests.support.signing_in import by_password, by_provider, code_for, give_second_factor, who, with_password


@pytest.fixture(autouse=True)
def queued_mail(settings):
    settings.SENDS_MAIL, settings.EMAIL_BACKEND = True, "accounts.mail.OutboxBackend"


def all_that_is_kept():
    """With allauth's tables, the cache and the sessions. It also has Postgres check every foreign key."""
    connection.check_constraints()
    theirs = [model for model in apps.get_models() if model._meta.app_label in ("account", "mfa", "socialaccount")]
    with connection.cursor() as cursor:
        cursor.execute("SELECT cache_key FROM foundation_cache")
        others = [cursor.fetchall(), *(list(model.objects.values()) for model in theirs)]
    return f"{every_row()}\n{others}\n{[session.get_decoded() for session in Session.objects.all()]}"


def live_in(someone, colleague):
    """Leaves rows in most tables. The words that are not to outlive the person hold "quince"."""
    own, api = someone.own_api, someone.token("propose", agent="Helper")
    own.patch("/settings", gaps=True, capture=True)
    own.post("/spaces", name="Lab", people=[someone.person.email])
    told = {"chat": "c", "chat_title": "On quince", "quote": "I said quince"}
    fact = own.approve(api.propose("Our courier is Redwing", **told).json()["id"]).json()
    api.rate(own.edit(fact, text="Our courier is Bluefin").json(), "helpful", note="Quince agrees")
    own.dismiss(api.propose("Dismissed words", **told).json()["id"])
    api.propose("Quince waits", corrects=fact["id"], **told)
    colleague.api.propose("Quince waits")
    api.post(f"/proposals/{api.propose('Quince was withdrawn').json()['id']}/withdraw")
    own.approve(api.propose("Quince is personal", space="personal", **told).json()["id"])
    api.propose("Quince waits in private", space="personal")
    own.imported("text\nImported words")
    own.imported("text\nQuince was imported", "quince.csv", space="personal")
    own.upload("text\nQuince is previewed", dry_run=True)
    api.post("/captures", transcript="Remember that quince is captured.")
    run_captures()
    index()
    own.add("Quince has no vector yet", space="personal")
    api.search("zebra xylophone")
    api.prompt(chat="c")
    write_notes()
    invitations.invite_people(someone.actor, addresses="guest@x.example", role="member")
    with time_machine.travel(timezone.now() + timedelta(minutes=1)):
        send_alerts()
    return fact


def test_nothing_of_a_person_is_left_but_unnamed_facts_and_history(cast, idp):
    leaver = Someone("quince", "admin")
    rename(leaver.person, name="Quince Tree")
    email, fact = with_password(leaver), live_in(leaver, cast.colleague)
    oauth.refresh(oauth.sign_in(leaver))
    left = provision_member(team_slug="elm-lab", email=email, role="member")
    there = Api(issue_token(Actor.in_person(left), agent_name="API", scope="admin"))
    there.add("Quince, in a team that it left", space="personal")
    there.propose("Quince proposed there")
    remove_member(cast.outsider.actor, left.id)
    invitations.invite_people(cast.outsider.actor, addresses=email, role="member")
    browser, secret = by_provider(idp, email), give_second_factor(email)
    by_password(email).post("/sign-in/code", {"code": code_for(secret)})
    by_password(email)
    spaces = list(Space.objects.filter(person=leaver.person).values_list("id", flat=True))

    assert "Approved facts, unnamed: <strong>2</strong>" in browser.get("/account/delete").text
    assert browser.post("/account/delete", {"typed": "someone@else.example"}).status_code == 422
    browser.post("/account/delete", {"typed": email})

    kept = all_that_is_kept()
    traces = [
        "quinc",
        str(leaver.person.id),
        leaver.person.id.hex,
        secret,
        *(f'"space_id": {key}\\b' for key in spaces),
    ]
    assert not [line for line in kept.splitlines() if re.search("|".join(traces), line, re.IGNORECASE)]
    assert [model.objects.count() for model in (Use, Receipt, ImportRow)] == [2, 0, 1]
    assert (who(browser), leaver.own_api.get("/me").status_code) == (None, 401)
    assert sorted(cast.member.api.lines()) == ["Imported words", "Our courier is Bluefin"]
    for page in (f"/memory/facts/{fact['id']}", "/team/audit", "/memory/past"):
        assert cast.owner.browser.get(page).status_code == 200
    assert "by a former member" in cast.owner.browser.get(f"/memory/facts/{fact['id']}").text
    assert cast.member.api.propose("Dismissed words").json()["outcome"] == "dismissed_before"


def test_a_sole_owner_must_hand_over_first(cast):
    email, before = cast.owner.person.email, every_row()
    with pytest.raises(Conflict, match="only owner of oak-lab"):
        deleting.delete_person(cast.owner.person, typed=email)
    assert every_row() == before
    Someone("admin", "owner")
    deleting.delete_person(cast.owner.person, typed=email)
    assert not Person.objects.filter(email=email).exists()


def test_nothing_of_a_team_is_left_but_its_peoples_accounts(cast):
    client_id = oauth.sign_in(cast.admin)["client_id"]
    live_in(cast.admin, cast.colleague)
    index()
    before = every_row().splitlines()
    owner, member = Someone("owner", "owner", team="ash"), Someone("member", "member", team="ash")
    live_in(owner, member)
    oauth.refresh(oauth.sign_in(owner, client_id))
    oauth.allow(member, client_id)
    remove_member(owner.actor, Someone("removed", "member", team="ash").membership.id)
    assert OutgoingMail.objects.filter(team=owner.team).exists()

    assert "Known facts: <strong>2</strong>" in owner.browser.get("/team/delete").text
    assert owner.browser.post("/team/delete", {"typed": "oak-lab"}).status_code == 422
    assert member.api.get("/me").status_code == 200
    assert "You are not in a team" in owner.browser.post("/team/delete", {"typed": "ash"}, follow=True).text

    connection.check_constraints()
    assert [row for row in every_row().splitlines() if '@ash.example", "is_demo' not in row] == before
    assert Person.objects.filter(email__endswith="@ash.example").count() == 3


def test_deleting_a_team_takes_the_same_statements_for_any_size_and_reads_no_fact(db):
    counts = []
    for size in (1, 200):
        owner = Someone("owner", "owner", team=f"of-{size}")
        owner.api.add_all([f"Fact {number}" for number in range(size)])
        with CaptureQueriesContext(connection) as statements:
            deleting.delete_team(owner.actor, typed=owner.team.name)
        assert not [each for each in statements if each["sql"].startswith('SELECT "brain_')]
        counts.append(len(statements))
    assert counts[0] == counts[1]


def test_an_agent_goes_with_its_connections_and_space_and_its_facts_elsewhere_stay(cast):
    tokens = oauth.sign_in(cast.member)
    api, agent = Api(tokens["access_token"]), Agent.objects.get(name="Some Tool")
    cast.admin.api.approve(api.propose("For the team").json()["id"])
    cast.admin.api.approve(api.propose("Quince is for this agent", space="agent").json()["id"])
    page = f"/agents/{agent.id}/delete"
    stale = cast.admin.browser.get(page).context["preview"].mark
    api.propose("Quince waits", space="agent")
    index()
    assert cast.admin.browser.post(page, {"mark": stale}).status_code == 409
    cast.admin.browser.post(page, {"mark": cast.admin.browser.get(page).context["preview"].mark})
    assert not re.search('(?i)quinc|"token_checksum"', all_that_is_kept())
    assert (api.get("/me").status_code, cast.member.api.lines()) == (401, ["For the team"])
    assert AuditEvent.objects.filter(action="team.agent_deleted", subject=agent.id).exists()


def test_the_commands_say_what_goes_and_delete_only_when_told(committed_cast, capsys):
    owner, before = committed_cast.outsider, every_row()
    with pytest.raises(SystemExit, match="only owner of elm-lab"):
        call_command("delete_person", owner.person.email, "--yes")
    with pytest.raises(SystemExit, match="Add --yes to delete elm-lab"):
        call_command("delete_team", "--team=elm-lab")
    assert ("Known facts: 0" in capsys.readouterr().out, every_row()) == (True, before)
    call_command("delete_team", "--team=elm-lab", "--yes")
    call_command("delete_person", owner.person.email, "--yes")
    assert "elm-lab" not in every_row()


def test_the_docs_say_what_the_previews_say(cast):
    cast.member.token("read")
    docs, actor = (ROOT / "docs/signing-in.md").read_text(), cast.owner.actor
    agent = deleting.preview_agent(actor, Agent.objects.get().id)
    for preview in (deleting.preview_person(cast.owner.person), deleting.preview_team(actor), agent):
        assert f"| {'<br>'.join(preview.goes)} | {'<br>'.join(preview.stays)} |" in docs
