"""What comes into a turn, and what goes out."""

from datetime import datetime
from typing import Any

from msgspec import Struct
from typing_extensions import TypedDict

from sayso.dialogue.acts import NextAction
from sayso.dialogue.events import Begun
from sayso.operations.result import Result, Status

OUTBOX_CHANNELS = frozenset({"whatsapp", "sms"})
"""Their conversations are called `CHANNEL:RECIPIENT`, and all that is said in them leaves through the outbox."""
LONGEST_TEXT, LONGEST_ID = 4096, 200


class Message(Struct, frozen=True):
    """With neither text nor a choice, it is a picture, a voice note or the like, which is never a yes."""

    id: str
    text: str | None = None
    choice: str | None = None
    sent_at: datetime | None = None
    arrived_at: float | None = None
    """By the server's clock. A channel that stores a message and answers it later gives the time it came."""
    channel: str = "api"
    begins: Begun | None = None
    """What a channel's own button stands for. `text` is then its label."""


class ReplyOption(TypedDict):
    id: str
    label: str
    value: Any
    description: str | None


class Pending(TypedDict):
    id: str
    outcome: str
    parameters: dict[str, Any]
    summary: str
    title: str
    rows: list[list[str]]
    """Each label with its value in words, for a card."""


class ReplyResult(TypedDict):
    outcome: str
    status: Status
    data: dict[str, Any]
    error_code: str | None
    ms: float


class Reply(TypedDict):
    text: str
    intent: str | None
    category: str | None
    interpretation_confidence: float
    entities: dict[str, Any]
    missing: list[str]
    ambiguities: list[str]
    next_action: NextAction
    asking: str | None
    options: list[ReplyOption]
    pending: Pending | None
    results: list[ReplyResult]
    model_calls: int


def plain_reply(text: str, next_action: NextAction = "none", *results: Result) -> Reply:
    return {
        "text": text,
        "intent": None,
        "category": None,
        "interpretation_confidence": 1.0,
        "entities": {},
        "missing": [],
        "ambiguities": [],
        "next_action": next_action,
        "asking": None,
        "options": [],
        "pending": None,
        "results": [
            {"outcome": r.outcome, "status": r.status, "data": r.data, "error_code": r.error_code, "ms": r.ms}
            for r in results
        ],
        "model_calls": 0,
    }
