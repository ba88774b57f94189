from functools import partial
from typing import Any

from django.core.management import CommandParser

from brain.actions.deleting import delete_team, preview_team
from commonbrain.management.base import system_actor
from commonbrain.management.deleting import DeletingCommand


class Command(DeletingCommand):
    help = "Deletes a team with all its memory. It can't be undone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--team", required=True, metavar="SLUG")
        super().add_arguments(parser)

    def handle(self, *args: Any, team: str, yes: bool, **options: Any) -> None:
        actor = system_actor(team)
        self.show_then_delete(preview_team(actor), partial(delete_team, actor), yes=yes)
