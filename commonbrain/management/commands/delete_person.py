from functools import partial
from typing import Any

from django.core.management import CommandParser

from accounts.actions.people import person_at
from brain.actions.deleting import delete_person, preview_person
from commonbrain.management.deleting import DeletingCommand


class Command(DeletingCommand):
    help = "Deletes a person's account. Approved facts stay, unnamed. It can't be undone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", metavar="ADDRESS")
        super().add_arguments(parser)

    def handle(self, *args: Any, email: str, yes: bool, **options: Any) -> None:
        person = person_at(email)
        self.show_then_delete(preview_person(person), partial(delete_person, person), yes=yes)
