"""Installs the servers' programs from conda-forge, once per user."""

import asyncio
import fcntl
import os
import sys
from pathlib import Path

from django.core.management import CommandError

# A data folder opens only with the major version that made it.
POSTGRES_MAJOR = 18
PACKAGES = [f"postgresql {POSTGRES_MAJOR}.*", "pgvector >=0.8,<0.9", "redis-server 8.*"]


def programs_folder(cache: Path) -> Path:
    prefix = cache / f"postgres-{POSTGRES_MAJOR}"
    complete = prefix / "complete"
    if not complete.exists():
        umask = os.umask(0o022)  # as root, the user that Postgres runs as must be able to read them
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with (cache / "install.lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not complete.exists():
                    print(
                        "Fetching Postgres, pgvector and Redis from conda-forge (about 55 MB, once)...", file=sys.stderr
                    )
                    asyncio.run(_install(prefix, cache / "packages"))
                    complete.touch()
        except Exception as error:  # rattler's errors share no narrower base
            raise CommandError(
                f"Postgres and Redis could not be installed in {cache}: {error}. "
                "Try again, or set DATABASE_URL and REDIS_URL to servers of your own."
            ) from None
        finally:
            os.umask(umask)
    return prefix / "bin"


async def _install(prefix: Path, downloads: Path) -> None:
    import rattler  # 25 MB that later starts don't need

    records = await rattler.solve(
        ["conda-forge"],
        PACKAGES,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads, show_progress=sys.stderr.isatty())
