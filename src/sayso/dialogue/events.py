"""What goes into a step of the dialogue, and what comes out."""

from collections.abc import Generator
from typing import Any, Literal, TypeVar

from msgspec import Struct

from sayso.catalog.entity import Entity
from sayso.dialogue.acts import Act, NextAction, Option, Proposal
from sayso.language.reading import Reading
from sayso.operations.result import Result


class Heard(Struct, frozen=True):
    reading: Reading


class Tapped(Struct, frozen=True):
    """An option other than a summary's yes or no. It may be out of date, or never have been offered."""

    option: str


class Begun(Struct, frozen=True):
    """A channel's own button, such as a reminder's "Move it". It takes the place of whatever was under way."""

    outcome: str
    about: Entity | None = None


class Declined(Struct, frozen=True):
    """A plain no to the summary."""


class Written(Struct, frozen=True):
    """How the proposed write ended, or that it was denied, or that its fate is not known yet."""

    result: Result
    proposal: Proposal
    aside: Reading | None = None
    """A question that came with the yes."""


class Resumed(Struct, frozen=True):
    """Nothing new was said: put the open question or summary again, from today's catalog."""


Event = Heard | Tapped | Begun | Declined | Written | Resumed


class Read(Struct, frozen=True):
    outcome: str
    parameters: dict[str, Any]
    entities: dict[str, tuple[Entity, ...]]
    """The resolved entities behind its dimension parameters, by key."""


class Prefer(Struct, frozen=True):
    """An investigation could make any of these reads next. Answer with the index of one; 0 is breadth first."""

    question: str
    outcomes: tuple[str, ...]
    done: tuple[str, ...]


Effect = list[Read] | Prefer
T = TypeVar("T")
Steps = Generator[Effect, Any, T]
"""The dialogue yields an effect and is sent its answer: for reads, which may run together, their results in order."""


class Move(Struct):
    """The assistant's side of one turn."""

    acts: list[Act] = []
    next_action: NextAction = "none"
    intent: str | None = None
    entities: dict[str, Any] = {}
    missing: list[str] = []
    ambiguities: list[str] = []
    asking: str | None = None
    options: list[Option] = []
    proposal: Proposal | None = None
    """With `confirm`. The last act is then its Summary; the runtime freezes it and adds the yes and the no."""
    refused: list[Result] = []
    """Requests that were denied before anything ran."""
    handoff: Literal["handoff", "urgent"] | None = None
    """A person is wanted. The runtime files the inbox item and says so."""
    handoff_reason: str = ""
    """Why a procedure hands over, for the inbox."""
    understood: bool = True
    reasons: list[dict[str, Any]] = []
    """For the trace: the candidates, and why this question was chosen."""
