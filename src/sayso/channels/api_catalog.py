"""The catalog and the schema over the HTTP API."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, FailFast, TypeAdapter

from sayso.catalog.events import Event, WireEvent
from sayso.channels.api_access import BUSINESS, LARGEST_EVENTS, Calling, parsed, read_body, takes

router = APIRouter(prefix=BUSINESS, tags=["catalog"])
_EVENTS: TypeAdapter[list[WireEvent]] = TypeAdapter(Annotated[list[WireEvent], FailFast()])


class Applied(BaseModel):
    received: int
    ties: list[dict[str, Any]]
    """The events that lost to different content at the same version. Send an edit again with a higher version."""


@router.post("/catalog/events", openapi_extra=takes(_EVENTS))
async def post_events(request: Request, caller: Calling) -> Applied:
    """They are in force when this answers. One bad event refuses the list. Operator only."""
    caller.require_operator()
    events = await asyncio.to_thread(parse_events, await read_body(request, LARGEST_EVENTS))
    return Applied(received=len(events), ties=[event.wire() for event in await caller.tenant.apply(events)])


@router.get("/schema")
async def get_schema(caller: Calling) -> dict[str, Any]:
    """The published schema."""
    return caller.tenant.schema.published()


def parse_events(body: bytes) -> list[Event]:
    return [event.event() for event in parsed(body, _EVENTS, WireEvent)]
