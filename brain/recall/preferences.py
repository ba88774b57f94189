from typing import TypedDict

from accounts import directory
from accounts.actors import Actor
from brain.models import Alert, Preferences


class Settings(TypedDict):
    webhook_url: str
    webhook_secret: str
    webhook_error: str
    mail_me: bool
    gaps: bool
    capture: bool
    upkeep: bool


def preferences(actor: Actor) -> Preferences:
    actor.require_admin()
    return Preferences.objects.get(team=actor.team_id)


def gaps_are_on(actor: Actor) -> bool:
    """For every member: people must know that their searches may be shown."""
    return Preferences.objects.filter(team=actor.team_id, gaps_since__isnull=False).exists()


def settings_for(actor: Actor) -> Settings:
    chosen = preferences(actor)
    return {
        "webhook_url": chosen.webhook_url,
        "webhook_secret": chosen.webhook_secret,
        "webhook_error": Alert.objects.get(team=actor.team_id, channel=Alert.Channel.WEBHOOK).last_error,
        "mail_me": directory.own_membership(actor).mail_when_waiting,
        "gaps": chosen.gaps_since is not None,
        "capture": chosen.captures,
        "upkeep": chosen.upkeeps,
    }
