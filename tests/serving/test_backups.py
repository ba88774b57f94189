"""Backups and restores in this process, by a role that is no superuser. test_operating.py runs the commands."""

import json
import stat
import subprocess
from datetime import timedelta
from zipfile import ZipFile

import pytest
import time_machine
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from accounts.models import Team
from commonbrain.operating import schedule
from commonbrain.operating.backups import ABOUT, DUMP, LOCKED_DUMP, restore_backup, write_backup
from commonbrain.operating.checks import examine
from tests.support.database import every_row
from tests.support.operating import choose
from tests.support.scratch import PASSWORD, as_superuser, connected_to, new_database
from tests.upgrades.dumps import DUMPS, load


@pytest.fixture(scope="module")
def filled(django_db_modify_db_settings, django_db_blocker):
    with django_db_blocker.unblock(), connected_to(name := new_database()):
        load(DUMPS[-1])
    return name


@pytest.fixture
def backup(postgres, filled, tmp_path):
    with connected_to(filled):
        write_backup(tmp_path / "backup.zip", passphrase="")
        yield tmp_path / "backup.zip"


def restore(path, passphrase="", replace=True):
    restore_backup(path, ask_passphrase=lambda: passphrase, replace=replace)


def altered(path, name, change):
    """A sound zip, so that only what reads the entry can tell."""
    with ZipFile(path) as old, ZipFile(path.with_name("altered.zip"), "w") as new:
        for entry in old.namelist():
            new.writestr(entry, change(old.read(entry)) if entry == name else old.read(entry))
    return path.with_name("altered.zip")


def test_a_restore_gives_back_every_row_and_replaces_a_database_only_when_told(backup):
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    before = every_row()
    with connected_to(new_database()):
        restore(backup, replace=False)
        assert every_row() == before
        Team.objects.create(slug="later")
        with pytest.raises(CommandError, match="--replace"):
            restore(backup, replace=False)
        assert Team.objects.filter(slug="later").exists()
        restore(backup)
        assert every_row() == before


def test_a_damaged_short_foreign_or_later_file_changes_nothing(backup):
    Team.objects.update(name="Renamed since")
    before, whole, bad = every_row(), backup.read_bytes(), backup.with_name("bad.zip")
    for content in (b"", b"Not a backup", whole[:-30], whole[:5000] + b"\0\1\2\3" + whole[5004:]):
        bad.write_bytes(content)
        with pytest.raises(CommandError, match="damaged, cut short or not a backup"):
            restore(bad)
    with pytest.raises(CommandError, match="failed"):
        restore(altered(backup, DUMP, lambda dump: dump[:-3000]))
    with pytest.raises(CommandError, match="later version"):
        restore(altered(backup, ABOUT, lambda _: json.dumps({"migrations": [["brain", "9999_future"]]})))
    assert every_row() == before


def test_an_encrypted_backup_opens_only_whole_and_with_its_passphrase(backup):
    write_backup(locked := backup.with_name("locked.zip"), passphrase="right")
    assert b"brain_fact" in backup.read_bytes() and b"brain_fact" not in locked.read_bytes()
    Team.objects.update(name="Renamed again")
    before = every_row()
    with pytest.raises(CommandError, match="passphrase does not open"):
        restore(locked, "wrong")
    with pytest.raises(CommandError, match="damaged"):
        restore(altered(locked, LOCKED_DUMP, lambda dump: dump[:-20]), "right")
    assert every_row() == before
    restore(locked, "right")
    assert not Team.objects.filter(name="Renamed again").exists()


def test_a_restore_that_postgres_refuses_says_why_and_changes_nothing(backup):
    with connected_to(name := new_database()):
        with as_superuser(name) as database:
            database.execute("DROP EXTENSION vector")
        connection.cursor().execute("CREATE TABLE someone_elses ()")
        with pytest.raises(CommandError, match="not empty"):
            restore(backup, replace=False)
        with pytest.raises(CommandError, match=r"permission denied to create extension"):
            restore(backup)
        assert connection.introspection.table_names() == ["someone_elses"]


def test_a_backup_overwrites_nothing_leaves_nothing_if_it_fails_and_hides_the_password(backup, filled, monkeypatch):
    with pytest.raises(CommandError, match="exists"):
        write_backup(backup, passphrase="")
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda words, **how: started.append((words, how)) or popen(words, **how))
    with as_superuser(filled) as database:
        database.execute("CREATE TABLE unreadable ()")
        with pytest.raises(CommandError, match=r"pg_dump failed.*permission denied"):
            write_backup(backup.with_name("second.zip"), passphrase="")
        database.execute("DROP TABLE unreadable")
    assert list(backup.parent.iterdir()) == [backup]
    ((words, how),) = started
    assert how["env"]["PGPASSWORD"] == PASSWORD and PASSWORD not in " ".join(words)


def test_the_schedule_keeps_so_many_and_doctor_shows_its_failure(backup, settings):
    def doctor_says():
        return next(line for line in examine(is_stopped=True) if line.subject == "Backup")

    folder, start = backup.parent, timezone.now()
    choose(settings, backup_folder=folder, backups_kept=2)
    for hours in (0, 23, 25, 50):
        with time_machine.travel(start + timedelta(hours=hours), tick=False):
            schedule.back_up_if_due(folder)
    kept = [f"commonbrain-{start + timedelta(hours=hours):%Y%m%dT%H%M%SZ}.zip" for hours in (25, 50)]
    assert sorted(path.name for path in folder.iterdir()) == ["backup.zip", *kept]
    assert doctor_says().level == "ok"
    with time_machine.travel(start + timedelta(hours=80)):
        assert doctor_says().level == "FAULT"
    with pytest.raises(CommandError):
        schedule.back_up_if_due(backup / "under-a-file")
    assert doctor_says().level == "FAULT" and "Not a directory" in doctor_says().says
