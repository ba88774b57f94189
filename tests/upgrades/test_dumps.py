"""Every later version must open every earlier one's database. See make_dump.py."""

import json
from datetime import datetime

import pytest
import time_machine
from django.conf import global_settings
from django.test import Client

from commonbrain.operating.entries import disagreeing_spaces
from tests.support.cast import Api
from tests.support.scratch import connected_to, new_database
from tests.upgrades.dumps import DUMPS, answers_beside, load


def less_additions(found, expected):
    """A later version may add fields."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {name: less_additions(found[name], value) for name, value in expected.items() if name in found}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(less_additions, found, expected))
    return found


def test_there_is_a_dump():
    assert DUMPS


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.name)
def test_a_dump_migrates_and_answers_as_it_did(postgres, settings, dump):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    then = json.loads(answers_beside(dump).read_text())
    with connected_to(new_database()), time_machine.travel(datetime.fromisoformat(then["made_at"])):
        load(dump)
        for who, path, expected in then["answers"]:
            found = Api(then["tokens"][who]).call("GET", f"/{path}").json()
            assert less_additions(found, expected) == expected, (who, path)
        assert disagreeing_spaces() == []

        page = Client().post("/sign-in", {"login": then["email"], "password": then["password"]}, follow=True)
        assert "Our courier is now Bluefin." in page.text
        admin = Api(then["tokens"]["admin"])
        assert admin.approve(admin.propose("A fact of the new version.").json()["id"]).status_code == 200
        assert admin.search("version", mode="keyword") == ["A fact of the new version."]
