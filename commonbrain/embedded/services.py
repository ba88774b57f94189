"""Starts whichever of Postgres and Redis the operator has not supplied."""

import socket
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import OperationalError, connection

from commonbrain.embedded.postgres import start_postgres
from commonbrain.embedded.programs import programs_folder
from commonbrain.embedded.supervisor import Child, FolderInUse, Supervisor, wait_until
from commonbrain.folders import make_private


def start_redis(supervisor: Supervisor, programs: Path, sockets: Path) -> None:
    path = make_private(sockets) / "redis.sock"
    # Redis only wakes the workers, so it keeps nothing on disk.
    options = [
        "--port",
        "0",
        "--unixsocket",
        str(path),
        "--unixsocketperm",
        "600",
        "--save",
        "",
        "--loglevel",
        "warning",
    ]
    server = Child(
        "Redis server",
        [programs / "redis-server", *options],
        log=supervisor.data / "redis.log",
        options={"cwd": sockets, "env": {"LC_ALL": "C"}},
    )
    supervisor.start(server)
    supervisor.await_ready(server, lambda: _accepts(path))


def start_services(supervisor: Supervisor) -> None:
    if settings.EMBEDDED_POSTGRES:
        start_postgres(supervisor, programs_folder(settings.CACHE_DIR), settings.SOCKET_DIR)
    if settings.EMBEDDED_REDIS:
        start_redis(supervisor, programs_folder(settings.CACHE_DIR), settings.SOCKET_DIR)
    supervisor.callback(connection.close)


@contextmanager
def database() -> Iterator[bool]:
    """For commands that must work whether or not `serve` is running. Gives True if it had to start Postgres."""
    with ExitStack() as running:
        is_started_here = False
        if settings.EMBEDDED_POSTGRES:
            with suppress(FolderInUse):
                start_services(running.enter_context(Supervisor(make_private(settings.DATA_DIR))))
                is_started_here = True
        yield is_started_here


def existing_database() -> AbstractContextManager[bool]:
    """For commands that would mislead if a wrong folder got them a new, empty database."""
    if settings.EMBEDDED_POSTGRES and not (settings.DATA_DIR / "postgres/data").exists():
        raise CommandError(
            f"There is no database in {settings.DATA_DIR}. Set COMMONBRAIN_DATA_DIR or DATABASE_URL as for `serve`."
        )
    return database()


def await_database(*, seconds: float) -> None:
    errors = []

    def connects() -> bool:
        try:
            connection.ensure_connection()
        except OperationalError as error:
            errors.append(str(error).splitlines()[0])
        return connection.connection is not None

    if not wait_until(connects, seconds=seconds):
        raise CommandError(f"Can't connect to Postgres: {errors[-1]}")


def _accepts(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0
