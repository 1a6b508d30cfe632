"""Sends released writes, and finishes those whose sender got no answer or died."""

import asyncio

from msgspec.structs import replace
from sqlalchemy import Connection

from sayso.gate.life import resend_pause
from sayso.operations.result import Result
from sayso.providers.port import Provider
from sayso.runtime.execute import execute_write, look_up
from sayso.runtime.tenant import Tenant
from sayso.runtime.writes import CLAIM_MARGIN_S, LONGEST_CLAIM_S, Write, claim_until, store_news
from sayso.storage import writes

QUICK_FAILURE_MS = 1000
FIRST_LOOK_UP_S, LAST_LOOK_UP_S = 2, 86_400


async def send_first(tenant: Tenant, write: Write) -> tuple[Write, Write]:
    """The write as it is stored, and as it is to be. A quick failure gets one resend while the person waits."""
    ending = await _attempt(tenant, write, send=True)
    if ending.phase == "released" and ending.result.ms < QUICK_FAILURE_MS:
        await tenant.clock.sleep(_pause(tenant, write, write.attempts) or 0)
        if claimed := await tenant.database.write(_claim, tenant, write):
            return claimed, await _attempt(tenant, claimed, send=True)
    return write, ending


async def finish_due(tenant: Tenant, id: str) -> None:
    """Claim a write whose time has come; send it again if that is safe, and otherwise look it up."""
    if write := await tenant.database.write(_claim_due, tenant, id):
        send = write.phase == "released" and _pause(tenant, write, write.attempts - 1) is not None
        await tenant.database.write(store_news, tenant, write, await _attempt(tenant, write, send))


def _claim_due(connection: Connection, tenant: Tenant, id: str) -> Write | None:
    row = writes.get(connection, id, locking=True)
    if row is None or row.due_at is None or row.due_at > tenant.clock.now():
        return None
    return _claim(connection, tenant, Write.of(row))


def _claim(connection: Connection, tenant: Tenant, write: Write) -> Write | None:
    claimed = replace(write, attempts=write.attempts + 1, due_at=claim_until(tenant))
    values = {"attempts": claimed.attempts, "due_at": claimed.due_at}
    return claimed if writes.change(connection, write.id, write.phase, write.attempts, values) else None


async def _attempt(tenant: Tenant, write: Write, send: bool) -> Write:
    outlasts_claim = tenant.settings.provider.timeout_s + CLAIM_MARGIN_S > LONGEST_CLAIM_S
    renewing = asyncio.create_task(_renew(tenant, write)) if outlasts_claim else None
    try:
        request = write.request(tenant)
        result = await (execute_write(tenant, request, write.attempts == 1) if send else look_up(tenant, request))
    finally:
        if renewing:
            renewing.cancel()
    if result.status != "unknown":
        return write.moved(result.status, result)
    return _unanswered(tenant, write, result if send else write.result, send)


def _unanswered(tenant: Tenant, write: Write, result: Result, sent: bool) -> Write:
    now = tenant.clock.now()
    if sent and (pause := _pause(tenant, write, write.attempts)) is not None:
        return write.moved("resend", result, now + pause)
    age = now - write.created_at
    can_look_up = type(tenant.provider).look_up is not Provider.look_up and age < LAST_LOOK_UP_S
    return write.moved("unknown", result, now + max(FIRST_LOOK_UP_S, age) if can_look_up else None)


def _pause(tenant: Tenant, write: Write, sends: int) -> float | None:
    idempotent = write.release.idempotent and tenant.provider.is_idempotent(write.release.endpoint)
    return resend_pause(idempotent, sends, tenant.clock.now() - write.created_at)


async def _renew(tenant: Tenant, write: Write) -> None:
    while True:
        await asyncio.sleep(LONGEST_CLAIM_S / 3)
        await tenant.database.write(
            writes.change, write.id, write.phase, write.attempts, {"due_at": claim_until(tenant)}
        )
