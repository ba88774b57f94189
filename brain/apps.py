from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_save


class BrainConfig(AppConfig):
    name = "brain"

    def ready(self) -> None:
        post_save.connect(give_team_a_memory, sender="accounts.Team")
        post_save.connect(give_agent_a_space, sender="accounts.Agent")
        post_save.connect(give_member_a_space, sender="accounts.Membership")


def give_team_a_memory(instance: Any, created: bool, raw: bool, **signal: Any) -> None:
    from brain.models import Alert, Preferences, SpaceKind

    if created and not raw:
        instance.spaces.create(kind=SpaceKind.TEAM, name=SpaceKind.TEAM.label)
        Preferences.objects.create(team=instance)
        Alert.objects.bulk_create(Alert(team=instance, channel=channel) for channel in Alert.Channel)


def give_agent_a_space(instance: Any, created: bool, raw: bool, **signal: Any) -> None:
    from brain.models import SpaceKind

    if created and not raw:
        instance.team.spaces.create(kind=SpaceKind.AGENT, name=instance.name, agent=instance)


def give_member_a_space(instance: Any, created: bool, raw: bool, **signal: Any) -> None:
    """Someone who comes back in time finds their space as they left it."""
    from brain.models import SpaceKind

    if created and not raw:
        own = {"kind": SpaceKind.PERSONAL, "name": SpaceKind.PERSONAL.label, "delete_at": None}
        instance.team.spaces.update_or_create(person=instance.person, defaults=own)
