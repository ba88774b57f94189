"""The threads on which a web process runs Django. They live long, and each keeps its connection to Postgres."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")

# The reads that agents wait on have threads of their own, so that no slow page or locked write holds them up.
# They hardly ever wait, so more threads would only contend for the interpreter.
_quick = ThreadPoolExecutor(3, thread_name_prefix="quick")
_general = ThreadPoolExecutor(8, thread_name_prefix="general")


async def on_thread(function: Callable[..., T], *arguments: Any, quick: bool = False) -> T:
    return await asyncio.get_running_loop().run_in_executor(_quick if quick else _general, function, *arguments)
