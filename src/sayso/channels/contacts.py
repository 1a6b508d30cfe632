"""What is known of a person on a medium: when they last wrote, and whether they have opted out."""

from typing import NamedTuple

from sqlalchemy import Connection, case, select

from sayso.channels.tables import contacts
from sayso.operations.actor import Actor
from sayso.storage.database import upsert
from sayso.storage.tables import whose


class Line(NamedTuple):
    """One person's messages with one business, on one medium."""

    business: str
    channel: str
    address: str

    @property
    def customer(self) -> Actor:
        """Their id is also their conversation's."""
        return Actor("customer", f"{self.channel}:{self.address}")


class Contact(NamedTuple):
    heard_at: float = 0.0
    opted_out: bool = False


def get_contact(connection: Connection, line: Line) -> Contact:
    theirs = (contacts.c[name] == value for name, value in line._asdict().items())
    row = connection.execute(select(contacts.c.heard_at, contacts.c.opted_out).where(*theirs)).first()
    return Contact(*row or ())


def note_heard(connection: Connection, line: Line, at: float) -> None:
    later = case((contacts.c.heard_at > at, contacts.c.heard_at), else_=at)
    _save(connection, line, Contact(heard_at=at), heard_at=later)


def set_opted_out(connection: Connection, line: Line, opted_out: bool) -> None:
    _save(connection, line, Contact(opted_out=opted_out), opted_out=opted_out)


def _save(connection: Connection, line: Line, new: Contact, **changes: object) -> None:
    insert = upsert(connection, contacts).values(line._asdict() | new._asdict() | whose(line.customer))
    connection.execute(insert.on_conflict_do_update(index_elements=Line._fields, set_=changes))
