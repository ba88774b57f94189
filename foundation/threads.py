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
    loop = asyncio.get_running_loop()
    if quick:
        return await loop.run_in_executor(_quick, function, *arguments)
    return await loop.run_in_executor(_general, _with_room, function, *arguments)


def _with_room(function: Callable[..., T], *arguments: Any) -> T:
    """Python keeps frames in chunks of 16 KB, and maps and unmaps one each time that a call crosses an edge.

    Nested templates did so thousands of times a page. A frame that claims 256 KB gets a chunk of twice that.
    The newest Pythons keep a spare chunk, and don't need this.
    """
    return function(*arguments)


_with_room.__code__ = _with_room.__code__.replace(co_stacksize=2**15)
