"""What staff do with the inbox. Each function is one transaction: run it with `database.write`."""

import json
from hashlib import sha256
from typing import Literal

from sqlalchemy import Connection

from sayso.dialogue.acts import Say
from sayso.errors import Refused
from sayso.operations.actor import Actor
from sayso.operations.result import Result
from sayso.runtime.messages import plain_reply
from sayso.runtime.telling import Held, hold
from sayso.runtime.tenant import Tenant
from sayso.runtime.writes import Write, store_news
from sayso.storage import conversations, inbox, writes
from sayso.storage.inbox import Item

CALLS_FOR_A_PERSON = ("handoff", "urgent")


def item_for(connection: Connection, tenant: Tenant, staff: Actor, id: int) -> Item:
    item = inbox.get_item(connection, tenant.id, id)
    if item is None:
        raise Refused(404, "There is no such item in the inbox.")
    if not tenant.may_see(staff, item.concerns):
        raise Refused(403, "This item is about records that you may not see.")
    return item


def settle(
    connection: Connection,
    tenant: Tenant,
    staff: Actor,
    item: Item,
    status: Literal["succeeded", "failed"] | None,
    message: str | None = None,
) -> None:
    """Say how an unknown write ended, and the person is told. Any other item is closed."""
    row = writes.get(connection, item.write) if item.kind == "unknown_write" and item.write else None
    if row is None:
        conversation = hold(connection, tenant, item.conversation) if item.kind in CALLS_FOR_A_PERSON else None
        inbox.close_items(connection, tenant.id, inbox.numbered(item.id), staff.id)
        if conversation and not inbox.any_open(connection, tenant.id, _calls_in(conversation.id)):
            hand_back(connection, tenant, staff, conversation.id)
        return
    if status is None:
        raise Refused(422, 'Say how the write ended: "status" is "succeeded" or "failed".')
    write = Write.of(row)
    if write.phase == "unknown":
        code = "settled_by_staff" if status == "failed" else None
        result = Result(row.outcome, status, {"message": message} if message else {}, code)
        write = store_news(connection, tenant, write, write.moved(status, result), staff)
    if write.phase != status:
        raise Refused(409, f"This write has already been settled as {write.phase}.")


def take(connection: Connection, tenant: Tenant, staff: Actor, conversation: str | None) -> None:
    """The assistant falls silent, and a summary that was open can no longer be agreed to."""
    held = _held(connection, tenant, conversation)
    _take(connection, tenant, staff, held)
    held.save()


def reply(
    connection: Connection, tenant: Tenant, staff: Actor, conversation: str | None, text: str, id: str | None = None
) -> None:
    """Answering someone who is waiting for a person takes their conversation over.

    The same words under the same `id` are sent once.
    """
    held = _held(connection, tenant, conversation)
    message_id = sha256(json.dumps([staff.id, id, text]).encode()).hexdigest() if id else None
    if message_id and conversations.turn_number(connection, tenant.id, held.id, message_id) is not None:
        return
    if held.standing.mode == "waiting":
        _take(connection, tenant, staff, held)
    answer = plain_reply(text, "wait_for_human" if held.standing.mode == "taken" else "none")
    held.tell(answer, author=staff.id, message_id=message_id)


def hand_back(connection: Connection, tenant: Tenant, staff: Actor, conversation: str | None) -> None:
    held = _held(connection, tenant, conversation)
    inbox.close_items(connection, tenant.id, _calls_in(held.id), staff.id)
    inbox.take_items(connection, tenant.id, inbox.in_conversation(held.id), None)
    if held.standing.mode != "assistant":
        held.standing.mode, held.standing.taken_by = "assistant", None
        held.tell(plain_reply(tenant.speaker.text([Say("handed_back")])))


def _take(connection: Connection, tenant: Tenant, staff: Actor, held: Held) -> None:
    held.standing.mode, held.standing.taken_by, held.standing.frozen = "taken", staff.id, None
    # For as long as the assistant is silent, the conversation is in the inbox.
    if not inbox.any_open(connection, tenant.id, _calls_in(held.id)):
        inbox.add_item(connection, tenant.id, "handoff", held.actor, f"Taken over by {staff.id}", conversation=held.id)
    inbox.take_items(connection, tenant.id, inbox.in_conversation(held.id), staff.id)


def _held(connection: Connection, tenant: Tenant, conversation: str | None) -> Held:
    if held := hold(connection, tenant, conversation):
        return held
    raise Refused(409, "There is no conversation to go with this.")


def _calls_in(conversation: str) -> inbox.Which:
    return inbox.in_conversation(conversation, *CALLS_FOR_A_PERSON)
