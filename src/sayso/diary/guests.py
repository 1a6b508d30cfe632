"""Who may reach one booking besides its customer: whoever holds its secret link, or was sent its reminder."""

import secrets

from sqlalchemy import ColumnElement, Connection, select

from sayso.diary.tables import bookings, guests
from sayso.storage.database import upsert

_LINK = "link:"  # a link is a guest, who lets others in


def admit(connection: Connection, booking: str, customer: str) -> None:
    connection.execute(upsert(connection, guests).on_conflict_do_nothing(), {"booking": booking, "customer": customer})


def dismiss_guests(connection: Connection, booking: str) -> None:
    connection.execute(guests.delete().where(guests.c.booking == booking))


def is_guest(connection: Connection, booking: str, customer: str) -> bool:
    return bool(connection.scalar(select(guests.c.booking).filter_by(booking=booking, customer=customer)))


def open_to(business: str, customer: str) -> ColumnElement[bool]:
    """A union, so that each side uses its index."""
    own = select(bookings.alias().c.id).filter_by(business=business, customer=customer)
    return bookings.c.id.in_(own.union_all(select(guests.c.booking).filter_by(customer=customer)))


def link_token(connection: Connection, booking: str) -> str:
    """The secret in the booking's link, made on first use."""
    links = select(guests.c.customer).where(guests.c.booking == booking, guests.c.customer.startswith(_LINK))
    if not (link := connection.scalar(links.order_by(guests.c.customer).limit(1))):
        admit(connection, booking, link := _LINK + secrets.token_hex(16))
    return str(link).removeprefix(_LINK)


def opened_by(token: str) -> ColumnElement[bool]:
    return bookings.c.id.in_(select(guests.c.booking).filter_by(customer=_LINK + token))
