"""Drains the outbox, and records what truly became of each message."""

import json
import logging
import time
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Row, func, select

from sayso.channels.carriers import calls_for
from sayso.channels.contacts import Contact, Line, get_contact, set_opted_out
from sayso.channels.lines import Claim, held
from sayso.channels.port import Body, NotSent, Report
from sayso.channels.posting import Poster
from sayso.channels.reminders import is_still_wanted
from sayso.channels.status import HANDED_OVER
from sayso.channels.tables import parts
from sayso.operations.actor import Actor
from sayso.runtime.engine import Engine
from sayso.runtime.messages import OUTBOX_CHANNELS, plain_reply
from sayso.runtime.telling import cover_summary, hold
from sayso.runtime.tenant import Tenant
from sayso.storage import inbox
from sayso.storage.database import upsert
from sayso.storage.tables import concerns_of, outbox

PAUSES_S = (2, 6, 20, 60, 300, 900, 1800)  # before each further attempt
UNDELIVERED = "undelivered"
log = logging.getLogger(__name__)


async def deliver(engine: Engine, poster: Poster, claim: Claim) -> None:
    tenant, body = engine.tenant(claim.business), json.loads(claim.body)
    if not (begun := await tenant.database.write(_begin, tenant, claim, body)):
        return
    contact, done = begun
    try:
        if claim.attempts > len(PAUSES_S) + 1:
            raise NotSent("Sending it was cut short again and again.", "lasting")
        try:
            await _send(tenant, poster, claim, body, contact, done)
        except NotSent as setback:
            if setback.kind != "window":
                raise
            await _send(tenant, poster, claim, body, Contact(heard_at=0), 0)  # Meta's clock is the one that counts
    except NotSent as setback:
        await tenant.database.write(_set_back, tenant, claim, setback)


def note_reports(connection: Connection, business: str, channel: str, reports: Iterable[Report]) -> None:
    """Reports come in any order, so a message only ever moves forward."""
    for report in sorted(reports, key=lambda report: report.remote_id):
        known = outbox.c.id.in_(select(parts.c.message).filter_by(remote_id=report.remote_id))
        earlier = ["sent"] if report.status == "failed" else HANDED_OVER[: HANDED_OVER.index(report.status)]
        change = (
            outbox.update().filter_by(business=business, channel=channel).where(known, outbox.c.status.in_(earlier))
        )
        # What never arrived was never seen, so no yes can be about it.
        failure = {"error": report.error or "It did not arrive.", "sent_at": None} if report.status == "failed" else {}
        row = connection.execute(change.values(status=report.status, **failure).returning(*outbox.c)).first()
        if row and failure:
            _tell_staff(connection, row, row.error)


def _begin(connection: Connection, tenant: Tenant, claim: Claim, body: Body) -> tuple[Contact, int] | None:
    """Whom it goes to, and how many of its parts have gone. None if there is nothing to send."""
    if "reminder" in body and not is_still_wanted(connection, tenant, body["reminder"]):
        _update(connection, claim, status="withdrawn", due_at=None)
        return None
    if claim.channel not in OUTBOX_CHANNELS and _transcribe(connection, tenant, claim, body):
        _update(connection, claim, status="posted", due_at=None, sent_at=time.time())
        return None
    if "turn" not in body:
        cover_summary(connection, tenant, f"{claim.channel}:{claim.recipient}")
    if not _update(connection, claim, status="sending"):
        return None
    done = connection.scalar(select(func.count()).select_from(parts).filter_by(message=claim.id))
    return get_contact(connection, Line(claim.business, claim.channel, claim.recipient)), done or 0


async def _send(tenant: Tenant, poster: Poster, claim: Claim, body: Body, contact: Contact, done: int) -> None:
    if not (calls := calls_for(tenant, claim.channel, claim.recipient, body, contact)):
        raise NotSent("It has no text.", "lasting")
    for number in range(min(done, len(calls) - 1), len(calls)):
        remote_id = await calls[number](poster)
        await tenant.database.write(_note_part, tenant, claim, body, number, remote_id, number == len(calls) - 1)


def _note_part(
    connection: Connection, tenant: Tenant, claim: Claim, body: Body, number: int, remote_id: str, last: bool
) -> None:
    if last and "turn" not in body:
        _transcribe(connection, tenant, claim, body)
    part = upsert(connection, parts).values(message=claim.id, number=number, remote_id=remote_id)
    connection.execute(part.on_conflict_do_update(index_elements=["message", "number"], set_={"remote_id": remote_id}))
    if last:
        _update(connection, claim, status="sent", due_at=None, sent_at=time.time(), error=None)


def _set_back(connection: Connection, tenant: Tenant, claim: Claim, setback: NotSent) -> None:
    cause = str(setback)
    if setback.kind == "passing" and claim.attempts <= len(PAUSES_S):
        _update(connection, claim, status="waiting", error=cause, due_at=time.time() + PAUSES_S[claim.attempts - 1])
        return
    status = setback.kind if setback.kind in ("opted_out", "no_channel") else "failed"
    if not _update(connection, claim, status=status, error=cause, due_at=None):
        return
    if setback.kind == "account":
        log.error("%s: nothing can be sent by %s until this is mended: %s", tenant.id, claim.channel, cause)
    if status == "opted_out":
        set_opted_out(connection, Line(claim.business, claim.channel, claim.recipient), True)
    elif status == "failed":
        _tell_staff(connection, claim, cause)


def _tell_staff(connection: Connection, message: Row[Any], cause: str) -> None:
    """One open item for each person. Word to staff that fails has no conversation, and makes none."""
    already = inbox.in_conversation(message.conversation or "", UNDELIVERED)
    if message.conversation and not inbox.any_open(connection, message.business, already):
        inbox.add_item(
            connection,
            message.business,
            UNDELIVERED,
            Actor(message.actor_kind, message.actor_id),
            f"A message to {message.recipient} was not delivered. {cause}",
            conversation=message.conversation,
            detail={"text": json.loads(message.body)["text"]},
            concerns=concerns_of(message.concerns),
        )


def _transcribe(connection: Connection, tenant: Tenant, claim: Claim, body: Body) -> bool:
    """Put a message that no turn made in its person's conversation, if they have one."""
    conversation = hold(connection, tenant, claim.conversation)
    if conversation is None or conversation.actor != Actor(claim.actor_kind, claim.actor_id):
        return False
    conversation.tell(plain_reply(body["text"]), concerns=concerns_of(claim.concerns), posted=True)
    return True


def _update(connection: Connection, claim: Claim, **values: object) -> bool:
    still_open = held(outbox, claim) & outbox.c.due_at.is_not(None)
    return bool(connection.execute(outbox.update().where(still_open), values).rowcount)
