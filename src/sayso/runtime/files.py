"""Takes a business's catalog.jsonl and schema.json into storage, and says what in them was ignored."""

import logging
from hashlib import sha256

from sayso.business.folder import Business
from sayso.catalog.events import Event, canonical
from sayso.schema.models import Schema
from sayso.storage import catalog as stored
from sayso.storage.database import Database, lock

MOST_TIES_LOGGED = 20
log = logging.getLogger(__name__)


def take_in(business: Business, database: Database) -> None:
    """Store catalog.jsonl and publish schema.json, unless each is as it was the last time."""
    digests = business.catalog_digest(), sha256(canonical(business.schema.published()).encode()).hexdigest()
    with database.reading() as connection:
        known = stored.file_digests(connection, business.id)
    if known == digests:
        return
    events = list(business.catalog_events()) if known[0] != digests[0] else []
    with database.transaction() as connection:
        lock(connection, f"files {business.id}")
        newer = stored.overtaken(connection, business.id, events) if events else []
        ties = stored.store_events(connection, business.id, events)
        if stored.file_digests(connection, business.id)[1] != digests[1]:
            stored.publish_schema(connection, business.id, business.schema)
        stored.note_digests(connection, business.id, *digests)
    for ignored, explained in ((ties, lost_tie), (newer, _changed_elsewhere)):
        for event in ignored[:MOST_TIES_LOGGED]:
            log.warning("%s: %s", business.catalog_file, explained(for_the_log(event, business.schema)))
        if len(ignored) > MOST_TIES_LOGGED:
            log.warning("%s: and %d more like these", business.catalog_file, len(ignored) - MOST_TIES_LOGGED)


def _changed_elsewhere(held: Event) -> str:
    return f"{held.describe()} was changed elsewhere, so its line is ignored. Give it a version above {held.version}."


def for_the_log(event: Event, schema: Schema) -> Event:
    """The id of a person's record may say who they are. `sayso check` names it."""
    scoped = {dimension.id for dimension in schema.dimensions if dimension.scopes}
    return event._replace(members=tuple((kind, "…" if kind in scoped else id) for kind, id in event.members))


def lost_tie(event: Event) -> str:
    return f"{event.describe()} has two contents at version {event.version}, and one is ignored. Raise the version."
