"""A private Postgres, reached only through a Unix socket in a folder that nobody else can enter."""

import os
import pwd
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Any

import psycopg
from django.core.management import CommandError

from commonbrain.embedded.supervisor import Child, Supervisor
from commonbrain.folders import make_private

NAME = "commonbrain"
SETTINGS = {
    "listen_addresses": "",
    "port": 5432,
    "shared_buffers": "256MB",
    "maintenance_work_mem": "256MB",  # an HNSW index is built several times faster in memory
    "max_parallel_maintenance_workers": 0,  # a parallel build needs more shared memory than containers give
    "random_page_cost": 1.1,
    "autovacuum_naptime": "10s",  # index-only scans need a vacuum after a load
    # A statement, a constraint's detail or the error of a failed cast would put a fact's text in the log.
    "log_min_messages": "log",
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


def start_postgres(supervisor: Supervisor, programs: Path, sockets: Path) -> None:
    home, sockets = supervisor.data / "postgres", make_private(sockets) / "postgres"
    (home_path, sockets_path), options = _hand_over(supervisor, home, sockets)
    descriptors = options.pop("pass_fds")
    if not (home / "data").exists():
        # Made under another name, so that an interrupted first start leaves nothing half done.
        shutil.rmtree(home / "new", ignore_errors=True)
        command = [str(programs / "initdb"), "-D", f"{home_path}/new", "-U", NAME, "--auth-local=trust"]
        command += ["--auth-host=reject", "--encoding=UTF8", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        made = subprocess.run([*command, "--locale=C"], capture_output=True, text=True, pass_fds=descriptors, **options)
        if made.returncode:
            raise CommandError(f"Postgres could not make its data folder: {made.stderr.strip()}")
        (home / "new").rename(home / "data")
    # No earlier server is alive (the supervisor's lock says so), but its pid may be in use again.
    (home / "data/postmaster.pid").unlink(missing_ok=True)
    (sockets / ".s.PGSQL.5432.lock").unlink(missing_ok=True)
    settings = [f"--{name}={value}" for name, value in {**SETTINGS, "unix_socket_directories": sockets_path}.items()]
    server = Child(
        "database",
        [programs / "postgres", "-D", f"{home_path}/data", *settings],
        stop_signal=signal.SIGINT,
        keep_open=descriptors,
        log=supervisor.data / "postgres.log",
        options=options,
    )
    supervisor.start(server)
    supervisor.await_ready(server, lambda: _create_database(sockets))


def _hand_over(supervisor: Supervisor, *folders: Path) -> tuple[list[str], dict[str, Any]]:
    """The paths by which Postgres reaches `folders`, and the options that run it as a user it accepts."""
    for folder in folders:
        folder.mkdir(mode=0o700, exist_ok=True)
    options: dict[str, Any] = {"cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": "C"}, "pass_fds": []}
    if os.geteuid() != 0:
        return [str(folder) for folder in folders], options
    # Postgres refuses root, and no other user can get past root's private folders by name.
    # So it is handed its own folders open, and those above them stay closed.
    user = pwd.getpwnam("nobody")
    for folder in folders:
        os.chown(folder, user.pw_uid, user.pw_gid)
        options["pass_fds"].append(os.open(folder, os.O_RDONLY))
        supervisor.callback(os.close, options["pass_fds"][-1])
    paths = [f"/proc/self/fd/{descriptor}" for descriptor in options["pass_fds"]]
    return paths, options | {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}


def _create_database(sockets: Path) -> bool:
    """False while the server is still starting."""
    try:
        connection = psycopg.connect(host=str(sockets), port=5432, user=NAME, dbname="postgres", autocommit=True)
    except psycopg.OperationalError:
        return False
    with connection:
        if not connection.execute("SELECT 1 FROM pg_database WHERE datname = %s", [NAME]).fetchone():
            connection.execute(f"CREATE DATABASE {NAME}")
    return True
