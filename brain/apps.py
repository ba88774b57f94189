from django.apps import AppConfig
from django.db.models.signals import post_save


class BrainConfig(AppConfig):
    name = "brain"

    def ready(self) -> None:
        from brain.models.spaces import create_team_space

        post_save.connect(create_team_space, sender="accounts.Team")
