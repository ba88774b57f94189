"""What the commands that delete share: they say what would happen, and do it only when told to."""

from collections.abc import Callable

from django.core.management import CommandError, CommandParser

from brain.actions.deleting import Preview
from commonbrain.management.base import DatabaseCommand


class DeletingCommand(DatabaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--yes", action="store_true", help="delete; without it, only say what would go")

    def show_then_delete(self, preview: Preview, delete: Callable[..., None], *, yes: bool) -> None:
        for heading, lines in preview.parts:
            self.stdout.write(f"{heading}:")
            for words, count in lines.items():
                self.stdout.write(f"  {words}" if count is None else f"  {words}: {count:,}")
        if preview.obstacle or not yes:
            raise CommandError(f"Nothing was deleted. {preview.obstacle or f'Add --yes to delete {preview.name}.'}")
        delete(typed=preview.name)
        self.stdout.write(f"Deleted {preview.name}.")
