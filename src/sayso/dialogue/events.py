"""What goes into a step of the dialogue, and what comes out."""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from sayso.catalog.entity import Entity
from sayso.dialogue.acts import Act, NextAction, Option, Proposal
from sayso.language.reading import Reading
from sayso.operations.result import Result


@dataclass(frozen=True, slots=True)
class Heard:
    reading: Reading


@dataclass(frozen=True, slots=True)
class Tapped:
    """An option other than a summary's yes or no. It may be out of date, or never have been offered."""

    option: str


@dataclass(frozen=True, slots=True)
class Begun:
    """A channel's own button, such as a reminder's "Move it". It takes the place of whatever was under way."""

    outcome: str
    about: Entity | None = None


@dataclass(frozen=True, slots=True)
class Declined:
    """A plain no to the summary."""


@dataclass(frozen=True, slots=True)
class Written:
    """How the proposed write ended, or that it was denied, or that its fate is not known yet."""

    result: Result
    proposal: Proposal
    aside: Reading | None = None
    """A question that came with the yes."""


@dataclass(frozen=True, slots=True)
class Resumed:
    """Nothing new was said: put the open question or summary again, from today's catalog."""


Event = Heard | Tapped | Begun | Declined | Written | Resumed


@dataclass(frozen=True, slots=True)
class Read:
    outcome: str
    parameters: dict[str, Any]
    entities: dict[str, tuple[Entity, ...]]
    """The resolved entities behind its dimension parameters, by key."""


@dataclass(frozen=True, slots=True)
class Prefer:
    """An investigation could make any of these reads next. Answer with the index of one; 0 is breadth first."""

    question: str
    outcomes: tuple[str, ...]
    done: tuple[str, ...]


Effect = list[Read] | Prefer
T = TypeVar("T")
Steps = Generator[Effect, Any, T]
"""The dialogue yields an effect and is sent its answer: for reads, which may run together, their results in order."""


@dataclass(slots=True)
class Move:
    """The assistant's side of one turn."""

    acts: list[Act] = field(default_factory=list)
    next_action: NextAction = "none"
    intent: str | None = None
    entities: dict[str, Any] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    ambiguities: list[str] = field(default_factory=list)
    asking: str | None = None
    options: list[Option] = field(default_factory=list)
    proposal: Proposal | None = None
    """With `confirm`. The last act is then its Summary; the runtime freezes it and adds the yes and the no."""
    refused: list[Result] = field(default_factory=list)
    """Requests that were denied before anything ran."""
    handoff: Literal["handoff", "urgent"] | None = None
    """A person is wanted. The runtime files the inbox item and says so."""
    handoff_reason: str = ""
    """Why a procedure hands over, for the inbox."""
    understood: bool = True
    reasons: list[dict[str, Any]] = field(default_factory=list)
    """For the trace: the candidates, and why this question was chosen."""
