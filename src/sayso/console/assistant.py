"""Staff talk to the same engine that customers do."""

import re
import secrets
from hashlib import sha256

from fastapi import Response
from sqlalchemy import Connection, select

from sayso.catalog.events import canonical
from sayso.channels.api_access import engine_of
from sayso.console.desk import Desk, Signed
from sayso.console.rendering import redirect, url
from sayso.console.routing import pages
from sayso.console.talks import pulse, read_talk
from sayso.errors import Refused
from sayso.runtime.messages import LONGEST_ID, LONGEST_TEXT, Message
from sayso.storage import conversations
from sayso.storage.tables import conversations as table

CHANNEL = "console"
RESUMED_WITHIN_S, MOST_STARTERS = 8 * 3600, 8
_ID = re.compile(rf"{CHANNEL}-[0-9a-f]{{16}}")
router = pages("assistant")


def new_conversation() -> str:
    return f"{CHANNEL}-{secrets.token_hex(8)}"


@router.get("")
async def show(desk: Signed) -> Response:
    if not desk.text("conversation"):
        latest = None if desk.text("new") else await desk.database.read(_latest, desk)
        return redirect(url("assistant", conversation=latest or new_conversation()))
    id = _conversation(desk)
    seen, talk = await desk.database.read(pulse, desk, id), await desk.database.read(read_talk, desk, id)
    return await desk.page("assistant", id=id, talk=talk, seen=seen, starters=_starters(desk), longest=LONGEST_TEXT)


@router.post("")
async def send(desk: Signed) -> Response:
    id, text, choice, seen = _conversation(desk), desk.text("text"), desk.text("choice"), desk.number("version")
    if not (text or choice) or len(text) > LONGEST_TEXT or len(choice) > LONGEST_ID:
        raise Refused(422, f"A message is from 1 to {LONGEST_TEXT:,} characters long.")
    # The same words from the same page are the same message, however often they are sent.
    key = sha256(canonical([seen, text, choice]).encode()).hexdigest()[:32]
    row = await desk.database.peek(conversations.load, desk.tenant.id, id, key)
    if row and row.version != seen and not row.reply and not choice:
        raise Refused(409, "Something was said here since this page was shown. Read it, then send your message again.")
    message = Message(key, None if choice else text, choice or None, channel=CHANNEL)
    await engine_of(desk.request).turn(desk.tenant.id, id, desk.actor, message)
    return redirect(url("assistant", conversation=id))


def _conversation(desk: Desk) -> str:
    if not _ID.fullmatch(id := desk.text("conversation")):
        raise Refused(404, "There is no such conversation.")
    return id


def _latest(connection: Connection, desk: Desk) -> str | None:
    own = select(table.c.id).filter_by(business=desk.tenant.id, channel=CHANNEL, actor_id=desk.actor.id)
    recent = own.where(table.c.updated_at > desk.now.timestamp() - RESUMED_WITHIN_S)
    id: str | None = connection.scalar(recent.order_by(table.c.updated_at.desc()).limit(1))
    return id


def _starters(desk: Desk) -> list[str]:
    """One thing that this user may ask of each domain."""
    schema = desk.view.schema
    firsts: dict[str, str] = {}
    for outcome in schema.outcomes:
        if desk.actor.may(outcome, schema):
            firsts.setdefault(outcome.agent or outcome.id, outcome.title)
    return list(firsts.values())[:MOST_STARTERS]
