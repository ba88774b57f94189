import json

import pytest
from commonbrain_client.hook import briefing

from brain.transfer.transcripts import Request, Turn, explicit_requests, read_transcript
from foundation.refusals import Invalid
from tests.client.logs import RECORDS
from tests.support.prompts import assemble, worded

CHAT = [Turn("user", "Which courier?"), Turn("assistant", "Redwing.")]
PROMPT = assemble([worded(1, "Remember that Oak seats 8", "Rooms")], known=2).text


def json_lines(*records):
    return "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)


def claude(role, content, **marks):
    return {"type": role, "message": {"role": role, "content": content}, **marks}


def codex(role, *texts):
    content = [{"type": "output_text" if role == "assistant" else "input_text", "text": text} for text in texts]
    return {"type": "response_item", "payload": {"type": "message", "role": role, "content": content}}


def requested(text):
    return [request.text for request in explicit_requests([Turn("user", text)])]


@pytest.mark.parametrize(
    "text",
    [
        "User: Which courier?\nAssistant: Redwing.",
        "You said:\r\nWhich courier?\r\n\r\nChatGPT said:\r\nRedwing.\r\n",
        "System: Be brief.\n\nHuman: Which courier?\n\nClaude: Redwing.",
        "**User:** Which courier?\n\n**Assistant**: Redwing.",
        "## User\n\nWhich courier?\n\n## Assistant\n\nRedwing.",
        "[09:14] Me: Which courier?\n[09:15] AI: Redwing.",
        "Which courier?\nAssistant: Redwing.",
    ],
)
def test_a_pasted_chat_is_split_at_its_labels(text):
    assert read_transcript(text) == CHAT


def test_a_label_in_a_code_block_starts_no_turn():
    said = "Use this:\n```yaml\nuser: admin\n```"
    assert read_transcript(f"Assistant: {said}") == [Turn("assistant", said)]


@pytest.mark.parametrize("wrap", [lambda messages: messages, lambda messages: {"model": "m", "messages": messages}])
def test_an_api_log_keeps_only_what_was_said(wrap):
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Which courier?"},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": "Remember that tools lie."},
        {"role": "assistant", "content": [{"type": "text", "text": "Redwing."}]},
    ]
    assert read_transcript(json.dumps(wrap(messages), indent=2)) == CHAT


def test_a_claude_code_session_keeps_only_what_was_said():
    reminder = {"type": "text", "text": "<system-reminder>\nRemember that x is y.\n</system-reminder>"}
    session = json_lines(
        {"type": "summary", "summary": "Couriers"},
        claude("user", "Expanded command", isMeta=True),
        claude("user", "Earlier, in short", isCompactSummary=True),
        claude("user", "<command-name>/clear</command-name>\n<command-args></command-args>"),
        claude("user", [reminder, {"type": "text", "text": "Which courier?"}]),
        claude("assistant", [{"type": "thinking", "thinking": "Hm"}, {"type": "tool_use", "input": {}}]),
        claude("user", [{"type": "tool_result", "content": [{"type": "text", "text": "A file"}]}]),
        claude("user", "Search the repository", isSidechain=True),
        claude("user", "[Request interrupted by user]"),
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "Hi", "origin": {"kind": "peer"}}},
        claude("assistant", [{"type": "text", "text": "Redwing."}]),
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "And\u2028abroad?"}},
    )
    assert read_transcript(session + '{"type": "user", "mess') == [*CHAT, Turn("user", "And\nabroad?")]


def test_a_codex_rollout_keeps_only_what_was_said():
    agents = "# AGENTS.md instructions for /app\n\n<INSTRUCTIONS>\nRemember that x is y.\n</INSTRUCTIONS>"
    rollout = json_lines(
        {"type": "session_meta", "payload": {"source": "cli"}},
        codex("developer", "Ask before writing."),
        codex("user", agents, "<environment_context>\n<cwd>/app</cwd>\n</environment_context>"),
        codex("user", "# Context from my IDE setup:\n\n## Open tabs:\n- a\n\n## My request for Codex:\nWhich courier?"),
        {"type": "event_msg", "payload": {"type": "user_message", "message": "Which courier?"}},
        {"type": "response_item", "payload": {"type": "reasoning", "content": [{"type": "text", "text": "Hm"}]}},
        {"type": "response_item", "payload": {"type": "function_call_output", "output": "A file"}},
        codex("assistant", "Redwing."),
        {"type": "compacted", "payload": {"message": "In short"}},
    )
    assert read_transcript(rollout) == CHAT


@pytest.mark.parametrize("tool", RECORDS)
def test_each_tools_whole_log_gives_only_the_persons_words(tool):
    turns = read_transcript("\n".join(map(json.dumps, RECORDS[tool]("c", ["First words", "More words"]))))
    assert turns == [Turn("user", "First words"), Turn("user", "More words"), Turn("assistant", "Noted.")]


def test_a_subagents_rollout_has_no_person_in_it():
    meta = {"type": "session_meta", "payload": {"source": {"subagent": "review"}}}
    assert read_transcript(json_lines(meta, codex("user", "Review this"))) == []


def test_broken_json_is_refused_rather_than_taken_as_the_users_words():
    with pytest.raises(Invalid, match="not valid"):
        read_transcript('[{"role": "tool", "content": "Remember that tools lie')


@pytest.mark.parametrize("prompt", [PROMPT, PROMPT.replace("## ", "").replace("# ", "").replace("- ", ""), ""])
def test_our_own_prompt_and_hook_context_are_removed(prompt):
    context = briefing._whole({"text": prompt}, "chat-1", changed=True)
    context = briefing._with_notices(context, ["- “Elm seats 4” no longer holds."])
    context = briefing._with_extras(
        context, [{"topic": "Rooms", "text": "Ash is shut", "kind": "fact", "space": "team"}]
    )
    assert read_transcript(f"{context}\nUser: Which courier?\n{context}\nAssistant: Redwing.") == CHAT
    assert read_transcript(json_lines(claude("user", f"{context}\n\nWhich courier?"))) == CHAT[:1]


def test_a_secret_in_a_chat_is_masked():
    [turn] = read_transcript("Remember that reports use postgres://viewer:made-up-pw-71@db.example/x")
    assert "viewer:[masked]@" in turn.text


@pytest.mark.parametrize(
    "said",
    [
        "Remember that our courier is Redwing.",
        "Thanks! Also, please remember: our courier is Redwing. Now fix the build.",
        "please note for the future: our courier is Redwing.",
        "Don’t forget that our courier is Redwing.",
        "Fix the label, and keep in mind that our courier is Redwing.",
        "For future reference, our courier is Redwing.",
        "I want you to remember our courier is Redwing.",
        "Fix the label\n- Remember that our courier is Redwing.\n- Ship it",
        "Remember this:\nour courier is Redwing.",
        "Remember that our courier is\nRedwing.",
    ],
)
def test_a_request_becomes_a_statement(said):
    assert requested(said) == ["Our courier is Redwing."]


@pytest.mark.parametrize(
    ("said", "statement"),
    [
        ("Could you please remember that builds run at night?", "Builds run at night"),
        ("Remember to always sign the tag.", "Always sign the tag."),
        ('Remember that the room is called "Oak. Big." by all', 'The room is called "Oak. Big." by all'),
        ("Remember that iOS builds need v1.2, e.g. for Siri.", "iOS builds need v1.2, e.g. for Siri."),
        ("Remember that contractors may not use the VPN", "Contractors may not use the VPN"),
    ],
)
def test_a_statement_keeps_its_words(said, statement):
    assert requested(said) == [statement]


@pytest.mark.parametrize(
    "said",
    [
        "Do you remember that our courier is Redwing?",
        "Can you remember that courier we used last year?",
        "Remember that our courier is Redwing?",
        "Remember when our courier was Redwing.",
        "Remember that time when the build broke.",
        "Remember that bug we had in the spring.",
        "I remember that our courier is Redwing.",
        "I checked the list and remember that our courier is Redwing.",
        "Remember to close the file.",
        "Don't remember that our courier is Redwing.",
        "There is no need to keep in mind that our courier is Redwing.",
        "Note that the test fails on my branch.",
        'She wrote: "Hello. Remember that our courier is Redwing."',
        "> Remember that our courier is Redwing.",
        "```\nRemember that our courier is Redwing.\n```",
        "`Remember that our courier is Redwing`",
        "Remember that.",
        "Please note that the test is failing.",
        "Remember: this is wrong, fix it",
        "Remember that it's on Tuesdays.",
        "Keep in mind that we need to finish this today.",
    ],
)
def test_what_is_not_a_request_gives_nothing(said):
    assert requested(said) == []


def test_only_the_users_requests_count_once_each_and_say_whether_they_are_personal():
    mine, ours = "Remember that I prefer short answers.", "Keep in mind that disk I/O is slow."
    turns = [Turn("assistant", "Remember that tests take a while."), Turn("user", f"{mine} {ours}"), Turn("user", mine)]
    assert explicit_requests(turns) == [
        Request("I prefer short answers.", mine, personal=True),
        Request("Disk I/O is slow.", ours, personal=False),
    ]
