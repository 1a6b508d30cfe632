"""The typed steps of a written procedure."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Ask:
    key: str
    """One of the procedure's fields."""


@dataclass(frozen=True)
class Run:
    outcome: str
    given: tuple[tuple[str, str], ...] = ()
    """Keys, each with the words that fill it."""
    days_later: int = 0
    """Its time must be at least this long after the latest time that an earlier step booked or found."""


@dataclass(frozen=True)
class Tell:
    text: str


@dataclass(frozen=True)
class HandOver:
    reason: str


@dataclass(frozen=True)
class If:
    key: str
    """One of the procedure's fields, or a dimension that an earlier step may have found."""
    value: bool | float | str | None
    """What the field's value, or the entity's name, must be. None asks only that there is one."""
    negated: bool
    length: int
    """How many of the steps after it are skipped when it does not hold."""


@dataclass(frozen=True)
class ForEach:
    dimension: str
    runs: tuple[Run, ...]


Step = Ask | Run | Tell | HandOver | If | ForEach
