"""Opens a business's diary."""

from datetime import datetime

from sqlalchemy import Connection

from sayso.business.folder import Business
from sayso.catalog.index import Catalog
from sayso.diary.diary import Diary
from sayso.diary.rules import Rules
from sayso.diary.terms import Offering
from sayso.errors import Refused
from sayso.operations.actor import Actor
from sayso.schema.models import Schema


def open_diary(
    connection: Connection, business: Business, catalog: Catalog, schema: Schema, actor: Actor, now: datetime
) -> Diary:
    """To write in it, the connection must be one from `Database.write` or `Database.transaction`."""
    if not isinstance(rules := business.settings.provider, Rules):
        raise Refused(404, f"{business.settings.name} keeps its bookings in its own system, not in Sayso's diary.")
    return Diary(connection, Offering(business.id, business.settings.zone, rules, catalog, schema), actor, now)
