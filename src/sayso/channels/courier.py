"""The channels' work between turns: answering stored messages, sending, reminding, and telling staff."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from fastapi import FastAPI

from sayso.channels.announcing import forget_old
from sayso.channels.answering import answer
from sayso.channels.delivery import deliver
from sayso.channels.lines import Claim, Lines
from sayso.channels.notices import businesses_with_news, notify
from sayso.channels.posting import Poster
from sayso.channels.reminders import remind
from sayso.channels.tables import inbound
from sayso.runtime.background import GRACE_S
from sayso.runtime.engine import Engine
from sayso.storage.tables import outbox

POLL_S, NOTICES_S, REMINDERS_S, TIDYING_S = 0.5, 2, 20, 86_400
BETWEEN_BUSINESSES_S = 0.04


class Courier:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._poster = engine, Poster()
        self.inbound = Lines(engine, inbound, "sender", self._answer)
        self.outbound = Lines(engine, outbox, "recipient", partial(deliver, engine, self._poster))

    def start(self) -> None:
        every = self._engine.background.every
        for lines in (self.inbound, self.outbound):
            lines.wake = every(POLL_S, lines.start_due).set
        every(NOTICES_S, self._notify_all)
        every(REMINDERS_S, self._remind_all)
        every(TIDYING_S, partial(self._engine.database.write, forget_old))

    async def close(self) -> None:
        self.inbound.stopped = self.outbound.stopped = True
        await self._engine.background.settle(GRACE_S)
        await self._poster.close()

    async def _notify_all(self) -> None:
        """One query for all businesses, since nearly always there is no news."""
        engine = self._engine
        for business in await engine.database.read(businesses_with_news):
            if tenant := engine.tenants.get(business):
                engine.background.spawn(("notify", business), partial(notify, tenant))

    async def _remind_all(self) -> None:
        """A business at a time, so that a thousand of them make no burst of work."""
        for tenant in self._engine.tenants.values():
            self._engine.background.spawn(("remind", tenant.id), partial(remind, tenant))
            await asyncio.sleep(BETWEEN_BUSINESSES_S)

    async def _answer(self, claim: Claim) -> None:
        await answer(self._engine, claim)
        self.outbound.wake()


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    courier = app.state.courier = Courier(app.state.engine)
    courier.start()
    try:
        yield
    finally:
        await courier.close()
