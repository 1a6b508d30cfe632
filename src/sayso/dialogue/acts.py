"""What the assistant means to say. `wording` turns it into text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from sayso.catalog.entity import Entity
from sayso.catalog.events import Ref
from sayso.operations.result import Result
from sayso.schema.models import FieldType

NextAction = Literal["ask_for_required_fields", "select_candidate", "clarify", "confirm", "wait_for_human", "none"]


@dataclass(frozen=True, slots=True)
class Value:
    """A wire value, with what is needed to put it into words."""

    type: FieldType
    wire: Any
    currency: str | None = None
    unit: Literal["money", "minutes"] | None = None


@dataclass(frozen=True, slots=True)
class Portrait:
    """An entity as it is shown: its name or time, and the details that tell it from others."""

    dimension: str
    id: str
    name: str
    start: str | None = None
    details: tuple[tuple[str, Value], ...] = ()


Shown = Value | Portrait


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    values: tuple[Shown, ...]


@dataclass(frozen=True, slots=True)
class Proposal:
    """A write that is ready for a yes: what would be sent, and how it is put to the person."""

    outcome: str
    digest: str
    title: str
    kind: str | None
    parameters: dict[str, Any]
    rows: tuple[Row, ...]
    entities: dict[str, tuple[Entity, ...]]
    """Every entity that was resolved for it, by key, including those chosen only for a read."""
    listed: tuple[Ref, ...] = ()
    """Those of them that are in the catalog, and must still be at the yes."""
    terms: tuple[Row, ...] = ()
    """The last of the rows: what a found entity was sought with, such as the dates of a stay, and its price."""


@dataclass(frozen=True, slots=True)
class Say:
    """A template, by name. A value is text, a Shown, or a list of those."""

    template: str
    values: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Summary:
    proposal: Proposal


@dataclass(frozen=True, slots=True)
class Receipt:
    """How a write stands. It is the only act that can claim success, and it cannot be built without a result."""

    proposal: Proposal
    result: Result


@dataclass(frozen=True, slots=True)
class Report:
    """What a read found."""

    title: str
    result: Result
    found: tuple[Portrait, ...] = ()
    kind: str = ""
    """What one of the things that it lists is called."""


Act = Say | Summary | Receipt | Report


@dataclass(frozen=True, slots=True)
class Option:
    id: str
    value: Any
    label: Say | Shown
    description: Shown | None = None
