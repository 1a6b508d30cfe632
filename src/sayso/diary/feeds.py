"""Secret links to a calendar of bookings. Only a link's hash is kept."""

import json
import secrets
import time
from dataclasses import dataclass
from urllib.parse import quote

from sqlalchemy import Connection, select

from sayso.catalog.events import canonical
from sayso.diary.slots import Choices
from sayso.diary.tables import feeds
from sayso.storage.users import token_hash


@dataclass(frozen=True, slots=True)
class Feed:
    owner: str
    choices: Choices


def new_feed(connection: Connection, business: str, owner: str, choices: Choices) -> str:
    """The path of a new link, which replaces any that this owner had to the same feed."""
    token, chosen = secrets.token_urlsafe(32), canonical(dict(choices))
    connection.execute(feeds.delete().filter_by(business=business, owner=owner, choices=chosen))
    row = {"token_hash": token_hash(token), "business": business, "owner": owner, "choices": chosen}
    connection.execute(feeds.insert(), row | {"created_at": time.time()})
    return f"/feeds/{quote(business)}/{token}.ics"


def withdraw_feeds(connection: Connection, business: str, owner: str) -> None:
    connection.execute(feeds.delete().filter_by(business=business, owner=owner))


def find_feed(connection: Connection, business: str, token: str) -> Feed | None:
    row = connection.execute(select(feeds).filter_by(business=business, token_hash=token_hash(token))).first()
    return Feed(row.owner, json.loads(row.choices)) if row else None
