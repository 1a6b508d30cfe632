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
    offering = Offering(business.id, business.settings.zone, with_resources(rules, schema), catalog, schema)
    return Diary(connection, offering, actor, now)


def with_resources(rules: Rules, schema: Schema) -> Rules:
    if "resources" in rules.model_fields_set:
        return rules
    return rules.model_copy(update={"resources": _usual_resources(schema)})


def _usual_resources(schema: Schema) -> tuple[str, ...]:
    """For a business that names none, since a time must run out unless it says otherwise."""
    if "STAFF" in schema.dimension:
        return ("STAFF",)
    searches = (outcome for outcome in schema.outcomes if outcome.endpoint == "list_slots")
    chosen = {field.target for search in searches for field in search.fields}
    return tuple(d.id for d in schema.dimensions if d.id in chosen and not d.scopes and d.id not in schema.producers)
