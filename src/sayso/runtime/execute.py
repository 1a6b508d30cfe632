"""The only caller of providers."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import datetime
from time import perf_counter

from sayso.catalog.events import WireEvent
from sayso.dialogue.events import Read
from sayso.operations.actor import Actor
from sayso.operations.registry import Rejected
from sayso.operations.request import Answer, Request
from sayso.operations.result import Result, Status
from sayso.providers.port import NoAnswer, TurnedAway
from sayso.runtime.files import for_the_log, lost_tie
from sayso.runtime.tenant import Tenant

log = logging.getLogger(__name__)


async def execute_read(tenant: Tenant, read: Read, actor: Actor, now: datetime, conversation: str | None) -> Result:
    """The result is as the provider gave it: it goes through `review.redact` before anyone sees it."""
    try:
        endpoint = tenant.registry.admit(actor, read.outcome, read.parameters, read.entities, write=False)
    except Rejected as rejection:
        return rejection.result
    request = Request(tenant.id, read.outcome, endpoint, read.parameters, actor, now, read.entities, conversation)
    return await _execute(tenant, tenant.provider.call, request, unclear="failed", turned_away="failed")


async def execute_write(tenant: Tenant, request: Request, first: bool) -> Result:
    """For a write that is stored as released. Once one send was unclear, a refusal of another proves nothing."""
    return await _execute(tenant, tenant.provider.call, request, "unknown", "failed" if first else "unknown")


async def look_up(tenant: Tenant, request: Request) -> Result:
    return await _execute(tenant, tenant.provider.look_up, request, "unknown", "unknown")


async def _execute(
    tenant: Tenant,
    call: Callable[[Request], Awaitable[Answer | None]],
    request: Request,
    unclear: Status,
    turned_away: Status,
) -> Result:
    began, status, code, answer = perf_counter(), unclear, "no_answer", None
    try:
        async with asyncio.timeout(tenant.settings.provider.timeout_s):
            answer = await call(request)
    except (TimeoutError, NoAnswer, TurnedAway) as error:
        status = turned_away if isinstance(error, TurnedAway) else unclear
        code = "timeout" if isinstance(error, TimeoutError) else str(error)
        log.warning("%s: %s ended as %s: %s", tenant.id, request.endpoint, status, code)
    except Exception:
        log.exception("%s: %s raised an error", tenant.id, request.endpoint)
        code = "provider_error"
    ms = round(1000 * (perf_counter() - began), 2)
    if answer is None:
        return Result(request.outcome, status, error_code=code, ms=ms)
    data = dict(answer.data)
    if events := data.pop("events", None):
        for tie in await tenant.apply([WireEvent.model_validate(event).event() for event in events]):
            log.warning(
                "%s: in an answer from %s, %s", tenant.id, request.endpoint, lost_tie(for_the_log(tie, tenant.schema))
            )
    return Result(request.outcome, answer.status, data, answer.error_code, ms)
