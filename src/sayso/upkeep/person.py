"""Works out who is meant: their addresses, records and bookings, and the words by which they can be known."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, Connection, Table, false, or_, select

from sayso.catalog.events import Event, Ref
from sayso.catalog.index import values_of
from sayso.diary.tables import bookings
from sayso.errors import SaysoError
from sayso.providers.python.tables import Declared
from sayso.runtime.messages import OUTBOX_CHANNELS
from sayso.schema.checks import parse_schema
from sayso.storage.catalog import published_schemas, stored_events
from sayso.storage.tables import concerning, writes
from sayso.upkeep.inventory import require_business, streamed
from sayso.upkeep.marks import PHONE, is_contact, is_full_name, pattern_of, searchable


@dataclass
class Person:
    business: str
    customers: set[str] = field(default_factory=set)
    """The ids that are theirs alone."""
    records: set[Ref] = field(default_factory=set)
    bookings: set[str] = field(default_factory=set)
    events: list[Event] = field(default_factory=list)
    """Their records, and the relations that those are in."""
    speakers: set[str] = field(default_factory=set)
    """Customers who speak for them and for others too, such as a family's phone."""
    contacts: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    """Like `contacts`, less any that another record has."""
    shared: dict[Ref, set[str]] = field(default_factory=dict)
    """Those other records, and what each shares."""

    def spoke(self, table: Table) -> ColumnElement[bool]:
        return (table.c.actor_kind == "customer") & table.c.actor_id.in_(self.customers)

    def is_concerned(self, table: Table) -> ColumnElement[bool]:
        return or_(false(), *(concerning(table, record) for record in self.records))

    def columns_in(self, declared: Declared) -> dict[str, set[str]]:
        """The columns of a provider's table that say whose a row is, with the values that are theirs."""
        ids = {name: {id for kind, id in self.records if kind == about} for name, about in declared.about.items()}
        return ids | ({declared.customer: self.customers} if declared.customer else {})


def identify(
    connection: Connection, business: str, customers: Iterable[str], records: Iterable[str], references: Iterable[str]
) -> Person:
    """A customer is an id or a phone number, a record is `DIMENSION:id`, and a reference is a booking's."""
    require_business(connection, business)
    person = Person(business, records={_record(connection, business, record) for record in records})
    for customer in customers:
        number = _number_of(customer)
        person.customers |= {customer, *_addresses(number)}
        person.contacts |= set(filter(is_contact, [number or customer]))
    _read_records(connection, person)
    _leave_out_shared(connection, person)
    person.customers |= {address for contact in person.contacts for address in _addresses(contact)}
    _find_bookings(connection, person, {reference.strip().upper() for reference in references})
    given = select(writes.c.release).where(writes.c.business == business, person.spoke(writes))
    for release in connection.scalars(given) if not person.records else ():
        person.names.add(str(json.loads(release)["proposal"]["parameters"].get("name", "")))
    person.names = set(filter(is_full_name, person.names))
    _leave_out_shared(connection, person)
    person.speakers |= _shared_addresses(person) - person.customers
    return person


def _record(connection: Connection, business: str, given: str) -> Ref:
    dimension, _, id = given.partition(":")
    schemas = (parse_schema(text) for _, text in published_schemas(connection, business)[:1])
    scoped = [each.id for schema in schemas for each in schema.dimensions if each.scopes]
    if dimension not in scoped or not id:
        kinds = ", ".join(scoped) or "this business has none"
        raise SaysoError(f'"{given}" is not a record. Give DIMENSION:id, of a dimension with scopes ({kinds}).')
    return dimension, id


def _number_of(customer: str) -> str | None:
    channel, _, address = customer.rpartition(":")
    number = "".join(character for character in address if character not in " ().-")
    return number if channel in ("", *OUTBOX_CHANNELS) and PHONE.fullmatch(number) else None


def _addresses(number: str | None) -> list[str]:
    return [f"{channel}:{number}" for channel in OUTBOX_CHANNELS] if number and PHONE.fullmatch(number) else []


def _shared_addresses(person: Person) -> set[str]:
    return {address for marks in person.shared.values() for mark in marks for address in _addresses(mark)}


def _read_records(connection: Connection, person: Person) -> None:
    everything = stored_events(connection, person.business) if person.records else ()
    theirs = [event for event in everything if not person.records.isdisjoint(event.members)]
    if unknown := person.records - {event.members[0] for event in theirs if not event.relation}:
        raise SaysoError(
            f"The catalog has never had {':'.join(min(unknown))}. A record's page in the console has its id."
        )
    person.events = theirs
    for fields in (event.fields for event in theirs if event.fields and not event.relation):
        person.names |= {str(name) for key in ("name", "aliases") for name in values_of(fields, key)}
        person.contacts |= set(filter(is_contact, (str(value) for key in fields for value in values_of(fields, key))))


def _leave_out_shared(connection: Connection, person: Person) -> None:
    marks = {mark: pattern_of([mark]) for mark in person.contacts | set(filter(is_full_name, person.names))}
    any_mark = pattern_of(marks)
    for record, text in _other_records(connection, person) if marks else ():
        if any_mark.search(text):
            shared = {mark for mark, pattern in marks.items() if pattern.search(text)}
            person.shared.setdefault(record, set()).update(shared)
            person.contacts -= shared
            person.names -= shared


def _other_records(connection: Connection, person: Person) -> Iterator[tuple[Ref, str]]:
    for event in stored_events(connection, person.business):
        if event.fields and not event.relation and event.members[0] not in person.records:
            yield event.members[0], searchable(*event.fields.values())


def _find_bookings(connection: Connection, person: Person, references: set[str]) -> None:
    """A booking for a record is that record's, whoever made it. Whoever holds only their bookings is them."""
    contact, holders, holds_others = pattern_of(person.contacts), set(), set()
    for row in streamed(connection, select(bookings).where(bookings.c.business == person.business)):
        hands = {id for id in (row.customer, row.actor_kind == "customer" and row.actor_id) if id}
        if row.subject_id:
            theirs = (row.subject_type, row.subject_id) in person.records
        else:
            theirs = row.customer in person.customers or bool(contact.search(searchable(row.parameters)))
        if theirs or row.reference in references:
            references.discard(row.reference)
            person.bookings.add(row.id)
            # What their own phone booked under another name is erased, but that name is not theirs.
            person.names |= {row.name} if row.subject_id or not person.records else set()
            holders |= hands
        else:
            holds_others |= hands
    if references:
        raise SaysoError(f"There is no booking with the reference {min(references)}.")
    person.customers |= holders - holds_others - _shared_addresses(person)
    person.speakers |= holders - person.customers
