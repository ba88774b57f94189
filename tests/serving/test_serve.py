"""`serve` and the other commands, as real processes."""

import os
import re
import shutil
import signal
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest
from django.conf import settings
from huggingface_hub import constants as hub

from tests.support.server import Server, await_indexed, eventually, new_team


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


def child(server, name):
    return next(pid for pid, command in server.children().items() if name in command)


def texts(api, path, **query):
    return [row["text"] for row in api.get(path, params=query).json()["results"]]


@pytest.fixture(scope="module")
def own_server(new_server, tmp_path_factory):
    """To be stopped and killed. Each test leaves it running."""
    # Too long for a socket's path, and with a space in it.
    folder = tmp_path_factory.mktemp("own") / ("a long name " * 8).strip()
    folder.mkdir()
    with new_server(folder) as running:
        yield running


def test_the_loop_runs_with_a_real_worker_and_model(server):
    team = new_team()
    admin, agent = server.api(server.token(team)), server.api(server.token(team, "member", "propose"))
    id = agent.post("/proposals", json={"text": "How much we charge: 40 euros a seat"}).json()["id"]
    assert agent.get("/prompt").json()["facts"] == []
    admin.post(f"/proposals/{id}/approve", json={"version": 1})
    await_indexed(agent)
    assert texts(agent, "/search", q="pricing") == ["How much we charge: 40 euros a seat"]
    assert agent.get("/prompt").json()["facts"] == [id]


def test_the_cap_and_every_change_hold_across_two_web_processes(server):
    token = server.token(new_team())

    def call(method, path, **options):
        with server.api(token) as fresh_connection:
            return fresh_connection.request(method, path, **options)

    with ThreadPoolExecutor(8) as pool:
        proposals = list(pool.map(lambda n: call("POST", "/proposals", json={"text": f"Fact {n}"}), range(8)))
        assert sorted(proposal.status_code for proposal in proposals) == [201] * 5 + [409] * 3
        for known, id in enumerate((each.json()["id"] for each in proposals if each.status_code == 201), start=1):
            call("POST", f"/proposals/{id}/approve", json={"version": 1})
            assert set(pool.map(lambda _: len(call("GET", "/prompt").json()["facts"]), range(8))) == {known}


def test_a_body_sent_in_chunks_is_read(server):
    api = server.api(server.token(new_team()))
    sent = api.post(
        "/facts", content=iter([b'{"text": ', b'"In chunks"}']), headers={"Content-Type": "application/json"}
    )
    assert sent.status_code == 201


def test_the_data_is_private_and_only_the_web_server_has_a_port(server):
    assert stat.S_IMODE(server.data.stat().st_mode) == 0o700
    assert stat.S_IMODE((server.data / "secret-key").stat().st_mode) == 0o600
    tables = [Path("/proc/net", name) for name in ("tcp", "tcp6")]
    rows = [line.split() for table in tables if table.exists() for line in table.read_text().splitlines()[1:]]
    listening = {f"socket:[{row[9]}]" for row in rows if row[3] == "0A"}
    for name in ("postgres", "redis-server"):
        descriptors = Path(f"/proc/{child(server, name)}/fd").iterdir()
        assert not listening & {os.path.realpath(path).rpartition("/")[2] for path in descriptors}


def test_a_second_serve_or_a_taken_port_gets_one_clear_line(server, tmp_path):
    same_folder = server.run("serve", "--port=0")
    same_port = Server(tmp_path).run("serve", f"--port={server.url.rpartition(':')[2]}")
    assert (same_folder.returncode, same_port.returncode) == (1, 1)
    assert re.fullmatch(r"Commonbrain is already running on .*\n", same_folder.stderr)
    assert re.fullmatch(r"Can't listen on .*already in use.*\n", same_port.stderr)


def test_ctrl_c_stops_every_child_and_commands_work_without_serve(own_server, request):
    request.addfinalizer(own_server.start)
    children = own_server.children()
    assert len(children) == 5
    assert own_server.stop() == 0
    assert not any(map(is_running, children))
    assert "Traceback" not in own_server.output
    assert re.fullmatch(r"cb_\w{40}\n", own_server.run("provision", "--team=oak", "--email=a@oak.example").stdout)
    doctor = own_server.run("doctor")
    assert (doctor.returncode, re.findall(r"FAULT +(\w+)", doctor.stdout)) == (1, ["Server"])


@pytest.mark.parametrize("children_too", [False, True])
def test_it_starts_again_after_kill_9_with_all_that_it_acknowledged(own_server, children_too):
    token = own_server.token(new_team())
    own_server.api(token).post("/facts", json={"text": "Toner is in cabinet 4"})
    children = own_server.children()
    own_server.process.send_signal(signal.SIGSTOP)
    for pid in children if children_too else ():
        os.kill(pid, signal.SIGKILL)
    own_server.stop(signal.SIGKILL)
    own_server.start()
    assert not any(map(is_running, children))
    assert texts(own_server.api(token), "/facts") == ["Toner is in cabinet 4"]


def test_a_fact_approved_while_redis_is_down_is_indexed_once_it_is_back(own_server):
    api = own_server.api(own_server.token(new_team()))
    id = api.post("/proposals", json={"text": "How much we charge: 40 euros a seat"}).json()["id"]
    own_server.process.send_signal(signal.SIGSTOP)  # or it would restart Redis at once
    try:
        os.kill(child(own_server, "redis-server"), signal.SIGKILL)
        assert api.post(f"/proposals/{id}/approve", json={"version": 1}).status_code == 200
        assert len(texts(api, "/search", q="charge")) == api.get("/status").json()["unindexed"] == 1
    finally:
        own_server.process.send_signal(signal.SIGCONT)
    await_indexed(api)
    assert len(texts(api, "/search", q="pricing")) == 1


def test_without_the_model_it_serves_keywords_says_so_and_picks_the_model_up_later(new_server, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub_settings = {
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
        }
        with new_server(tmp_path, **hub_settings) as server:
            assert "keywords only" in server.output
            api = server.api(server.token("oak"))
            api.post("/facts", json={"text": "Toner is in cabinet 4"})
            assert api.get("/search", params={"q": "toner"}).json()["mode"] == "keyword"
            name = "models--" + settings.EMBEDDING_MODEL.replace("/", "--")
            shutil.copytree(Path(hub.HF_HUB_CACHE, name), tmp_path / "arriving")
            shutil.rmtree(tmp_path / "hub" / name, ignore_errors=True)
            (tmp_path / "hub").mkdir(exist_ok=True)
            (tmp_path / "arriving").rename(tmp_path / "hub" / name)
            await_indexed(api)
            assert len(texts(api, "/search", q="printer ink", mode="vector")) == 1


def test_it_uses_the_operators_postgres_and_redis_and_public_address(own_server, tmp_path):
    sockets = own_server.run(
        "shell", "-v0", "-c", "from django.conf import settings; print(settings.SOCKET_DIR)"
    ).stdout.strip()
    token = own_server.token(team := new_team())
    outside = {
        "DATABASE_URL": f"postgres://commonbrain@/commonbrain?host={sockets}/postgres",
        "REDIS_URL": f"unix://{sockets}/redis.sock",
    }
    with Server(tmp_path, **outside) as second:
        assert len(second.children()) == 3
        api = second.api(token)
        api.post("/facts", json={"text": "Toner is in cabinet 4"})
        await_indexed(api)
        assert "COMMONBRAIN_PUBLIC_URL" in httpx2.get(second.url, headers={"Host": "elsewhere.example"}).text
    behind_proxy = Server(tmp_path, **outside, COMMONBRAIN_PUBLIC_URL="https://brain.example/")
    link = behind_proxy.run("reset-password", f"owner@{team}.example").stdout
    assert link.startswith("https://brain.example/password/reset/")


def test_while_postgres_is_down_callers_get_a_503_and_serve_brings_it_back(own_server):
    api = own_server.api(own_server.token(new_team()))
    own_server.process.send_signal(signal.SIGSTOP)
    try:
        os.kill(child(own_server, "postgres"), signal.SIGQUIT)
        eventually(lambda: api.get("/facts").json().get("code") == "unavailable")
        readiness = httpx2.get(f"{own_server.url}/readyz")
        assert (readiness.status_code, readiness.json()["down"]) == (503, ["postgres"])
        assert re.search(r"FAULT +Postgres.*postgres\.log", own_server.run("doctor").stdout)
    finally:
        own_server.process.send_signal(signal.SIGCONT)
    eventually(lambda: api.get("/facts").status_code == 200)
