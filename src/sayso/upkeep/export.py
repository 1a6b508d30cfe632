"""All that is stored about one person, as a document to hand to them. It leaves out what is also about others."""

import json
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Table, select

from sayso.diary.tables import bookings, changes
from sayso.providers.tables import receipts
from sayso.storage.tables import audit, concerns_of, inbox, turns, writes
from sayso.upkeep.finding import Found, theirs_in
from sayso.upkeep.inventory import WORDS, batches, by_key, provider_tables
from sayso.upkeep.person import Person

_DOCUMENTS = {"reply", "trace", "release", "result", "answer", "detail", "body", "parameters", "choices", "names"}
_MOMENTS = {"at", "starts", "ends"}
# `standing` and `state` repeat the transcript, and hold what confirms an open summary.
_INTERNAL = {"business", "standing", "state", "concerns", "fingerprint", "name_words", "version", "attempts", "due_at"}


def export(connection: Connection, person: Person, found: Found) -> dict[str, Any]:
    tables: dict[str, list[dict[str, Any]]] = {}
    withheld = 0
    for table in WORDS:
        picks = list(by_key(table, found.own[table] | found.about[table]))
        if table is changes:
            picks = [changes.c.booking.in_(ids) for ids in batches(person.bookings)]
        rows = [
            row
            for these in picks
            for row in connection.execute(select(table).where(these).order_by(*table.primary_key)).mappings()
        ]
        shown = [row for row in rows if _is_theirs_alone(table, dict(row), person)]
        tables[table.name] = [{key: _value(key, row[key]) for key in row if key not in _INTERNAL} for row in shown]
        withheld += len(rows) - len(shown)
    for table, declared in provider_tables(connection, person.business).items():
        theirs = connection.execute(select(table).where(theirs_in(table, declared, person))).mappings()
        tables[table.name.split("_", 3)[-1] + " (provider)"] = [dict(row) for row in theirs]
    return {
        "business": person.business,
        "customers": sorted(person.customers),
        "catalog": [event.wire() for event in person.events if event.fields is not None],
        **{name: rows for name, rows in tables.items() if rows},
        "rows_withheld": withheld,
    }


def _is_theirs_alone(table: Table, row: dict[str, Any], person: Person) -> bool:
    """What staff said, or were told, may name anyone. The audit log holds no words."""
    if table in (bookings, changes, audit):
        return True
    others = {ref for ref in concerns_of(row["concerns"]) if ref not in person.records}
    if row["actor_kind"] == "customer" and row["actor_id"] in person.customers:
        return not others or table not in (inbox, writes, receipts)
    kinds = {dimension for dimension, _ in person.records}
    concerned = len(others) < len(set(concerns_of(row["concerns"])))
    return concerned and table is not turns and not any(dimension in kinds for dimension, _ in others)


def _value(key: str, value: Any) -> Any:
    if value is not None and (key in _MOMENTS or key.endswith("_at")):
        return datetime.fromtimestamp(value, UTC).isoformat(timespec="seconds")
    return json.loads(value) if value and key in _DOCUMENTS else value
