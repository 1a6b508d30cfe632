"""Stores what customers send by phone, and answers it afterwards."""

import json
import logging
from collections.abc import Iterable
from datetime import UTC, datetime

from sqlalchemy import Connection, select
from sqlalchemy.exc import OperationalError

from sayso.channels.contacts import Line, get_contact, note_heard, set_opted_out
from sayso.channels.lines import Claim, held
from sayso.channels.port import Arrival, Body
from sayso.channels.shortcuts import expand, say
from sayso.channels.sms import text as sms
from sayso.channels.tables import inbound
from sayso.runtime.engine import Engine
from sayso.runtime.messages import LONGEST_ID, LONGEST_TEXT, Message
from sayso.runtime.telling import cover_summary
from sayso.runtime.tenant import Tenant
from sayso.storage.database import upsert
from sayso.storage.inbox import add_item
from sayso.storage.outbox import add_outbound
from sayso.storage.tables import outbox, whose

MOST_ATTEMPTS, MESSAGES_BACK = 3, 5
ONLY_UNSUBSCRIBED = "They texted CANCEL, which stops our texts and cancels nothing. They may have meant a booking."
log = logging.getLogger(__name__)


def receive(connection: Connection, business: str, arrivals: Iterable[Arrival], now: float) -> None:
    """A message that has come before is dropped."""
    rows, heard = [], dict[Line, float]()
    for arrival in arrivals:
        line = Line(business, arrival.channel, arrival.sender)
        heard[line] = max(heard.get(line, 0), arrival.sent_at)
        row = {"business": business, "channel": arrival.channel, "sender": arrival.sender, "message_id": arrival.id}
        content = {"text": _within(arrival.text, LONGEST_TEXT), "choice": _within(arrival.choice, LONGEST_ID)}
        times = {"sent_at": arrival.sent_at, "created_at": now, "due_at": now, "attempts": 0}
        rows.append(row | content | times | whose(line.customer))
    for line in sorted(heard):  # in one order, so that two batches cannot deadlock
        note_heard(connection, line, heard[line])
    if rows:
        connection.execute(upsert(connection, inbound).on_conflict_do_nothing(), rows)


async def answer(engine: Engine, claim: Claim) -> None:
    """It may run twice for one message: the engine knows a message by its id, and takes one turn for it."""
    tenant, line = engine.tenant(claim.business), Line(claim.business, claim.channel, claim.sender)
    try:
        if claim.channel == "sms" and await _subscription_changes(tenant, line, claim):
            return
        message = await expand(tenant, line.customer, await _message(tenant, line, claim))
        await engine.turn(tenant.id, line.customer.id, line.customer, message)
    except OperationalError:
        raise
    except Exception:
        if claim.attempts < MOST_ATTEMPTS:
            raise
        log.exception("%s: a message could not be answered, and is in the inbox", tenant.id)
        await tenant.database.write(_give_up, tenant, line, claim)
    else:
        await tenant.database.write(_finish, claim)


async def _message(tenant: Tenant, line: Line, claim: Claim) -> Message:
    text, choice = claim.text, claim.choice
    if claim.channel == "sms" and text and (number := sms.number_in(text)):
        options = sms.numbered(await tenant.database.peek(_last_reply, line, claim.created_at))
        text, choice = (None, options[number - 1]["id"]) if number <= len(options) else (text, None)
    # Held up in transit, it cannot be about anything sent since it was written. WhatsApp counts whole seconds.
    arrived_at = min(claim.created_at, claim.sent_at + 1)
    sent_at = datetime.fromtimestamp(claim.sent_at, UTC)
    return Message(claim.message_id, text, choice, sent_at, arrived_at, claim.channel)


def _last_reply(connection: Connection, line: Line, before: float) -> Body:
    """Of those that the person can have had when they wrote. A mere notice does not take its numbers away."""
    theirs = select(outbox.c.body).filter_by(business=line.business, conversation=line.customer.id)
    latest = theirs.where(outbox.c.sent_at <= before).order_by(outbox.c.sent_at.desc()).limit(MESSAGES_BACK)
    return next((body for body in map(json.loads, connection.scalars(latest).all()) if "options" in body), {})


async def _subscription_changes(tenant: Tenant, line: Line, claim: Claim) -> bool:
    """Twilio has already acted on such a word, so it means nothing else: not even YES."""
    word = sms.keyword(claim.text or "")
    if word == "stop" or (word and (await tenant.database.peek(get_contact, line)).opted_out):
        await tenant.database.write(_change_subscription, tenant, line, claim, word == "stop")
        return True
    return False


def _change_subscription(connection: Connection, tenant: Tenant, line: Line, claim: Claim, stop: bool) -> None:
    if not _finish(connection, claim):
        return
    cover_summary(connection, tenant, line.customer.id)
    set_opted_out(connection, line, stop)
    if not stop:
        _tell(connection, line, say(tenant, "sms_resubscribed"))
    elif claim.text.casefold() == "cancel":
        add_item(connection, tenant.id, "opted_out", line.customer, ONLY_UNSUBSCRIBED, conversation=line.customer.id)


def _give_up(connection: Connection, tenant: Tenant, line: Line, claim: Claim) -> None:
    if _finish(connection, claim):
        summary = f"This message could not be answered: {claim.text or '(not text)'}"
        add_item(connection, tenant.id, "unanswered", line.customer, summary, conversation=line.customer.id)
        _tell(connection, line, say(tenant, "message_failed"))


def _finish(connection: Connection, claim: Claim) -> bool:
    done = {"due_at": None, "text": None, "choice": None}
    return bool(connection.execute(inbound.update().where(held(inbound, claim)), done).rowcount)


def _tell(connection: Connection, line: Line, text: str) -> None:
    add_outbound(connection, *line, {"text": text}, line.customer, conversation=line.customer.id)


def _within(text: str | None, longest: int) -> str | None:
    """Cut short, it could mean something else."""
    return text if text and len(text) <= longest else None
