"""The running engine: its businesses, their turns, and the work that falls due."""

import json
import logging
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from itertools import product
from time import perf_counter

from msgspec.structs import replace
from sqlalchemy.exc import DBAPIError

from sayso.business.folder import Business
from sayso.errors import Refused, SaysoError
from sayso.operations.actor import Actor
from sayso.providers.factory import build_provider
from sayso.runtime.background import Background
from sayso.runtime.clock import Clock
from sayso.runtime.locks import Locks, Queue
from sayso.runtime.messages import OUTBOX_CHANNELS, Message, Reply
from sayso.runtime.records import may_read
from sayso.runtime.sending import finish_due
from sayso.runtime.sitting import Sitting
from sayso.runtime.tenant import SPEAKERS, ProviderFactory, Tenant
from sayso.runtime.turn import Turn
from sayso.runtime.understanding import Understanding
from sayso.runtime.writes import fetch
from sayso.storage import catalog, conversations, users, writes
from sayso.storage.conversations import Overtaken
from sayso.storage.database import Database
from sayso.storage.tables import Record

POLL_S, WAIT_S, TRAINING_S = 0.5, 0.05, 60
MOST_TRIES = 1000  # far more than it takes to wait out a dead replica's claim
log = logging.getLogger(__name__)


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
        strict: bool = False,
    ) -> None:
        """Loads every catalog. If `strict`, a fault in a turn is raised; otherwise it is logged and apologised for."""
        self.strict = strict
        self.database, self.clock = database, clock or Clock()
        self.understanding = understanding or Understanding()
        self.background = Background()
        self.after_turn: list[Callable[[str, str, Reply, float], object]] = []
        """Each is told of a committed turn's business, channel, reply and seconds."""
        self.tenants: dict[str, Tenant] = {}
        self._locks, self._total = Locks(redis_url), -1
        for business in businesses:
            if business.id in self.tenants:
                raise SaysoError(f'Two folders are called "{business.id}", and a folder\'s name is its business id.')
            self.tenants[business.id] = Tenant(business, database, self.clock, provider)
        for tenant in self.tenants.values():
            tenant.load()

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
            self.background.every(TRAINING_S, self._train_routers)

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
            await tenant.train_router(actor.kind)
            return await self._take_turn(partial(self._sit, tenant, conversation, actor, message, queue), message)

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

    async def _train_routers(self) -> None:
        """Ahead of the first message, and again after a new schema."""
        for tenant, speaker in product(self.tenants.values(), SPEAKERS):
            await tenant.train_router(speaker)

    async def _take_turn(self, sit: Callable[[], Awaitable[Sitting | Reply]], message: Message) -> Reply:
        faulted = False
        for _ in range(MOST_TRIES):
            if not isinstance(sitting := await sit(), Sitting):
                return sitting
            try:
                reply, faulted = await self._play(sitting, faulted), False
                if reply and sitting.message.id == message.id:
                    return reply
            except Exception as error:
                await sitting.rescue()
                if not isinstance(error, Overtaken):
                    if faulted or self.strict or isinstance(error, DBAPIError):
                        raise
                    log.exception("%s: a turn failed", sitting.tenant.id)
                    faulted = True
        raise Refused(409, "This conversation is busy. Send the message again.")

    async def _sit(
        self, tenant: Tenant, conversation: str, actor: Actor, message: Message, queue: Queue
    ) -> Sitting | Reply:
        """A turn that released a write ends before any other begins, so its message is never taken for a new yes."""
        if actor.kind == "staff":  # scopes may have been taken away while the message waited
            stored = await self.database.peek(users.find_user, tenant.id, actor.id)
            actor = stored or actor
        row = await self.database.peek(conversations.load, tenant.id, conversation, message.id)
        if row and (row.actor_kind, row.actor_id) != (actor.kind, actor.id):
            raise Refused(403, "This conversation belongs to someone else.")
        if row and row.reply:
            return _replay(tenant, actor, row)
        return Sitting(tenant, conversation, actor, message, row, queue, self.understanding)

    async def _play(self, sitting: Sitting, faulted: bool) -> Reply | None:
        """None: whoever released the conversation's write may still be sending it."""
        unfinished = sitting.standing.unfinished
        write = await fetch(sitting.tenant, unfinished.write) if unfinished else None
        if unfinished and write and write.answer is None and self.clock.now() < unfinished.until:
            await self.clock.sleep(WAIT_S)
            return None
        began, turn = perf_counter(), Turn(sitting)
        reply = await (turn.apologise(write) if faulted else turn.finish(write) if write else turn.run())
        for listener in self.after_turn:
            listener(sitting.tenant.id, sitting.message.channel, reply, perf_counter() - began)
        return reply


def _check_name(conversation: str, actor: Actor, channel: str) -> None:
    prefix, colon, _ = conversation.partition(":")
    if colon and prefix in OUTBOX_CHANNELS and (actor.kind, actor.id) != ("customer", conversation):
        raise Refused(403, f"A conversation whose id starts with {prefix}: belongs to the customer with that id.")
    if channel in OUTBOX_CHANNELS and channel != prefix:
        raise ValueError(f"a conversation on {channel} is called {channel}:RECIPIENT")


def _replay(tenant: Tenant, actor: Actor, row: Record) -> Reply:
    reply: Reply = json.loads(row.reply)
    if not may_read(tenant, actor, row):
        raise Refused(403, "This message was answered, and you may no longer see the reply.")
    return reply
