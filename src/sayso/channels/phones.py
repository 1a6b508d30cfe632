"""The webhooks of WhatsApp and Twilio. What is rightly signed is stored, acknowledged, and answered afterwards."""

import hmac
import time
from urllib.parse import parse_qsl

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from sqlalchemy import Connection

from sayso.channels.answering import receive
from sayso.channels.api_access import engine_of, read_body
from sayso.channels.courier import lifespan
from sayso.channels.delivery import note_reports
from sayso.channels.port import Arrival, Report
from sayso.channels.sms import webhook as twilio
from sayso.channels.sms.sending import webhook_url
from sayso.channels.whatsapp import webhook as meta
from sayso.errors import Refused

router = APIRouter(prefix="/channels", tags=["channels"], lifespan=lifespan)


@router.get("/whatsapp/{business}", response_class=PlainTextResponse)
async def verify_whatsapp(request: Request, business: str) -> Response:
    """Meta's handshake: `hub.mode`, `hub.verify_token` and `hub.challenge`."""
    settings, query = engine_of(request).tenant(business).settings.whatsapp, request.query_params
    if settings is None:
        raise _not_set_up("whatsapp")
    token = settings.verify_token.get_secret_value().encode()
    if query.get("hub.mode") != "subscribe" or not hmac.compare_digest(
        query.get("hub.verify_token", "").encode(), token
    ):
        raise Refused(403, "That is not the verify token.")
    return PlainTextResponse(query.get("hub.challenge", ""), headers={"X-Content-Type-Options": "nosniff"})


@router.post("/whatsapp/{business}", response_class=Response)
async def receive_whatsapp(request: Request, business: str) -> Response:
    """The Cloud API's webhook, signed in `X-Hub-Signature-256`."""
    if not (settings := engine_of(request).tenant(business).settings.whatsapp):
        raise _not_set_up("whatsapp")
    body, signature = await read_body(request, meta.LARGEST_BATCH), request.headers.get("x-hub-signature-256", "")
    if not meta.is_signed(body, signature, settings.app_secret.get_secret_value()):
        raise Refused(403, "X-Hub-Signature-256 is not that of this body and [whatsapp] app_secret.")
    now = time.time()
    await _store(request, business, "whatsapp", *meta.read_batch(body, settings.phone_number_id, now), now)
    return Response()


@router.post("/sms/{business}", response_class=Response)
async def receive_sms(request: Request, business: str) -> Response:
    """Twilio's webhook for messages and their statuses, signed in `X-Twilio-Signature`."""
    if not (settings := engine_of(request).tenant(business).settings.sms):
        raise _not_set_up("sms")
    fields = parse_qsl((await read_body(request)).decode(errors="replace"), keep_blank_values=True)
    url = webhook_url(settings, business) + (f"?{request.url.query}" if request.url.query else "")
    signature = request.headers.get("x-twilio-signature", "")
    if not twilio.is_signed(url, fields, signature, settings.auth_token.get_secret_value()):
        raise Refused(403, "X-Twilio-Signature does not fit this form and [sms] public_url and auth_token.")
    now = time.time()
    await _store(request, business, "sms", *twilio.read_form(dict(fields), now), now)
    return Response("<Response/>", media_type="text/xml")


async def _store(
    request: Request, business: str, channel: str, arrivals: list[Arrival], reports: list[Report], now: float
) -> None:
    def store(connection: Connection) -> None:
        receive(connection, business, arrivals, now)
        note_reports(connection, business, channel, reports)

    if arrivals or reports:
        await engine_of(request).database.write(store)
        request.app.state.courier.inbound.wake()


def _not_set_up(table: str) -> Refused:
    return Refused(404, f"This business has no [{table}] table in its business.toml.")
