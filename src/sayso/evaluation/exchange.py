"""What happened in one step of a script, and what can be wrong with it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from sayso.dialogue.acts import Act
from sayso.evaluation.standin import Sent
from sayso.operations.actor import Actor

Json = dict[str, Any]
Kind = Literal["interpretation", "engineering"]


@dataclass(slots=True)
class Exchange:
    actor: Actor
    conversation: str
    typed: str | None = None
    tapped: Json | None = None
    reply: Json = field(default_factory=dict)
    """As the API gives it. Empty if nothing was said."""
    trace: Json = field(default_factory=dict)
    acts: list[Act] = field(default_factory=list)
    sent: list[Sent] = field(default_factory=list)

    @classmethod
    def empty(cls) -> "Exchange":
        return cls(Actor("customer", ""), "")

    @property
    def commands(self) -> list[Json] | None:
        """How the words were read; None if they were not, as with a tap or a yes to a summary."""
        return list(reading["commands"]) if (reading := self.trace.get("reading")) else None

    @property
    def unexplained(self) -> list[str]:
        return list((self.trace.get("reading") or {}).get("unexplained", ()))

    @property
    def replied(self) -> str:
        options = " ".join(f"[{option['label']}]" for option in self.reply["options"])
        return f"{self.reply['text']}\n{options}".strip()

    @property
    def said(self) -> str:
        return f"[{self.tapped['label']}]" if self.tapped else self.typed or ""

    @property
    def results(self) -> list[Json]:
        return list(self.reply.get("results", ()))

    @property
    def options(self) -> list[Json]:
        """Those that stand for a value, which "more" and the like do not."""
        return [option for option in self.reply.get("options", ()) if option["value"] is not None]


@dataclass(frozen=True, slots=True)
class Miss:
    key: str
    """The expectation that was not met, or `invariant`, `tap` or `error`."""
    cause: str
    wanted: Any = None
    """The outcome or the values that were wanted, where a misreading could explain their absence."""
