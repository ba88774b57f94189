import io
import json

import pytest
from django.apps import apps

from accounts.actors import Actor
from accounts.models import Exclusion, Person, Team
from brain.actions.notebook import write_notes
from brain.tasks import run_upkeep
from brain.transfer.archiving import archive_lines, restore_archive
from brain.transfer.tables import LEFT_OUT, TABLES
from foundation.refusals import Refusal
from tests.support.cast import Someone, index
from tests.support.database import every_row


def download(api, **query):
    response = api.get("/export", **query)
    assert response.status_code == 200, response.content
    return response.getvalue()


@pytest.fixture
def lived_in(cast):
    """A team with a row in every table of its archive."""
    admin, member = cast.admin.api, cast.member.api
    cast.group("Lab", reviewers=[cast.colleague])
    Exclusion.objects.create(team=cast.admin.team, digest="0" * 64)
    old = admin.add("Our courier is Redwing", topic="Post", tags=["vans"], details="=SUM(A1)")
    new = cast.waiting(
        "Our courier is now Bluefin", corrects=old["id"], chat="c", chat_title="Parcels", quote="We moved"
    )
    cast.colleague.api.propose("Our courier is now Bluefin")
    member.rate(admin.edit(admin.approve(new).json(), pinned=True, ends_at="2099-01-01").json(), "helpful", note="Good")
    admin.dismiss(cast.waiting("Dismissed words"), reason="No")
    cast.waiting("Waiting words")
    admin.add("Close up", kind="procedure", details="1. Lock\n2. Leave", space="Lab")
    admin.add("-4 C suits this agent", space="agent")
    admin.add_all(["Invoices are due in 30 days", "Invoices are due in 45 days"])
    admin.patch("/spaces/team/recall", max_facts=50)
    admin.patch("/settings", gaps=True, capture=True)
    for someone in (cast.admin, cast.member):
        someone.own_api.approve(someone.api.propose("Private words", space="personal", chat="c").json()["id"])
    member.post("/captures", transcript="Private words too")
    index()
    member.search("zebra xylophone")
    member.prompt(chat="c")
    write_notes()
    admin.post("/upkeep")
    run_upkeep()
    return cast


@pytest.mark.parametrize("format", ["markdown", "csv"])
def test_a_members_export_holds_only_what_they_may_see(lived_in, format):
    usual, everything = (
        download(lived_in.member.api, format=format, **more).decode() for more in ({}, {"space": "all"})
    )
    assert ("Bluefin" in usual, "Private" in usual, everything.count("Private")) == (True, False, 1)
    assert not [word for word in ("Redwing", "Dismissed", "Waiting", "Close up", "Parcels") if word in everything]


@pytest.mark.parametrize("format", ["markdown", "csv"])
def test_an_export_adds_nothing_to_its_own_team_and_everything_to_another(lived_in, format):
    file, other = download(lived_in.admin.api, format=format, space="all"), lived_in.outsider.api
    assert lived_in.admin.api.imported(file).items() >= {"added": 0, "skipped": 6, "failed": 0}.items()
    other.post("/spaces", name="Lab")
    assert other.imported(file)["added"] == 6
    again = download(other, format=format, space="all").replace(b"elm-lab", b"oak-lab")
    assert sorted(again.splitlines()) == sorted(file.splitlines())


def test_an_archive_restores_with_its_history_and_exports_the_same_again(lived_in):
    fact = lived_in.member.api.get("/search", q="courier").json()["results"][0]
    calls = [
        f"/facts/{fact['id']}/history",
        f"/facts/{fact['id']}/ratings",
        "/facts/past",
        "/proposals",
        "/changes",
        "/gaps",
    ]
    before = [lived_in.admin.api.get(path).json() for path in calls], lived_in.admin.api.lines(space="team")
    archive = download(lived_in.admin.api, format="archive")
    assert b"Private" not in archive
    assert {name for name, count in json.loads(archive.splitlines()[0])["rows"].items() if not count} == {"ground"}
    Team.objects.all().delete()
    Person.objects.all().delete()
    team = restore_archive(io.BytesIO(archive))
    assert b"".join(archive_lines(Actor.system(team.id))) == archive
    api = Someone("admin", "admin").api
    assert ([api.get(path).json() for path in calls], api.lines(space="team")) == before
    assert api.search("bluefin", mode="keyword") == ["Our courier is now Bluefin"]
    assert api.propose("Our courier is Redwing").json()["outcome"] == "forgotten_before"
    assert api.add("I can add again", space="personal")["version"] == 1


@pytest.mark.parametrize(("spoil", "cause"), [
    (lambda lines: lines[:-1], "incomplete"),
    (lambda lines: [*lines[:-1], lines[-1][:20]], "is not a line of an archive"),
    (lambda lines: [lines[0].replace(b'"version":1', b'"version":2'), *lines[1:]], "Upgrade"),
    (lambda lines: [line.replace(b'"space":1,', b'"space":99,') for line in lines], "damaged"),
    (lambda lines: [b"text,topic"], "not a line"),
])  # fmt: skip
def test_a_spoilt_archive_is_refused_and_restores_nothing(cast, spoil, cause):
    cast.admin.api.add("Toner is in cabinet 4")
    lines = download(cast.admin.api, format="archive").splitlines()
    with pytest.raises(Refusal, match="on this server already"):
        restore_archive(lines)
    cast.admin.team.delete()
    before = every_row()
    with pytest.raises(Refusal, match=cause):
        restore_archive(spoil(lines))
    assert every_row() == before


def test_every_table_and_column_is_archived_or_listed_as_left_out():
    ours = {
        model for model in apps.get_models(include_auto_created=True) if model._meta.app_label in ("accounts", "brain")
    }
    archived = {table.model: table for table in TABLES.values()}
    assert {model.__name__ for model in ours - archived.keys()} == {
        name for names in LEFT_OUT.values() for name in names
    }
    for model, table in archived.items():
        columns = {
            field.name
            for field in model._meta.concrete_fields
            if not (field.name == "team" or (field.db_returning and field.primary_key))
        }
        assert columns == {*table.columns.split(), *table.left_out.split()}, model
