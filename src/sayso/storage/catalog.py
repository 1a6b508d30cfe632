"""The stored catalog and schemas, and the sequence of changes that every process follows.

A change first locks its business's row, so sequence numbers are committed in order and a follower can miss none.
"""

import json
import time
from collections.abc import Iterable
from hashlib import blake2b
from sys import intern
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from sayso.catalog.events import Event, winners
from sayso.schema.models import Schema
from sayso.storage.database import upsert
from sayso.storage.tables import businesses, catalog, schemas

BATCH = 5_000
_compact = json.JSONEncoder(separators=(",", ":")).encode
_HELD = select(catalog.c.subject, catalog.c.event).where(
    catalog.c.business == bindparam("business"), catalog.c.subject.in_(bindparam("subjects", expanding=True))
)
_CHANGES = (
    select(catalog.c.sequence, catalog.c.event)
    .where(catalog.c.business == bindparam("business"), catalog.c.sequence > bindparam("after"))
    .order_by(catalog.c.sequence)
    .limit(BATCH)
)


def store_events(connection: Connection, business: str, events: Iterable[Event]) -> list[Event]:
    """Keep each event that outranks the one held. Returns those that lost a tie to different content."""
    candidates, ties = winners(events)
    if not candidates:
        return ties
    sequence = _lock(connection, business)
    insert = upsert(connection, catalog)
    replacing = {"sequence": insert.excluded.sequence, "event": insert.excluded.event}
    put = insert.on_conflict_do_update(index_elements=["business", "subject"], set_=replacing)
    for start in range(0, len(candidates), BATCH):
        batch = {_subject(event): event for event in candidates[start : start + BATCH]}
        for subject, text in connection.execute(_HELD, {"business": business, "subjects": list(batch)}):
            held, offered = _event(json.loads(text)), batch[subject]
            loser = held if offered.rank > held.rank else batch.pop(subject)
            if offered.ties_with(held):
                ties.append(loser)
        rows = [
            {"business": business, "subject": subject, "sequence": number, "event": _compact(event)}
            for number, (subject, event) in enumerate(batch.items(), start=sequence + 1)
        ]
        if rows:
            connection.execute(put, rows)
            sequence += len(rows)
    _set(connection, business, sequence=sequence)
    return ties


def stored_event(connection: Connection, business: str, about: Event) -> Event | None:
    """The event held on the same subject, which cannot change until this transaction ends."""
    _lock(connection, business)
    row = connection.execute(_HELD, {"business": business, "subjects": [_subject(about)]}).first()
    return _event(json.loads(row.event)) if row else None


def changes(connection: Connection, business: str, after: int) -> tuple[list[Event], int]:
    """The next batch of winning events, deletions included, and the sequence number to go on from."""
    rows = connection.execute(_CHANGES, {"business": business, "after": after}).all()
    decoded = json.loads(f"[{','.join(row[1] for row in rows)}]")
    return [_event(parts) for parts in decoded], rows[-1][0] if rows else after


def stored_events(connection: Connection, business: str) -> Iterable[Event]:
    events, after = changes(connection, business, 0)
    while events:
        yield from events
        events, after = changes(connection, business, after)


def overtaken(connection: Connection, business: str, events: Iterable[Event]) -> list[Event]:
    """The held events that have a higher version than these, and other content."""
    offered = {event.subject: event for event in winners(events)[0]}
    pairs = ((held, offered.get(held.subject)) for held in stored_events(connection, business))
    return [held for held, event in pairs if event and held.version > event.version and held.fields != event.fields]


def publish_schema(connection: Connection, business: str, schema: Schema) -> int:
    """Returns its version."""
    sequence = _lock(connection, business) + 1
    row = {"business": business, "sequence": sequence, "body": json.dumps(schema.published())}
    connection.execute(schemas.insert(), row | {"published_at": time.time()})
    _set(connection, business, sequence=sequence)
    return sequence


def published_schemas(connection: Connection, business: str, after: int = 0) -> list[tuple[int, str]]:
    """The latest few versions after the one given, with their text, newest first."""
    newer = select(schemas.c.sequence, schemas.c.body).where(schemas.c.business == business, schemas.c.sequence > after)
    return [(version, body) for version, body in connection.execute(newer.order_by(schemas.c.sequence.desc()).limit(5))]


def file_digests(connection: Connection, business: str) -> tuple[str | None, str | None]:
    """Of the catalog.jsonl and the schema.json that were last taken in."""
    digests = select(businesses.c.catalog_digest, businesses.c.schema_digest).where(businesses.c.id == business)
    row = connection.execute(digests).first()
    return (row[0], row[1]) if row else (None, None)


def note_digests(connection: Connection, business: str, catalog: str, schema: str) -> None:
    _lock(connection, business)
    _set(connection, business, catalog_digest=catalog, schema_digest=schema)


def total_sequence(connection: Connection) -> int:
    """One number that grows whenever any business changes."""
    return int(connection.scalar(select(func.sum(businesses.c.sequence))) or 0)


def sequences(connection: Connection) -> dict[str, int]:
    return {row.id: row.sequence for row in connection.execute(select(businesses.c.id, businesses.c.sequence))}


def _lock(connection: Connection, business: str) -> int:
    insert = upsert(connection, businesses).values(id=business, sequence=0)
    touch = insert.on_conflict_do_update(index_elements=["id"], set_={"sequence": businesses.c.sequence})
    return int(connection.execute(touch.returning(businesses.c.sequence)).scalar_one())


def _set(connection: Connection, business: str, **values: object) -> None:
    connection.execute(businesses.update().where(businesses.c.id == business), values)


def _subject(event: Event) -> str:
    """A digest, since eight participants' ids can be longer than an index entry may be."""
    parts = [event.relation or "", *(part for member in event.members for part in member)]
    return blake2b("\0".join(parts).encode(), digest_size=16).hexdigest()


def _event(parts: list[Any]) -> Event:
    relation, members, version, fields = parts
    return Event(relation, tuple([(intern(dimension), id) for dimension, id in members]), version, fields)
