"""Works through a table's due rows on any number of replicas: one at a time for each person, in order.

A row is due from its `due_at`, and finished when that is null. Claiming it counts an attempt and moves `due_at` to
the end of a lease, which is renewed while the work runs. If the process dies, the row simply falls due again.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, Double, Row, Table, and_, bindparam, exists, select

from sayso.runtime.engine import Engine
from sayso.storage.database import lock

LEASE_S = 10.0
AT_ONCE = 32  # for each business, so that one whose system is slow holds up no other
IN_ALL = 512
Claim = Row[Any]


class Lines:
    def __init__(self, engine: Engine, table: Table, person: str, work: Callable[[Claim], Awaitable[None]]) -> None:
        """`person` is the column that, with the business and the channel, names a line."""
        self._database, self._background, self._table, self._work = engine.database, engine.background, table, work
        self._running, self.stopped = Counter[str](), False
        self.wake: Callable[[], object] = lambda: None
        """Says that something may have fallen due, so that it need not wait for the next poll."""
        row, other, now = table.c, table.alias("other").c, bindparam("now", type_=Double)
        same_line = (other[name] == row[name] for name in ("business", "channel", person))
        ahead = (other.attempts > 0) | ((other.id < row.id) & (other.due_at <= now))
        its_turn = (row.attempts > 0) | ~exists().where(*same_line, other.due_at.is_not(None), ahead)
        due = select(row.id).where(row.due_at <= now, row.business.in_(list(engine.tenants)), its_turn)
        due = due.where(row.business.not_in(bindparam("busy", expanding=True)))
        self._due = due.order_by(row.due_at).limit(bindparam("most"))
        self._any_due = select(row.id).where(row.due_at <= now).limit(1)

    async def start_due(self) -> int:
        """Returns how many rows it has started on."""
        busy = [business for business, count in self._running.items() if count >= AT_ONCE]
        if not await self._database.peek(self._is_due, busy) or self.stopped or self._running.total() >= IN_ALL:
            return 0
        room = AT_ONCE - max((count for count in self._running.values() if count < AT_ONCE), default=0)
        claims = await self._database.write(self._claim, room, busy)
        if len(claims) == room:
            self.wake()
        for claim in claims:
            self._running[claim.business] += 1
            self._background.spawn((self._table.name, claim.id, claim.attempts), partial(self._see_through, claim))
        return len(claims)

    def _is_due(self, connection: Connection, busy: list[str]) -> bool:
        """The first question is the cheaper, as it does not list the businesses."""
        return bool(connection.scalar(self._any_due, {"now": time.time()}) and self._due_ids(connection, 1, busy))

    def _due_ids(self, connection: Connection, most: int, busy: list[str]) -> list[int]:
        return list(connection.scalars(self._due, {"now": time.time(), "most": most, "busy": busy}))

    def _claim(self, connection: Connection, most: int, busy: list[str]) -> list[Claim]:
        lock(connection, f"claim:{self._table.name}")
        row, now = self._table.c, time.time()
        # Due is asked again: a row may have been withdrawn, or its lease renewed, since it was selected.
        claim = self._table.update().where(row.id.in_(self._due_ids(connection, most, busy)), row.due_at <= now)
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
            self._running -= Counter([claim.business])
            self.wake()

    def _renew(self, connection: Connection, claim: Claim, lease: float) -> float:
        """Unless the work has meanwhile finished the row, or put it off."""
        unchanged, renewed = self._table.c.due_at == lease, time.time() + LEASE_S
        connection.execute(self._table.update().where(held(self._table, claim), unchanged), {"due_at": renewed})
        return renewed


def held(table: Table, claim: Claim) -> ColumnElement[bool]:
    """The claimed row, unless its lease ran out and another replica has taken it."""
    return and_(table.c.id == claim.id, table.c.attempts == claim.attempts)
