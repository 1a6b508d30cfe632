"""The web chat: its page, a booking's own page, and what they call."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from msgspec.structs import replace
from pydantic import TypeAdapter

from sayso.channels.api_access import bearer, engine_of, parsed, read_body, takes
from sayso.channels.api_conversations import Spoken
from sayso.channels.reminders import link_path
from sayso.channels.shortcuts import booking_options, describe, expand, find_booking, menu_options, say
from sayso.channels.web import showing
from sayso.channels.web.limits import Limits
from sayso.channels.web.receipts import as_event, engagement
from sayso.diary.bookings import Booking
from sayso.diary.guests import admit, opened_by
from sayso.errors import Refused
from sayso.operations.actor import Actor
from sayso.runtime.messages import LONGEST_TEXT, Message
from sayso.runtime.tenant import Tenant
from sayso.storage.conversations import turns_after
from sayso.wording.templates import defaults

if TYPE_CHECKING:
    from jinja2 import Template

HERE = Path(__file__).parent
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)
PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"}
LONG_AGO = 1.0
_SESSION, _TOKEN = re.compile("[0-9a-f]{64}"), re.compile("[0-9a-f]{32}")
_FILES, _SPOKEN = StaticFiles(directory=HERE / "static"), TypeAdapter(Spoken)
After = Annotated[int, Query(ge=0, lt=2**31)]
router = APIRouter(tags=["web chat"])


@router.get("/widget.js", include_in_schema=False)
async def widget(request: Request) -> Response:
    return await static_file(request, "widget.js")


@router.get("/chat-static/{name}", include_in_schema=False)
async def static_file(request: Request, name: str) -> Response:
    response = await _FILES.get_response(name, request.scope)
    response.headers.update({"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"})
    if name.endswith(".js"):  # Windows may have another type registered
        response.headers["Content-Type"] = "text/javascript; charset=utf-8"
    return response


@router.get("/chat/{business}", include_in_schema=False)
async def chat_page(request: Request, business: str) -> Response:
    tenant = _tenant(request, business)
    opening = showing.opening(tenant, say(tenant, "chat_welcome"), menu_options(tenant))
    return _page(tenant, f"/chat/{quote(business)}", opening, lasting=True)


@router.get("/chat/{business}/booking/{token}", include_in_schema=False)
async def booking_page(request: Request, business: str, token: str) -> Response:
    """Opening it changes nothing, so a link preview does no harm."""
    tenant = _tenant(request, business)
    if not (booking := await _booking(tenant, token)):
        return _page(tenant, None, showing.opening(tenant, say(tenant, "link_unknown"), []), lasting=False)
    opening = showing.opening(tenant, describe(tenant, booking), booking_options(tenant, booking))
    return _page(tenant, link_path(business, token), opening, lasting=False)


@router.get("/chat/{business}/messages")
@router.get("/chat/{business}/booking/{token}/messages", include_in_schema=False)
async def read_chat(request: Request, business: str, after: After = 0) -> Response:
    """A visitor's own turns. Their bearer token is their session: 32 random bytes in hex, made by the page."""
    return await _turns(_tenant(request, business), _visitor(request), after)


@router.post("/chat/{business}/messages", openapi_extra=takes(_SPOKEN))
@router.post("/chat/{business}/booking/{token}/messages", include_in_schema=False)
async def say_in_chat(request: Request, business: str, after: After = 0) -> Response:
    """One turn. `after` is the last turn that the visitor has seen, and the answer holds all past it."""
    tenant, visitor = _tenant(request, business), _visitor(request)
    if not _limits(request).allow_message(_address(request), visitor.id):
        raise Refused(429, say(tenant, "chat_too_fast"))
    spoken = parsed(await read_body(request), _SPOKEN, Spoken)
    if token := request.path_params.get("token"):
        if not (booking := await _booking(tenant, token)):
            raise Refused(404, say(tenant, "link_unknown"))
        await tenant.database.write(admit, booking.id, visitor.id)
    message = await expand(tenant, visitor, Message(spoken.id, spoken.text, spoken.choice, channel="web"))
    if await tenant.database.peek(turns_after, tenant.id, visitor.id, after, False):
        # From another tab, or after a lost answer: as if it had come before whatever they have not seen.
        message = replace(message, arrived_at=LONG_AGO)
    await engine_of(request).turn(business, visitor.id, visitor, message)
    return await _turns(tenant, visitor, after)


@router.get("/chat/{business}/calendar/{write}.ics", include_in_schema=False)
async def calendar_file(request: Request, business: str, write: str) -> Response:
    tenant = _tenant(request, business)
    engaged = await tenant.database.read(engagement, tenant, write) if _TOKEN.fullmatch(write) else None
    if not engaged:
        raise Refused(404, say(tenant, "link_unknown"))
    return Response(as_event(tenant, engaged), media_type="text/calendar", headers=PRIVATE)


def _tenant(request: Request, business: str) -> Tenant:
    tenant = engine_of(request).tenant(business)
    if not _limits(request).allow_call(_address(request)):
        raise Refused(429, say(tenant, "chat_too_fast"))
    return tenant


def _visitor(request: Request) -> Actor:
    """Staff see a visitor's id, so it is only a hash of the session."""
    if not _SESSION.fullmatch(session := bearer(request)):
        raise Refused(401, "Send the session, 64 random hex digits, as `Authorization: Bearer …`.")
    return Actor("customer", f"web:{sha256(session.encode()).hexdigest()[:32]}")


def _limits(request: Request) -> Limits:
    state = request.app.state
    limits: Limits = getattr(state, "visitor_limits", None) or Limits()
    state.visitor_limits = limits
    return limits


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


async def _booking(tenant: Tenant, token: str) -> Booking | None:
    return await tenant.database.read(find_booking, tenant, opened_by(token)) if _TOKEN.fullmatch(token) else None


async def _turns(tenant: Tenant, visitor: Actor, after: int) -> Response:
    return JSONResponse({"turns": await showing.turns(tenant, visitor.id, after)}, headers=PRIVATE)


def _page(tenant: Tenant, api: str | None, opening: showing.Shown, lasting: bool) -> Response:
    """With no `api`, it is a dead end that only says why."""
    settings = tenant.settings
    words = {name.removeprefix("chat_"): say(tenant, name) for name in defaults() if name.startswith("chat_")}
    page: dict[str, Any] = {"api": api, "lasting": lasting, "opening": opening, "words": words}
    html = _template().render(page=page, name=settings.name, locale=settings.locale, longest=LONGEST_TEXT)
    policy = " ".join([POLICY, *settings.web.origins])
    return HTMLResponse(html, 200 if api else 404, PRIVATE | {"Content-Security-Policy": policy})


@cache
def _template() -> "Template":
    from jinja2 import Environment

    return Environment(autoescape=True).from_string((HERE / "chat.html").read_text(encoding="utf-8"))
