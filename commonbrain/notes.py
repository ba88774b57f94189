"""Writes a web process's receipts and gaps in the background."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from django.db import close_old_connections

from brain.actions import notebook
from foundation.threads import on_thread

logger = logging.getLogger(__name__)

EVERY_SECONDS = 0.5


@asynccontextmanager
async def writing_notes() -> AsyncIterator[None]:
    stopping = asyncio.Event()

    async def keep_writing() -> None:
        while not stopping.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), EVERY_SECONDS)
            if notebook.has_notes():
                await on_thread(_write)

    writer = asyncio.create_task(keep_writing())
    yield
    stopping.set()
    await writer


def _write() -> None:
    try:
        close_old_connections()
        notebook.write_notes()
    except Exception as error:  # they are best effort, and the loop must go on
        logger.warning("Some receipts were not written (%s).", type(error).__name__)
