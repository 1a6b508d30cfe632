"""Runs a conversation's turns one at a time. It only saves wasted work: the database's versions keep them right."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from time import monotonic

from sayso.errors import Refused, SaysoError

LONGEST_QUEUE = 100
HELD_S = 5  # so that a dead replica's lock is soon free
REDIS_TIMEOUT_S, REDIS_REST_S = 0.5, 5
log = logging.getLogger(__name__)


@dataclass(slots=True)
class Queue:
    """The messages of one conversation that are in this process now."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0
    replied_at: float = 0
    """When the last of them was answered. One that arrived before then cannot have seen that reply."""


class Locks:
    def __init__(self, redis_url: str | None = None) -> None:
        self._queues: dict[tuple[str, str], Queue] = {}
        self._shared = _SharedLocks(redis_url) if redis_url else None

    @asynccontextmanager
    async def hold(self, business: str, conversation: str) -> AsyncIterator[Queue]:
        key = business, conversation
        queue = self._queues.setdefault(key, Queue())
        if queue.length >= LONGEST_QUEUE:
            raise Refused(429, f"{LONGEST_QUEUE} messages are already waiting in this conversation.")
        queue.length += 1
        try:
            async with queue.lock:
                if self._shared:
                    async with self._shared.hold(f"sayso:turn:{business}/{conversation}"):
                        yield queue
                else:
                    yield queue
        finally:
            queue.length -= 1
            if not queue.length:
                del self._queues[key]

    async def close(self) -> None:
        if self._shared:
            await self._shared.redis.aclose()


class _SharedLocks:
    def __init__(self, url: str) -> None:
        try:
            from redis import RedisError
            from redis.asyncio import Redis
            from redis.asyncio.retry import Retry
            from redis.backoff import NoBackoff

            self.redis = Redis.from_url(
                url, retry=Retry(NoBackoff(), 1), socket_timeout=REDIS_TIMEOUT_S, socket_connect_timeout=REDIS_TIMEOUT_S
            )
        except ImportError:
            raise SaysoError("Redis needs a client. In Sayso's checkout, run: pip install '.[redis]'") from None
        except ValueError:
            raise SaysoError("SAYSO_REDIS_URL is not like redis://host:6379") from None
        self._faults, self._resting_until = (RedisError, OSError), 0.0

    @asynccontextmanager
    async def hold(self, name: str) -> AsyncIterator[None]:
        """Goes on without the lock if Redis is down, or the lock is not had in time."""
        lock = self.redis.lock(name, timeout=HELD_S, sleep=0.01, blocking_timeout=HELD_S + 1, thread_local=False)
        try:
            held = monotonic() >= self._resting_until and await lock.acquire()
        except self._faults as error:
            log.warning("Redis cannot be reached, so turns go on without its lock: %s", type(error).__name__)
            held, self._resting_until = False, monotonic() + REDIS_REST_S
        try:
            yield
        finally:
            if held:
                with suppress(*self._faults):
                    await lock.release()
