"""The inbox over the HTTP API. Every route needs the scope `inbox`."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Path, Query, Request
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from sayso.channels.api_access import BUSINESS, Caller, Calling, parsed, read_body, takes
from sayso.runtime import desk
from sayso.runtime.messages import LONGEST_TEXT
from sayso.runtime.records import WITHHELD
from sayso.storage.inbox import Item, open_items

router = APIRouter(prefix=BUSINESS + "/inbox", tags=["inbox"])
PAGE = 500
Text = Annotated[str, Field(max_length=LONGEST_TEXT, pattern=r"^[^\x00]*[^\x00\s][^\x00]*$")]


class InboxItem(BaseModel):
    id: int
    kind: str
    conversation: str | None
    summary: str
    detail: dict[str, Any]
    created_at: datetime
    taken_by: str | None
    open: bool


class Inbox(BaseModel):
    items: list[InboxItem]
    next: int | None
    """If there are more, the `after` that gives them."""


class Settlement(BaseModel):
    model_config = ConfigDict(extra="forbid")
    status: Literal["succeeded", "failed"] | None = None
    message: Text | None = None


class StaffReply(BaseModel):
    model_config = ConfigDict(extra="forbid")
    text: Text
    id: Annotated[str, Field(min_length=1, max_length=200)] | None = None
    """With one, a repeat of this request sends nothing more."""


_SETTLEMENT, _REPLY = TypeAdapter(Settlement), TypeAdapter(StaffReply)


async def _item(caller: Calling, id: Annotated[int, Path(ge=0, lt=2**63)]) -> Item:
    caller.require("inbox")
    return await caller.tenant.database.peek(desk.item_for, caller.tenant, caller.actor, id)


Chosen = Annotated[Item, Depends(_item)]


@router.get("")
async def list_inbox(caller: Calling, after: Annotated[int, Query(ge=0, lt=2**63)] = 0) -> Inbox:
    """What waits for a person, oldest first."""
    caller.require("inbox")
    items = await caller.tenant.database.read(open_items, caller.tenant.id, after, PAGE + 1)
    more = items[PAGE - 1].id if len(items) > PAGE else None
    return Inbox(items=[_shown(caller, item) for item in items[:PAGE]], next=more)


@router.post("/{id}/settle", openapi_extra=takes(_SETTLEMENT, required=False))
async def settle(request: Request, caller: Calling, item: Chosen) -> InboxItem:
    """Say how an unknown write ended, and the person is told. Any other item is closed, and needs no body."""
    body = parsed(await read_body(request) or b"{}", _SETTLEMENT, Settlement)
    return await _do(caller, item, desk.settle, item, body.status, body.message)


@router.post("/{id}/take")
async def take(caller: Calling, item: Chosen) -> InboxItem:
    """Take the conversation over. The assistant is silent until it is handed back."""
    return await _do(caller, item, desk.take, item.conversation)


@router.post("/{id}/reply", openapi_extra=takes(_REPLY))
async def reply(request: Request, caller: Calling, item: Chosen) -> InboxItem:
    """Answer in the conversation, on the person's own channel."""
    body = parsed(await read_body(request), _REPLY, StaffReply)
    return await _do(caller, item, desk.reply, item.conversation, body.text, body.id)


@router.post("/{id}/hand-back")
async def hand_back(caller: Calling, item: Chosen) -> InboxItem:
    """Return the conversation to the assistant."""
    return await _do(caller, item, desk.hand_back, item.conversation)


async def _do(caller: Caller, item: Item, action: Callable[..., None], *arguments: object) -> InboxItem:
    await caller.tenant.database.write(action, caller.tenant, caller.actor, *arguments)
    return _shown(caller, await _item(caller, item.id))


def _shown(caller: Caller, item: Item) -> InboxItem:
    visible = caller.tenant.may_see(caller.actor, item.concerns)
    return InboxItem(
        id=item.id,
        kind=item.kind,
        conversation=item.conversation,
        summary=item.summary if visible else WITHHELD,
        detail=item.detail if visible else {},
        created_at=datetime.fromtimestamp(item.created_at, caller.tenant.settings.zone),
        taken_by=item.taken_by,
        open=item.closed_at is None,
    )
