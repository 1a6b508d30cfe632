"""When things are open and have room, worked out from hours and from what is held. Times are seconds since 1970."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache, reduce
from typing import NamedTuple

from sayso.catalog.events import Ref
from sayso.diary.hours import Hours
from sayso.diary.spans import Span, common, merged
from sayso.diary.terms import Resource, Terms


class Hold(NamedTuple):
    start: int
    end: int
    party: int
    capacity: int | None
    session: str | None
    booking: str


def midnight(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time(), zone)


def open_spans(hours: frozenset[Hours], zone: tzinfo, start: int, end: int) -> list[Span]:
    """When all of these are open, over at least that stretch."""
    first, last = (datetime.fromtimestamp(moment, zone).toordinal() for moment in (start, end))
    return reduce(common, (_shifts(each, zone, first - 1, last) for each in hours))


def is_open(terms: Terms, zone: tzinfo, start: int, end: int) -> bool:
    return any(opens <= start and end <= closes for opens, closes in open_spans(terms.hours, zone, start, end))


@lru_cache(maxsize=1024)
def _shifts(hours: Hours, zone: tzinfo, first: int, last: int) -> list[Span]:
    def moment(day: date, minute: int) -> int:
        return int((midnight(day, zone) + timedelta(minutes=minute)).timestamp())  # by the wall clock

    days = map(date.fromordinal, range(first, last + 1))
    return merged((moment(day, opens), moment(day, closes)) for day in days for opens, closes in hours.on(day))


def full_spans(resource: Resource, party: int, holds: Sequence[Hold]) -> list[Span] | None:
    """When the resource has no room for the party, sessions that it could join aside. None if it never has."""

    def claim(size: int, given: int | None, session: str | None = None) -> tuple[int, int]:
        capacity = resource.own_capacity if given is None else given
        return (1, 1) if capacity is None or session else (size, capacity)

    wanted, capacity = claim(party, resource.given_capacity)
    if wanted > capacity:
        return None
    if wanted == capacity or resource.session:
        return merged(hold[:2] for hold in holds)
    edges = sorted(
        (moment, step, *claim(hold.party, hold.capacity, hold.session))
        for hold in holds
        for moment, step in ((hold.start, 1), (hold.end, -1))
    )
    full, taken, since = [], 0, None
    limits = Counter([capacity])  # a booking made under a lower capacity keeps it for as long as it lasts
    for moment, step, places, limit in edges:
        if since is not None:
            full.append((since, moment))
        taken += step * places
        limits[limit] += step
        since = moment if taken + wanted > min(limit for limit, count in limits.items() if count) else None
    return merged(full)


def joinable(resource: Resource, party: int, holds: Sequence[Hold]) -> set[int]:
    """The starts of the sessions that others have booked, and that have room for the party."""
    taken: Counter[int] = Counter()
    for hold in holds if resource.session else ():
        if hold.session == resource.session:
            taken[hold.start] += hold.party
    return {start for start, places in taken.items() if places + party <= (resource.given_capacity or 0)}


def crowded(terms: Terms, party: int, holds: Mapping[Ref, Sequence[Hold]], span: Span) -> list[Resource]:
    """The resources that have no room at some point in the span."""

    def has_room(resource: Resource, taken: Sequence[Hold]) -> bool:
        full = full_spans(resource, party, taken)
        return full is not None and (not common(full, [span]) or span[0] in joinable(resource, party, taken))

    return [resource for resource in terms.resources if not has_room(resource, holds.get(resource.ref, ()))]


class Grid:
    """The free starts within a window. Combinations share hours and resources, so each is worked out once."""

    def __init__(self, zone: tzinfo, window: Span, step: int, party: int, holds: Mapping[Ref, Sequence[Hold]]) -> None:
        self._zone, self._window, self._step, self._party, self._holds = zone, window, step, party, holds
        self._open: dict[tuple[frozenset[Hours], int], list[int]] = {}
        self._full: dict[Resource, list[Span] | None] = {}
        self._free: dict[tuple[frozenset[Hours], int, int, Resource | None], set[int]] = {}

    def starts(self, terms: Terms, length: int) -> set[int]:
        resources: Iterable[Resource | None] = terms.resources or [None]
        return set.intersection(*(self._free_for(terms, length, resource) for resource in resources))

    def _free_for(self, terms: Terms, length: int, resource: Resource | None) -> set[int]:
        key = terms.hours, length, terms.buffer, resource
        if key not in self._free:
            starts = self._open_starts(terms.hours, length)
            if resource and resource not in self._full:
                self._full[resource] = full_spans(resource, self._party, self._holds.get(resource.ref, ()))
            full = self._full[resource] if resource else []
            free, reach = set() if full is None else set(starts), length + terms.buffer * 60
            for low, high in full or ():
                free.difference_update(starts[bisect_right(starts, low - reach) : bisect_left(starts, high)])
            if resource and resource.session:
                free |= joinable(resource, self._party, self._holds.get(resource.ref, ())).intersection(starts)
            self._free[key] = free
        return self._free[key]

    def _open_starts(self, hours: frozenset[Hours], length: int) -> list[int]:
        if (hours, length) not in self._open:
            low, high = self._window
            self._open[hours, length] = [
                start
                for opens, closes in open_spans(hours, self._zone, low, high + length)
                for start in range(opens, min(closes - length + 1, high), self._step)
                if start >= low
            ]
        return self._open[hours, length]
