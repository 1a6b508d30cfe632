"""Reads what Twilio posts."""

import hmac
from base64 import b64encode
from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit

from sayso.channels.port import Arrival, Report, storable
from sayso.channels.sms.text import keyword
from sayso.errors import Refused

_PORTS = {"http": 80, "https": 443}


def is_signed(url: str, fields: Iterable[tuple[str, str]], signature: str, auth_token: str) -> bool:
    """Twilio signs the address sometimes with its port, and sometimes without."""
    parts, form = urlsplit(url), "".join(name + value for name, value in sorted(set(fields)))
    host = parts.netloc.removesuffix(f":{parts.port}")
    addresses = (parts._replace(netloc=n).geturl() for n in (host, f"{host}:{parts.port or _PORTS[parts.scheme]}"))
    digests = (hmac.digest(auth_token.encode(), (address + form).encode(), "sha1") for address in addresses)
    return any(hmac.compare_digest(b64encode(digest), signature.encode()) for digest in digests)


def read_form(form: Mapping[str, str], now: float) -> tuple[list[Arrival], list[Report]]:
    """A message, or news of one that was sent. Twilio gives no time, so a message is dated by its arrival."""
    id, sender, status = (storable(form.get(name, "")) for name in ("MessageSid", "From", "MessageStatus"))
    if status in ("failed", "undelivered"):
        return [], [Report(id, "failed", f"It did not arrive (Twilio error {storable(form.get('ErrorCode', '?'))})")]
    if status not in ("", "received"):
        return [], [Report(id, "delivered")] if status == "delivered" else []
    if not id or not sender or max(len(id), len(sender)) > 200:
        raise Refused(400, "A message needs its MessageSid and From.")
    text = storable(form.get("Body", "")).strip()
    if form.get("OptOutType") in ("STOP", "START") and not keyword(text):  # a word of the account's own
        text = form["OptOutType"]
    return [Arrival("sms", sender, id, now, text or None)], []
