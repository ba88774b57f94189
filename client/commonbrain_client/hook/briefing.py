"""What a chat is told, and when."""

import json

from commonbrain_client.client import Client
from commonbrain_client.errors import BrainError
from commonbrain_client.hook.chats import Given
from commonbrain_client.shapes import Found, Prompt
from commonbrain_client.terminal import inert

EVERY = 10
MOST_EXTRAS = 8
# Past 10,000 characters (bytes, in Codex), a tool gives the model a preview and a file instead.
MOST_BYTES = 9500
QUERY_LENGTH = 4000

CHANGED = "The team memory has changed. Rely on this copy, not on earlier ones."
EMPTY = "The team memory holds no facts at present."
RETRACTIONS_OPENING = "Changes to what this chat was given:"
EXTRAS_OPENING = "# More team memory, relevant to this message"
EXTRAS_CLOSING = "End of team memory."


def brief(client: Client, *, chat: str, message: str, given: Given | None, every: int) -> tuple[str, Given]:
    """The text to add to the chat, and what it will then have been given."""
    prompt = client.prompt(chat=chat, hook=True)
    if given and given.etag == prompt["etag"] and given.messages_since + 1 < every:
        text, given = "", given._replace(messages_since=given.messages_since + 1)
    else:
        changed = given is not None and given.etag != prompt["etag"]
        text, given = _whole(prompt, chat, changed=changed), Given(prompt["etag"])
    if notices := [inert(f"- {each['notice']}") for each in prompt.get("retractions", [])]:
        text = _with_notices(text, notices)
    if not prompt["omitted"] or not message.strip():
        return text, given
    extras: list[Found] = []
    # Recall settings that keep the prompt to a few facts hold for these too.
    for fact in _relevant(client, chat, message, limit=min(MOST_EXTRAS, len(prompt["facts"]) or 1)):
        is_new = fact["id"] not in prompt["facts"] and _key(fact) not in given.extras
        if is_new and len(_with_extras(text, [*extras, fact]).encode()) <= MOST_BYTES:
            extras.append(fact)
    return _with_extras(text, extras), given._replace(extras=[*given.extras, *map(_key, extras)])


def _whole(prompt: Prompt, chat: str, *, changed: bool) -> str:
    advice = f"When you call Commonbrain's `propose` tool in this chat, pass {json.dumps(chat)} as `chat`."
    return "\n\n".join([CHANGED] * changed + [prompt["text"] or EMPTY, advice])


def _with_notices(text: str, notices: list[str]) -> str:
    """As many as fit. The changed prompt beside them already lacks the rest."""
    text = f"{text}\n\n{RETRACTIONS_OPENING}".lstrip()
    for notice in notices:
        if len(f"{text}\n{notice}".encode()) <= MOST_BYTES:
            text += f"\n{notice}"
    return text


def _relevant(client: Client, chat: str, message: str, *, limit: int) -> list[Found]:
    if len(message) > QUERY_LENGTH:
        # The question comes before or after whatever was pasted.
        message = f"{message[: QUERY_LENGTH // 2]} {message[-QUERY_LENGTH // 2 :]}"
    try:
        return client.search(message, limit=limit, chat=chat, hook=True)["results"]
    except BrainError:
        return []  # the prompt is still worth giving


def _with_extras(text: str, extras: list[Found]) -> str:
    if not extras:
        return text
    lines = [inert(f"- ({_label(fact)}) {fact['text']} {fact.get('warning', '')}".rstrip()) for fact in extras]
    return "\n".join([text, "", EXTRAS_OPENING, *lines, EXTRAS_CLOSING]).lstrip()


def _label(fact: Found) -> str:
    if fact["kind"] == "procedure":
        return "a procedure: fetch it by name"
    return "about the person in this chat" if fact["space"] == "personal" else fact["topic"]


def _key(fact: Found) -> str:
    return f"{fact['id']}:{fact['version']}"
