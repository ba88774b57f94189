"""The threads on which a web process runs Django. They live long, and each keeps its connection to Postgres."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

THREADS = 8

T = TypeVar("T")
_pool = ThreadPoolExecutor(THREADS, thread_name_prefix="django")


async def on_thread(function: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.get_running_loop().run_in_executor(_pool, function, *arguments)
