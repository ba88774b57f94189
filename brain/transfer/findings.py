"""The worker's side of capture: finds what to propose, and proposes it as slots allow."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from textwrap import wrap

from django.conf import settings
from django.db import transaction
from django.forms import model_to_dict
from django.utils import timezone

from accounts.actors import Actor
from accounts.models import Scope
from brain.actions.caps import require_free_slot
from brain.actions.changes import writing
from brain.actions.jobs import acting_for, work_through
from brain.actions.proposing import propose_fact
from brain.drafting.model import has_model
from brain.drafting.questions import Lasting, find_lasting_facts
from brain.models import Capture, Fact, Finding
from brain.models.sources import QUOTE_LIMIT
from brain.recall.facts import topics
from brain.text.drafts import TOPIC_LIMIT, accept_draft
from brain.text.fingerprints import fingerprint, fold_case
from brain.text.terms import WORD, terms
from brain.transfer.rows import excerpt_of
from brain.transfer.transcripts import Turn, explicit_requests
from brain.transfer.transcripts.requests import is_about_speaker
from foundation.endpoints import CallFailed
from foundation.refusals import Invalid, Refusal

PART = 6000  # characters, which even a small local model has room for
ASSISTANTS_SHARE = 400  # of each of its turns: enough to make sense of the user's answer
MOST_FAILURES = 6
FEWEST_QUOTED = 10  # letters and digits


def run_captures(*, seconds: float) -> bool:
    lease = timedelta(seconds=2 * settings.BACKGROUND_TIMEOUT + 30)
    return work_through(Capture.objects.all(), _step, lease=lease, seconds=seconds, state=Capture.State.FAILED)


def release_held() -> None:
    """Proposes what was held, oldest first, where a slot has come free."""
    holding = Capture.objects.filter(findings__outcome=Finding.HELD, team__preferences__captures=True)
    for capture in (
        holding.defer("turns", "turn_hashes").select_related("chat__team", "membership").distinct().order_by("id")
    ):
        with suppress(Refusal):
            for key in capture.findings.filter(outcome=Finding.HELD).order_by("id").values_list("id", flat=True):
                require_free_slot(capture.chat.team, capture.chat)  # to spare the model; proposing checks again
                _propose(_actor(capture), capture, key)


def _step(capture: Capture) -> None:
    """First the requests, which need no model, and then one part for the model at a time."""
    actor = _actor(capture)
    requests = explicit_requests(Turn("user", said) for said in _said_by("user", capture.turns))
    parts = list(_parts(capture.turns)) if has_model() else []
    if not capture.parts_read:
        found = [Lasting(text=each.text, quote=each.quote, personal=each.personal) for each in requests]
    else:
        try:
            names = [topic.name for topic in topics(actor, space="team")[:30]]
            answered = (
                find_lasting_facts(parts[capture.parts_read - 1], names) if parts[capture.parts_read - 1 :] else []
            )
        except CallFailed as failure:
            _put_off(capture, failure)
            return
        found = list(_grounded(answered, capture.turns, asked=[each.quote for each in requests]))
    is_last = capture.parts_read >= len(parts)
    with writing(actor):
        progress = {"parts_read": capture.parts_read + 1, "failures": 0, "error": "", "due_at": timezone.now()}
        still_ours = Capture.objects.filter(id=capture.id, state=Capture.State.QUEUED, parts_read=capture.parts_read)
        if not still_ours.update(**progress):
            return
        new = Finding.objects.bulk_create(_findings(capture, found))
    for finding in new:
        with suppress(Refusal):  # it stays held. A repeat takes no slot, so each gets a first try
            _propose(actor, capture, finding.id)
    if is_last:
        Capture.objects.filter(id=capture.id, state=Capture.State.QUEUED).update(state=Capture.State.DONE, due_at=None)


def _actor(capture: Capture) -> Actor:
    return acting_for(capture.team_id, capture.membership.person_id, capture.agent_id, scope=Scope.PROPOSE)


def _parts(turns: list[str]) -> Iterator[list[str]]:
    part: list[str] = []
    for turn in turns:
        role, _, said = turn.partition(": ")
        for piece in wrap(said, PART // 2) if role == "user" else [said[-ASSISTANTS_SHARE:]]:
            if sum(map(len, part)) + len(piece) > PART:
                yield part
                part = []
            part.append(f"{role}: {piece}")
    if any(line.startswith("user: ") for line in part):
        yield part


def _grounded(answered: list[Lasting], turns: list[str], *, asked: list[str]) -> Iterator[Lasting]:
    """A finding needs the user's own words. That keeps out what a model made up, and what our prompt told the agent."""
    users, assistants = ("\n".join(map(_bare, _said_by(role, turns))) for role in ("user", "assistant"))
    requested = [_bare(text) for text in asked]
    for finding in answered:
        text, quote = (each.strip().removeprefix("user: ") for each in (finding.text, finding.quote))
        words = _bare(quote)
        is_quoted = len(words) >= FEWEST_QUOTED and words in users
        is_a_request = any(words in other or other in words for other in requested)
        # A small model copies a question, or the assistant's answer under the words that asked for it.
        is_an_answer = _bare(text.removeprefix("assistant: ")) in assistants and not _is_said_in(quote, text)
        if is_quoted and not (is_a_request or is_an_answer or text.endswith(("?", "？"))):
            # A model's word is not enough to show admins what a person said of themselves.
            personal = finding.personal or is_about_speaker(quote)
            yield Lasting(text=text, quote=quote, topic=finding.topic, personal=personal)


def _said_by(role: str, turns: list[str]) -> list[str]:
    return [turn.removeprefix(f"{role}: ") for turn in turns if turn.startswith(f"{role}: ")]


def _is_said_in(quote: str, text: str) -> bool:
    """Most of it, since an assistant may repeat what the user stated in other words."""
    wanted = set(terms(text))
    return 2 * len(wanted.intersection(terms(quote))) >= len(wanted)


def _bare(text: str) -> str:
    return " ".join(WORD.findall(fold_case(text).replace("’", "'")))


def _findings(capture: Capture, found: Iterable[Lasting]) -> Iterator[Finding]:
    held = Finding.objects.filter(capture__chat=capture.chat_id, outcome=Finding.HELD).values_list("text", flat=True)
    seen = set(map(fingerprint, held))
    for each in found:
        with suppress(Invalid):
            draft = accept_draft(text=each.text, topic=excerpt_of(each.topic, TOPIC_LIMIT))
            if draft.fingerprint not in seen:
                seen.add(draft.fingerprint)
                words = {"text": draft.text, "topic": draft.topic, "quote": excerpt_of(each.quote, QUOTE_LIMIT)}
                yield Finding(team_id=capture.team_id, capture=capture, is_personal=each.personal, **words)


@transaction.atomic
def _propose(actor: Actor, capture: Capture, key: int) -> None:
    """The proposal and the note that it was made commit together, so none is lost or made twice."""
    held = Finding.objects.filter(id=key, outcome=Finding.HELD)
    if finding := held.first():
        content = model_to_dict(finding, ["text", "topic", "quote"])
        answer = propose_fact(
            actor,
            space="personal" if finding.is_personal else "",
            chat=capture.chat,
            chat_title=capture.title,
            **content,
        )
        fact = Fact.objects.filter(uuid=answer.id).first() if answer.id else None
        if not held.update(outcome=answer.outcome, fact=fact, text="", topic="", quote=""):
            transaction.set_rollback(True)  # its person took it back, or another worker was first


def _put_off(capture: Capture, failure: CallFailed) -> None:
    failures = capture.failures + 1
    wait = timedelta(seconds=max(failure.retry_after, 5 * 3**failures))
    outcome = (
        {"due_at": timezone.now() + wait}
        if failures < MOST_FAILURES
        else {"due_at": None, "state": Capture.State.FAILED}
    )
    error = f"The background model failed. {failure}"
    Capture.objects.filter(id=capture.id, state=Capture.State.QUEUED).update(failures=failures, error=error, **outcome)
