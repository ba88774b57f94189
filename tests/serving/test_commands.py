"""Commands run in this process, on the tests' own database."""

import errno

import pytest
from django.core.management import call_command

from commonbrain.management.commands import export_team


def test_an_export_that_fails_leaves_no_file(cast, tmp_path, monkeypatch):
    def fill_the_disk(actor):
        yield b"{}\n"
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(export_team, "archive_lines", fill_the_disk)
    with pytest.raises(SystemExit, match="No space left"):
        call_command("export_team", tmp_path / "oak.jsonl", "--team=oak-lab")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", [("sign_in_link", "a@b.example"), ("delete_team", "--team=oak")])
def test_a_wrong_data_folder_is_not_given_a_new_database(settings, tmp_path, command):
    settings.DATA_DIR = settings.SOCKET_DIR = tmp_path / "mistyped"
    with pytest.raises(SystemExit, match="There is no database in"):
        call_command(*command)
    assert not settings.DATA_DIR.exists()
