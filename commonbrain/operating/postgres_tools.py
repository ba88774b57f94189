"""Runs Postgres's own client programs against our database."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from psycopg.pq import Conninfo

from commonbrain.embedded.programs import programs_folder

# Nothing that names a role, or that only a superuser could load. The cache describes processes that will be gone.
PORTABLE = ["--no-owner", "--no-privileges", "--no-comments", "--no-tablespaces", "--extension=vector"]
PORTABLE += [f"--exclude-table-data={settings.CACHES['default']['LOCATION']}"]


@contextmanager
def dumping(*options: str) -> Iterator[IO[bytes]]:
    """The database as it was at one moment. Writes go on meanwhile."""
    with running("pg_dump", "--no-password", *PORTABLE, *options, stdout=subprocess.PIPE) as process:
        assert process.stdout
        yield process.stdout


@contextmanager
def replacing_tables() -> Iterator[IO[bytes]]:
    """Drops every table and runs the SQL that is written to it, in one transaction that only a clean exit commits."""
    drops = [f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} CASCADE;" for table in tables()]
    # Terse, since an error's context would quote the row.
    options = ["--no-password", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse"]
    with running("psql", *options, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.stdin
        process.stdin.write("\n".join(["BEGIN;", "SET client_min_messages = error;", *drops, ""]).encode())
        process.stdin.flush()
        try:
            yield process.stdin
        except CommandError:
            # When psql gives up, whatever feeds it fails too, and psql's reason is the one to tell.
            process.communicate()
            if not process.returncode:
                raise
        else:
            process.stdin.write(b"\nCOMMIT;\n")


def tables() -> list[str]:
    return connection.introspection.table_names()


@contextmanager
def running(program: str, *arguments: str, **streams: Any) -> Iterator["subprocess.Popen[bytes]"]:
    command = [str(programs_folder(settings.CACHE_DIR) / program), *arguments]
    with tempfile.TemporaryFile("w+", errors="replace") as complaints:
        process = subprocess.Popen(command, env=_environment(), stderr=complaints, **streams)
        # A pipe breaks because the program has ended, and its status says how.
        with suppress(BrokenPipeError), process:
            yield process
        if process.returncode:
            complaints.seek(0)
            cause = complaints.readline().strip().removeprefix(f"{program}: error: ")
            raise CommandError(f"{program} failed: {cause.rstrip('.') or f'status {process.returncode}'}.")


def _environment() -> dict[str, str]:
    """Any user of the machine can read a command line, so the connection is given by libpq's variables."""
    variables = {option.keyword.decode(): option.envvar.decode() for option in Conninfo.get_defaults() if option.envvar}
    given = connection.get_connection_params()
    return os.environ | {variables[name]: str(value) for name, value in given.items() if name in variables and value}
