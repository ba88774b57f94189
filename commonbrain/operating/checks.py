"""What `doctor` looks at. A line that is not well says how to mend it."""

import shutil
from collections.abc import Iterator
from datetime import timedelta
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

import urllib3
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from accounts.models import OutgoingMail
from brain.actions.drafting import trial_of_model
from brain.drafting.model import has_model
from brain.embeddings.condition import Similarity, model_condition
from brain.embeddings.model import current_embedder
from brain.models import Alert, VectorJob
from commonbrain.embedded.services import await_database
from commonbrain.management.base import pending_migrations, pgvector_version
from commonbrain.operating import schedule
from commonbrain.operating.entries import disagreeing_spaces
from commonbrain.operating.owed import owed_work
from commonbrain.operating.parts import MODEL_IS_WELL, redis_answers
from commonbrain.operating.pulse import LASTS_SECONDS, has_pulse
from commonbrain.operating.sizes import database_bytes, in_megabytes
from foundation.endpoints import CallFailed
from foundation.links import LOOPBACK_HOSTS
from foundation.refusals import Refusal

OVERDUE_SECONDS = 300
LEAST_FREE_BYTES = 500_000_000


class Line(NamedTuple):
    level: Literal["ok", "note", "FAULT"]
    subject: str
    says: str


def examine(*, is_stopped: bool) -> Iterator[Line]:
    """`is_stopped` is true when `serve` is known not to be running."""
    database = list(_database())
    yield from database
    is_readable = all(line.level == "ok" for line in database)
    if is_stopped:
        yield Line("FAULT", "Server", "It is not running. Start it with `commonbrain serve`.")
    else:
        yield from _processes(is_readable=is_readable)
        yield _public_address()
    yield from _disks()
    yield _background_model()
    if is_readable:
        yield _embedding_model()
        yield from _owed_work()
        yield _search_entries()
        yield _last_backup()


def _database() -> Iterator[Line]:
    try:
        await_database(seconds=0)
    except CommandError as error:
        mend = f"See {settings.DATA_DIR}/postgres.log." if settings.EMBEDDED_POSTGRES else "Check DATABASE_URL."
        yield Line("FAULT", "Postgres", f"{error}. {mend}")
        return
    yield Line(
        "ok",
        "Postgres",
        f"Version {connection.connection.info.server_version // 10000}, {in_megabytes(database_bytes())}.",
    )
    try:
        yield Line("ok", "pgvector", f"Version {pgvector_version()}.")
    except CommandError as error:
        yield Line("FAULT", "pgvector", f"{error} Install it, or run ALTER EXTENSION vector UPDATE.")
    if pending := pending_migrations():
        yield Line("FAULT", "Migrations", f"{pending} not applied. Take a backup, then run `commonbrain prepare`.")
    else:
        yield Line("ok", "Migrations", "All applied.")


def _processes(*, is_readable: bool) -> Iterator[Line]:
    if is_fed := redis_answers():
        yield Line("ok", "Redis", "It answers.")
    else:
        mend = f"See {settings.DATA_DIR}/redis.log." if settings.EMBEDDED_REDIS else "Start it, or check REDIS_URL."
        yield Line("FAULT", "Redis", f"It does not answer. {mend}")
    for part in ("scheduler", "worker") if is_readable else ():
        if has_pulse(part):
            yield Line("ok", part.title(), "At work.")
            continue
        mend = f"Start `commonbrain {part}`, or restart `serve`." if is_fed else "Mend the fault above first."
        yield Line("FAULT", part.title(), f"No sign of it in the last {LASTS_SECONDS} s. {mend}")
        is_fed = False


def _public_address() -> Line:
    subject, url = "Public address", settings.PUBLIC_URL
    mend = "Check that the web server and its proxy run, and that COMMONBRAIN_PUBLIC_URL is their address."
    try:
        answer = urllib3.request("GET", f"{url}/healthz", timeout=5, retries=False, redirect=False)
    except urllib3.exceptions.SSLError:
        return Line("FAULT", subject, f"{url} has no certificate that is trusted here. Renew it, or set SSL_CERT_FILE.")
    except urllib3.exceptions.HTTPError:
        return Line("FAULT", subject, f"{url} can't be reached from here. {mend}")
    if (answer.status, answer.data) != (200, b"ok\n"):
        return Line("FAULT", subject, f"{url}/healthz did not answer “ok” (status {answer.status}). {mend}")
    if url.startswith("http:") and urlsplit(url).hostname not in LOOPBACK_HOSTS:
        return Line("note", subject, f"{url} carries passwords and tokens unencrypted. Put an HTTPS proxy in front.")
    return Line("ok", subject, f"{url} answers.")


def _disks() -> Iterator[Line]:
    for folder in (settings.DATA_DIR, settings.OPERATING.backup_folder):
        if folder and folder.exists():
            free = shutil.disk_usage(folder).free
            says = f"{in_megabytes(free)} free for {folder}."
            yield Line("ok", "Disk", says) if free >= LEAST_FREE_BYTES else Line("FAULT", "Disk", f"{says} Make room.")


def _background_model() -> Line:
    subject = "Background model"
    try:
        return Line("ok", subject, trial_of_model() if has_model() else "None is set.")
    except Refusal as refusal:
        return Line("FAULT", subject, f"{refusal.message} Check COMMONBRAIN_BACKGROUND_URL, _MODEL and _KEY.")


def _embedding_model() -> Line:
    subject, (similarity, cause, _) = "Embedding model", model_condition()
    retry = "Check COMMONBRAIN_EMBEDDING_*, then run `commonbrain model retry`."
    if similarity in (Similarity.CONNECTING, Similarity.INSTALLING):
        return Line("note", subject, f"{similarity.label} Run this again in a minute.")
    if similarity not in MODEL_IS_WELL:
        mend = "Run `commonbrain model install`." if similarity == Similarity.MODEL_MISSING else retry
        return Line("FAULT", subject, " ".join(filter(None, [similarity.label, cause, mend])))
    try:
        # A server that went away is on record only once someone has called it.
        if embedder := current_embedder():
            embedder.embed_all(["Is anyone there?"], patient=True)
    except CallFailed as failure:
        return Line("FAULT", subject, f"{failure} {retry}")
    if refused := VectorJob.objects.filter(due_at=None).count():
        return Line("note", subject, f"Facts that it refused: {refused:,}. Run `commonbrain model retry`.")
    return Line("ok", subject, similarity.label)


def _owed_work() -> Iterator[Line]:
    work = {kind: owed for kind, owed in owed_work().items() if kind != "vectors" or settings.EMBEDDING_MODEL}
    late = {kind: owed for kind, owed in work.items() if owed.late_seconds > OVERDUE_SECONDS}
    for kind, owed in late.items():
        says = f"{kind.title()}: {owed.jobs:,} owed, the oldest for {owed.late_seconds // 60:,.0f} min."
        yield Line("FAULT", "Owed work", f"{says} Mend any fault above; if there is none, restart the worker.")
    if not late:
        yield Line("ok", "Owed work", f"{sum(owed.jobs for owed in work.values()):,} owed, none overdue.")
    if failed := OutgoingMail.objects.filter(attempts__gt=0).count():
        yield Line("FAULT", "Mail", f"{failed:,} could not be sent. Check COMMONBRAIN_SMTP_URL; the log has the cause.")
    failing = Alert.objects.filter(failures__gt=0).exclude(team__preferences__webhook_url="")
    if teams := sorted(set(failing.values_list("team__slug", flat=True))):
        yield Line("note", "Webhooks", f"Failing for {', '.join(teams)}. Their admins can mend that at /team/alerts.")


def _search_entries() -> Line:
    if teams := sorted({space.team.slug for space in disagreeing_spaces()}):
        says = f"They disagree with the facts of {', '.join(teams)}. Run `commonbrain doctor --mend`."
        return Line("FAULT", "Search entries", says)
    return Line("ok", "Search entries", "They agree with the facts.")


def _last_backup() -> Line:
    options, made_at = settings.OPERATING, schedule.last_backup_at()
    last = f"The last was made on {made_at:%Y-%m-%d at %H:%M} UTC." if made_at else "None is on record."
    if not options.backup_folder:
        return Line("note", "Backup", f"{last} To schedule them, set COMMONBRAIN_BACKUP_DIR.")
    if failure := schedule.last_failure():
        return Line("FAULT", "Backup", f"{failure} {last} Mend that, then run `commonbrain backup`.")
    if not made_at or made_at < timezone.now() - timedelta(hours=options.backup_hours + 1):
        return Line("FAULT", "Backup", f"{last} Restart `serve`, or start `commonbrain backup --on-schedule`.")
    return Line("ok", "Backup", last)
