import socket
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from accounts.actions.people import setup_link
from accounts.actors import Actor
from accounts.models import Team
from commonbrain.embedded.services import await_database, database, existing_database
from foundation.refusals import Refusal


class ProductCommand(BaseCommand):
    """Fails with one plain line. Django's checks import every page, so CI runs them and commands don't."""

    requires_system_checks = []
    suppressed_base_arguments = {"--version", "--verbosity", "--settings", "--pythonpath", "--traceback"}
    suppressed_base_arguments |= {"--no-color", "--force-color"}

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            with self.running():
                return super().execute(*args, **options)
        except (CommandError, Refusal) as error:
            sys.exit(str(error))

    def running(self) -> AbstractContextManager[None]:
        return nullcontext()


class DatabaseCommand(ProductCommand):
    """Runs on a migrated database, whether or not `serve` is running."""

    may_be_first = False  # whether an empty data folder gets a database, rather than being taken for a slip

    @contextmanager
    def running(self) -> Iterator[None]:
        with database() if self.may_be_first else existing_database():
            migrate()
            yield


def migrate() -> None:
    await_database(seconds=10)
    with connection.cursor() as cursor:
        # Two servers that start together take turns.
        cursor.execute("SELECT pg_advisory_lock(hashtext('migrate'))")
        if pending_migrations():
            pgvector_version()
            print("Preparing the database...", file=sys.stderr)
            try:
                call_command("migrate", verbosity=0)
            except DatabaseError as error:
                raise CommandError(
                    f"Postgres refused: {str(error).splitlines()[0]}. The role must own the database, "
                    "in which a superuser has run CREATE EXTENSION vector."
                ) from None
        cursor.execute("SELECT pg_advisory_unlock(hashtext('migrate'))")


def pending_migrations() -> int:
    executor = MigrationExecutor(connection)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def pgvector_version() -> str:
    """Refuses a Postgres whose pgvector is missing or too old."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT version FROM pg_available_extensions, coalesce(installed_version, default_version) version "
            "WHERE name = 'vector' AND string_to_array(version, '.')::int[] >= '{0,8}'"
        )
        if found := cursor.fetchone():
            return found[0]
    raise CommandError("This Postgres needs the pgvector extension, version 0.8 or later.")


def system_actor(slug: str) -> Actor:
    if team := Team.objects.filter(slug=slug).first():
        return Actor.system(team.id)
    raise CommandError(f"There is no team {slug}. `commonbrain stats` lists them.")


def setup_notice() -> str:
    link = setup_link()
    return f"Make the first owner and team here (the link works once):\n\n    {link}\n" if link else ""


def add_address_arguments(parser: CommandParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="the port to listen on (default: %(default)s)")


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0].lower()
        raise CommandError(f"Can't listen on {host}, port {port}: {cause}. Choose another with --port.") from None
