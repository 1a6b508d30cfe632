"""Hands a message to Meta."""

from sayso.business.channel_settings import WhatsApp
from sayso.channels.port import NotSent
from sayso.channels.posting import Poster, cause, is_passing
from sayso.channels.whatsapp.cards import Message

WINDOW_S = 24 * 3600 - 60  # a minute is left for the journey
_WINDOW_OVER = 131047
_PASSING = (4, 80007, 130429, 131056, 131000, 131016, 131057)
_ACCOUNT = (0, 10, 190, *range(200, 300), 368, 131031, 131042)


async def send(settings: WhatsApp, recipient: str, message: Message, poster: Poster) -> str:
    """Returns Meta's id for it. Someone with a username may have a user id and no number."""
    whom = {"to" if recipient.startswith("+") else "recipient": recipient}
    status, answer = await poster.post(
        "WhatsApp",
        f"{settings.api_url}/{settings.phone_number_id}/messages",
        json={"messaging_product": "whatsapp", **whom, **message},
        headers={"Authorization": f"Bearer {settings.token.get_secret_value()}"},
    )
    match answer:
        case {"messages": [{"id": str(id)}, *_]} if status < 300:
            return id
        case {"error": dict(error)}:
            pass
        case _:
            error = {}
    code, words = error.get("code"), cause("WhatsApp", status, error)
    if code == _WINDOW_OVER:
        raise NotSent(words, "window")
    if code in _PASSING or is_passing(status):
        raise NotSent(words, "passing")
    raise NotSent(words, "account" if code in _ACCOUNT or status == 401 else "lasting")
