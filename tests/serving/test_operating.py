"""The operator's commands, metrics and logs, on one `serve` that has them all turned on."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import httpx2
import pytest
from django.db import connection
from prometheus_client.parser import text_string_to_metric_families

from commonbrain.folders import socket_folder
from tests.support.scratch import PASSWORD, as_superuser, new_database
from tests.support.server import Server, await_indexed, eventually

METRICS_TOKEN, PASSPHRASE, CHOSEN = "a-token-for-prometheus", "four words of nonsense", "a long password of mine"


@pytest.fixture(scope="module")
def laptop(new_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("laptop")
    settings = {"WEB_PROCESSES": "2", "METRICS_TOKEN": METRICS_TOKEN, "LOG_FORMAT": "json", "LOG_REQUESTS": "true"}
    settings |= {"BACKUP_DIR": str(folder / "backups"), "BACKUP_PASSPHRASE": PASSPHRASE}
    with new_server(folder, **{f"COMMONBRAIN_{name}": value for name, value in settings.items()}) as server:
        server.admin_token, server.agent_token = server.token("oak"), server.token("oak", "member", "propose")
        server.browser = httpx2.Client(base_url=server.url, follow_redirects=True, timeout=30)
        form = server.browser.get(server.password_link("oak"))
        submit(server.browser, str(form.url), password1=CHOSEN, password2=CHOSEN)
        eventually(lambda: list((folder / "backups").glob("commonbrain-*.zip")))
        yield server


def submit(browser, path, **fields):
    return browser.post(path, data=fields | {"csrfmiddlewaretoken": browser.cookies["commonbrain_csrf"]})


def call_tool(server, name, arguments, method="tools/call"):
    headers = {"Accept": "application/json, text/event-stream", "Authorization": f"Bearer {server.agent_token}"}
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"name": name, "arguments": arguments}}
    return httpx2.post(f"{server.url}/mcp", json=body, headers=headers, timeout=30)


def test_metrics_take_their_own_token_and_add_up_every_process(laptop):
    def scrape(token=METRICS_TOKEN):
        return httpx2.get(f"{laptop.url}/metrics", headers={"Authorization": f"Bearer {token}"}, timeout=30)

    def value(name, **labels):
        samples = [sample for family in text_string_to_metric_families(scrape().text) for sample in family.samples]
        return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())

    def ask(number):
        address = f"{laptop.url}/api/v1/spaces/private-{number}/contents?q=private"
        return httpx2.get(address, headers={"Authorization": f"Bearer {laptop.admin_token}"}, timeout=30)

    def answering_processes():
        return {json.loads(line)["pid"] for line in laptop.output.splitlines() if f'"route": "{route}"' in line}

    route, asked = "/api/v1/spaces/<str:space>/contents", []
    with ThreadPoolExecutor(4) as pool:
        eventually(lambda: asked.extend(pool.map(ask, range(4))) or len(answering_processes()) == 2)
    eventually(lambda: value("commonbrain_request_seconds_count", route=route, status="404") == len(asked))
    httpx2.request("PRIVATE", f"{laptop.url}/private")
    httpx2.get(f"{laptop.url}/private")
    assert not re.search("private|oak", scrape().text, re.IGNORECASE)
    assert value("commonbrain_up", part="redis") == value("commonbrain_teams") == 1
    assert 'commonbrain_owed_jobs{kind="vectors"}' in scrape().text
    assert scrape(laptop.admin_token).status_code == httpx2.get(f"{laptop.url}/metrics").status_code == 401


def test_doctor_finds_nothing_wrong_and_stats_give_no_text(laptop):
    laptop.api(laptop.admin_token).post("/facts", json={"text": "We ship by rail"})
    eventually(lambda: httpx2.get(f"{laptop.url}/readyz").json() == {"ready": True, "down": []})
    doctor, stats = laptop.run("doctor"), laptop.run("stats", "--json")
    assert (doctor.returncode, {line.split()[0] for line in doctor.stdout.splitlines()}) == (0, {"ok"}), doctor.stdout
    assert json.loads(stats.stdout)["teams"][0]["people"] == 2
    assert "rail" not in doctor.stdout + stats.stdout


def test_no_log_holds_what_went_through_any_door_even_when_it_fails(laptop):
    admin, agent, browser = laptop.api(laptop.admin_token), laptop.api(laptop.agent_token), laptop.browser
    key = "ghp_" + "a1B2c3" * 6
    admin.patch("/settings", json={"capture": True, "gaps": True})

    def use_every_door(text):
        imported = admin.post("/imports", files={"file": ("facts.csv", f"text\n{text} by file")}).json()
        answers = [
            admin.post("/facts", json={"text": f"{text} by REST"}),
            agent.post("/proposals", json={"text": f"{text} proposed", "chat_title": text, "quote": text}),
            submit(browser, "/memory/facts", text=f"{text} by page"),
        ]
        agent.post("/captures", json={"transcript": f"User: remember that {text} is captured"})
        for path in ("/search", "/prompt", f"/spaces/{text}", f"/{text}"):
            agent.get(path, params={"q": text, "access_token": laptop.agent_token})
        browser.get("/memory", params={"q": text})
        browser.post("/oauth/token", data={"grant_type": "refresh_token", "refresh_token": text, "client_id": text})
        laptop.api(text).get("/me")
        call_tool(laptop, "propose", {"text": f"{text} by MCP"})
        call_tool(laptop, "search", {"query": text})
        call_tool(laptop, text, text)
        call_tool(laptop, "search", text, method=text)
        eventually(lambda: admin.get(f"/imports/{imported['id']}").json()["state"] in ("done", "failed"))
        return [answer.status_code for answer in answers]

    assert use_every_door(f"Zanzibar {key}") == [201, 201, 200]
    await_indexed(admin)
    with as_superuser("commonbrain", socket_folder(laptop.data) / "postgres") as database:
        # The first error has the row in its detail, and the second has the text in its own message.
        for number, check in enumerate(["false", "text::int > 0"]):
            database.execute(f"ALTER TABLE brain_fact ADD CONSTRAINT staged CHECK ({check}) NOT VALID")
            try:
                assert use_every_door(f"Zanzibar {number} {key}") == [500, 500, 500]
            finally:
                database.execute("ALTER TABLE brain_fact DROP CONSTRAINT staged")

    logs = laptop.output + "".join((laptop.data / name).read_text() for name in ("postgres.log", "redis.log"))
    private = [laptop.admin_token[-8:], laptop.agent_token[-8:], browser.cookies["commonbrain_session"], key[-12:]]
    for text in ("zanzibar", CHOSEN, PASSPHRASE, METRICS_TOKEN, *private):
        assert text.lower() not in logs.lower()
    lines = [json.loads(line) for line in laptop.output.partition("Ctrl-C to stop.\n")[2].splitlines()]
    failures = {line["logger"] for line in lines if line.get("error", "").endswith("IntegrityError")}
    assert failures >= {"django.request", "brain.connector.calls", "brain.actions.jobs"}
    assert {("/mcp", 200), ("/api/v1/facts", 500)} <= {(line.get("route"), line.get("status")) for line in lines}


def test_a_laptop_trial_moves_to_an_outside_postgres_at_a_new_address(laptop, postgres, tmp_path):
    admin = laptop.api(laptop.admin_token)
    id = laptop.api(laptop.agent_token).post("/proposals", json={"text": "A seat is 30 euros"}).json()["id"]
    admin.post(f"/proposals/{id}/approve", json={"version": 1, "text": "How much we charge: 40 euros a seat"})
    paths = ["/facts", f"/facts/{id}/history", "/me"]
    before, file = [admin.get(path).json() for path in paths], tmp_path / "trial.zip"
    assert "It is encrypted" in laptop.run("backup", file).stdout
    assert "Stop Commonbrain first" in laptop.run("restore", "--replace", file).stderr

    name = new_database()
    outside = Server(
        tmp_path,
        DATABASE_URL=f"postgres://{name}:{quote(PASSWORD, safe='')}@/{name}?host={connection.settings_dict['HOST']}",
        COMMONBRAIN_BACKUP_PASSPHRASE=PASSPHRASE,
    )
    restored = outside.run("restore", file)
    assert restored.returncode == 0, restored.stderr
    with outside:
        assert outside.url != laptop.url
        assert [outside.api(laptop.admin_token).get(path).json() for path in paths] == before
        await_indexed(agent := outside.api(laptop.agent_token))
        assert agent.get("/search", params={"q": "pricing"}).json()["results"][0]["id"] == id
        browser = httpx2.Client(base_url=outside.url, follow_redirects=True, cookies=laptop.browser.cookies, timeout=30)
        assert browser.get("/memory").url.path == "/sign-in"
        assert "40 euros a seat" in submit(browser, "/sign-in", login="owner@oak.example", password=CHOSEN).text
