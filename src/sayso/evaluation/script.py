"""The typed form of a scripted conversation."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NaiveDatetime, model_validator

from sayso.catalog.events import WireEvent
from sayso.operations.request import Answer
from sayso.operations.result import Status

START = datetime.fromisoformat("2027-03-08T08:00")  # a Monday, in the business's zone
LONGEST_WAIT = timedelta(days=3660)
NEXT_ACTIONS = {"ask": "ask_for_required_fields", "select": "select_candidate", "human": "wait_for_human"}
NEXT_ACTIONS |= {name: name for name in ("clarify", "confirm", "none", *NEXT_ACTIONS.values())}
NEWEST_VERSION = 2**62
T = TypeVar("T")


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _duration(value: Any) -> timedelta:
    found = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?(second|minute|hour|day)s?", str(value))
    if not found or (duration := timedelta(**{f"{found[2]}s": float(found[1])})) > LONGEST_WAIT:
        raise ValueError('write a number and a unit, like "31 minutes", for up to ten years')
    return duration


def _next_action(value: Any) -> str:
    if str(value) not in NEXT_ACTIONS:
        raise ValueError(f'"{value}" is not one of ask, select, clarify, confirm, human or none')
    return NEXT_ACTIONS[value]


def _answer(value: Any) -> Any:
    if not isinstance(value, dict):
        raise ValueError("an answer is a mapping, like {entities: [...]} or {status: conflict}")
    head = {"status": value.get("status", "succeeded"), "error_code": value.get("error_code")}
    return head | {"data": {key: item for key, item in value.items() if key not in head}}


def _event(value: Any) -> Any:
    return {"op": "upsert", "version": NEWEST_VERSION} | value if isinstance(value, dict) else value


def _calls(value: Any) -> list[dict[str, Any]]:
    """`BOOK`, `BOOK conflict time_taken`, or either of them as the key of its parameters."""
    calls = []
    for item in _listed(value):
        heads: dict[str, Any] = item if isinstance(item, dict) else {str(item): {}}
        for head, parameters in heads.items():
            outcome, _, ending = head.partition(" ")
            status, *code = ending.split() or ["succeeded"]
            if status not in get_args(Status):
                raise ValueError(f'"{status}" is not a status: one of {", ".join(get_args(Status))}')
            calls.append({"outcome": outcome, "status": status, "code": " ".join(code), "parameters": parameters})
    return calls


Several = Annotated[list[T], BeforeValidator(_listed)]
Rows = dict[str, Several[dict[str, Any]]]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Call(Part):
    outcome: str
    status: Status
    code: str
    parameters: dict[str, Any]

    def __str__(self) -> str:
        return f"{self.outcome} {self.status} {self.code}".strip()


Calls = Annotated[list[Call], BeforeValidator(_calls)]


class Fault(Part):
    kind: Literal["down", "timeout", "lost", "conflict", "failed", "none"]
    once: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_words(cls, value: Any) -> Any:
        return (
            {"kind": value.removesuffix(" once"), "once": value.endswith(" once")} if isinstance(value, str) else value
        )


class Actions(Part):
    """In the order in which they take effect."""

    do: str | None = None
    now: NaiveDatetime | None = None
    customer: str | None = Field(None, min_length=1)
    staff: str | None = Field(None, min_length=1)
    scopes: Several[str] | None = None
    role: str | None = None
    conversation: str | None = Field(None, min_length=1)
    revoke: Several[str] = []
    catalog: Several[Annotated[WireEvent, BeforeValidator(_event)]] = []
    stub: dict[str, Annotated[Several[Annotated[Answer, BeforeValidator(_answer)]], Field(min_length=1)]] = {}
    fault: dict[str, Fault] = {}
    restart: bool = False
    wait: Annotated[timedelta, BeforeValidator(_duration)] | None = None
    say: str | None = Field(None, min_length=1)
    tap: str | None = Field(None, min_length=1)
    again: bool = False

    @property
    def speaks(self) -> bool:
        return bool(self.say or self.tap or self.again)


class Expectations(Part):
    """Only those that the script sets are checked, so None can itself be expected."""

    intent: str | None = None
    category: str | None = None
    entities: dict[str, Any] = {}
    next: Annotated[str, BeforeValidator(_next_action)] = "none"
    asking: str | None = None
    missing: Several[str] = []
    ambiguities: Several[str] = []
    options: Several[Any] = []
    offers: Several[Any] = []
    withholds: Several[Any] = []
    pending: Annotated[Calls, Field(min_length=1, max_length=1)] | None = None
    reads: Calls = []
    writes: Calls = []
    denied: str = ""
    found: Rows = {}
    data: dict[str, Any] = {}
    acts: Several[str] = []
    shows: Several[Any] = []
    hides: Several[str] = []
    inbox: Several[str] = []
    records: Rows = {}


class Step(Actions, Expectations):
    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if sum(map(bool, (self.say, self.tap, self.again))) > 1:
            raise ValueError('a step has only one of "say", "tap" and "again"; begin the next step with "- "')
        if self.customer and self.staff:
            raise ValueError('a step has "customer" or "staff", not both')
        if (self.scopes is not None or self.role) and not self.staff:
            raise ValueError('"scopes" and "role" go with "staff"')
        if empty := [key for key in ("say", "tap", "do") if key in self.model_fields_set and not getattr(self, key)]:
            raise ValueError(f'"{empty[0]}" is empty')
        return self

    @property
    def expected(self) -> list[str]:
        return [key for key in Expectations.model_fields if key in self.model_fields_set]


@dataclass(frozen=True, slots=True)
class Line:
    file: str
    number: int
    step: Step


@dataclass(frozen=True, slots=True)
class Script:
    name: str
    suite: str
    """Its file's path under tests/, which is the same wherever the folder is."""
    lines: tuple[Line, ...]

    @property
    def id(self) -> str:
        return f"{self.suite}: {self.name}"
