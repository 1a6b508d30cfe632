"""What passes between a medium's adapter and the rest."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

Body = Mapping[str, Any]
"""An outbound message. It has a reply's shape, with at least "text"."""


@dataclass(frozen=True, slots=True)
class Arrival:
    """A message from a customer, as its medium gave it. One with neither text nor choice cannot be read."""

    channel: str
    sender: str
    id: str
    sent_at: float
    text: str | None = None
    choice: str | None = None


@dataclass(frozen=True, slots=True)
class Report:
    """What a medium says, later, of a message that it took."""

    remote_id: str
    status: Literal["delivered", "read", "failed"]
    error: str | None = None


Setback = Literal["passing", "lasting", "window", "account", "opted_out", "no_channel"]
"""`window` is WhatsApp's 24 hours; `account` is a fault that only the operator can mend."""


class NotSent(Exception):
    """Its argument is the cause, in words for staff."""

    def __init__(self, cause: str, kind: Setback) -> None:
        self.kind = kind
        super().__init__(cause)


def storable(text: str) -> str:
    """PostgreSQL refuses NUL, and UTF-8 a lone surrogate."""
    return text.replace("\0", "").encode(errors="replace").decode()


def pieces(text: str, longest: int) -> list[str]:
    """The whole text in parts that fit a medium, broken between lines or words where it can be."""
    parts = []
    while width(text) > longest:
        head = fitting(text, longest)
        breaks = (at for at in (head.rfind("\n"), head.rfind(" ")) if at > len(head) // 2)
        cut = next(breaks, len(head))
        parts.append(text[:cut].strip())
        text = text[cut:].lstrip()
    return [part for part in (*parts, text.strip()) if part]


def width(text: str) -> int:
    """In UTF-16 units, the strictest way that a medium may count: an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def fitting(text: str, longest: int) -> str:
    return text[:longest].encode("utf-16-le")[: longest * 2].decode("utf-16-le", errors="ignore")
