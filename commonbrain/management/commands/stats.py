import json
from typing import Any

from django.core.management import CommandError, CommandParser

from commonbrain.embedded.services import await_database, existing_database
from commonbrain.management.base import ProductCommand, pending_migrations
from commonbrain.operating.sizes import in_megabytes, sizes


class Command(ProductCommand):
    help = "Counts people, agents, facts and disk, for each team and in all."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        with existing_database():
            await_database(seconds=5)
            if pending_migrations():
                raise CommandError("This database is not migrated. Run `commonbrain prepare`.")
            found = sizes()
        self.stdout.write(json.dumps(found, indent=2) if options["json"] else _table(found))


def _table(found: dict[str, Any]) -> str:
    counts = [name for name in found["total"] if name != "disk_bytes"]
    rows = [["Team", *map(str.title, counts), "Disk"]]
    for row in [*found["teams"], {"team": "In all", **found["total"]}]:
        rows.append([row["team"], *(f"{row[name]:,}" for name in counts), in_megabytes(row["disk_bytes"])])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join([team.ljust(first), *map(str.rjust, cells, widths)]) for team, *cells in rows)
