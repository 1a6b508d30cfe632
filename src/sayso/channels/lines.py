"""Works through a table's due rows on any number of replicas: one at a time for each person, in order.

A row is due from its `due_at`, and finished when that is null. Claiming it counts an attempt and moves `due_at` to
the end of a lease, which is renewed while the work runs. If the process dies, the row simply falls due again.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, Double, Row, Table, and_, bindparam, exists, select

from sayso.runtime.engine import Engine
from sayso.storage.database import lock

LEASE_S = 10.0
AT_ONCE = 32
Claim = Row[Any]


class Lines:
    def __init__(self, engine: Engine, table: Table, person: str, work: Callable[[Claim], Awaitable[None]]) -> None:
        """`person` is the column that, with the business and the channel, names a line."""
        self._database, self._background, self._table, self._work = engine.database, engine.background, table, work
        self._running, self.stopped = 0, False
        self.wake: Callable[[], object] = lambda: None
        """Says that something may have fallen due, so that it need not wait for the next poll."""
        row, other, now = table.c, table.alias("other").c, bindparam("now", type_=Double)
        same_line = (other[name] == row[name] for name in ("business", "channel", person))
        ahead = (other.attempts > 0) | ((other.id < row.id) & (other.due_at <= now))
        its_turn = (row.attempts > 0) | ~exists().where(*same_line, other.due_at.is_not(None), ahead)
        due = select(row.id).where(row.due_at <= now, row.business.in_(list(engine.tenants)), its_turn)
        self._due = due.order_by(row.due_at).limit(bindparam("most"))

    async def start_due(self) -> int:
        """Returns how many rows it has started on."""
        due = await self._database.peek(self._due_ids, 1)
        if not due or self.stopped or self._running == AT_ONCE:
            return 0
        claims = await self._database.write(self._claim, AT_ONCE - self._running)
        self._running += len(claims)
        for claim in claims:
            self._background.spawn((self._table.name, claim.id, claim.attempts), partial(self._see_through, claim))
        return len(claims)

    def _due_ids(self, connection: Connection, most: int) -> list[int]:
        return list(connection.scalars(self._due, {"now": time.time(), "most": most}))

    def _claim(self, connection: Connection, most: int) -> list[Claim]:
        lock(connection, f"claim:{self._table.name}")
        row, now = self._table.c, time.time()
        # Due is asked again: a row may have been withdrawn, or its lease renewed, since it was selected.
        claim = self._table.update().where(row.id.in_(self._due_ids(connection, most)), row.due_at <= now)
        return list(connection.execute(claim.values(attempts=row.attempts + 1, due_at=now + LEASE_S).returning(*row)))

    async def _see_through(self, claim: Claim) -> None:
        work = asyncio.ensure_future(self._work(claim))
        try:
            lease = claim.due_at
            while not (await asyncio.wait([work], timeout=LEASE_S / 3))[0]:
                lease = await self._database.write(self._renew, claim, lease)
            work.result()
        finally:
            work.cancel()
            self._running -= 1
            self.wake()

    def _renew(self, connection: Connection, claim: Claim, lease: float) -> float:
        """Unless the work has meanwhile finished the row, or put it off."""
        unchanged, renewed = self._table.c.due_at == lease, time.time() + LEASE_S
        connection.execute(self._table.update().where(held(self._table, claim), unchanged), {"due_at": renewed})
        return renewed


def held(table: Table, claim: Claim) -> ColumnElement[bool]:
    """The claimed row, unless its lease ran out and another replica has taken it."""
    return and_(table.c.id == claim.id, table.c.attempts == claim.attempts)
