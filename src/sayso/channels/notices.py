"""Tells staff of each new item in the inbox, by text or webhook. A notice holds nothing that a customer said."""

import time
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Row, Text, cast, select

from sayso.channels.announcing import first_to_announce, unannounced
from sayso.channels.shortcuts import say
from sayso.operations.actor import Actor
from sayso.runtime.tenant import Tenant
from sayso.storage.outbox import add_outbound
from sayso.storage.tables import inbox
from sayso.wording.templates import defaults

NEWS_FOR_S = 86_400
MOST_TEXTS_AN_HOUR = 30  # anyone can ask for a person, and each text is billed
STAFF = Actor("staff", "(inbox)")
Item = Row[int, str, float]


async def notify(tenant: Tenant) -> None:
    settings = tenant.settings.inbox
    if (settings.text or settings.webhook) and (items := await tenant.database.read(_new_items, tenant)):
        await tenant.database.write(_queue, tenant, items)


def businesses_with_news(connection: Connection) -> list[str]:
    return list(connection.scalars(select(inbox.c.business).where(*_is_news()).distinct()))


def _new_items(connection: Connection, tenant: Tenant) -> list[Item]:
    kinds, item = tenant.settings.inbox.kinds, inbox.c
    new = select(item.id, item.kind, item.created_at).where(item.business == tenant.id, *_is_news())
    return list(connection.execute((new if kinds is None else new.where(item.kind.in_(kinds))).order_by(item.id)))


def _is_news() -> list[ColumnElement[bool]]:
    item = inbox.c
    waiting = [item.closed_at.is_(None), item.taken_by.is_(None), item.created_at > time.time() - NEWS_FOR_S]
    return [*waiting, unannounced(item.business, "inbox:" + cast(item.id, Text))]


def _queue(connection: Connection, tenant: Tenant, items: list[Item]) -> None:
    settings = tenant.settings
    for id, kind, created_at in items:
        if not first_to_announce(connection, tenant.id, f"inbox:{id}"):
            continue
        what = say(tenant, name if (name := f"notice_{kind}") in defaults() else "notice_other")
        text = say(tenant, "notice", what=what, id=id)
        text += f" {settings.web.public_url}/console/inbox/item?id={id}" if settings.web.public_url else ""
        if settings.inbox.webhook:
            at = datetime.fromtimestamp(created_at, settings.zone).isoformat(timespec="seconds")
            body = {"text": text, "business": tenant.id, "id": id, "kind": kind, "at": at}
            add_outbound(connection, tenant.id, "webhook", "inbox", body, STAFF)
        if settings.inbox.text and _may_text(connection, tenant, kind == "urgent"):
            for number in settings.inbox.text:
                to = settings.phone_channel, number
                add_outbound(connection, tenant.id, *to, {"text": text}, STAFF)


def _may_text(connection: Connection, tenant: Tenant, urgent: bool) -> bool:
    """Urgent items have an allowance of their own, which others cannot use up."""
    hour = f"texts:{urgent}:{int(time.time() // 3600)}"
    return any(first_to_announce(connection, tenant.id, f"{hour}:{place}") for place in range(MOST_TEXTS_AN_HOUR))
