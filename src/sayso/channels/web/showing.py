"""A conversation as the chat page shows it. A visitor gets words and options, and nothing of a provider's data."""

import json
from typing import Any
from urllib.parse import quote

from sqlalchemy import Connection

from sayso.channels.reminders import link_path
from sayso.channels.shortcuts import say
from sayso.channels.web.receipts import engagement
from sayso.diary.guests import link_token
from sayso.runtime.messages import Pending, Reply, plain_reply
from sayso.runtime.tenant import Tenant
from sayso.storage.conversations import turns_after

Shown = dict[str, Any]


async def turns(tenant: Tenant, conversation: str, after: int) -> list[Shown]:
    shown = []
    for turn in await tenant.database.read(turns_after, tenant.id, conversation, after, True):
        reply: Reply = json.loads(turn.reply)
        message = None if turn.author else turn.message_id
        about = {"id": turn.number, "message": message, "said": turn.said, "staff": bool(turn.author)}
        shown.append(present(tenant, reply) | about)
        gate = json.loads(turn.trace).get("gate", ())
        if write := next((step["id"] for step in gate if step["phase"] == "succeeded"), None):
            shown[-1] |= await tenant.database.write(_with_receipt, tenant, write, reply)
    return shown


def opening(tenant: Tenant, text: str, options: list[Any]) -> Shown:
    return present(tenant, plain_reply(text) | {"options": options})


def present(tenant: Tenant, reply: Reply) -> Shown:
    options = [{key: option[key] for key in ("id", "label", "description")} for option in reply["options"]]
    shown = {"text": reply["text"], "options": options, "waiting": reply["next_action"] == "wait_for_human"}
    return shown | (_as_card(tenant, reply["text"], reply["pending"]) if reply["pending"] else {})


def _as_card(tenant: Tenant, text: str, pending: Pending) -> Shown:
    """The rows leave the text for a card. Every other word stays, however the business has put them."""
    rows = "\n".join(say(tenant, "row", label=label, values=values) for label, values in pending["rows"])
    if not rows or rows not in text:
        return {}
    before, _, after = text.rpartition(rows)
    summary = {"title": pending["title"], "rows": pending["rows"], "note": after.strip()}
    return {"text": before.strip().removesuffix(f"{pending['title']}:").strip(), "summary": summary}


def _with_receipt(connection: Connection, tenant: Tenant, write: str, reply: Reply) -> Shown:
    if not (engaged := engagement(connection, tenant, write)):
        return {}
    receipt = {
        "title": say(tenant, "chat_done"),
        "calendar": f"/chat/{quote(tenant.id)}/calendar/{write}.ics",
        "manage": engaged.booking and link_path(tenant.id, link_token(connection, engaged.booking.id)),
    }
    goes_on = reply["next_action"] != "none" or reply["options"]
    return {"receipt": receipt} if goes_on else {"receipt": receipt | {"note": reply["text"]}, "text": ""}
