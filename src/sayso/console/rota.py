"""Sets out the diary's days: who works when, and where each booking stands on the page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import reduce

from sayso.catalog.events import Members, Ref
from sayso.catalog.index import Catalog
from sayso.catalog.view import View
from sayso.diary.bookings import CANCELLED, Booking
from sayso.diary.export import shown_to
from sayso.diary.hours_words import DAY
from sayso.diary.reader import DiaryReader
from sayso.diary.spans import Span, common, merged
from sayso.operations.refusals import Failed

AWAY = "away"  # the stage of a booking that only blocks someone's day
NOT_VISITS = (CANCELLED, AWAY)
SHORTEST_DRAWN_MINUTES = 15
USUAL_DAY = 9 * 60, 17 * 60


@dataclass(frozen=True, slots=True)
class Visit:
    booking: Booking
    span: Span
    """In minutes from the day's midnight, by the wall clock."""
    place: int
    places: int
    """Bookings that overlap stand side by side."""


@dataclass(frozen=True, slots=True)
class Lane:
    """One person's day."""

    entity: str | None
    day: date
    open: list[Span]
    visits: list[Visit]

    @property
    def load(self) -> float:
        """The share of its open time that is taken."""
        taken = common(self.open, merged(visit.span for visit in self.visits))
        return sum(b - a for a, b in taken) / (sum(b - a for a, b in self.open) or 1)

    def is_outside(self, visit: Visit) -> bool:
        return not any(opens <= visit.span[0] and visit.span[1] <= closes for opens, closes in self.open)


def lanes(
    diary: DiaryReader, view: View, dimension: str | None, ids: Sequence[str | None], days: Sequence[date]
) -> list[Lane]:
    """For each entity, each day. With no dimension the one id is None, and stands for the whole business."""
    start, end = diary.day(days[0])[0], diary.day(days[-1])[1]
    found = []
    for id in ids:
        ref = (dimension, id) if dimension and id else None
        held: dict[date, list[Booking]] = defaultdict(list)
        for booking in diary.find(start, end, choices=dict([ref]) if ref else {}, statuses=None):
            held[booking.start.date()].append(shown_to(view, booking))
        for day in days:
            off = any(booking.status == AWAY for booking in held[day]) or (ref and not view.get(*ref))
            visits = _side_by_side([booking for booking in held[day] if booking.status not in NOT_VISITS], day)
            found.append(Lane(id, day, [] if off else _working(diary, view, ref, day), list(visits)))
    return found


def leavers(diary: DiaryReader, dimension: str, days: Sequence[date]) -> dict[str, Booking]:
    """Those who are no longer in the catalog and still have bookings on these days, with one of those each."""
    booked = diary.find(diary.day(days[0])[0], diary.day(days[-1])[1])
    theirs = {booking.choices[dimension]: booking for booking in booked if dimension in booking.choices}
    return {id: theirs[id] for id in sorted(theirs) if not diary.offering.catalog.get(dimension, id)}


def extent(shown: Iterable[Lane]) -> Span:
    """The whole hours that cover everything in them."""
    spans = [span for lane in shown for span in (*lane.open, *(visit.span for visit in lane.visits))] or [USUAL_DAY]
    return min(start for start, _ in spans) // 60 * 60, -(-max(end for _, end in spans) // 60) * 60


def timed_relations(view: View, catalog: Catalog, ref: Ref) -> Iterator[tuple[str, list[Members]]]:
    """By name, an entity's relations that bring hours with them: their own, or another member's."""

    def has_hours(name: str, members: Members) -> bool:
        others = (catalog.get(*member) for member in members if member != ref)
        return "hours" in catalog.relation_fields(name, members) or any(o and "hours" in o.fields for o in others)

    for link in view.schema.relationships:
        held = list(view.relations(link, ref))
        if any(has_hours(link.name, members) for members in held):
            yield link.name, held


def _working(diary: DiaryReader, view: View, ref: Ref | None, day: date) -> list[Span]:
    """Open at any one of its places, say, and for any one of its services."""

    def opening(members: Members) -> list[Span]:
        try:
            return [(_minute(a, day), _minute(b, day)) for a, b in diary.opening(dict(members), day)]
        except Failed:
            return []

    related = timed_relations(view, diary.offering.catalog, ref) if ref else ()
    each = [merged(span for members in held for span in opening(members)) for _, held in related]
    return reduce(common, each) if each else opening((ref,) if ref else ())


def _minute(moment: datetime, day: date) -> int:
    return DAY if moment.date() > day else moment.hour * 60 + moment.minute


def _side_by_side(bookings: Sequence[Booking], day: date) -> Iterator[Visit]:
    together: list[tuple[Booking, Span, int]] = []
    ends: list[int] = []
    for booking in bookings:
        start, end = _minute(booking.start, day), _minute(booking.end, day)
        if start >= max(ends, default=0):
            yield from (Visit(*placed, len(ends)) for placed in together)
            together, ends = [], []
        place = next((place for place, taken_until in enumerate(ends) if taken_until <= start), len(ends))
        ends[place : place + 1] = [max(end, start + SHORTEST_DRAWN_MINUTES)]
        together.append((booking, (start, end), place))
    yield from (Visit(*placed, len(ends)) for placed in together)
