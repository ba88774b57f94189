"""Renaming a topic or a tag. Taking a name that is in use merges the two."""

from collections.abc import Callable
from functools import partial
from typing import Any

from accounts.actors import Actor
from accounts.models import Scope
from brain.actions.changes import Writer, in_batches
from brain.actions.versions import redraft
from brain.models import Fact, State
from brain.recall.filters import accept_filters, known_facts_in
from brain.recall.spaces import access_of, keys_of
from brain.text.drafts import accept_tag_keys
from brain.text.fingerprints import fold_case
from foundation.refusals import Invalid, NotFound


def rename_topic(actor: Actor, *, old: str, new: str, space: str = "") -> int:
    """Says how many known facts it changed."""
    return _rename(actor, space, "topic", old, lambda fact: {"topic": new})


def rename_tag(actor: Actor, *, old: str, new: str, space: str = "") -> int:
    """With no new name, the tag is taken off."""
    going = accept_tag_keys(old)

    def retagged(fact: Fact) -> dict[str, Any]:
        return {"tags": [new if fold_case(tag) in going else tag for tag in fact.tags]}

    return _rename(actor, space, "tag", old, retagged)


def _rename(actor: Actor, space: str, noun: str, old: str, edits: Callable[[Fact], dict[str, Any]]) -> int:
    actor.require_scope(Scope.ADMIN)
    access = access_of(actor)
    access.kept_space(space)
    spaces = (access.named(space),) if space else tuple(each for each in access.kept if not each.is_personal)
    only = accept_filters(topic=old) if noun == "topic" else accept_filters(tag=old)
    if not any(only):
        raise Invalid("old", "This can't be empty.")
    # Summaries first: if both topics have one, the merge is refused before anything has changed.
    named = known_facts_in(spaces, only)
    keys = list(named.order_by("-kind", "id").values_list("id", flat=True))
    if not keys:
        raise NotFound(noun)

    def refile(state: State, writer: Writer, facts: list[Fact]) -> None:
        changes = [(fact, draft) for fact in facts if (draft := redraft(fact, edits(fact))) != fact.draft]
        writer.change_all(changes, state=state, action="fact.refiled")

    changed = in_batches(actor, named, partial(refile, State.KNOWN), keys=keys)
    # Else approving them would bring the old name back. Each gets a new version, so a decision on the
    # old one is refused. An import's stay as they are, since its "Approve all" names no versions.
    waiting = Fact.objects.filter(space__in=keys_of(spaces), state=State.WAITING, source__batch=None)
    waiting = (
        waiting.filter(topic_key=only.topic_key)
        if only.topic_key
        else waiting.filter(tag_keys__contains=list(only.tag_keys))
    )
    in_batches(actor, waiting, partial(refile, State.WAITING), keys=list(waiting.values_list("id", flat=True)))
    return changed
