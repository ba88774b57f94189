import http.client
import os
import shutil
import signal
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.db import connection

import commonbrain
from commonbrain.embedded.services import start_services
from commonbrain.embedded.supervisor import Child, Supervisor
from commonbrain.folders import make_private
from commonbrain.management.base import ProductCommand, add_address_arguments, listen, migrate, setup_notice

MODEL_PATIENCE_SECONDS = 20
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Command(ProductCommand):
    help = "Runs the web server, the worker and the scheduler, and Postgres and Redis unless you have your own."

    def add_arguments(self, parser: CommandParser) -> None:
        add_address_arguments(parser)
        parser.add_argument("--demo", action="store_true", help="add a demo team, and print how to enter it")

    def handle(self, *args: Any, host: str, port: int, demo: bool, **options: Any) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if stop != signal.SIGHUP or signal.getsignal(stop) != signal.SIG_IGN:  # nohup has its way
                signal.signal(stop, _begin_stopping)
        with suppress(KeyboardInterrupt), Supervisor(make_private(settings.DATA_DIR)) as supervisor:
            listener = supervisor.enter_context(listen(host, port))
            own_host, port = _EVERY_ADDRESS.get(host, host), listener.getsockname()[1]
            address = f"http://[{own_host}]:{port}" if ":" in own_host else f"http://{own_host}:{port}"
            if not settings.PUBLIC_URL_IS_SET:
                settings.PUBLIC_URL = address
                settings.ADDRESS_FILE.write_text(settings.PUBLIC_URL)
            start_services(supervisor)
            migrate()
            notices = [setup_notice(), _demo_notice() if demo else "", _model_notice()]
            if host in _EVERY_ADDRESS and not settings.PUBLIC_URL_IS_SET:
                notices.append("To let other machines in, set COMMONBRAIN_PUBLIC_URL to the address they will use.\n")
            connection.close()

            if settings.OPERATING.metrics_token:
                _share_metrics()
            webs = [_own_command("web", listener=listener) for _ in range(settings.WEB_PROCESSES)]
            backups = [_own_command("backup", "--on-schedule")] if settings.OPERATING.backup_folder else []
            supervisor.start(*webs, _own_command("worker"), _own_command("scheduler"), *backups)
            supervisor.await_ready(webs[0], lambda: _answers(own_host, port))
            print(f"\nCommonbrain is running at {address}, with its data in {settings.DATA_DIR}.\n")
            if address != settings.PUBLIC_URL:
                print(f"Its public address is {settings.PUBLIC_URL}.\n")
            print(*filter(None, notices), "Press Ctrl-C to stop.", sep="\n", flush=True)
            supervisor.watch()


def _begin_stopping(*_: object) -> None:
    # A second Ctrl-C must not cut the shutdown short and leave a child behind.
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt


def _share_metrics() -> None:
    """Each web process counts in a file of its own there, and whichever is scraped adds them up."""
    folder = settings.DATA_DIR / "metrics"
    shutil.rmtree(folder, ignore_errors=True)
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(make_private(folder))


def _own_command(name: str, *arguments: str, listener: socket.socket | None = None) -> Child:
    shared = [listener.fileno()] if listener else []
    # From a checkout the package is not installed, and the current folder must not shadow it.
    search_path = [str(Path(commonbrain.__file__).parent.parent), os.environ.get("PYTHONPATH", "")]
    return Child(
        name,
        [sys.executable, "-P", "-m", "commonbrain", name, *arguments, *(f"--socket={each}" for each in shared)],
        keep_open=shared,
        options={"env": os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, search_path))}},
    )


def _answers(host: str, port: int) -> bool:
    probe = http.client.HTTPConnection(host, port, timeout=1)
    try:
        probe.request("GET", "/healthz", headers={"Host": "localhost"})
        return probe.getresponse().status == 200
    except OSError:
        return False
    finally:
        probe.close()


def _model_notice() -> str:
    from brain.embeddings.condition import model_condition
    from brain.embeddings.state import is_remote
    from brain.embeddings.tending import is_installable, tend_model

    def tend() -> None:
        tend_model()
        connection.close()

    if not (is_remote() or is_installable()):
        return ""
    print(f"Getting the embedding model {settings.EMBEDDING_MODEL} ready...", file=sys.stderr)
    tending = threading.Thread(target=tend, daemon=True)
    tending.start()
    tending.join(MODEL_PATIENCE_SECONDS)
    if not (is_remote() or is_installable()):  # asking further would load the model into this process
        return ""
    condition = model_condition()
    return f"{condition.similarity.label} {condition.cause}\n"


def _demo_notice() -> str:
    from accounts.actions.demo import entry_link
    from brain.actions.demo import ensure_demo

    links = [f"    {member.person.name}: {entry_link(member)}" for member in ensure_demo()]
    return "\n".join(["Enter the demo team (its admin can delete it with one click):\n", *links, ""])
