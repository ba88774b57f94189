"""The one way a fact changes, so that its version, history, search entries and revision never part."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from django.db.models import F
from django.utils import timezone

from accounts.actors import Actor, team_transaction
from accounts.models import Team
from brain.embeddings.filing import file_facts, unfile_facts
from brain.embeddings.reviewing import UNDER_REVIEW, file_for_review
from brain.models import Chat, Fact, ReviewVector, Source, Space, State, Version
from brain.text.drafts import Draft
from brain.text.entries import entry_for
from brain.text.fingerprints import fold_case
from foundation.sql import insert_rows


@dataclass(frozen=True)
class Saved:
    fact: Fact
    masked: list[str]


@dataclass(frozen=True)
class Writer:
    """Exists only inside `writing`. The actions decide whether a change is allowed; this carries it out."""

    actor: Actor
    team: Team
    space: Space

    def create(self, drafts: Sequence[Draft], *, state: State, action: str) -> list[Fact]:
        facts = [Fact(team=self.team, space=self.space) for _ in drafts]
        for fact, draft in zip(facts, drafts, strict=True):
            _apply(fact, draft, state)
        insert_rows(facts)
        insert_rows([self._version(fact) for fact in facts])
        insert_rows([self.actor.event(action, fact.uuid, version=1) for fact in facts])
        if facts and state == State.KNOWN:
            file_facts(self.space, facts)
            self._revise(len(facts))
        elif state == State.WAITING:
            file_for_review(facts)
        return facts

    def change(
        self, fact: Fact, *, state: State, action: str, draft: Draft | None = None, keep_standing: bool = False
    ) -> None:
        """With `keep_standing`, a fact that comes back takes its old place in the prompt, as an undo should."""
        was_known, is_known, version = fact.state == State.KNOWN, state == State.KNOWN, fact.version
        if was_known:
            unfile_facts(self.space, [fact])
        else:
            ReviewVector.objects.filter(fact=fact).delete()
        standing = fact.standing
        _apply(fact, draft or fact.draft, state)
        if keep_standing and standing:
            fact.standing = standing
        fact.save()
        if fact.version != version:
            self._version(fact).save()
        self.actor.event(action, fact.uuid, version=fact.version).save()
        if is_known:
            file_facts(self.space, [fact])
        elif state in UNDER_REVIEW:
            file_for_review([fact])
        if was_known or is_known:
            self._revise(is_known - was_known)

    def retire(self, facts: Sequence[Fact], *, replaced_by: Fact | None = None) -> None:
        """Forgets known facts, any number in a few statements."""
        if facts:
            unfile_facts(self.space, facts)
            changes = {"state": State.FORGOTTEN, "terms": "", "replaced_by": replaced_by, "updated_at": timezone.now()}
            Fact.objects.filter(id__in=[fact.id for fact in facts]).update(**changes)
            action = "fact.replaced" if replaced_by else "fact.forgotten"
            insert_rows([self.actor.event(action, fact.uuid, version=fact.version) for fact in facts])
            self._revise(-len(facts))

    def erase(self, fact: Fact) -> None:
        if fact.state == State.KNOWN:
            unfile_facts(self.space, [fact])
            self._revise(-1)
        self.actor.event("fact.erased", fact.uuid, version=fact.version).save()
        # A chat's title may give the fact away, and later proposals in the chat took it over.
        for chat, title in Source.objects.filter(fact=fact).exclude(chat_title="").values_list("chat", "chat_title"):
            Source.objects.filter(team=self.team, chat=chat, chat_title=title).update(chat_title="")
            Chat.objects.filter(id=chat, title=title).update(title="")
        fact.delete()

    def _version(self, fact: Fact) -> Version:
        content = fact.content | {"fingerprint": fact.fingerprint}
        return Version(team=self.team, fact=fact, number=fact.version, author_id=self.actor.person_id, **content)

    def _revise(self, more_known: int) -> None:
        Space.objects.filter(id=self.space.id).update(revision=F("revision") + 1, known=F("known") + more_known)


@contextmanager
def writing(actor: Actor) -> Iterator[Writer]:
    with team_transaction(actor) as team:
        yield Writer(actor, team, team.spaces.get(kind=Space.Kind.TEAM))


def _apply(fact: Fact, draft: Draft, state: State) -> None:
    fact.updated_at = timezone.now()
    if draft != fact.draft:
        fact.text, fact.topic, fact.details, fact.tags = draft.text, draft.topic, draft.details, draft.tags
        fact.fingerprint, fact.topic_key = draft.fingerprint, fold_case(draft.topic)
        fact.version += 1
    if state == State.KNOWN and fact.state != State.KNOWN:
        fact.standing = fact.updated_at.timestamp()
    fact.terms = entry_for(draft) if state == State.KNOWN else ""
    fact.state, fact.replaced_by = state, None
