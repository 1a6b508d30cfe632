"""What waits for a person, and what staff do about it."""

import secrets
from collections.abc import Sequence
from typing import Any, Literal

from fastapi import Response
from sqlalchemy import Connection, Row, select

from sayso.channels.status import deliveries, undelivered
from sayso.console.desk import PAGE_SIZE, Desk, Page, Signed, count_waiting
from sayso.console.rendering import redirect, url
from sayso.console.routing import pages
from sayso.console.talks import Talk, pulse, read_talk
from sayso.errors import Refused
from sayso.runtime import desk as actions
from sayso.runtime.messages import LONGEST_TEXT
from sayso.storage.inbox import Item
from sayso.storage.tables import concerns_of, inbox, outbox

KINDS = {
    "handoff": "Wants a person",
    "unknown_write": "Outcome unknown",
    "undelivered": "Not delivered",
    "unanswered": "Not answered",
    "bad_event": "Catalog data refused",
}
_ENDINGS: dict[str, Literal["succeeded", "failed"]] = {"succeeded": "succeeded", "failed": "failed"}
router = pages("inbox")


@router.get("")
async def show_waiting(desk: Signed) -> Response:
    seen = await desk.database.read(pulse, desk, None)
    page = desk.paged(await desk.database.read(count_waiting, desk.tenant.id))
    rows = await desk.database.read(_waiting, desk, page)
    items = [(row, desk.may_show(concerns_of(row.concerns))) for row in rows]
    return await desk.page("inbox", items=items, page=page, seen=seen, kinds=KINDS)


@router.get("/undelivered")
async def show_undelivered(desk: Signed) -> Response:
    which = [undelivered(), *([outbox.c.id < desk.number("before")] if desk.text("before") else [])]
    found = await desk.database.read(lambda connection: deliveries(connection, desk.tenant.id, *which, limit=PAGE_SIZE))
    messages = [(delivery, desk.may_show(delivery.concerns)) for delivery in found]
    return await desk.page("undelivered", messages=messages, before=found[-1].id if len(found) == PAGE_SIZE else None)


@router.get("/item")
async def show_item(desk: Signed) -> Response:
    item = await _item(desk)
    desk.shown.update(item.concerns)
    seen, talk = await desk.database.read(pulse, desk, item.conversation), await desk.database.read(_talk, desk, item)
    calls = item.kind in actions.CALLS_FOR_A_PERSON
    form = {"longest": LONGEST_TEXT, "token": secrets.token_hex(16)}
    return await desk.page("item", item=item, talk=talk, seen=seen, kinds=KINDS, calls=calls, **form)


@router.post("/item")
async def act(desk: Signed) -> Response:
    item, text, write, who = await _item(desk), desk.text("text"), desk.database.write, (desk.tenant, desk.actor)
    if len(text) > LONGEST_TEXT:
        raise Refused(422, f"A message is at most {LONGEST_TEXT:,} characters long.")
    match desk.text("action"):
        case "take":
            await write(actions.take, *who, item.conversation)
        case "reply" if text:
            await write(actions.reply, *who, item.conversation, text, desk.text("token"))
        case "hand-back":
            await write(actions.hand_back, *who, item.conversation)
        case "close" | "succeeded" | "failed" as ending:
            await write(actions.settle, *who, item, _ENDINGS.get(ending), text or None)
        case _:
            raise Refused(422, "There is nothing to send.")
    return redirect(url("inbox") if desk.text("action") == "close" else url("inbox/item", id=item.id))


async def _item(desk: Desk) -> Item:
    return await desk.database.peek(actions.item_for, desk.tenant, desk.actor, desk.number("id"))


def _talk(connection: Connection, desk: Desk, item: Item) -> Talk | None:
    """An item can be settled by someone who may not read the colleague's conversation that it came from."""
    try:
        return read_talk(connection, desk, item.conversation) if item.conversation else None
    except Refused:
        return None


def _waiting(connection: Connection, desk: Desk, page: Page) -> Sequence[Row[Any]]:
    """What is urgent comes first, then whatever has waited longest."""
    waiting = select(inbox).where(inbox.c.business == desk.tenant.id, inbox.c.closed_at.is_(None))
    ordered = waiting.order_by((inbox.c.kind == "urgent").desc(), inbox.c.id)
    return connection.execute(ordered.offset(page.start).limit(PAGE_SIZE)).all()
