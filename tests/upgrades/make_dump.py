"""Before a release, `./run test tests/upgrades/make_dump.py` writes that version's dump. Earlier ones stay."""

import gzip
import json
import tomllib
from datetime import UTC, datetime

from django.apps import apps
from django.core.mail import send_mail
from django.utils import timezone
from oauth2_provider.models import AccessToken

from accounts.actions.invitations import invite_people
from accounts.models import Exclusion
from brain.actions import notebook
from brain.actions.upkeep import run_upkeep
from brain.embeddings.state import model_state
from brain.transfer.findings import release_held, run_captures
from commonbrain.operating.postgres_tools import dumping
from tests.support import oauth
from tests.support.cast import Api, index
from tests.support.server import ROOT
from tests.upgrades.dumps import FOLDER, answers_beside

PASSWORD = "an invented password"
LISTS = ["me", "facts", "topics", "tags", "spaces", "prompt", "proposals/mine", "chats", "captures"]
LISTS += ["search?q=courier&mode=keyword", "search?q=delivery+firm&mode=vector&limit=1"]
ADMINS_LISTS = ["proposals", "facts/past?state=forgotten", "facts/past?state=dismissed", "facts/to-check", "audit"]
ADMINS_LISTS += ["imports", "gaps", "changes", "upkeep", "settings", "spaces/team/recall"]
# A later version may rank and count otherwise, and still have lost nothing.
FREE_TO_CHANGE = {"score", "matched", "use", "uses", "last_used_at"}


def test_make_this_versions_dump(committed_cast, chat_model, settings):
    cast = committed_cast
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    cast.owner.person.set_password(PASSWORD)
    cast.owner.person.save()
    fill_memory(cast)
    run_background_work(cast, chat_model)
    settings.SENDS_MAIL, settings.EMAIL_BACKEND = True, "accounts.mail.OutboxBackend"
    invite_people(cast.owner.actor, addresses="newcomer@oak-lab.example", role="member")
    send_mail("A message that is owed", "Its body.", None, ["owner@oak-lab.example"])
    settings.SENDS_MAIL, settings.BACKGROUND_URL = False, ""
    connected = oauth.sign_in(cast.member)["access_token"]
    AccessToken.objects.update(expires=datetime(2200, 1, 1, tzinfo=UTC))  # Postgres's clock can't be turned back
    tokens = {"admin": cast.admin.api.token, "member": cast.member.own_api.token, "connector": connected}
    tokens["outsider"] = cast.outsider.api.token
    model_state()
    Exclusion.objects.create(team=cast.admin.team, digest="0" * 64)

    models = apps.get_models(include_auto_created=True)
    ours = [model for model in models if model._meta.app_label in ("accounts", "brain")]
    assert [model._meta.db_table for model in ours if not model._default_manager.exists()] == [], "Give these a row."
    with dumping("--format=plain") as dump:
        sql = dump.read()
    assert str(ROOT).encode() not in sql and str(settings.DATA_DIR).encode() not in sql

    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    path = FOLDER / f"{version}.sql.gz"
    path.write_bytes(gzip.compress(sql, mtime=0))
    about = {"made_at": timezone.now().isoformat(), "email": cast.owner.person.email, "password": PASSWORD}
    answers = ",\n".join(json.dumps(answer, ensure_ascii=False) for answer in answers_of(tokens))
    answers_beside(path).write_text(f'{json.dumps(about | {"tokens": tokens})[:-1]}, "answers": [\n{answers}\n]}}\n')


def fill_memory(cast):
    admin, member = cast.admin.api, cast.member.api
    admin.patch("/settings", gaps=True, capture=True)
    admin.patch("/spaces/team/recall", max_facts=60)
    courier = admin.add("Our courier is Redwing.", topic="Shipping", tags=["parcels"], details="Ask for Imke.")
    admin.edit(admin.add("Invoices are due in 14 days.", topic="Money"), text="Invoices are due in 30 days.")
    admin.add("Never promise a date.", pinned=True)
    admin.add("Replace a damaged bag", kind="procedure", details="1. Ask for the order.\n2. Send another.")
    admin.add("仓库每周三盘点库存")
    admin.forget(admin.add("The fax is on the second floor."))
    admin.add("Hotels pay in 60 days.", space=cast.group("Wholesale", cast.member, reviewers=[cast.colleague]))
    admin.add("Answer in plain words.", space="agent:API")
    cast.member.own_api.add("I prefer short answers.", space="personal")
    cast.outsider.api.add("Elm's courier is Greyling.")
    admin.approve(cast.waiting("We roast on Mondays.", chat="one", chat_title="Planning", quote="Mondays, as ever."))
    admin.dismiss(cast.waiting("We never sleep.", chat="one"), reason="Not so.")
    member.post(f"/proposals/{cast.waiting('Toner is in cabinet 4.')}/withdraw")
    cast.waiting("Our courier is now Bluefin.", corrects=courier["id"], chat="two")
    cast.colleague.api.propose("Our courier is now Bluefin.")
    member.rate(courier, "outdated", note="They closed.")
    admin.imported("text,topic\n" + "".join(f"Café {name} orders on Fridays.,Cafés\n" for name in "ABCDEFGH"))
    admin.add_all(["A discount above 10% needs approval.", "A discount above 15% needs approval."])
    index()
    member.prompt(chat="one")
    member.search("courier", chat="two")
    member.search("zeppelin moorings")
    notebook.write_notes()


def run_background_work(cast, chat_model):
    chat_model.usual = {
        "summary": "Eight cafés order on Fridays.",
        "patterns": [{"text": "Cafés order on Fridays.", "facts": [1, 2, 3]}],
    }
    cast.admin.api.post("/upkeep")
    run_upkeep(seconds=60)
    said = "Remember that the roastery closes at five."
    chat_model.usual = {"facts": [{"text": "The roastery closes at five.", "topic": "Hours", "quote": said}]}
    cast.member.api.post("/captures", messages=[{"role": "user", "content": said}], chat="three")
    run_captures(seconds=60)
    release_held()
    cast.admin.api.add("This one has no vector yet.")


def answers_of(tokens):
    for who, token in tokens.items():
        api = Api(token)

        def each(kind, *endings, api=api):
            rows = api.get(f"/{kind}").json().get("results", [])
            return [f"{kind}/{row['id']}{ending}" for row in rows for ending in endings]

        paths = ["me", "prompt"] if who == "connector" else LISTS + each("chats", "/facts") + each("captures", "")
        if who == "admin":
            paths += ADMINS_LISTS + each("facts", "/history", "/ratings") + each("imports", "/rows")
            paths += each("spaces", "")
        for path in paths:
            response = api.call("GET", f"/{path}")
            assert response.status_code == 200, (who, path, response.content)
            yield [who, path, json.loads(response.content, object_hook=_lasting)]


def _lasting(row):
    return {name: value for name, value in row.items() if name not in FREE_TO_CHANGE}
