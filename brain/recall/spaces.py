"""Which spaces an actor draws on. Every read of the memory starts here."""

from typing import NamedTuple
from uuid import UUID

from accounts.actors import Actor
from foundation.sql import fetch_prepared

_VISIBLE = "SELECT id, uuid, revision, known, graph_model FROM brain_space WHERE team_id = %s AND kind = 'team'"


class SpaceState(NamedTuple):
    """A space as it stands now. Any change to its facts gives a new value, so it is a safe key for a cache."""

    key: int
    id: UUID
    revision: int
    known: int
    graph_model: str


Spaces = tuple[SpaceState, ...]


def visible_spaces(actor: Actor) -> Spaces:
    return tuple(SpaceState(*row) for row in fetch_prepared(_VISIBLE, [actor.team_id]))


def keys_of(spaces: Spaces) -> list[int]:
    return [space.key for space in spaces]


def known_in(spaces: Spaces) -> int:
    return sum(space.known for space in spaces)
