import json
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs, urlsplit

import httpx2
import pytest
from commonbrain_client import Client, Problem

from tests.client.laptop import hook_input
from tests.support.browser import choose_password
from tests.support.server import eventually


def begin_login(laptop, url):
    process = laptop.start("login", url, "--no-browser")
    said = process.stderr.readline()
    assert "visit" in said, said
    return process, process.stderr.readline().strip()


def saved(laptop):
    return json.loads(laptop.login_file.read_text())


def change_saved(laptop, **changes):
    laptop.login_file.write_text(json.dumps(saved(laptop) | changes))


@pytest.fixture
def signed_in(laptop, team, server, open_page):
    team.admin.add("The gate opens at six.")
    page = choose_password(open_page(server.password_link(team.slug)))
    process, address = begin_login(laptop, server.url)
    page.goto(address)
    page.get_by_role("button", name="Allow", exact=True).click()
    out, err = process.communicate(timeout=60)
    assert "Signed in" in out, err
    return laptop


def test_browser_sign_in_can_propose_but_not_approve_and_ends_with_logout(signed_in, server):
    me = signed_in.json("whoami")
    assert (me["role"], me["scope"], me["agent"]) == ("owner", "propose", "brain command")
    id = signed_in.json("propose", "The gate is green.")["id"]
    assert signed_in.json("review", "--approve", id, "--version=1", status=1)["code"] == "forbidden"
    signed_in.run("connect", "claude-code")
    entry = json.loads(signed_in.files()[".claude.json"])["mcpServers"]["commonbrain"]
    assert entry == {"type": "http", "url": f"{server.url}/mcp"}
    token = saved(signed_in)["token"]

    assert signed_in.run("logout").stderr == ""

    assert not signed_in.login_file.exists()
    with pytest.raises(Problem):
        Client(server.url, token).me()


def test_hooks_that_all_find_the_token_expired_stay_signed_in(signed_in):
    change_saved(signed_in, token="expired")
    with ThreadPoolExecutor(6) as pool:
        told = list(pool.map(lambda number: signed_in.told(chat=f"chat-{number}"), range(6)))
    assert all("The gate opens at six." in text for text in told)
    change_saved(signed_in, token="expired")
    assert signed_in.json("whoami")["scope"] == "propose"


def test_rotated_token_is_saved_though_the_hook_was_killed_waiting_for_it(signed_in, stand_in):
    endpoint, spent, killed = saved(signed_in)["token_endpoint"], threading.Event(), threading.Event()

    def hold_back_the_answer(path, body):
        answer = httpx2.post(endpoint, content=body, headers={"Content-Type": "application/x-www-form-urlencoded"})
        spent.set()
        killed.wait(60)
        return answer.status_code, answer.json(), {}

    change_saved(signed_in, token="expired", token_endpoint=stand_in(hold_back_the_answer))
    with signed_in.start("hook", "--timeout=60") as hook:
        hook.stdin.write(json.dumps(hook_input("claude-code")))
        hook.stdin.close()
        assert spent.wait(60)
        hook.kill()
        assert hook.stdout.read() == ""
    killed.set()

    eventually(lambda: saved(signed_in)["token"] != "expired")
    assert "The gate opens at six." in signed_in.told()


def test_ended_sign_in_says_how_to_begin_again(signed_in, server):
    change_saved(signed_in, token="expired", refresh_token="revoked")
    assert f"brain login {server.url}" in signed_in.run("prompt", status=1).stderr
    assert f"brain login {server.url}" in signed_in.hook(hook_input("codex"))["systemMessage"]


def test_reply_with_another_state_is_ignored_and_a_denial_saves_nothing(laptop, server):
    process, address = begin_login(laptop, server.url)
    asked = {name: value for name, [value] in parse_qs(urlsplit(address).query).items()}
    assert httpx2.get(asked["redirect_uri"], params={"state": "other", "code": "c"}).status_code == 404
    httpx2.get(asked["redirect_uri"], params={"state": asked["state"], "error": "access_denied"})
    assert "not allowed (access_denied)" in process.communicate(timeout=60)[1]
    assert not laptop.login_file.exists()


def test_api_token_is_checked_then_kept_private(laptop, team, server):
    laptop.run("login", server.url, "--token", input="wrong\n", status=1)
    assert not laptop.login_file.exists()
    done = laptop.run("login", f"{server.url}/mcp", "--token", input=f"{team.member.token}\n")
    assert team.member.token not in done.stdout + done.stderr
    assert laptop.login_file.stat().st_mode & 0o777 == 0o600
    assert laptop.json("whoami")["role"] == "member"

    laptop.environment["COMMONBRAIN_TOKEN"] = team.admin.token
    assert laptop.json("whoami")["role"] == "owner"


def test_saved_token_goes_to_no_other_server(laptop, team, server, stand_in):
    reached = []
    elsewhere = stand_in(lambda path, body: reached.append(path))
    laptop.run("login", server.url, "--token", input=team.member.token)
    assert laptop.run("headers", elsewhere, status=1).stdout == ""
    laptop.environment["COMMONBRAIN_URL"] = elsewhere
    assert "brain login" in laptop.run("prompt", status=1).stderr
    assert not reached
