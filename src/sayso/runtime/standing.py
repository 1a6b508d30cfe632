"""What the runtime keeps in a conversation's row, beside the dialogue's state."""

from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel

from sayso.dialogue.acts import Proposal
from sayso.gate.showing import Showing
from sayso.runtime.messages import Message

YES, NO = "yes:", "no:"  # before a frozen write's id, these make the ids of its two options
CARRY_ON = "carry-on"
Mode = Literal["assistant", "waiting", "taken"]


@dataclass(frozen=True, slots=True)
class Frozen:
    id: str
    """Unguessable. It becomes the write's idempotency key."""
    proposal: Proposal
    expires_at: float
    showing: Showing
    posted: bool = False
    """It went to the outbox, which knows whether and when it was handed over."""
    beside: str | None = None
    """The write that was reported in the same reply."""

    @property
    def topic(self) -> str:
        return f"summary:{self.id}"


@dataclass(frozen=True, slots=True)
class Unfinished:
    """A turn that has released a write and has not committed its reply."""

    write: str
    message: Message
    until: float
    """Until then, whoever began it is taken to be still at work."""


class Standing(BaseModel):
    frozen: Frozen | None = None
    unfinished: Unfinished | None = None
    latest: str | None = None
    """The write that a stray yes is told about."""
    mode: Mode = "assistant"
    taken_by: str | None = None
    seen: frozenset[str] = frozenset()
    """The scoped dimensions whose entities the dialogue's state may hold."""
    labels: dict[str, str] = {}
    """Of the options on offer, so that the transcript can say what was tapped."""

    def cover_summary(self) -> None:
        """Something else has been said since, so a typed yes may be about that."""
        if self.frozen:
            self.frozen = replace(self.frozen, showing=replace(self.frozen.showing, handed_at=None), posted=False)

    def stored(self) -> str:
        return self.model_dump_json(exclude_defaults=True)
