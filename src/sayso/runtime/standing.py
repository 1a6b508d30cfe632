"""What the runtime keeps in a conversation's row, beside the dialogue's state."""

from typing import Literal, Self

from msgspec import Struct
from msgspec.json import decode
from msgspec.structs import replace

from sayso.dialogue.acts import Proposal
from sayso.gate.showing import Showing
from sayso.runtime.messages import Message
from sayso.storage.tables import document

YES, NO = "yes:", "no:"  # before a frozen write's id, these make the ids of its two options
CARRY_ON = "carry-on"
Mode = Literal["assistant", "waiting", "taken"]


class Frozen(Struct, frozen=True):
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


class Unfinished(Struct, frozen=True):
    """A turn that has released a write and has not committed its reply."""

    write: str
    message: Message
    until: float
    """Until then, whoever began it is taken to be still at work."""


class Standing(Struct, omit_defaults=True):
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

    @classmethod
    def of(cls, stored: str) -> Self:
        return decode(stored, type=cls)

    def cover_summary(self) -> None:
        """Something else has been said since, so a typed yes may be about that."""
        if self.frozen:
            self.frozen = replace(self.frozen, showing=replace(self.frozen.showing, handed_at=None), posted=False)

    def stored(self) -> str:
        return document(self)
