"""For each medium, the calls that carry one outbound message: a call for each part of it."""

import hmac
import json
import time
from collections.abc import Awaitable, Callable
from functools import partial

from sayso.business.channel_settings import WhatsApp
from sayso.channels.contacts import Contact
from sayso.channels.port import Body, NotSent, pieces
from sayso.channels.posting import Poster, is_passing
from sayso.channels.shortcuts import say
from sayso.channels.sms import sending as twilio
from sayso.channels.sms import text as sms
from sayso.channels.whatsapp import cards
from sayso.channels.whatsapp import sending as meta
from sayso.runtime.tenant import Tenant

Call = Callable[[Poster], Awaitable[str]]
"""It returns the medium's id for the part, or raises NotSent."""
LONGEST_IN_TEMPLATE = 800  # a template's own words and its values share 1,024


def calls_for(tenant: Tenant, channel: str, recipient: str, body: Body, contact: Contact) -> list[Call]:
    """Raises NotSent."""
    settings = tenant.settings
    if contact.opted_out:
        raise NotSent("They texted STOP or a word like it. Only they can undo that, by texting START.", "opted_out")
    if channel == "whatsapp" and settings.whatsapp:
        in_window = time.time() - contact.heard_at < meta.WINDOW_S
        messages = (
            cards.messages(body, say(tenant, "whatsapp_list"))
            if in_window
            else _templates(tenant, settings.whatsapp, body)
        )
        return [partial(meta.send, settings.whatsapp, recipient, message) for message in messages]
    if channel == "sms" and settings.sms:
        text = sms.compose(body, say(tenant, "sms_ask_number"), say(tenant, "sms_ask_yes"))
        return [partial(twilio.send, settings.sms, tenant.id, recipient, part) for part in pieces(text, sms.LONGEST)]
    if channel == "webhook" and settings.inbox.webhook:
        secret = settings.inbox.webhook_secret
        return [partial(_post_webhook, settings.inbox.webhook, secret.get_secret_value() if secret else None, body)]
    raise NotSent(f"business.toml sets up no channel called {channel}.", "no_channel")


def _templates(tenant: Tenant, settings: WhatsApp, body: Body) -> list[cards.Message]:
    language = settings.template_language or tenant.settings.locale.replace("-", "_")
    if (reminder := body.get("reminder")) and settings.reminder_template:
        payloads = [option["id"] for option in body.get("options", ())]
        return [cards.template(settings.reminder_template, language, reminder["values"], payloads)]
    if settings.message_template:
        texts = pieces(body["text"], LONGEST_IN_TEMPLATE)
        return [cards.template(settings.message_template, language, [text]) for text in texts]
    key = "reminder_template" if reminder else "message_template"
    raise NotSent(f"They have not written for 24 hours, so WhatsApp needs a template: set [whatsapp] {key}.", "lasting")


async def _post_webhook(url: str, secret: str | None, body: Body, poster: Poster) -> str:
    content, headers = json.dumps(body).encode(), {"Content-Type": "application/json"}
    if secret:
        headers["X-Sayso-Signature-256"] = "sha256=" + hmac.digest(secret.encode(), content, "sha256").hex()
    status, _ = await poster.post("The webhook", url, data=content, headers=headers)
    if status >= 300:
        raise NotSent(f"The webhook answered HTTP {status}", "passing" if is_passing(status) else "account")
    return ""
