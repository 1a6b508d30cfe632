"""Catalog changes by Google Pub/Sub push. Any refusal brings a message again, so only a stranger is refused."""

import asyncio
from base64 import b64decode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, FastAPI, Request
from pydantic import BaseModel, Field, TypeAdapter
from sqlalchemy import Connection, select

from sayso.catalog.events import Event
from sayso.channels.api_access import (
    BUSINESS,
    LARGEST_EVENTS,
    OPERATOR,
    PLAIN,
    bearer,
    engine_of,
    is_operator,
    parsed,
    read_body,
    takes,
)
from sayso.channels.api_catalog import parse_events
from sayso.channels.google_token import GoogleKeys, verify
from sayso.errors import Refused
from sayso.runtime.files import lost_tie
from sayso.runtime.tenant import Tenant
from sayso.storage.database import lock
from sayso.storage.inbox import add_item
from sayso.storage.tables import inbox

BAD_EVENT = "bad_event"
LARGEST_PUSH = LARGEST_EVENTS * 3 // 2  # Pub/Sub's own largest message, in base64
LONGEST_KEPT, MOST_TIES = 20_000, 5


class Published(BaseModel):
    data: str = ""
    id: str = Field("", alias="messageId", max_length=200, pattern=PLAIN)


class Push(BaseModel):
    message: Published


class Receipt(BaseModel):
    received: int
    problem: str | None
    """Why some or all of it was not applied. The inbox has the same."""


_PUSH = TypeAdapter(Push)


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.google_keys = {}
    yield


router = APIRouter(prefix=BUSINESS, tags=["catalog"], lifespan=lifespan)


@router.post("/catalog/pubsub", openapi_extra=takes(_PUSH))
async def push(request: Request, business: str) -> Receipt:
    """The data is one event or a list. It takes Google's signed token, or the operator's key."""
    tenant = await _admitted(request, business)
    message = parsed(await read_body(request, LARGEST_PUSH), _PUSH, Push).message
    try:
        events = await asyncio.to_thread(_events, message.data)
        problem = " ".join(map(lost_tie, (await tenant.apply(events))[:MOST_TIES]))
    except Refused as error:
        events, problem = [], str(error)
    if problem:
        await tenant.database.write(_keep, tenant, message, problem)
    return Receipt(received=len(events), problem=problem or None)


async def _admitted(request: Request, business: str) -> Tenant:
    engine = engine_of(request)
    if is_operator(request):
        return engine.tenant(business)
    tenant = engine.tenants.get(business)
    if not tenant or not (settings := tenant.settings.pubsub):
        raise Refused(401, "Send the operator's key, or Google's token for a business that has [pubsub].")
    keys = request.app.state.google_keys.setdefault(settings.keys_url, GoogleKeys(settings.keys_url))
    await verify(bearer(request), settings, keys)
    return tenant


def _events(data: str) -> list[Event]:
    try:
        body = b64decode(data, altchars=b"-_", validate=True).strip()
    except ValueError:
        raise Refused(422, "Its data is not base64.") from None
    if not body:
        raise Refused(422, "It has no data.")
    return parse_events(body if body.startswith(b"[") else b"[" + body + b"]")


def _keep(connection: Connection, tenant: Tenant, message: Published, problem: str) -> None:
    """Once, however often it is delivered. It may be about anything, so only staff who may see everything read it."""
    summary = f"Pub/Sub message {message.id or '(no id)'} was not applied. {problem}".replace("\0", "")
    lock(connection, f"pubsub {tenant.id}")
    same = select(inbox.c.id).filter_by(business=tenant.id, kind=BAD_EVENT, summary=summary, closed_at=None)
    if not message.id or not connection.scalar(same):
        detail = {
            "message_id": message.id,
            "data": message.data[:LONGEST_KEPT],
            "cut": len(message.data) > LONGEST_KEPT,
        }
        concerns = [(dimension, "") for dimension in tenant.scoped]
        add_item(connection, tenant.id, BAD_EVENT, OPERATOR, summary, detail=detail, concerns=concerns)
