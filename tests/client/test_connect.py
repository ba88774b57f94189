import json
import tomllib

import httpx2
import pytest
from commonbrain_client.hook.formats import FORMATS

from tests.client.laptop import PATIENT, hook_input

FILES = {
    "claude-code": (".claude.json", ".claude/settings.json"),
    "codex": (".codex/config.toml", ".codex/hooks.json"),
    "cursor": (".cursor/mcp.json", ".cursor/hooks.json"),
}
OTHER_JSON = '{\n\t"mcpServers": {\n\t\t"other": {"args": ["a", "b"], "env": {"KEY": "their-secret"}}\n\t}\n}\n'
OTHER_TOML = '# Mine\nmodel = "m"  # quick\n\n[mcp_servers.other]\nenv = { KEY = "their-secret" }\n'
each_tool = pytest.mark.parametrize("tool", FILES)


def entry(laptop, tool):
    text = laptop.files()[FILES[tool][0]]
    return (tomllib.loads(text)["mcp_servers"] if tool == "codex" else json.loads(text)["mcpServers"])["commonbrain"]


@pytest.fixture
def with_saved_token(laptop, team):
    laptop.run("login", team.member.url, "--token", input=team.member.token)
    return laptop


@each_tool
def test_written_hooks_run_and_no_file_holds_the_token(with_saved_token, team, tool):
    team.admin.add("The gate opens at six.")
    shown = with_saved_token.run("connect", tool).stdout
    files = with_saved_token.files()
    assert set(files) == set(FILES[tool])
    assert team.member.token not in shown + str(files)
    hooks = json.loads(files[FILES[tool][1]])["hooks"]
    for event, message in {FORMATS[tool].start: None, FORMATS[tool].message: "Hello"}.items():
        [hook] = hooks[event] if tool == "cursor" else hooks[event][0]["hooks"]
        sent = json.dumps(hook_input(tool, message, chat=event))
        assert "six" in str(with_saved_token.shell(f"{hook['command']} {PATIENT}", sent))


@pytest.mark.parametrize(("tool", "key"), [("claude-code", "headersHelper"), ("codex", "http_headers_helper")])
def test_saved_token_reaches_the_mcp_server_through_a_command(with_saved_token, tool, key):
    with_saved_token.run("connect", tool)
    written = entry(with_saved_token, tool)
    headers = with_saved_token.shell(written[key]) | {"Accept": "application/json, text/event-stream"}
    listed = httpx2.post(written["url"], headers=headers, json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    assert "recall" in [offered["name"] for offered in listed.json()["result"]["tools"]]


def test_written_commands_find_the_sign_in_without_the_shells_environment(laptop, team):
    laptop.environment["XDG_CONFIG_HOME"] = str(laptop.home / ".config/else where")
    laptop.run("login", team.member.url, "--token", input=team.member.token)
    laptop.run("connect", "codex")
    del laptop.environment["XDG_CONFIG_HOME"]
    assert team.member.token in laptop.shell(entry(laptop, "codex")["http_headers_helper"])["Authorization"]
    laptop.run("connect", "codex", "--undo")
    assert laptop.files() == {}


@each_tool
def test_token_from_the_environment_is_written_by_name(as_member, server, tool):
    as_member.run("connect", tool)
    assert entry(as_member, tool) == {"url": f"{server.url}/mcp"} | {
        "claude-code": {"type": "http", "headers": {"Authorization": "Bearer ${COMMONBRAIN_TOKEN}"}},
        "codex": {"bearer_token_env_var": "COMMONBRAIN_TOKEN"},
        "cursor": {"headers": {"Authorization": "Bearer ${env:COMMONBRAIN_TOKEN}"}},
    }.get(tool)


@each_tool
def test_rest_of_a_file_is_kept_unshown_and_undo_restores_it(as_member, tool):
    original = OTHER_TOML if tool == "codex" else OTHER_JSON
    path = as_member.write(FILES[tool][0], original)
    before = as_member.files()
    assert "commonbrain" in as_member.run("connect", tool, "--dry-run").stdout
    assert as_member.files() == before

    shown = as_member.run("connect", tool).stdout
    assert all(line in path.read_text() for line in original.splitlines())
    assert all(part in shown for part in (*FILES[tool], "/mcp", f"hook {tool}"))
    assert "their-secret" not in shown
    assert as_member.run("connect", tool).stdout.count("no change") == 2
    as_member.run("connect", tool, "--every=4")
    assert as_member.files()[FILES[tool][1]].count(" hook ") == as_member.files()[FILES[tool][1]].count("every=4") == 2

    del as_member.environment["COMMONBRAIN_TOKEN"]
    as_member.run("connect", tool, "--undo")
    assert as_member.files() == before


def test_undo_keeps_later_edits_and_brings_back_the_entry_that_was_replaced(as_member):
    mine = {"mcpServers": {"commonbrain": {"url": "https://old.example/mcp", "headers": {"A": "old-secret"}}}}
    servers, settings = as_member.write(".claude.json", json.dumps(mine)), as_member.home / ".claude/settings.json"
    shown = as_member.run("connect", "claude-code").stdout
    servers.write_text(json.dumps(json.loads(servers.read_text()) | {"starts": 2}))
    hooks = json.loads(settings.read_text())
    hooks["hooks"]["SessionStart"][0]["hooks"].append({"command": "mybrain hook"})
    settings.write_text(json.dumps(hooks))

    shown += as_member.run("connect", "claude-code", "--undo").stdout

    assert json.loads(servers.read_text()) == mine | {"starts": 2}
    assert json.loads(settings.read_text()) == {"hooks": {"SessionStart": [{"hooks": [{"command": "mybrain hook"}]}]}}
    assert "old-secret" not in shown


@each_tool
def test_admin_scope_token_is_refused(as_admin, server, tool):
    assert "admin scope" in as_admin.run("connect", tool, status=1).stderr
    assert as_admin.run("headers", server.url, status=1).stdout == ""
    assert as_admin.files() == {}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".codex/config.toml", "[unclosed"),
        (".codex/config.toml", "mcp_servers = 3"),
        (".codex/hooks.json", '{\n  // a comment\n  "hooks": {}\n}'),
        (".codex/hooks.json", "[]"),
        (".codex/hooks.json", '{"hooks": {"SessionStart": "run"}}'),
    ],
)
def test_file_that_cannot_be_understood_stops_every_change(as_member, name, text):
    as_member.write(name, text)
    assert f"Can't edit {as_member.home / name}" in as_member.run("connect", "codex", status=1).stderr
    assert as_member.files() == {name: text}


def test_linked_file_stays_linked_with_its_permissions_in_the_tools_chosen_folder(as_member):
    real, link = as_member.write("dotfiles/codex.toml", OTHER_TOML), as_member.home / "chosen/config.toml"
    real.chmod(0o640)
    link.parent.mkdir()
    link.symlink_to(real)
    as_member.environment["CODEX_HOME"] = str(link.parent)
    as_member.run("connect", "codex")
    assert link.is_symlink()
    assert "commonbrain" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640
