"""Reads the variables for backups, metrics and logs. docs/operating.md explains them."""

from dataclasses import dataclass, field
from pathlib import Path

import environ

from commonbrain.model_settings import given_value


@dataclass(frozen=True)
class Options:
    backup_folder: Path | None
    backup_hours: float
    backups_kept: int
    backup_passphrase: str = field(repr=False)
    metrics_token: str = field(repr=False)
    log_format: str
    logs_requests: bool


def read_count(env: environ.Env, name: str, default: int) -> int:
    return int(given_value(env, "COMMONBRAIN_", name, "[1-9][0-9]*", "a whole number, 1 or more", default))


def read_options(env: environ.Env) -> Options:
    def given(name: str, pattern: str, wanted: str, default: object = "") -> str:
        return given_value(env, "COMMONBRAIN_", name, pattern, wanted, default)

    folder = given("BACKUP_DIR", ".*", "a folder")
    return Options(
        backup_folder=Path(folder).expanduser().resolve() if folder else None,
        backup_hours=float(given("BACKUP_HOURS", r"(?=.*[1-9])[0-9]{0,4}\.?[0-9]{1,4}", "a number of hours", 24)),
        backups_kept=read_count(env, "BACKUP_KEEP", 7),
        backup_passphrase=env.ENVIRON.get("COMMONBRAIN_BACKUP_PASSPHRASE", ""),
        metrics_token=given("METRICS_TOKEN", "|[!-~]{16,}", "16 or more printable ASCII characters, with no spaces"),
        log_format=given("LOG_FORMAT", "plain|json", "plain or json", "plain"),
        logs_requests=env.bool("COMMONBRAIN_LOG_REQUESTS", False),
    )
