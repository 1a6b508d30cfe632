"""Bookings as they are stored and found."""

import json
import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Any

from anyascii import anyascii
from sqlalchemy import ColumnElement, Connection, Row, Table, bindparam, select

from sayso.catalog.entity import Entity
from sayso.catalog.events import Ref
from sayso.catalog.index import Catalog
from sayso.diary.slots import Choices
from sayso.diary.spans import Span
from sayso.diary.tables import bookings, holds
from sayso.diary.times import Hold
from sayso.operations.actor import Actor

BOOKED, CANCELLED = "booked", "cancelled"
# No vowels, so that a reference spells nothing, and no two characters that look alike.
REFERENCE_CHARACTERS, REFERENCE_LENGTH = "34679CDFGHJKMNPRTWX", 6
_HELD = select(*holds.c["entity", "starts", "ends", "party", "capacity", "session", "booking"]).where(
    holds.c.business == bindparam("business"),
    holds.c.dimension == bindparam("dimension"),
    holds.c.entity.in_(bindparam("entities", expanding=True)),
    holds.c.ends > bindparam("start"),
    holds.c.starts < bindparam("end"),
    holds.c.live,
    holds.c.booking != bindparam("ignoring"),
)


@dataclass(frozen=True, slots=True)
class Booking:
    id: str
    reference: str
    start: datetime
    end: datetime
    status: str
    """`booked`, `cancelled`, or a later stage such as `arrived`."""
    choices: Choices
    party: int
    name: str
    customer: str | None
    """The id of the customer who may see, move and cancel it."""
    subject: Ref | None
    """The catalog entity that it is for, such as a person's record."""
    made_by: Actor
    parameters: dict[str, Any]
    version: int
    names: dict[str, str] = field(default_factory=dict)
    """By dimension, what its choices were called when they were made. Those with scopes are left out."""

    def gone_from(self, catalog: Catalog) -> list[Ref]:
        return [ref for ref in self.choices.items() if not catalog.get(*ref)]

    def entity(self, dimension: str = "BOOKING") -> Entity:
        links = {**self.choices, **dict([self.subject] if self.subject else [])}
        times = {"start": self.start.isoformat(), "end": self.end.isoformat()}
        return Entity(dimension, self.id, {"name": self.name, **times, "reference": self.reference, **links})


@dataclass(frozen=True, slots=True)
class Change:
    at: datetime
    actor: Actor
    action: str
    """`booked`, `imported`, `moved`, `reassigned`, or the stage that it reached."""
    start: datetime
    """When the booking started after this change."""


def select_bookings(
    connection: Connection, business: str, zone: tzinfo, *which: ColumnElement[bool], limit: int | None = None
) -> list[Booking]:
    found = select(bookings).where(bookings.c.business == business, *which)
    return [
        _booking(row, zone) for row in connection.execute(found.order_by(bookings.c.starts, bookings.c.id).limit(limit))
    ]


def holding(business: str, entity: Ref, after: float) -> ColumnElement[bool]:
    held = holds.c.business == business, holds.c.dimension == entity[0], holds.c.entity == entity[1]
    return bookings.c.id.in_(select(holds.c.booking).where(*held, holds.c.ends > int(after)))


def held(
    connection: Connection, business: str, resources: Iterable[Ref], span: Span, ignoring: str = ""
) -> dict[Ref, Sequence[Hold]]:
    """What these resources are taken for within the span, apart from one booking."""
    by_dimension: dict[str, list[str]] = defaultdict(list)
    for dimension, id in set(resources):
        by_dimension[dimension].append(id)
    found: dict[Ref, list[Hold]] = defaultdict(list)
    for dimension, ids in by_dimension.items():
        which = {"business": business, "dimension": dimension, "entities": ids, "ignoring": ignoring}
        for row in connection.execute(_HELD, which | {"start": span[0], "end": span[1]}).all():
            found[dimension, row[0]].append(Hold._make(row[1:]))
    return dict(found)


def new_reference(connection: Connection, table: Table, business: str) -> str:
    """Short enough to read out. It names a row, and never gives access to it."""
    while True:
        reference = "".join(secrets.choice(REFERENCE_CHARACTERS) for _ in range(REFERENCE_LENGTH))
        taken = select(table.c.reference).where(table.c.business == business, table.c.reference == reference)
        if not connection.scalar(taken):
            return reference


def folded(name: str) -> str:
    return anyascii(name).casefold()


def _booking(row: Row[Any], zone: tzinfo) -> Booking:
    return Booking(
        id=row.id,
        reference=row.reference,
        start=datetime.fromtimestamp(row.starts, zone),
        end=datetime.fromtimestamp(row.ends, zone),
        status=row.status,
        choices=json.loads(row.choices),
        party=row.party,
        name=row.name,
        customer=row.customer,
        subject=(row.subject_type, row.subject_id) if row.subject_type else None,
        made_by=Actor(row.actor_kind, row.actor_id),
        parameters=json.loads(row.parameters),
        version=row.version,
        names=json.loads(row.names or "{}"),
    )
