"""Orders and leads: each is a record, and an item in the inbox."""

import json
import time
from datetime import datetime
from typing import Any

from sqlalchemy import select

from sayso.catalog.entity import Entity
from sayso.diary.bookings import new_reference
from sayso.operations.request import Answer
from sayso.providers.fields import AnyFields
from sayso.providers.python.answers import succeeded
from sayso.providers.python.context import Context
from sayso.providers.tables import records
from sayso.schema.models import Field
from sayso.storage.tables import inbox, whose

MOST_ORDERS = 10


class OrderSearch(AnyFields):
    reference: str | None = None


def create_order(request: AnyFields, context: Context) -> Answer:
    return _record("order", context)


def create_lead(request: AnyFields, context: Context) -> Answer:
    return _record("lead", context)


def list_orders(request: OrderSearch, context: Context) -> Answer:
    """The speaker's own latest orders. How one stands follows from what staff have done with its inbox item."""
    actor, column = context.actor, records.c
    which = [column.business == context.business.id, column.kind == "order"]
    which += [column.actor_kind == actor.kind, column.actor_id == actor.id]
    which += [column.reference == request.reference.strip().upper()] if request.reference else []
    waiting = inbox.c.id.is_not(None) & inbox.c.closed_at.is_(None)
    found = select(records, waiting.label("waiting"), inbox.c.taken_by).outerjoin(inbox, inbox.c.id == column.item)
    orders = []
    for row in context.connection.execute(found.where(*which).order_by(column.created_at.desc()).limit(MOST_ORDERS)):
        status = "completed" if not row.waiting else "being prepared" if row.taken_by else "received"
        placed = datetime.fromtimestamp(row.created_at, context.business.settings.zone).date()
        fields = {"name": row.title, "reference": row.reference, "status": status, "placed": placed}
        fields |= {key: id for key, id in json.loads(row.parameters).items() if key in context.schema.dimension}
        orders.append(Entity("ORDER", row.reference, fields))
    return succeeded(*orders)


def _record(kind: str, context: Context) -> Answer:
    business, outcome = context.business.id, context.outcome
    reference = new_reference(context.connection, records, business)
    given = [(field, _words(field, context)) for field in outcome.fields if field.key in context.parameters]
    summary = f"{outcome.title} {reference}. " + "; ".join(f"{field.title}: {words}" for field, words in given)
    detail = {"reference": reference, "outcome": outcome.id, "parameters": context.parameters}
    title = ", ".join(words for field, words in given if field.target) or outcome.title
    row = {"business": business, "reference": reference, "kind": kind, "title": title, "created_at": time.time()}
    row |= {"parameters": json.dumps(context.parameters), "item": context.tell_staff(kind, summary.strip(), detail)}
    context.connection.execute(records.insert(), row | whose(context.actor, context.concerns))
    return succeeded(Entity(kind.upper(), reference, {"name": title, "reference": reference}), reference=reference)


def _words(field: Field, context: Context) -> str:
    value: Any = context.parameters[field.key]
    if named := context.entities(field.key):
        return ", ".join(entity.name or entity.fields.get("start") or entity.id for entity in named)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return " to ".join(value.values()) if isinstance(value, dict) else str(value)
