"""A reply as a text message, and what an answer to one means."""

import re
from typing import Literal

from sayso.channels.port import Body

LONGEST = 1600
Keyword = Literal["stop", "start", "yes"]
# Twilio acts on these words itself, when one of them is the whole message.
_KEYWORDS: dict[str, Keyword] = {
    **dict.fromkeys(("stop", "stopall", "unsubscribe", "cancel", "end", "quit", "revoke", "optout"), "stop"),
    **dict.fromkeys(("start", "unstop"), "start"),
    "yes": "yes",
}
# One character outside GSM-7 halves what a billed segment holds. Names keep their letters.
_PLAIN = str.maketrans(dict(zip("‘’“”–—•·\u00a0\u202f\u2009", "''\"\"----   ", strict=True)) | {"…": "..."})
_NUMBER = re.compile(r"(?:option |number |no\.? ?|#)?(\d{1,2})[.)]?", re.IGNORECASE)


def keyword(text: str) -> Keyword | None:
    return _KEYWORDS.get(text.strip().casefold())


def numbered(body: Body) -> list[Body]:
    """A summary's options have no numbers: a stray "1" must not be a yes."""
    return [] if body.get("pending") else list(body.get("options") or ())


def compose(body: Body, ask_number: str, ask_yes: str) -> str:
    lines = [body["text"]]
    for number, option in enumerate(options := numbered(body), start=1):
        description = f" ({option['description']})" if option.get("description") else ""
        lines.append(" ".join(f"{number}. {option['label']}{description}".split()))
    lines += [ask_yes] if body.get("pending") else [ask_number] if options else []
    return "\n".join(lines).translate(_PLAIN)


def number_in(text: str) -> int:
    """The number that the whole message is, or 0."""
    return int(match[1]) if (match := _NUMBER.fullmatch(text.strip())) else 0
