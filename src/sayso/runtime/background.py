"""Work that goes on between turns."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from contextlib import suppress
from typing import Any

GRACE_S = 10
log = logging.getLogger(__name__)


class Background:
    def __init__(self) -> None:
        self._loops: list[asyncio.Task[None]] = []
        self._tasks: dict[Hashable, asyncio.Task[None]] = {}

    def every(self, seconds: float, work: Callable[[], Awaitable[object]]) -> asyncio.Event:
        """Run `work` again and again, whatever it raises. Setting the event runs it without waiting."""
        wake = asyncio.Event()

        async def loop() -> None:
            while True:
                wake.clear()
                await _logged(work())
                with suppress(TimeoutError):
                    async with asyncio.timeout(seconds):
                        await wake.wait()

        self._loops.append(asyncio.create_task(loop()))
        return wake

    def spawn(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, object]]) -> None:
        """Start `work`, unless work with this key is still running."""
        if key not in self._tasks:
            task = self._tasks[key] = asyncio.create_task(_logged(work()))
            task.add_done_callback(lambda _: self._tasks.pop(key))

    async def settle(self, patience_s: float | None = None) -> None:
        """Wait for what has been spawned."""
        if self._tasks:
            await asyncio.wait(self._tasks.values(), timeout=patience_s)

    async def close(self) -> None:
        """What does not end in time is cut off, and any replica takes it up when its claim runs out."""
        for loop in self._loops:
            loop.cancel()
        await self.settle(GRACE_S)
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._loops, *self._tasks.values(), return_exceptions=True)


async def _logged(work: Awaitable[object]) -> None:
    try:
        await work
    except Exception:
        log.exception("background work failed, and will be tried again")
