"""The trace inspector, and the audit log."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from fastapi import Response
from sqlalchemy import Connection, Row, func, select

from sayso.console.desk import PAGE_SIZE, Desk, Page, Signed
from sayso.console.routing import pages
from sayso.console.talks import note_turns, state_of
from sayso.runtime.records import trace
from sayso.runtime.sitting import SOME
from sayso.storage.tables import audit, concerning, concerns_of, conversations, turns

ACTIONS = {"write": "Wrote", "settle": "Settled", "read": "Looked up", "shown": "Was shown"}
router = pages()


@router.get("/traces")
async def list_conversations(desk: Signed) -> Response:
    page, rows = await desk.database.read(_conversations, desk)
    found = [(row, desk.may_show(concerns_of(row.concerns))) for row in rows]
    return await desk.page("traces", found=found, page=page)


@router.get("/traces/conversation")
async def show_trace(desk: Signed) -> Response:
    id = desk.text("id")
    record = await desk.database.read(trace, desk.tenant, desk.actor, id)
    page = desk.paged(len(record["turns"]))
    shown: list[dict[str, Any]] = [
        turn | {"at": datetime.fromisoformat(turn["at"]), "state": state_of(turn.get("reply"))}
        for turn in record["turns"][page.start : page.end]
    ]
    if shown:
        await desk.database.read(note_turns, desk, id, shown[0]["number"] - 1, shown[-1]["number"])
    labels = {o["id"]: o["label"] for turn in record["turns"] for o in turn.get("reply", {}).get("options", ())}
    return await desk.page("trace", trace=record, turns=shown, page=page, labels=labels)


@router.get("/audit")
async def show_audit(desk: Signed) -> Response:
    rows = await desk.database.read(_entries, desk)
    entries = [
        (row, [ref for ref in concerns_of(row.concerns) if desk.view.sees(ref[0]) and ref[1] != SOME]) for row in rows
    ]
    before = rows[-1].id if len(rows) == PAGE_SIZE else None
    return await desk.page("audit", entries=entries, before=before, actions=ACTIONS)


def _conversations(connection: Connection, desk: Desk) -> tuple[Page, Sequence[Row[Any]]]:
    """The latest first, each with the message that began it."""
    column = conversations.c
    which = [column.business == desk.tenant.id]
    if wanted := desk.text("q"):
        which += [column.id.icontains(wanted, autoescape=True) | column.actor_id.icontains(wanted, autoescape=True)]
    page = desk.paged(connection.scalar(select(func.count()).where(*which)) or 0)
    latest = select(*column["id", "channel", "actor_kind", "actor_id", "updated_at"]).where(*which)
    some = latest.order_by(column.updated_at.desc()).offset(page.start).limit(PAGE_SIZE).subquery()
    first = (turns.c.business == desk.tenant.id) & (turns.c.conversation == some.c.id) & (turns.c.number == 1)
    begun = select(some, turns.c.said, turns.c.concerns).select_from(some.outerjoin(turns, first))
    return page, connection.execute(begun.order_by(some.c.updated_at.desc())).all()


def _entries(connection: Connection, desk: Desk) -> Sequence[Row[Any]]:
    which = [audit.c.business == desk.tenant.id]
    which += [audit.c.id < desk.number("before")] if desk.text("before") else []
    which += [audit.c.actor_id == desk.text("who")] if desk.text("who") else []
    which += [audit.c.action == desk.text("action")] if desk.text("action") else []
    if dimension := desk.text("of"):
        if not desk.view.sees(dimension):
            return []
        which += [concerning(audit, (dimension, desk.text("id")))]
    return connection.execute(select(audit).where(*which).order_by(audit.c.id.desc()).limit(PAGE_SIZE)).all()
