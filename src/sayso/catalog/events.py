"""Catalog events, and the rule that makes their order not matter."""

import json
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, StringConstraints, ValidationError, model_validator

from sayso.errors import FileError, Problem
from sayso.schema.problems import explain

Ref = tuple[str, str]  # an entity's dimension and id
Members = tuple[Ref, ...]
Fields = dict[str, Any]
Name = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]+$")]
MOST_PARTICIPANTS, LARGEST_FIELDS, MOST_PROBLEMS = 8, 64_000, 20
canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False).encode


class Event(NamedTuple):
    """One version of an entity (one member, no relation name) or of a relation."""

    relation: str | None
    members: Members
    version: int
    fields: Fields | None
    """None deletes."""

    @classmethod
    def entity(cls, dimension: str, id: str, fields: Fields | None, version: int = 0) -> "Event":
        return cls(None, ((dimension, id),), version, fields)

    @classmethod
    def link(cls, relation: str, members: Iterable[Ref], fields: Fields | None, version: int = 0) -> "Event":
        return cls(relation, tuple(sorted(members, key=lambda member: member[0])), version, fields)

    @property
    def subject(self) -> tuple[str | None, Members]:
        return self.relation, self.members

    @property
    def rank(self) -> tuple[int, bool, str]:
        """The highest wins: the version, then a delete, then a fixed order of content."""
        return self.version, self.fields is None, canonical(self.fields) if self.fields else ""

    def ties_with(self, other: "Event") -> bool:
        """Whether one of the two is an edit that would be lost unseen."""
        return self.version == other.version and self.fields != other.fields

    def describe(self) -> str:
        members = ", ".join(f"{dimension} {id}" for dimension, id in self.members)
        return f"{self.relation}({members})" if self.relation else members

    def wire(self) -> dict[str, Any]:
        members = [{"type": dimension, "id": id} for dimension, id in self.members]
        subject = {"relation": self.relation, "participants": members} if self.relation else members[0]
        head = {"op": "delete" if self.fields is None else "upsert", **subject, "version": self.version}
        return head | ({"fields": self.fields} if self.fields else {})


class Participant(BaseModel):
    model_config = ConfigDict(extra="forbid")
    type: Name
    id: Name


class WireEvent(BaseModel):
    """An event as it is posted or written in catalog.jsonl."""

    model_config = ConfigDict(extra="forbid")
    op: Literal["upsert", "delete"]
    type: Name | None = None
    id: Name | None = None
    relation: Name | None = None
    participants: list[Participant] | None = Field(None, min_length=2, max_length=MOST_PARTICIPANTS)
    version: int = Field(0, ge=0, lt=2**63, strict=True)
    fields: dict[str, JsonValue] | None = None

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        entity, relation = (self.type, self.id), (self.relation, self.participants)
        if not ((all(entity) and not any(relation)) or (all(relation) and not any(entity))):
            raise ValueError('an event has either "type" and "id", or "relation" and "participants"')
        if self.fields:
            check_fields(self.fields)
        return self

    def event(self) -> Event:
        fields = None if self.op == "delete" else self.fields or {}
        if self.relation and self.participants:
            return Event.link(self.relation, ((p.type, p.id) for p in self.participants), fields, self.version)
        return Event.entity(str(self.type), str(self.id), fields, self.version)


def check_fields(fields: Fields) -> None:
    name, aliases = fields.get("name"), fields.get("aliases") or []
    if not isinstance(name, str | None):
        raise ValueError('"name" must be text')
    if not isinstance(aliases, list) or not all(isinstance(alias, str) for alias in aliases):
        raise ValueError('"aliases" must be a list of text')
    content = canonical(fields)
    if len(content) > LARGEST_FIELDS:
        raise ValueError(f'"fields" is over {LARGEST_FIELDS:,} characters')
    if "\\u0000" in content:
        raise ValueError('"fields" holds a NUL character')


def parse_lines(lines: Iterable[str], file: str = "catalog.jsonl") -> Iterator[Event]:
    """The events of a JSON Lines file. Bad lines raise FileError once the rest have been read."""
    problems: list[Problem] = []
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                yield WireEvent.model_validate_json(line).event()
        except ValidationError as error:
            found = explain(error, file, WireEvent)
            problems += [Problem(file, f"line {number} {p.place}".strip(), p.cause) for p in found]
            if len(problems) >= MOST_PROBLEMS:
                break
    if problems:
        raise FileError(problems)


def winners(events: Iterable[Event]) -> tuple[list[Event], list[Event]]:
    """The event in force for each subject, and those that lost a tie with it to different content."""
    best: dict[tuple[str | None, Members], Event] = {}
    beaten: list[Event] = []
    for event in events:
        held = best.setdefault(event.subject, event)
        if held is not event:
            loser, best[event.subject] = (held, event) if event.rank > held.rank else (event, held)
            beaten.append(loser)
    return list(best.values()), [event for event in beaten if event.ties_with(best[event.subject])]
