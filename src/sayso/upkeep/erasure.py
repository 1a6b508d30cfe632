"""Erases one person. What is theirs is deleted; what a business needs to keep its books straight stays, unnamed."""

import json
import secrets
import time
from collections import Counter
from typing import Any

from sqlalchemy import ColumnElement, Connection, String, Table, case, func, null, select

from sayso.diary.bookings import BOOKED, CANCELLED
from sayso.diary.diary import lock_business
from sayso.diary.tables import bookings, changes, guests, holds
from sayso.errors import SaysoError
from sayso.gate.life import OPEN
from sayso.providers.tables import receipts
from sayso.runtime.messages import plain_reply
from sayso.runtime.standing import Standing
from sayso.storage.catalog import store_events
from sayso.storage.database import Database
from sayso.storage.tables import audit, conversations, inbox, turns, writes
from sayso.upkeep.finding import Found, find, theirs_in
from sayso.upkeep.inventory import WORDS, batches, by_key, delete_rows, provider_tables, snapshot
from sayso.upkeep.person import Person

ERASED, GONE = "(erased)", "This was about someone whose data has been erased."
LAST_WORD = 2**62  # a version that no file or feed reaches, so that no repeat of an old event brings a record back
MOST_PASSES = 5
# These rows stay: a repeated message or write is known by them, or they are someone else's work.
_EMPTIED: dict[Table, dict[str, Any]] = {
    turns: {"said": None, "reply": json.dumps(plain_reply(GONE)), "trace": "{}"},
    receipts: {"answer": json.dumps({"status": "failed", "error_code": "erased"})},
    inbox: {"summary": GONE, "detail": "{}"},
}
_NEVER_DELETED = (bookings, changes, audit, receipts)


def erase(database: Database, person: Person, found: Found) -> Found:
    """The search holds up no turn, so it is made again until nothing has slipped in. Returns what is left."""
    for _ in range(MOST_PASSES):
        with database.transaction() as connection:
            _erase(connection, person, found)
        with snapshot(database) as connection:
            found = find(connection, person)
        found.own.pop(bookings, None)
        if not any([*found.own.values(), *found.about.values()]):
            database.forget_deleted()
            return found
    raise SaysoError("More keeps being said by or about them. What came before is erased; run this again later.")


def tally(connection: Connection, person: Person, found: Found) -> Counter[str]:
    """How many rows of each table `erase` would delete or change."""
    counts = Counter({table.name: len(found.own[table] | found.about[table]) for table in WORDS})
    counts["catalog"] = sum(event.version < LAST_WORD for event in person.events)
    for table, declared in provider_tables(connection, person.business).items():
        theirs = select(func.count()).select_from(table).where(theirs_in(table, declared, person))
        counts[table.name] = connection.scalar(theirs) or 0
    return +counts


def coming_bookings(connection: Connection, person: Person) -> dict[str, str]:
    """The reference of each by its id. Erasure cancels them, since nobody would know whom to expect."""
    coming = select(bookings.c.id, bookings.c.reference).where(
        bookings.c.status == BOOKED, bookings.c.starts > time.time()
    )
    each = (connection.execute(coming.where(bookings.c.id.in_(ids))) for ids in batches(person.bookings))
    return {id: reference for rows in each for id, reference in rows}


def _erase(connection: Connection, person: Person, found: Found) -> None:
    _start_afresh(connection, found)  # which also locks them, so that no yes can pass the check below
    _refuse_open_writes(connection, person, found)
    lock_business(connection, person.business)
    _erase_bookings(connection, person)
    for table in WORDS:
        _erase_rows(connection, table, person, found)
    _erase_from_provider(connection, person)
    deletions = [event._replace(version=max(LAST_WORD, event.version), fields=None) for event in person.events]
    store_events(connection, person.business, deletions)


def _erase_rows(connection: Connection, table: Table, person: Person, found: Found) -> None:
    rows = found.own[table] | found.about[table]
    kept = rows if table in _NEVER_DELETED else found.about[table] if table in (conversations, *_EMPTIED) else set()
    for these in by_key(table, rows - kept):
        delete_rows(connection, table, these)
    for these in by_key(table, kept) if table in _EMPTIED else ():
        connection.execute(table.update().where(these), _EMPTIED[table])
    # Small tables are gone through whole: a customer's id is also on bookings that are someone else's.
    for these in [table.c.business == person.business] if table in _NEVER_DELETED else by_key(table, kept):
        _unname(connection, table, these, person)


def _start_afresh(connection: Connection, found: Found) -> None:
    """A turn that is under way finds the version changed, and starts again."""
    talk = conversations.c
    for these in by_key(conversations, found.own[conversations] | found.about[conversations]):
        locked = select(talk.business, talk.id, talk.standing).where(these).with_for_update()
        for row in connection.execute(locked).all():
            was = Standing.of(row.standing)
            fresh = {"state": "{}", "standing": Standing(mode=was.mode, taken_by=was.taken_by).stored()}
            this = conversations.update().filter_by(business=row.business, id=row.id)
            connection.execute(this.values(version=talk.version + 1, **fresh))


def _refuse_open_writes(connection: Connection, person: Person, found: Found) -> None:
    still_open = select(writes.c.id, writes.c.outcome, person.spoke(writes) | person.is_concerned(writes))
    for id, outcome, theirs in connection.execute(
        still_open.where(writes.c.business == person.business, writes.c.phase.in_(OPEN))
    ):
        if theirs or (id,) in found.about[writes]:
            raise SaysoError(
                f"Nothing was erased: a write of theirs ({outcome}) has no known ending yet. "
                "Settle it in the inbox, or wait a minute if it is still being sent."
            )


def _erase_bookings(connection: Connection, person: Person) -> None:
    now, booking = time.time(), bookings.c
    for ids in batches(coming_bookings(connection, person)):
        connection.execute(bookings.update().where(booking.id.in_(ids)), {"status": CANCELLED})
        connection.execute(holds.update().where(holds.c.booking.in_(ids)), {"live": False})
    unnamed = {"name": ERASED, "name_words": "", "parameters": "{}", "customer": None, "changed_at": now}
    for ids in batches(person.bookings):
        change = bookings.update().where(booking.id.in_(ids))
        connection.execute(change.values(**unnamed, subject_type=None, subject_id=None, version=booking.version + 1))
        connection.execute(guests.delete().where(guests.c.booking.in_(ids)))
        for dimension, id in person.records:
            connection.execute(holds.delete().where(holds.c.booking.in_(ids)).filter_by(dimension=dimension, entity=id))
            without = func.replace(
                booking.choices, json.dumps({dimension: id})[1:-1], json.dumps({dimension: ERASED})[1:-1]
            )
            connection.execute(change.values(choices=without))
    ours = booking.business == person.business
    connection.execute(bookings.update().where(ours, booking.customer.in_(person.customers)), {"customer": None})
    let_in = guests.c.customer.in_(person.customers) & guests.c.booking.in_(select(booking.id).where(ours))
    connection.execute(guests.delete().where(let_in))


def _unname(connection: Connection, table: Table, these: ColumnElement[bool], person: Person) -> None:
    """A row that concerned a record still concerns its dimension, so it is hidden from the same people."""
    ours = table.update().where(these)
    if table is audit:
        connection.execute(
            ours.where(person.spoke(audit) | audit.c.conversation.in_(person.customers)), {"conversation": None}
        )
    connection.execute(ours.where(person.spoke(table)), {"actor_id": ERASED})
    for record in person.records:
        unnamed = func.replace(table.c.concerns, json.dumps(record), json.dumps((record[0], ERASED)))
        connection.execute(ours.where(unnamed != table.c.concerns).values(concerns=unnamed))


def _erase_from_provider(connection: Connection, person: Person) -> None:
    """A row stays if it can do without its personal columns, so that an account still adds up."""
    for table, declared in reversed(provider_tables(connection, person.business).items()):
        theirs, ids = theirs_in(table, declared, person), person.columns_in(declared)
        emptied = [name for name in declared.personal if name not in ids]
        if any(not table.c[name].nullable for name in emptied):
            connection.execute(table.delete().where(theirs))
            continue
        values: dict[str, Any] = dict.fromkeys(emptied, null())
        for name in (name for name in ids if ids[name] and isinstance(table.c[name].type, String)):
            stand_ins = {id: f"erased-{secrets.token_hex(4)}" for id in ids[name]}  # the column may be unique
            values[name] = case(stand_ins, value=table.c[name], else_=table.c[name])
        if values:
            connection.execute(table.update().where(theirs).values(values))
