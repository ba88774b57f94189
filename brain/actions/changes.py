"""The one way a fact changes, so that its version, history, search entries and revision never part."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import F, QuerySet
from django.utils import timezone

from accounts.actors import ONLY_ADMINS, Actor, team_transaction
from accounts.models import Team
from brain.actions.limits import require_one_per_name, require_pins_to_fit
from brain.actions.standing import rejudge, start_afresh
from brain.alerts.sending import take_back_unsent
from brain.embeddings.filing import drop_vectors, file_words, owe_vectors, unfile_words
from brain.embeddings.reviewing import UNDER_REVIEW, file_for_review
from brain.models import Chat, Fact, ReviewVector, Source, Space, State, Version
from brain.recall.spaces import Access, SpaceState, access_of, keys_of
from brain.text.drafts import Draft, Kind
from brain.text.entries import entry_for
from foundation.refusals import Forbidden
from foundation.sql import insert_rows, update_rows

BATCH = 1000


@dataclass(frozen=True)
class Saved:
    fact: Fact
    masked: list[str]


class _Before(NamedTuple):
    is_known: bool
    version: int
    text: str
    fingerprint: str
    pinned: bool


@dataclass(frozen=True)
class Writer:
    """Exists only inside `writing`. The actions decide whether a change is allowed; this carries it out."""

    actor: Actor
    team: Team
    access: Access
    made_known: list[Fact] = field(default_factory=list)
    vectors_wait: int = 0  # seconds, for the facts that it creates

    def create(self, space: SpaceState, drafts: Sequence[Draft], *, state: State, action: str) -> list[Fact]:
        facts = [Fact(team_id=self.team.id, space_id=space.key) for _ in drafts]
        for fact, draft in zip(facts, drafts, strict=True):
            _apply(fact, draft, state, as_new=True)
            fact.created_at = draft.dated or fact.created_at
            fact.standing = fact.updated_at.timestamp() if state == State.KNOWN else 0
        insert_rows(facts)
        insert_rows([self._version(fact) for fact in facts])
        self.record(facts, action)
        if facts and state == State.KNOWN:
            file_words(facts)
            owe_vectors(facts, after_seconds=self.vectors_wait)
            self.revise(space.key, len(facts))
            self.made_known.extend(facts)
        elif state == State.WAITING and len(facts) == 1:  # a batch's are left to the worker
            file_for_review(facts)
        return facts

    def change(self, fact: Fact, *, draft: Draft | None = None, **how: Any) -> None:
        self.change_all([(fact, draft or fact.draft)], **how)

    def change_all(
        self,
        changes: Sequence[tuple[Fact, Draft]],
        *,
        state: State,
        action: str,
        to: SpaceState | None = None,
        after_version: int = 0,
        keep_standing: bool = False,
        **context: Any,
    ) -> None:
        """With `keep_standing`, a fact that comes back takes its old place in the prompt, as an undo should."""
        drafts = {fact.id: draft for fact, draft in changes}
        self._guard_pins(fact for fact, _ in changes)
        for origin, facts in _by_space(fact for fact, _ in changes):
            target, is_known = to.key if to else origin, state == State.KNOWN
            before = {fact.id: _before(fact) for fact in facts}
            known = [fact for fact in facts if fact.state == State.KNOWN]
            stays = is_known and target == origin
            same_vector = {fact.id for fact in known if stays and drafts[fact.id].text == fact.text}
            unfile_words(known)
            drop_vectors([fact for fact in known if fact.id not in same_vector])
            ReviewVector.objects.filter(fact__in=[fact for fact in facts if fact.state != State.KNOWN]).delete()
            for fact in facts:
                fact.version = max(fact.version, after_version)
                _apply(fact, drafts[fact.id], state, as_new=target != origin or bool(after_version))
                fact.space_id = target
            update_rows(facts)
            insert_rows([self._version(fact) for fact in facts if fact.version != before[fact.id].version])
            moved = {"from": str(self.access.by_key[origin].id)} if target != origin else {}
            self.record(facts, action, **moved, **context)
            if is_known:
                _restand(facts, before, keep_standing=keep_standing)
                file_words(facts)
                owe_vectors([fact for fact in facts if fact.id not in same_vector])
                self.made_known.extend(facts)
                self.revise(target, len(facts))
            elif state in UNDER_REVIEW:
                file_for_review(facts)
            if known:
                self.revise(origin, -len(known))

    def retire(self, facts: Sequence[Fact], *, replaced_by: Fact | None = None) -> None:
        """Forgets known facts, any number in a few statements."""
        self._take_out(facts)
        changes = {"state": State.FORGOTTEN, "terms": "", "replaced_by": replaced_by, "updated_at": timezone.now()}
        Fact.objects.filter(id__in=[fact.id for fact in facts]).update(**changes)
        self.record(facts, "fact.replaced" if replaced_by else "fact.forgotten")

    def erase(self, facts: Sequence[Fact]) -> None:
        self._take_out([fact for fact in facts if fact.state == State.KNOWN])
        self.record(facts, "fact.erased")
        for key in {fact.space_id for fact in facts}:  # the map also shows facts that were replaced
            self.revise(key)
        # A chat's title may give the fact away, and later proposals in the chat took it over.
        titled = Source.objects.filter(fact__in=facts).exclude(chat_title="")
        for chat, title in set(titled.values_list("chat", "chat_title")):
            Source.objects.filter(team=self.team, chat=chat, chat_title=title).update(chat_title="")
            Chat.objects.filter(id=chat, title=title).update(title="")
        if Fact.objects.filter(id__in=[fact.id for fact in facts]).delete()[0]:
            take_back_unsent(self.team.id)

    def record(self, facts: Sequence[Fact], action: str, **context: Any) -> None:
        personal = self.access.personal_key
        insert_rows(
            [
                self.actor.event(action, fact.uuid, private=fact.space_id == personal, version=fact.version, **context)
                for fact in facts
            ]
        )

    def revise(self, space_key: int, more_known: int = 0) -> None:
        Space.objects.filter(id=space_key).update(revision=F("revision") + 1, known=F("known") + more_known)

    def check(self) -> None:
        """Last of all, since a fact may make room for itself by what it replaces."""
        if not {fact.space_id for fact in self.made_known} <= set(keys_of(self.access.reviewed)):
            raise Forbidden(ONLY_ADMINS)
        self._guard_pins(self.made_known)
        for key in {fact.space_id for fact in self.made_known if fact.pinned}:
            require_pins_to_fit(key)
        require_one_per_name([fact for fact in self.made_known if fact.kind != Kind.FACT])

    def _take_out(self, known: Sequence[Fact]) -> None:
        self._guard_pins(known)
        for key, facts in _by_space(known):
            unfile_words(facts)
            drop_vectors(facts)
            self.revise(key, -len(facts))

    def _guard_pins(self, facts: Iterable[Fact]) -> None:
        pinned_in = {fact.space_id for fact in facts if fact.pinned and fact.state == State.KNOWN}
        if not pinned_in <= set(keys_of(self.access.kept)):
            raise Forbidden("Only the team's admins can pin a fact, or change one that is pinned.")

    def _version(self, fact: Fact) -> Version:
        content = fact.content | {"fingerprint": fact.fingerprint}
        return Version(
            team_id=self.team.id, fact_id=fact.id, number=fact.version, author_id=self.actor.person_id, **content
        )


@contextmanager
def writing(actor: Actor) -> Iterator[Writer]:
    with team_transaction(actor) as team:
        writer = Writer(actor, team, access_of(actor))
        yield writer
        writer.check()


def in_batches(
    actor: Actor, facts: QuerySet[Fact], change: Callable[[Writer, list[Fact]], None], *, keys: Sequence[int]
) -> int:
    """Changes those of `keys` that are still among `facts`, and says how many that was.

    Each batch commits by itself, so the team's other writes go on between.
    """
    done = 0
    for start in range(0, len(keys), BATCH):
        with writing(actor) as writer:
            batch = facts.filter(id__in=keys[start : start + BATCH], space__in=keys_of(writer.access.kept))
            change(writer, found := list(batch.defer(None).order_by("id")))
        done += len(found)
    return done


def _apply(fact: Fact, draft: Draft, state: State, *, as_new: bool) -> None:
    fact.updated_at = timezone.now()
    if as_new or draft != fact.draft:
        vars(fact).update(draft.content)
        fact.fingerprint = draft.fingerprint
        fact.take_keys(draft)
        fact.version += 1
    fact.terms = entry_for(draft) if state == State.KNOWN else ""
    fact.state, fact.replaced_by_id = state, None


def _before(fact: Fact) -> _Before:
    return _Before(fact.state == State.KNOWN, fact.version, fact.text, fact.fingerprint, fact.pinned)


def _restand(facts: list[Fact], before: dict[int, _Before], *, keep_standing: bool) -> None:
    fresh = []
    for fact in facts:
        was = before[fact.id]
        # A summary's fingerprint holds its topic, which can be renamed.
        is_reworded = fact.fingerprint != was.fingerprint and (fact.kind != Kind.SUMMARY or fact.text != was.text)
        if is_reworded or not (was.is_known or (keep_standing and fact.standing)):
            fresh.append(fact)
        elif fact.pinned != was.pinned:
            if fact.pinned:  # which overrules an earlier ruling that it is a dead end
                fact.reports.filter(is_ruling=True).update(is_open=False)
            rejudge(fact)
    start_afresh(fresh)


def _by_space(facts: Iterable[Fact]) -> Iterable[tuple[int, list[Fact]]]:
    grouped = defaultdict(list)
    for fact in facts:
        grouped[fact.space_id].append(fact)
    return grouped.items()
