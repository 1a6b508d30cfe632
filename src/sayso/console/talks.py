"""A conversation as the console shows it, and a cheap way for a page to learn that it is out of date."""

from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2s
from typing import Any

from fastapi import Response
from fastapi.responses import PlainTextResponse
from sqlalchemy import Connection, func, select

from sayso.channels.status import Delivery, deliveries, to_customer
from sayso.console.desk import Desk, Signed
from sayso.console.routing import pages
from sayso.operations.actor import Actor
from sayso.runtime.messages import OUTBOX_CHANNELS, Reply
from sayso.runtime.records import Said, transcript
from sayso.storage import conversations
from sayso.storage.tables import concerns_of, inbox, turns

MOST_TURNS = 60
router = pages()


@dataclass(frozen=True, slots=True)
class Line:
    said: Said
    at: datetime
    state: str
    tables: list[dict[str, Any]]
    delivery: Delivery | None

    @property
    def words(self) -> str:
        """Its text, less what is shown as a card or a table."""
        text, reply = self.said["text"], self.said["reply"]
        if reply and reply["pending"]:
            return text.replace(reply["pending"]["summary"], "").strip()
        heads = tuple(f"{row[0]}: " for table in self.tables for row in table["rows"])
        return "\n".join(line for line in text.split("\n") if not line.partition(" ")[2].startswith(heads))


@dataclass(frozen=True, slots=True)
class Talk:
    id: str
    actor: Actor
    channel: str
    version: int
    mode: str
    taken_by: str | None
    lines: list[Line]


def read_talk(connection: Connection, desk: Desk, id: str) -> Talk | None:
    """Its latest turns. Raises Refused if it is not the reader's to read."""
    if not (row := conversations.find(connection, desk.tenant.id, id)):
        return None
    after, actor = max(0, row.version - MOST_TURNS), Actor(row.actor_kind, row.actor_id)
    record = transcript(connection, desk.tenant, desk.actor, id, 2 * after)
    if (actor.kind, actor.id) != (desk.actor.kind, desk.actor.id):  # one's own turns were audited as they ran
        note_turns(connection, desk, id, after, row.version)
    sent = {delivery.turn: delivery for delivery in _deliveries(connection, desk, id)}
    lines = [
        Line(
            said,
            datetime.fromisoformat(said["at"]),
            state_of(said["reply"]),
            _tables(said["reply"]),
            sent.get(said["id"] // 2) if said["role"] != "user" else None,
        )
        for said in record["items"]
    ]
    return Talk(id, actor, row.channel, row.version, record["mode"], record["taken_by"], lines)


def note_turns(connection: Connection, desk: Desk, id: str, after: int, last: int) -> None:
    these = turns.c.business == desk.tenant.id, turns.c.conversation == id, turns.c.number.between(after + 1, last)
    for concerns in connection.scalars(select(turns.c.concerns).where(*these)):
        desk.may_show(concerns_of(concerns))


def state_of(reply: Reply | None) -> str:
    """An unknown or denied result outweighs the question that follows it."""
    if reply is None:
        return "none"
    statuses = [result["status"] for result in reply["results"]]
    if reply["next_action"] == "confirm":
        return "confirm"
    return next((status for status in ("unknown", "denied") if status in statuses), reply["next_action"])


def pulse(connection: Connection, desk: Desk, conversation: str | None) -> str:
    """It differs whenever the inbox or this conversation does."""
    business, signs = desk.tenant.id, list[object]()
    if answers := desk.actor.holds(["inbox"]):
        waiting = select(func.count(), func.max(inbox.c.id), func.count(inbox.c.taken_by))
        signs += connection.execute(waiting.where(inbox.c.business == business, inbox.c.closed_at.is_(None))).one()
    row = conversations.find(connection, business, conversation) if conversation else None
    if conversation and row and (row.actor_id == desk.actor.id if row.actor_kind == "staff" else answers):
        signs += [row.version, *(delivery.status for delivery in _deliveries(connection, desk, conversation))]
    return blake2s(repr(signs).encode(), digest_size=8).hexdigest()


@router.get("/pulse")
async def get_pulse(desk: Signed) -> Response:
    return PlainTextResponse(await desk.database.read(pulse, desk, desk.text("conversation")))


def _deliveries(connection: Connection, desk: Desk, id: str) -> list[Delivery]:
    posted = id.partition(":")[0] in OUTBOX_CHANNELS
    return deliveries(connection, desk.tenant.id, to_customer(id), limit=2 * MOST_TURNS) if posted else []


def _tables(reply: Reply | None) -> list[dict[str, Any]]:
    given = (result["data"].get("table") for result in (reply["results"] if reply else ()))
    return [
        {"columns": table["columns"], "rows": [row for row in table["rows"] if isinstance(row, list) and row]}
        for table in given
        if isinstance(table, dict) and isinstance(table.get("columns"), list) and isinstance(table.get("rows"), list)
    ]
