"""Finds the rows that are a person's own, and those that only mention them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, Text, cast, false, or_, select

from sayso.diary.tables import bookings
from sayso.providers.python.tables import Declared
from sayso.providers.tables import records
from sayso.storage.tables import Record, conversations, turns
from sayso.upkeep.inventory import WORDS, Key, provider_tables, streamed
from sayso.upkeep.marks import pattern_of, searchable
from sayso.upkeep.person import Person

Rows = defaultdict[Table, set[Key]]


@dataclass
class Found:
    own: Rows = field(default_factory=lambda: defaultdict(set))
    """What they said, were sent, booked or ordered."""
    about: Rows = field(default_factory=lambda: defaultdict(set))
    """What staff, or someone who speaks for them, said or was told about them."""
    left: set[str] = field(default_factory=set)
    """Whatever else has their name, and may be a namesake's. Each is put as the command would take it."""


def find(connection: Connection, person: Person) -> Found:
    """It reads all of the business's text, since a name is typed before anything knows whose it is."""
    found, speakers, doubtful = Found(), set(person.speakers), list[tuple[Table, Key, str]]()
    contact, anyhow = pattern_of(person.contacts), pattern_of(person.contacts | person.names | person.bookings)
    for table, words in WORDS.items():
        for row in streamed(connection, _reading(table, person)):
            key, text = tuple(row[: len(table.primary_key)]), searchable(*(row._mapping[each] for each in words))
            mentions = anyhow.search(text)
            reaches = bool(mentions and contact.search(text))
            if _is_own(table, row, person, reaches):
                found.own[table].add(key)
            elif table in (bookings, records):
                found.left |= {_label(table, row)} if mentions else set()
            elif row.concerned or reaches or (mentions and row.actor_kind == "staff"):
                found.about[table].add(key)
                speakers |= {row.actor_id} if reaches and row.actor_kind == "customer" else set()
            elif mentions:
                doubtful.append((table, key, row.actor_id))
    for table, key, customer in doubtful:
        if customer in speakers:
            found.about[table].add(key)
        else:
            found.left.add(f"--customer {customer}")
    # A conversation remembers what its turns were about.
    found.about[conversations] |= {key[:2] for key in found.about[turns]} - found.own[conversations]
    found.left |= set(_in_provider_tables(connection, person))
    found.left |= {f"--record {dimension}:{id}" for dimension, id in person.shared}
    return found


def theirs_in(table: Table, declared: Declared, person: Person) -> ColumnElement[bool]:
    """Which rows of a provider's table are theirs."""
    return or_(false(), *(cast(table.c[name], Text).in_(ids) for name, ids in person.columns_in(declared).items()))


def _reading(table: Table, person: Person) -> Any:
    named = ["actor_kind", "actor_id", *WORDS[table], *(["reference"] if table is bookings else [])]
    columns = [*table.primary_key, *(table.c[name] for name in named if not table.c[name].primary_key)]
    flags = person.spoke(table).label("spoke"), person.is_concerned(table).label("concerned")
    return select(*columns, *flags).where(table.c.business == person.business)


def _is_own(table: Table, row: Record, person: Person, reaches: bool) -> bool:
    if table is bookings:
        return row.id in person.bookings
    return bool(row.spoke or (table is records and (row.concerned or reaches)))


def _in_provider_tables(connection: Connection, person: Person) -> Iterator[str]:
    mark = pattern_of(person.contacts | person.names)
    for table, declared in provider_tables(connection, person.business).items():
        others = theirs_in(table, declared, person).is_not(True)
        rows = streamed(connection, select(*(cast(column, Text) for column in table.c)).where(others))
        if count := sum(bool(mark.search(searchable(*row))) for row in rows):
            yield f"{count} of the rows in the provider's table {table.name}"


def _label(table: Table, row: Record) -> str:
    if table is bookings:
        return f"--booking {row.reference}"
    return f"--customer {row.actor_id}" if row.actor_kind == "customer" else f"the order or lead {row.reference}"
