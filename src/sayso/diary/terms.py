"""What the catalog says about booking some entities together: whether, when, how long and for how many.

It runs off the event loop while the catalog may change, so it copies whatever it goes through.
"""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from sayso.catalog.events import Fields, Members, Ref
from sayso.catalog.index import Catalog
from sayso.diary.hours import Hours, parse_closed, parse_hours
from sayso.diary.rules import Rules
from sayso.diary.slots import Choices
from sayso.operations.refusals import Failed
from sayso.schema.models import Schema

USUAL_HOURS = "9am-5pm"  # when nothing says otherwise
MOST_COMBINATIONS = 5_000
LONGEST_MINUTES = 31 * 24 * 60
_NUMBERS = {"duration": LONGEST_MINUTES, "buffer": 24 * 60, "capacity": 100_000, "seats": 100_000}
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Resource:
    ref: Ref
    own_capacity: int | None
    """With one, a party counts against it. Without, the resource serves one booking at a time."""
    given_capacity: int | None = None
    """A relation's or a session's, in place of its own."""
    session: str | None = None
    """Names a group session, such as a class. Only its own bookings with the same start share the resource."""


@dataclass(frozen=True, slots=True)
class Terms:
    choices: Choices
    hours: frozenset[Hours]
    minutes: int | None
    buffer: int
    seats: int | None
    resources: tuple[Resource, ...]


def diary_fields(fields: Fields) -> dict[str, Any]:
    """The fields that the diary reads, parsed. ValueError names the one that cannot be."""
    parsed: dict[str, Any] = {}
    for key in ("hours", "closed", *_NUMBERS):
        if (value := fields.get(key)) in (None, "", []):
            continue
        text = ", ".join(map(str, value)) if isinstance(value, list) else str(value).removesuffix(".0")
        if key in _NUMBERS and not (text.isdecimal() and int(text) <= _NUMBERS[key]):
            raise ValueError(f'{key}: "{text[:40]}" is not a whole number from 0 to {_NUMBERS[key]:,}')
        try:
            parsed[key] = int(text) if key in _NUMBERS else (parse_hours if key == "hours" else parse_closed)(text)
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None
    return parsed


class Offering:
    """A business as its diary sees it. It remembers what it has looked up, so make one for each request."""

    def __init__(self, business: str, zone: ZoneInfo, rules: Rules, catalog: Catalog, schema: Schema) -> None:
        self.business, self.zone, self.rules, self.catalog, self.schema = business, zone, rules, catalog, schema
        self._parsed: dict[tuple[str | None, Members], dict[str, Any]] = {}
        self._relations: dict[tuple[str, Ref], list[Members]] = {}

    @cached_property
    def unasked(self) -> frozenset[str]:
        """The resources that no outcome lets anyone choose. One that is free is picked when the time is taken."""
        asked = {field.target for outcome in self.schema.outcomes for field in outcome.fields}
        return frozenset(self.rules.resources) - asked

    def options(self, choices: Choices, party: int = 1, also: Iterable[str] = ()) -> list[Terms]:
        """Each way to complete the choices with the missing resources and `also` those dimensions, smallest first."""
        if not all(self.catalog.get(*ref) for ref in choices.items()) or not self._allowed(choices):
            return []
        missing = [dimension for dimension in dict.fromkeys([*also, *self.rules.resources]) if dimension not in choices]
        found, unreadable = [], None
        for complete in islice(self._completions(choices, missing), MOST_COMBINATIONS):
            try:
                found.append(self.terms(complete))
            except Failed as error:
                unreadable = error
        if unreadable and not found:
            raise unreadable
        return sorted((t for t in found if t.seats is None or party <= t.seats), key=lambda terms: terms.seats or 0)

    def terms(self, choices: Choices) -> Terms:
        own = {ref: self._read(None, (ref,)) for ref in choices.items()}
        among = sorted(self._among(choices), key=lambda relation: -len(relation[0]))
        shared = [fields for _, fields in among]
        everything = [self._general, *own.values(), *shared]
        resources = tuple(self._resource(ref, own, among) for ref in own if ref[0] in self.rules.resources)
        minutes = next(iter(_each("duration", shared)), 0) or max(_each("duration", own.values()), default=0) or None
        buffer = max(_each("buffer", everything), default=self.rules.buffer_minutes)
        seats = min(_each("seats", everything), default=None)
        return Terms(choices, _hours(everything), minutes, buffer, seats, resources)

    def assume(self, relation: str | None, members: Members, fields: Fields) -> None:
        """Answer as if an entity or a relation had these fields, to see what a change would do."""
        self._parsed[relation, members] = diary_fields(fields)

    def _resource(self, ref: Ref, own: Mapping[Ref, Fields], among: Sequence[tuple[Members, Fields]]) -> Resource:
        capacity = own[ref].get("capacity")
        others = [((other,), fields) for other, fields in own.items() if other[0] not in self.rules.resources]
        for members, fields in (*among, *others):
            if (given := fields.get("capacity")) is None:
                continue
            if "duration" in fields or any("duration" in own[member] for member in members):
                return Resource(ref, capacity, min(given, capacity or given), json.dumps(members))
            if ref in members:
                return Resource(ref, capacity, given)
        return Resource(ref, capacity)

    @cached_property
    def _general(self) -> dict[str, Any]:
        return diary_fields({"hours": self.rules.hours, "closed": self.rules.closed})

    @cached_property
    def _joins(self) -> list[tuple[str, bool, set[str]]]:
        """Each relationship's name, whether it limits what goes together, and the dimensions that it joins."""
        return [
            (link.name, link.kind == "operational", {link.source, link.target} | set(self.catalog.joined_by(link.name)))
            for link in self.schema.relationships
        ]

    def _read(self, relation: str | None, members: Members) -> dict[str, Any]:
        if (relation, members) not in self._parsed:
            entity = None if relation else self.catalog.get(*members[0])
            fields = self.catalog.relation_fields(relation, members) if relation else entity.fields if entity else {}
            try:
                self._parsed[relation, members] = diary_fields(fields)
            except ValueError as error:
                log.warning("%s: %s cannot be booked: %s", self.business, members, error)
                raise Failed("diary_unreadable") from None
        return self._parsed[relation, members]

    def _holding(self, name: str, refs: Sequence[Ref]) -> Iterator[Members]:
        """The live relations of that name that hold all of these."""
        rarest = min(refs, key=lambda ref: self.catalog.degree(name, ref))
        if (name, rarest) not in self._relations:
            self._relations[name, rarest] = list(self.catalog.relations(name, rarest))
        return filter(set(refs).issubset, self._relations[name, rarest])

    def _allowed(self, choices: Choices) -> bool:
        for name, limits, joined in self._joins:
            refs = [ref for ref in choices.items() if ref[0] in joined]
            if limits and len(refs) > 1 and not any(self._holding(name, refs)):
                return False
        return True

    def _among(self, choices: Choices) -> Iterator[tuple[Members, dict[str, Any]]]:
        for name, _, joined in self._joins:
            refs = [ref for ref in choices.items() if ref[0] in joined]
            for members in self._holding(name, refs) if len(refs) > 1 else ():
                if len(members) == len(refs):
                    yield members, self._read(name, members)

    def _completions(self, choices: Choices, missing: Sequence[str]) -> Iterator[Choices]:
        if not missing:
            yield choices
            return
        dimension, candidates = missing[0], None
        for name, limits, joined in self._joins:
            if limits and dimension in joined and (refs := [ref for ref in choices.items() if ref[0] in joined]):
                linked = {id for members in self._holding(name, refs) for kind, id in members if kind == dimension}
                candidates = linked if candidates is None else candidates & linked
        for id in sorted(self.catalog.entities(dimension) if candidates is None else candidates):
            yield from self._completions({**choices, dimension: id}, missing[1:])


def _each(key: str, sources: Iterable[dict[str, Any]]) -> list[Any]:
    return [fields[key] for fields in sources if key in fields]


def _hours(sources: Sequence[dict[str, Any]]) -> frozenset[Hours]:
    """A day off is taken out of each set of hours, so that it removes that day's shifts and not a night's end."""
    written: list[Hours] = _each("hours", sources) + _each("closed", sources)
    opening = [hours for hours in written if hours.openings]
    if not any(hours.weekly for hours in opening):
        opening.append(parse_hours(USUAL_HOURS))
    for closure in (hours for hours in written if not hours.openings):
        opening = [hours.less(closure) for hours in opening]
    return frozenset(opening)
