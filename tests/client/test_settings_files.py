"""Connecting and undoing, on generated files."""

import json
import os
import tempfile
import tomllib
from pathlib import Path
from unittest import mock

import pytest
from commonbrain_client.connect.changes import connecting, make, undoing
from commonbrain_client.connect.entries import ServerEntry
from commonbrain_client.connect.tools import Wiring
from hypothesis import given
from hypothesis import strategies as st

words = st.text(st.characters(), max_size=6) | st.sampled_from(['"', "}", ",", "\\", "hooks", "command"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=8,
)
settings = st.fixed_dictionaries(
    {},
    optional={
        "other": values,
        "mcpServers": st.dictionaries(st.sampled_from(["a", "commonbrain"]), values),
        "hooks": st.dictionaries(st.sampled_from(["SessionStart", "Stop"]), st.lists(values, max_size=3)),
    },
)
json_texts = st.builds(
    lambda data, indent, newline, end: (json.dumps(data, indent=indent) + end).replace("\n", newline),
    settings,
    st.sampled_from([None, 0, 2, 4, "\t"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\n"]),
)
ENTRY = {"url": "https://brain.example/mcp"}
json_entries = st.sampled_from([ServerEntry("mcpServers", ENTRY), Wiring(program=("/my tools/brain",)).hooks("codex")])


def connect_then_undo(name, text, entries, meanwhile=lambda text: text):
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, XDG_STATE_HOME=folder):
        path = Path(folder, name)
        path.write_bytes(text.encode())
        make(connecting(path, entries))
        connected = path.read_bytes().decode()
        assert connecting(path, entries).after == connected
        path.write_bytes(meanwhile(connected).encode())
        make(undoing(path, entries))
        return connected, path.read_bytes().decode()


@given(json_texts, json_entries)
def test_undo_restores_json_byte_for_byte(text, entries):
    connected, undone = connect_then_undo("settings.json", text, entries)
    assert json.loads(connected) != json.loads(text)
    assert undone == text


@given(json_texts, json_entries, values)
def test_undo_after_the_tool_rewrote_its_file_removes_only_what_was_added(text, entries, later):
    def rewrite(text):
        return json.dumps(json.loads(text) | {"later": later})

    assert json.loads(connect_then_undo("settings.json", text, entries, rewrite)[1]) == json.loads(rewrite(text))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        'model = "m" # no final newline',
        "[mcp_servers]\n",
        'mcp_servers = { a = { url = "u" } }\n',
        'mcp_servers.a.url = "u"\nmodel = "m"\n',
        '[mcp_servers.a]\nurl = "u"\n\n# Features\n[features]\nx = true\n\n[mcp_servers.b]\nurl = "v"\n',
        '[mcp_servers.commonbrain]\nurl = "old"\n[mcp_servers.commonbrain.http_headers]\nA = "b"\n\n[tui]\nx = 1\n',
    ],
)
def test_toml_keeps_its_other_settings_in_any_layout(text, newline):
    text, entries = text.replace("\n", newline), ServerEntry("mcp_servers", ENTRY)
    original = tomllib.loads(text)
    connected, undone = connect_then_undo("config.toml", text, entries)
    servers = original.get("mcp_servers", {}) | {"commonbrain": ENTRY}
    assert tomllib.loads(connected) == original | {"mcp_servers": servers}
    assert undone == text

    _, undone = connect_then_undo("config.toml", text, entries, lambda text: f"later = 1{newline}{text}")
    assert tomllib.loads(undone) == original | {"later": 1}
