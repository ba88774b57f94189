"""What an actor may do in which space. Every read and write of the memory starts here."""

import json
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from accounts.actors import ONLY_ADMINS, Actor
from accounts.models import Scope
from accounts.tokens import holder_of
from brain.models import SpaceKind
from brain.text.fingerprints import fold_case
from brain.text.settings import FADE_DAYS, Recall, overridden
from foundation.refusals import Conflict, Forbidden, NotFound
from foundation.sql import fetch_prepared

EVERY_SPACE = "all"

# Nobody else's personal space is even read. As one text, the answer is a quick key for a cache.
_SPACES = """
    WITH seat AS MATERIALIZED (SELECT space_id, is_reviewer FROM brain_seat WHERE membership_id = {membership})
    SELECT json_agg(
        json_build_array(id, uuid, revision, known, graph_model, kind, name, settings, is_drawn, is_reviewer)
    )::text FROM (
        SELECT * FROM brain_space WHERE team_id = {team} AND person_id IS NULL
        UNION ALL SELECT * FROM brain_space WHERE team_id = {team} AND person_id = {person}
    ) space
    LEFT JOIN seat ON seat.space_id = space.id,
    LATERAL (SELECT kind IN ('team', 'personal') OR space_id IS NOT NULL OR agent_id = {agent} AS is_drawn) drawn
    WHERE is_drawn OR {may_see_more}
"""
_OF_ACTOR = _SPACES.format(
    membership="(SELECT id FROM accounts_membership WHERE team_id = %(team)s AND person_id = %(person)s)",
    team="%(team)s",
    person="%(person)s",
    agent="%(agent)s",
    may_see_more="%(sees_all)s",
)
_OF_TOKEN = _SPACES.format(
    membership="m.id", team="m.team_id", person="m.person_id", agent="c.agent_id", may_see_more="c.scope = 'admin'"
)


@dataclass(frozen=True, slots=True)
class Caller(Actor):
    """An actor with their spaces as they stood when this request's token was checked."""

    spaces: str | None = field(default=None, compare=False, repr=False)


class SpaceState(NamedTuple):
    """A space as it stands now. Any change to its facts gives a new value, so it is a safe key for a cache."""

    key: int
    id: UUID
    revision: int
    known: int
    graph_model: str
    kind: str
    name: str

    @property
    def handle(self) -> str:
        """What the doors call it."""
        return self.kind if self.kind in ("team", "personal") else str(self.id)

    @property
    def portable_name(self) -> str:
        """One that another team or server understands too."""
        return {"group": self.name, "agent": f"agent:{self.name}"}.get(self.kind, self.kind)

    @property
    def is_personal(self) -> bool:
        return self.kind == "personal"


Spaces = tuple[SpaceState, ...]


@dataclass(frozen=True)
class Access:
    visible: Spaces  # whose known facts it may list and fetch
    drawn: Spaces  # what its prompts and searches draw on
    reviewed: Spaces  # whose proposals it decides
    kept: Spaces  # whose known facts it adds, edits, pins and forgets
    personal_key: int | None  # of its person's own space, even while that is out of sight
    recall: Recall
    fade_days: int
    is_paused: bool  # for this actor, which a person at a browser never is
    is_team_paused: bool

    @cached_property
    def by_key(self) -> dict[int, SpaceState]:
        return {space.key: space for space in self.visible}

    def named(self, name: str) -> SpaceState:
        """By `team` (the default), `personal`, `agent` (the caller's), an id, a group's name or `agent:NAME`."""
        wanted = fold_case(name.strip()) or SpaceKind.TEAM
        if wanted in ("team", "personal", "agent"):
            found = [
                space for space in self.visible if space.kind == wanted and (wanted != "agent" or space in self.drawn)
            ]
        else:
            by_id = [space for space in self.visible if wanted == str(space.id)]
            found = by_id or [space for space in self.visible if wanted == fold_case(space.portable_name)]
        if found:
            return found[0]
        self.require_unpaused()
        groups = [space.name for space in self.drawn if space.kind == SpaceKind.GROUP]
        raise NotFound("space", f"Yours are: {', '.join(['team', 'personal', 'agent', *groups])}.")

    def chosen(self, name: str, *, default: Spaces) -> Spaces:
        """The spaces to read. Those with nothing known are left out, so that callers share their caches."""
        spaces = self.visible if name == EVERY_SPACE else (self.named(name),) if name else default
        return tuple(space for space in spaces if space.known)

    def served(self, name: str) -> Spaces:
        """For a prompt or a search."""
        return () if self.is_paused else self.chosen(name, default=self.drawn)

    def reviewed_space(self, name: str) -> SpaceState:
        return _among(self.named(name), self.reviewed)

    def kept_space(self, name: str) -> SpaceState:
        return _among(self.named(name), self.kept)

    def require_unpaused(self) -> None:
        if self.is_paused:
            raise Conflict("An admin has paused the memory. Go on without it.", code="paused")


def actor_for_token(secret: str) -> Caller | None:
    if not (found := holder_of(secret, along=_OF_TOKEN)):
        return None
    actor, spaces = found
    return Caller(actor.team_id, actor.person_id, actor.role, actor.scope, actor.agent_id, spaces)


def access_of(actor: Actor) -> Access:
    who = {"team": actor.team_id, "person": actor.person_id, "agent": actor.agent_id, "sees_all": _sees_all(actor)}
    return _access(actor, fetch_prepared(_OF_ACTOR, who)[0][0])


def access_on_arrival(actor: Actor) -> Access:
    """For a request that has changed nothing. It saves a trip to Postgres, a twentieth of a search's time."""
    return _access(actor, actor.spaces) if isinstance(actor, Caller) else access_of(actor)


def visible_spaces(actor: Actor) -> Spaces:
    return access_of(actor).visible


def keys_of(spaces: Spaces) -> list[int]:
    return [space.key for space in spaces]


def known_in(spaces: Spaces) -> int:
    return sum(space.known for space in spaces)


def _sees_all(actor: Actor) -> bool:
    return actor.is_admin or actor.is_system


@lru_cache(maxsize=1024)
def _access(actor: Actor, spaces: str | None) -> Access:
    order, rows = list(SpaceKind), json.loads(spaces or "[]")
    rows.sort(key=lambda row: (order.index(row[5]), row[6].lower()))
    visible, drawn, reviewed, kept = [], [], [], []
    settings: dict[str, Any] = {}
    is_paused = False
    for key, id, *state, chosen, is_drawn, is_reviewer in rows:
        if not (is_drawn or _sees_all(actor)):
            continue
        visible.append(space := SpaceState(key, UUID(id), *state))
        if is_drawn:
            drawn.append(space)
            settings |= chosen
            is_paused = is_paused or bool(settings.get("paused") and actor.agent_id)
        if actor.scope == Scope.ADMIN and (actor.is_admin or space.is_personal):
            kept.append(space)
        if space in kept or (actor.scope == Scope.ADMIN and is_reviewer):
            reviewed.append(space)
    personal_key = next((space.key for space in visible if space.is_personal), None)
    if is_paused and actor.scope != Scope.ADMIN:
        drawn, visible = [], []
    return Access(
        tuple(visible),
        tuple(drawn),
        tuple(reviewed),
        tuple(kept),
        personal_key,
        overridden(Recall(), settings),
        settings.get("fade_days", FADE_DAYS),
        is_paused,
        bool(settings.get("paused")),
    )


def _among(space: SpaceState, allowed: Spaces) -> SpaceState:
    if space not in allowed:
        raise Forbidden(ONLY_ADMINS)
    return space
