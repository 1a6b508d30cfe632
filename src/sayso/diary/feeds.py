"""Secret links to a calendar of bookings. Only a link's hash is kept."""

import json
import secrets
import time
from dataclasses import dataclass
from hashlib import sha256
from urllib.parse import quote

from sqlalchemy import Connection, select

from sayso.catalog.events import canonical
from sayso.diary.slots import Choices
from sayso.diary.tables import feeds

OPERATOR = ""


@dataclass(frozen=True, slots=True)
class Feed:
    owner: str
    """A staff user's name, or OPERATOR."""
    choices: Choices
    created_at: float


def new_feed(connection: Connection, business: str, owner: str, choices: Choices) -> str:
    """The path of a new link, which replaces any that this owner had to the same feed."""
    token, chosen = secrets.token_urlsafe(32), canonical(dict(choices))
    connection.execute(feeds.delete().filter_by(business=business, owner=owner, choices=chosen))
    row = {"token_hash": _hashed(token), "business": business, "owner": owner, "choices": chosen}
    connection.execute(feeds.insert(), row | {"created_at": time.time()})
    return f"/feeds/{quote(business)}/{token}.ics"


def withdraw_feeds(connection: Connection, business: str, owner: str) -> None:
    connection.execute(feeds.delete().filter_by(business=business, owner=owner))


def find_feed(connection: Connection, business: str, token: str) -> Feed | None:
    row = connection.execute(select(feeds).filter_by(business=business, token_hash=_hashed(token))).first()
    return Feed(row.owner, json.loads(row.choices), row.created_at) if row else None


def _hashed(token: str) -> str:
    return sha256(token.encode()).hexdigest()
