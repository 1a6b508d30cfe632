"""What the assistant means to say. `wording` turns it into text."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from sayso.catalog.entity import Entity
from sayso.catalog.events import Ref
from sayso.operations.result import Result
from sayso.schema.models import FieldType

NextAction = Literal["ask_for_required_fields", "select_candidate", "clarify", "confirm", "wait_for_human", "none"]


class Value(Struct, frozen=True, tag_field="shown"):
    """A wire value, with what is needed to put it into words."""

    type: FieldType
    wire: Any
    currency: str | None = None
    unit: Literal["money", "minutes"] | None = None


class Portrait(Struct, frozen=True, tag_field="shown"):
    """An entity as it is shown: its name or time, and the details that tell it from others."""

    dimension: str
    id: str
    name: str
    start: str | None = None
    details: tuple[tuple[str, Value], ...] = ()


Shown = Value | Portrait


class Row(Struct, frozen=True):
    label: str
    values: tuple[Shown, ...]


class Proposal(Struct, frozen=True):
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


class Say(Struct, frozen=True):
    """A template, by name. A value is text, a Shown, or a list of those."""

    template: str
    values: Mapping[str, Any] = {}


class Summary(Struct, frozen=True):
    proposal: Proposal


class Receipt(Struct, frozen=True):
    """How a write stands. It is the only act that can claim success, and it cannot be built without a result."""

    proposal: Proposal
    result: Result


class Report(Struct, frozen=True):
    """What a read found."""

    title: str
    result: Result
    found: tuple[Portrait, ...] = ()
    kind: str = ""
    """What one of the things that it lists is called."""


Act = Say | Summary | Receipt | Report


class Option(Struct, frozen=True):
    id: str
    value: Any
    label: Say | Shown
    description: Shown | None = None
