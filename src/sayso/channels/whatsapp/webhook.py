"""Reads what Meta posts."""

import hmac
import json
import logging
from collections.abc import Iterator
from typing import Any

from sayso.channels.port import Arrival, Report, storable
from sayso.errors import Refused

LARGEST_BATCH = 4 * 1024 * 1024
log = logging.getLogger(__name__)


def is_signed(body: bytes, signature: str, app_secret: str) -> bool:
    expected = "sha256=" + hmac.digest(app_secret.encode(), body, "sha256").hex()
    return hmac.compare_digest(signature.encode(), expected.encode())


def read_batch(body: bytes, phone_number_id: str, now: float) -> tuple[list[Arrival], list[Report]]:
    """All that is for this number, oldest first. One update that cannot be read does not spoil the others."""
    try:
        batch = json.loads(body)
    except (ValueError, RecursionError):
        raise Refused(400, "The body is not JSON.") from None
    values = [
        change.get("value")
        for entry in _objects(batch, "entry")
        for change in _objects(entry, "changes")
        if _text(change, "value", "metadata", "phone_number_id") == phone_number_id
    ]
    arrivals = [_arrival(message, now) for value in values for message in _objects(value, "messages")]
    reports = [_report(status) for value in values for status in _objects(value, "statuses")]
    return sorted(filter(None, arrivals), key=lambda arrival: arrival.sent_at), list(filter(None, reports))


def _arrival(message: dict[str, Any], now: float) -> Arrival | None:
    number, stamp = _text(message, "from").lstrip("+"), _text(message, "timestamp")
    sender, id = f"+{number}" if number else _text(message, "from_user_id"), _text(message, "id")
    if not (sender and id and stamp.isdecimal()) or max(len(sender), len(id), len(stamp)) > 200:
        log.warning("A WhatsApp message with no usable sender, id or time was left out.")
        return None
    choice = (
        _text(message, "interactive", "button_reply", "id")
        or _text(message, "interactive", "list_reply", "id")
        or _text(message, "button", "payload")
    )
    text = _text(message, "text", "body") if message.get("type") == "text" else ""
    return Arrival("whatsapp", sender, id, min(float(stamp), now), text.strip() or None, choice or None)


def _report(update: dict[str, Any]) -> Report | None:
    id, status = _text(update, "id"), update.get("status")
    if status not in ("delivered", "read", "failed"):
        return None
    errors = [
        f"{_text(error, 'title')} (WhatsApp error {_text(error, 'code')})" for error in _objects(update, "errors")
    ]
    return Report(id, status, "; ".join(errors) or None)


def _objects(parent: Any, key: str) -> Iterator[dict[str, Any]]:
    items = parent.get(key) if isinstance(parent, dict) else None
    return (item for item in (items if isinstance(items, list) else ()) if isinstance(item, dict))


def _text(value: Any, *path: str) -> str:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return storable(str(value)) if isinstance(value, str | int) else ""
