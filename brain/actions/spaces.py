"""Groups and their seats, recall settings, and clearing a space."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from accounts import directory
from accounts.actors import Actor
from accounts.models.people import NAME_LIMIT
from brain.actions.changes import Writer, in_batches, writing
from brain.models import Fact, Seat, Space, SpaceKind, State
from brain.recall.groups import Contents, contents_of, seats_in
from brain.recall.spaces import EVERY_SPACE, SpaceState
from brain.text.fingerprints import fold_case
from brain.text.settings import accept_settings
from foundation.refusals import Conflict, Invalid
from foundation.text.intake import accept_name

MOST_GROUPS = 500
_RESERVED = {EVERY_SPACE, *SpaceKind.values, *map(fold_case, SpaceKind.labels)}


def create_group(actor: Actor, *, name: str, people: Collection[str] = (), reviewers: Collection[str] = ()) -> UUID:
    actor.require_admin()
    with writing(actor) as writer:
        if writer.team.spaces.filter(kind=SpaceKind.GROUP).count() >= MOST_GROUPS:
            raise Conflict(f"A team can have {MOST_GROUPS} groups at most.", code="group_limit")
        group = writer.team.spaces.create(kind=SpaceKind.GROUP, name=_free_name(writer, name))
        _seat(writer, group.id, people, reviewers)
        actor.event("space.group_created", group.uuid).save()
    return group.uuid


def change_group(
    actor: Actor,
    space: str,
    *,
    name: str | None = None,
    people: Collection[str] | None = None,
    reviewers: Collection[str] | None = None,
) -> UUID:
    """`people` and `reviewers` are whole lists of addresses. A reviewer is in the group."""
    actor.require_admin()
    with writing(actor) as writer:
        group = _group(writer, space)
        if name is not None:
            Space.objects.filter(id=group.key).update(name=_free_name(writer, name, own=group.key))
        seats = dict(Seat.objects.filter(space=group.key).values_list("membership__person__email", "is_reviewer"))
        people = list(seats) if people is None else [address.strip().lower() for address in people]
        reviewers = [address for address in people if seats.get(address)] if reviewers is None else reviewers
        _seat(writer, group.key, people, reviewers)
        actor.event("space.group_changed", group.id).save()
    return group.id


def change_seats(actor: Actor, space: str, *, name: str, seats: dict[str, str]) -> None:
    """Only these people's, by address: "member", "reviewer" or "" for none. So a stale page puts nobody back."""
    actor.require_admin()
    with writing(actor):
        now = {
            seat.membership.person.email: "reviewer" if seat.is_reviewer else "member"
            for seat in seats_in(actor, space)
        }
        wanted = now | seats
        people, reviewers = (
            [address for address in wanted if wanted[address] == role] for role in ("member", "reviewer")
        )
        change_group(actor, space, name=name, people=people, reviewers=reviewers)


def clear_space(actor: Actor, space: str, *, mark: str, erase: bool = False) -> Contents:
    """Forgets what is known there or, with `erase`, erases all that it holds. `mark` is from `contents_of`."""
    with writing(actor):
        contents = contents_of(actor, space)
        if contents.mark != mark:
            raise Conflict("The space has changed since you saw what would go. Look again.", code="stale_version")
        going = Fact.objects.filter(space=contents.space.key, **{} if erase else {"state": State.KNOWN})
        keys = list(going.values_list("id", flat=True))
        actor.event("space.cleared", contents.space.id, private=contents.space.is_personal).save()
    in_batches(actor, going, Writer.erase if erase else Writer.retire, keys=keys)
    return contents


def delete_group(actor: Actor, space: str, *, mark: str) -> None:
    actor.require_admin()
    with writing(actor) as writer:
        group = _group(writer, space)
    clear_space(actor, group.handle, mark=mark, erase=True)
    with writing(actor):
        if Fact.objects.filter(space=group.key).exists():
            raise Conflict("Something came into the group while it was cleared. Look again.", code="stale_version")
        Space.objects.filter(id=group.key).delete()
        actor.event("space.group_deleted", group.id).save()


def change_recall(actor: Actor, space: str, **choices: Any) -> dict[str, Any]:
    """For the team or one agent. None takes a choice back."""
    actor.require_admin()
    with writing(actor) as writer:
        row = Space.objects.get(id=writer.access.named(space).key)
        if row.kind not in (SpaceKind.TEAM, SpaceKind.AGENT):
            raise Invalid("space", "Only the team and its agents have recall settings.")
        if row.kind == SpaceKind.AGENT and choices.get("fade_days"):
            raise Invalid("fade_days", "This is set for the whole team.")
        was_paused = bool(row.settings.get("paused"))
        merged = row.settings | accept_settings(**choices)
        row.settings = {name: value for name, value in merged.items() if value is not None}
        row.save(update_fields=["settings"])
        is_paused = bool(row.settings.get("paused"))
        action = "recall_changed" if is_paused == was_paused else "paused" if is_paused else "resumed"
        actor.event(f"space.{action}", row.uuid).save()
    return row.settings


def _group(writer: Writer, space: str) -> SpaceState:
    group = writer.access.named(space)
    if group.kind != SpaceKind.GROUP:
        raise Invalid("space", "This is not a group.")
    return group


def _free_name(writer: Writer, name: str, *, own: int = 0) -> str:
    name = accept_name("name", name, limit=NAME_LIMIT)
    others = {fold_case(space.portable_name) for space in writer.access.visible if space.key != own}
    if fold_case(name).partition(":")[0] in _RESERVED or fold_case(name) in others:
        raise Invalid("name", "Another space goes by this name.")
    return name


def _seat(writer: Writer, key: int, people: Collection[str], reviewers: Collection[str]) -> None:
    members = {member.person.email: member for member in directory.members(writer.actor)}
    wanted = {address.strip().lower(): False for address in people}
    wanted |= {address.strip().lower(): True for address in reviewers}
    if strangers := len(wanted.keys() - members.keys()):
        raise Invalid("people", f"{strangers} of these addresses are not in the team. Invite them first.")
    Seat.objects.filter(space=key).delete()
    Seat.objects.bulk_create(
        Seat(team=writer.team, space_id=key, membership=members[address], is_reviewer=reviews)
        for address, reviews in wanted.items()
    )
