from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_save


class BrainConfig(AppConfig):
    name = "brain"

    def ready(self) -> None:
        post_save.connect(give_team_a_memory, sender="accounts.Team")


def give_team_a_memory(instance: Any, created: bool, raw: bool, **signal: Any) -> None:
    from brain.models import Alert, Preferences, Space

    if created and not raw:
        Space.objects.create(team=instance, kind=Space.Kind.TEAM)
        Preferences.objects.create(team=instance)
        Alert.objects.bulk_create(Alert(team=instance, channel=channel) for channel in Alert.Channel)
