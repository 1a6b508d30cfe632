"""The real engine in this process, with no server: for tests, scripted conversations and the terminal."""

import asyncio
import secrets
from collections.abc import Coroutine
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self, TypeVar

from sayso.business.folder import Business, load_business
from sayso.operations.actor import Actor
from sayso.providers.factory import build_provider
from sayso.runtime import records
from sayso.runtime.clock import Clock, FixedClock
from sayso.runtime.engine import Engine
from sayso.runtime.messages import Message, Reply, plain_reply
from sayso.runtime.tenant import ProviderFactory, Tenant
from sayso.runtime.understanding import Understanding
from sayso.storage import inbox
from sayso.storage.database import Database

T = TypeVar("T")
TYPING_S = 3  # how long the person takes over each message, on a fixed clock


class Harness:
    """Use it in a `with` block. Its methods are not async, and nothing runs between calls to them."""

    def __init__(
        self,
        business: Business | str | Path,
        *,
        now: datetime | None = None,
        provider: ProviderFactory = build_provider,
        database: Database | None = None,
        understanding: Understanding | None = None,
        strict: bool = True,
    ) -> None:
        """With `now` the clock is fixed. With no `database` it has a new one, which is thrown away afterwards."""
        self.business = business if isinstance(business, Business) else load_business(business)
        self.clock = FixedClock(now.timestamp()) if now else Clock()
        self._engine = partial(Engine, clock=self.clock, provider=provider, understanding=understanding, strict=strict)
        with ExitStack() as cleanup:
            self._runner = cleanup.enter_context(asyncio.Runner())
            self.database = database or Database.open(Path(cleanup.enter_context(TemporaryDirectory())))
            if not database:
                cleanup.callback(self.database.close)
            self.engine = self._start()
            cleanup.callback(lambda: self.run(self.engine.close()))
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @property
    def tenant(self) -> Tenant:
        return self.engine.tenant(self.business.id)

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        return self._runner.run(work)

    def chat(self, actor: Actor | None = None, id: str | None = None, channel: str = "api") -> "Chat":
        id = id or secrets.token_hex(8)
        return Chat(self, id, actor or Actor("customer", id), channel)

    def wait(self, seconds: float = 0) -> None:
        """Let time pass, then do what has fallen due."""

        async def work() -> None:
            await self.clock.sleep(seconds)
            await self.engine.follow_changes()
            await self.engine.finish_due_writes()
            await self.engine.background.settle()

        self.run(work())

    def restart(self) -> None:
        """A new engine on the same database."""
        self.run(self.engine.close())
        self.engine = self._start()

    def inbox(self) -> list[inbox.Item]:
        with self.database.reading() as connection:
            return inbox.open_items(connection, self.business.id)

    def _start(self) -> Engine:
        engine = self._engine([self.business], self.database)
        self.run(engine.start(polling=False))
        return engine


class Chat:
    def __init__(self, harness: Harness, id: str, actor: Actor, channel: str) -> None:
        self.harness, self.id, self.actor, self.channel = harness, id, actor, channel
        self.reply: Reply = plain_reply("")

    def say(self, text: str, **more: Any) -> Reply:
        return self.send(text=text, **more)

    def tap(self, value: Any, **more: Any) -> Reply:
        return self.send(choice=self.option(value), **more)

    def option(self, value: Any) -> str:
        """The id of the option on offer with this value or label."""
        for option in self.reply["options"]:
            if value in (option["value"], option["label"]):
                return option["id"]
        raise LookupError(f"{value!r} is not on offer: {self.reply['text']} {self.reply['options']}")

    def send(self, *, id: str | None = None, after_s: float = TYPING_S, **fields: Any) -> Reply:
        """`fields` are those of a Message. A fixed clock first moves on by `after_s`."""
        harness, message = self.harness, Message(id or secrets.token_hex(8), channel=self.channel, **fields)
        if isinstance(harness.clock, FixedClock):
            harness.clock.at += after_s
        self.reply = harness.run(harness.engine.turn(harness.business.id, self.id, self.actor, message))
        return self.reply

    def trace(self) -> list[dict[str, Any]]:
        with self.harness.database.reading() as connection:
            return records.trace(connection, self.harness.tenant, self.actor, self.id)["turns"]

    def transcript(self, after: int = 0) -> list[records.Said]:
        with self.harness.database.reading() as connection:
            return records.transcript(connection, self.harness.tenant, self.actor, self.id, after)["items"]
