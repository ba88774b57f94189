"""Faults staged in the tests' own database, where no worker or scheduler runs."""

import re
import socket
from datetime import timedelta

from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts.models import OutgoingMail
from brain.models import Alert, Capture, Fact, Import, Preferences, Space, VectorJob
from commonbrain.operating.checks import examine
from commonbrain.operating.entries import disagreeing_spaces, refile
from commonbrain.operating.requests import observed
from commonbrain.operating.sizes import sizes
from tests.support.cast import index


def faults(is_stopped=True):
    found = [line for line in examine(is_stopped=is_stopped) if line.level == "FAULT"]
    return "\n".join(f"{line.subject}: {line.says}" for line in found if line.subject not in ("Server", "Disk"))


def test_stats_count_each_team_and_all(cast):
    cast.admin.api.add_all(["We ship by rail", "Toner is in cabinet 4"])
    index()
    cast.admin.api.forget(cast.admin.api.add("The fax is upstairs"))
    cast.outsider.api.add("Elm ships by sea")
    cast.waiting("We roast on Mondays")
    found = sizes()
    elm, oak, total = (row.pop("disk_bytes") for row in (*found["teams"], found["total"]))
    assert 0 < elm < oak < total
    assert found == {
        "teams": [
            {"team": "elm-lab", "people": 1, "agents": 1, "known": 1, "waiting": 0, "unindexed": 1},
            {"team": "oak-lab", "people": 4, "agents": 1, "known": 2, "waiting": 1, "unindexed": 0},
        ],
        "total": {"people": 5, "agents": 2, "known": 3, "waiting": 1, "unindexed": 1},
    }


def test_doctor_and_readiness_name_the_parts_that_are_down(db, settings, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.PUBLIC_URL = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert "Start `commonbrain scheduler`" in faults(is_stopped=False)
        settings.CELERY_BROKER_URL = f"redis://127.0.0.1:{closed.getsockname()[1]}"
        subjects = [line.partition(":")[0] for line in faults(is_stopped=False).splitlines()]
        assert subjects == ["Redis", "Scheduler", "Worker", "Public address"]
        assert Client().get("/readyz").json() == {"ready": True, "down": ["worker", "scheduler", "redis"]}


def test_work_is_a_fault_only_once_it_is_overdue(cast):
    api = cast.admin.api
    api.patch("/settings", capture=True)
    api.add("We ship by rail")
    api.upload("text\nToner is in cabinet 4")
    api.post("/captures", transcript="User: remember that we close at five")
    cast.waiting("We roast on Mondays")
    Preferences.objects.update(webhook_url="https://hooks.example")  # no worker runs, so nothing calls it
    OutgoingMail.objects.create(recipient="owner@oak-lab.example")
    assert faults() == ""
    long_ago = timezone.now() - timedelta(minutes=10)
    for model in (VectorJob, Import, Capture, OutgoingMail):
        model.objects.update(due_at=long_ago)
    Fact.objects.update(created_at=long_ago)
    Alert.objects.update(not_before=long_ago)
    OutgoingMail.objects.update(attempts=1)
    found = faults()
    for kind in ("Vectors", "Imports", "Captures", "Mail", "Alerts"):
        assert re.search(rf"{kind}: \d owed, the oldest for 10 min", found)
    assert "COMMONBRAIN_SMTP_URL" in found


def test_doctor_tries_the_background_model(db, chat_model):
    chat_model.script = [{"query": "when are invoices due"}, 401]
    assert faults() == ""
    assert "did not accept the key" in faults()


def test_doctor_says_how_to_get_a_missing_embedding_model(db, no_model):
    assert "commonbrain model" in faults()


def test_a_missing_migration_is_a_fault_and_stops_the_checks_that_read_tables(db):
    connection.cursor().execute("DELETE FROM django_migrations WHERE app = 'brain'; DROP TABLE brain_term")
    assert "commonbrain prepare" in faults()


def test_search_entries_that_disagree_are_found_and_mended(cast):
    api = cast.admin.api
    api.add_all(["We ship by rail", "Toner is in cabinet 4"])
    cast.outsider.api.add("Elm ships by sea")
    space = Space.objects.get(team=cast.admin.team, kind="team")
    for damage in (
        "DELETE FROM brain_posting WHERE term = 'toner' AND {}",
        "UPDATE brain_posting SET fact_id = fact_id + 100 WHERE {}",
        "UPDATE brain_term SET facts = 7 WHERE {}",
        "UPDATE brain_fact SET terms = ' other | ' WHERE {}",
        "DELETE FROM brain_vector WHERE {}",
        "UPDATE brain_vector SET text_hash = 'stale' WHERE {}",
        "UPDATE brain_vector SET fact_id = fact_id + 100 WHERE {}",
        "UPDATE brain_space SET known = 0 WHERE id = (SELECT min(space_id) FROM brain_fact WHERE {})",
    ):
        index()
        connection.cursor().execute(damage.format(f"space_id = {space.id}"))
        assert disagreeing_spaces() == [space], damage
        assert "oak-lab. Run `commonbrain doctor --mend`" in faults()
        refile(space)
        assert disagreeing_spaces() == [], damage
        assert api.search("toner", mode="keyword") == ["Toner is in cabinet 4"]
    assert api.search("printer ink", mode="vector")[0] == "Toner is in cabinet 4"


def test_with_metrics_and_the_request_log_off_nothing_is_in_a_requests_way(db):
    application = object()
    assert observed(application) is application
    assert Client().get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
