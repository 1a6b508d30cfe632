"""Deletes what was said long ago. Bookings, orders, the catalog and the audit log are the business's, and stay."""

from collections import Counter

from sqlalchemy import ColumnElement, Table, exists, select

from sayso.channels.tables import inbound
from sayso.gate.life import OPEN
from sayso.providers.tables import receipts
from sayso.storage.database import Database
from sayso.storage.tables import conversations, inbox, outbox, turns, writes
from sayso.upkeep.inventory import by_key, delete_rows

DAY_S = 86_400
REDELIVERED_FOR_S = 8 * DAY_S  # WhatsApp tries for a week, and a message is known again by its row


def prune(database: Database, now: float, days: int, business: str | None = None) -> Counter[str]:
    """The rows deleted from each table. It works in short transactions, so turns go on meanwhile."""
    deleted: Counter[str] = Counter()
    for table, expired in _expired(now, now - days * DAY_S).items():
        which = expired & (table.c.business == business) if business else expired
        with database.reading() as connection:
            keys = [tuple(row) for row in connection.execute(select(*table.primary_key).where(which))]
        for these in by_key(table, keys):
            with database.transaction() as connection:
                deleted[table.name] += delete_rows(connection, table, these & which)
    database.forget_deleted()
    return deleted


def _expired(now: float, before: float) -> dict[Table, ColumnElement[bool]]:
    """In the order of deletion. Whatever still waits for something is kept, and so is its conversation."""
    talk = conversations.c
    has_turns = exists().where(turns.c.business == talk.business, turns.c.conversation == talk.id)
    return {
        turns: (turns.c.at < before) & ~_waiting(turns.c.business, turns.c.conversation),
        conversations: (talk.updated_at < before) & ~_waiting(talk.business, talk.id) & ~has_turns,
        writes: (writes.c.created_at < before)
        & writes.c.phase.not_in(OPEN)
        & ~exists().where(
            talk.business == writes.c.business, talk.id == writes.c.conversation, talk.standing.contains(writes.c.id)
        ),
        receipts: (receipts.c.created_at < before) & ~exists().where(writes.c.id == receipts.c.write),
        inbox: inbox.c.closed_at < before,
        outbox: (outbox.c.created_at < before) & outbox.c.due_at.is_(None),
        inbound: (inbound.c.created_at < min(before, now - REDELIVERED_FOR_S)) & inbound.c.due_at.is_(None),
    }


def _waiting(business: ColumnElement[str], conversation: ColumnElement[str]) -> ColumnElement[bool]:
    return exists().where(
        inbox.c.business == business, inbox.c.conversation == conversation, inbox.c.closed_at.is_(None)
    )
