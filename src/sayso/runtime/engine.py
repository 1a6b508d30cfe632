"""The running engine: its businesses, their turns, and the work that falls due."""

import gc
import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from sqlalchemy import Row

from sayso.business.folder import Business
from sayso.errors import Refused, SaysoError
from sayso.operations.actor import Actor
from sayso.providers.factory import build_provider
from sayso.runtime.background import Background
from sayso.runtime.clock import Clock
from sayso.runtime.locks import Locks, Queue
from sayso.runtime.messages import OUTBOX_CHANNELS, Message, Reply
from sayso.runtime.sending import finish_due
from sayso.runtime.sitting import Sitting
from sayso.runtime.standing import Unfinished
from sayso.runtime.tenant import ProviderFactory, Tenant
from sayso.runtime.turn import Turn
from sayso.runtime.understanding import Understanding
from sayso.runtime.writes import fetch
from sayso.storage import catalog, conversations, users, writes
from sayso.storage.conversations import Overtaken
from sayso.storage.database import Database
from sayso.storage.tables import concerns_of

POLL_S, WAIT_S = 0.5, 0.05
MOST_TRIES = 1000  # far more than it takes to wait out a dead replica's claim


class Engine:
    def __init__(
        self,
        businesses: Iterable[Business],
        database: Database,
        *,
        clock: Clock | None = None,
        provider: ProviderFactory = build_provider,
        understanding: Understanding | None = None,
        redis_url: str | None = None,
    ) -> None:
        """Loads every catalog. Raises SaysoError."""
        self.database, self.clock = database, clock or Clock()
        self.understanding = understanding or Understanding()
        self.background = Background()
        self.after_turn: list[Callable[[], object]] = []
        """Called after each turn, so that whoever drains the outbox need not wait for its next poll."""
        self.tenants: dict[str, Tenant] = {}
        self._locks, self._total = Locks(redis_url), -1
        for business in businesses:
            if business.id in self.tenants:
                raise SaysoError(f'Two folders are called "{business.id}", and a folder\'s name is its business id.')
            self.tenants[business.id] = Tenant(business, database, self.clock, provider)
        self._load()

    def tenant(self, id: str) -> Tenant:
        if id not in self.tenants:
            raise Refused(404, "There is no such business.")
        return self.tenants[id]

    async def start(self, *, polling: bool = True) -> None:
        for tenant in self.tenants.values():
            await tenant.provider.start()
        if polling:
            self.background.every(POLL_S, self.follow_changes)
            self.background.every(POLL_S, self.finish_due_writes)

    async def close(self) -> None:
        """The database is left to whoever opened it."""
        await self.background.close()
        for tenant in self.tenants.values():
            await tenant.provider.close()
        await self._locks.close()

    async def turn(self, business: str, conversation: str, actor: Actor, message: Message) -> Reply:
        """Raises Refused, and then nothing has changed."""
        tenant = self.tenant(business)
        _check_name(conversation, actor, message.channel)
        message = replace(
            message, sent_at=message.sent_at or tenant.now(), arrived_at=message.arrived_at or self.clock.now()
        )
        async with self._locks.hold(business, conversation) as queue:
            for _ in range(MOST_TRIES):
                if reply := await self._try(tenant, conversation, actor, message, queue):
                    for listener in self.after_turn:
                        listener()
                    return reply
        raise Refused(409, "This conversation is busy. Send the message again.")

    async def follow_changes(self) -> None:
        """One cheap query, unless some business's catalog or schema has changed."""
        if (total := await self.database.peek(catalog.total_sequence)) == self._total:
            return
        for id, sequence in (await self.database.read(catalog.sequences)).items():
            if (tenant := self.tenants.get(id)) and sequence > max(tenant.sequence, tenant.schema_version):
                await tenant.catch_up()
        self._total = total

    async def finish_due_writes(self) -> None:
        for id, business in await self.database.peek(writes.due, self.clock.now()):
            if business in self.tenants:
                self.background.spawn(id, partial(finish_due, self.tenants[business], id))

    def _load(self) -> None:
        """A catalog has no cycles and lives long, so the collector would only walk it again and again."""
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            for tenant in self.tenants.values():
                tenant.load()
        finally:
            if was_enabled:
                gc.enable()

    async def _try(
        self, tenant: Tenant, conversation: str, actor: Actor, message: Message, queue: Queue
    ) -> Reply | None:
        """None: load the conversation and try again."""
        if actor.kind == "staff":  # scopes may have been taken away while the message waited
            actor = await self.database.peek(users.find_user, tenant.id, actor.id) or actor
        row = await self.database.peek(conversations.load, tenant.id, conversation, message.id)
        if row and (row.actor_kind, row.actor_id) != (actor.kind, actor.id):
            raise Refused(403, "This conversation belongs to someone else.")
        if row and row.reply:
            return _replay(tenant, actor, row)
        sit = partial(Sitting, tenant, conversation, actor, row=row, queue=queue, understanding=self.understanding)
        sitting = sit(message)
        try:
            if unfinished := sitting.standing.unfinished:
                await self._finish(sit(unfinished.message), unfinished, message)
                return None
            return await Turn(sitting).run()
        except Overtaken:
            await sitting.rescue()
            return None
        except Exception:
            await sitting.rescue()
            raise

    async def _finish(self, sitting: Sitting, unfinished: Unfinished, waiting: Message) -> None:
        """A turn that released a write ends before any other begins, so its message is never taken for a new yes."""
        write = await fetch(sitting.tenant, unfinished.write)
        if write is None:
            raise RuntimeError("a conversation released a write that is not stored")
        if write.answer is None and self.clock.now() < unfinished.until:
            await self.clock.sleep(WAIT_S)
        else:
            sitting.unseen = waiting.id != unfinished.message.id
            await Turn(sitting).finish(write)


def _check_name(conversation: str, actor: Actor, channel: str) -> None:
    prefix, colon, _ = conversation.partition(":")
    if colon and prefix in OUTBOX_CHANNELS and (actor.kind, actor.id) != ("customer", conversation):
        raise Refused(403, f"A conversation whose id starts with {prefix}: belongs to the customer with that id.")
    if channel in OUTBOX_CHANNELS and channel != prefix:
        raise ValueError(f"a conversation on {channel} is called {channel}:RECIPIENT")


def _replay(tenant: Tenant, actor: Actor, row: Row[Any]) -> Reply:
    reply: Reply = json.loads(row.reply)
    if not tenant.may_see(actor, concerns_of(row.concerns)):
        raise Refused(403, "This message was answered, and you may no longer see the reply.")
    return reply
