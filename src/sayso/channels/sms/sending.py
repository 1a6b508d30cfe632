"""Hands a text to Twilio."""

from base64 import b64encode
from urllib.parse import quote

from sayso.business.channel_settings import Sms
from sayso.channels.port import NotSent
from sayso.channels.posting import Poster, cause, is_passing

_UNSUBSCRIBED = 21610


def webhook_url(settings: Sms, business: str) -> str:
    return f"{settings.public_url}/channels/sms/{quote(business)}"


async def send(settings: Sms, business: str, recipient: str, text: str, poster: Poster) -> str:
    """Returns Twilio's id for it. What becomes of it is posted to the webhook."""
    login = b64encode(f"{settings.account_sid}:{settings.auth_token.get_secret_value()}".encode()).decode()
    status, answer = await poster.post(
        "Twilio",
        f"{settings.api_url}/2010-04-01/Accounts/{settings.account_sid}/Messages.json",
        data={
            "To": recipient,
            "From": settings.number,
            "Body": text,
            "StatusCallback": webhook_url(settings, business),
        },
        headers={"Authorization": f"Basic {login}"},
    )
    if status < 300 and isinstance(id := answer.get("sid"), str):
        return id
    words = cause("Twilio", status, answer)
    if answer.get("code") == _UNSUBSCRIBED:
        raise NotSent(words, "opted_out")
    raise NotSent(words, "passing" if is_passing(status) else "account" if status in (401, 403) else "lasting")
