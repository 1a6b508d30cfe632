"""The diary, to be looked at: free times, bookings and their history."""

import json
from collections.abc import Collection, Iterable
from datetime import date, datetime, timedelta
from functools import cache
from itertools import starmap

from sqlalchemy import ColumnElement, Connection, select

from sayso.catalog.events import Ref
from sayso.diary.bookings import BOOKED, Booking, Change, folded, held, holding, select_bookings
from sayso.diary.guests import is_guest, open_to
from sayso.diary.rules import MANAGE_BOOKINGS
from sayso.diary.slots import Choices, Slot, parse_slot
from sayso.diary.spans import Span
from sayso.diary.tables import bookings, changes
from sayso.diary.terms import Offering, Terms
from sayso.diary.times import Grid, is_open, midnight, open_spans
from sayso.operations.actor import Actor
from sayso.operations.refusals import Failed

DAY_S = 86_400
MOST_SLOTS = 1_500
LONGEST_SEARCH_DAYS, DAYS_AT_A_TIME = 1_100, 16
_Found = tuple[int, int, Choices]  # a start and a length


class DiaryReader:
    def __init__(self, connection: Connection, offering: Offering, actor: Actor, now: datetime) -> None:
        self.connection, self.offering, self.actor = connection, offering, actor
        self.business, self.zone, self.rules = offering.business, offering.zone, offering.rules
        self.now = now.astimezone(self.zone)
        self.manages = actor.kind == "staff" and actor.holds([MANAGE_BOOKINGS])
        """Whether the actor may act on any booking, unbound by notice, horizon and the cancellation window."""

    def day(self, day: date) -> tuple[datetime, datetime]:
        """The start and end of one of the business's days."""
        return midnight(day, self.zone), midnight(day + timedelta(1), self.zone)

    def slot(self, id: str) -> Slot:
        return parse_slot(id, self.offering.catalog, self.zone)

    def free(
        self,
        choices: Choices,
        start: datetime | None = None,
        end: datetime | None = None,
        *,
        party: int = 1,
        moving: Booking | None = None,
        also: Collection[str] = (),
    ) -> list[Slot]:
        """The free times that start in a stretch, in order; past MOST_SLOTS, the later days are left out.

        Resources that were not chosen are tried, and each time comes with one that is free. The dimensions in `also`
        are tried too, and a time comes once for each of their entities. A booking that is `moving` blocks nothing.
        """
        low, high = self._window(start, end)
        options = self.offering.options(choices, party, also) if low < high else []
        found: list[_Found] = []
        for first in range(low, high, DAYS_AT_A_TIME * DAY_S) if options else ():
            window = first, min(high, first + DAYS_AT_A_TIME * DAY_S)
            found += self._free_within(window, options, party, moving, also)
            if len(found) > MOST_SLOTS:
                break
        if len(found) > MOST_SLOTS:
            cut = midnight(self._local(found[MOST_SLOTS][0]).date(), self.zone).timestamp()
            found = [slot for slot in found if slot[0] < cut] or found[:MOST_SLOTS]
        local, unasked = cache(self._local), self.offering.unasked - choices.keys()
        return [
            Slot(
                local(moment),
                {kind: id for kind, id in among.items() if kind not in unasked},
                local(moment + length),
                party,
            )
            for moment, length, among in found
        ]

    def opening(self, choices: Choices, day: date) -> list[tuple[datetime, datetime]]:
        """When these entities are all open on a day."""
        low, high = (int(moment.timestamp()) for moment in self.day(day))
        spans = open_spans(self.offering.terms(choices).hours, self.zone, low, high)
        return [(self._local(max(a, low)), self._local(min(b, high))) for a, b in spans if a < high and b > low]

    def get(self, id: str) -> Booking:
        """Anyone's booking. To act for a customer, use `own`."""
        if not (found := self._select(bookings.c.id == id)):
            raise Failed("booking_not_found")
        return found[0]

    def own(self, id: str) -> Booking:
        """A booking that the actor may act on. Someone else's is refused exactly as one that does not exist."""
        if not (found := self._select(bookings.c.id == id, *self._reachable())):
            raise Failed("booking_not_found")
        return found[0]

    def is_guest(self, id: str) -> bool:
        """Whether the actor holds this booking's secret link, or was sent its reminder."""
        return self.actor.kind == "customer" and is_guest(self.connection, id, self.actor.id)

    def find(
        self,
        start: datetime | None = None,
        end: datetime | None = None,
        *,
        choices: Choices | None = None,
        customer: str | None = None,
        subject: Ref | None = None,
        name: str | None = None,
        reference: str | None = None,
        statuses: Iterable[str] | None = (BOOKED,),
        own: bool = False,
        limit: int | None = None,
    ) -> list[Booking]:
        """The bookings that start in a stretch and match all that is given, in order. `statuses=None` is all."""
        column, after = bookings.c, start.timestamp() if start else 0
        which = [column.starts >= int(after), *(self._reachable() if own else ())]
        which += [column.starts < int(end.timestamp())] if end else []
        which += [column.status.in_(list(statuses))] if statuses is not None else []
        which += [holding(self.business, entity, after) for entity in (choices or {}).items()]
        which += [column.customer == customer] if customer is not None else []
        which += [column.subject_type == subject[0], column.subject_id == subject[1]] if subject else []
        which += [column.reference == reference.strip().upper()] if reference is not None else []
        which += [column.name_words.contains(word, autoescape=True) for word in folded(name or "").split()]
        return self._select(*which, limit=limit)

    def history(self, id: str) -> list[Change]:
        made = select(changes).where(changes.c.business == self.business, changes.c.booking == id)
        return [
            Change(self._local(row.at), Actor(row.actor_kind, row.actor_id), row.action, self._local(row.starts))
            for row in self.connection.execute(made.order_by(changes.c.id))
        ]

    def stranded(self, choices: Choices | None = None) -> list[tuple[Booking, str]]:
        """Coming bookings that the catalog no longer allows, each with why: `not_offered` or `closed`."""
        found = []
        for booking in self.find(self.now, choices=choices):
            span = int(booking.start.timestamp()), int(booking.end.timestamp())
            try:
                options = self.offering.options(booking.choices)
            except Failed:
                options = []
            if not any(is_open(terms, self.zone, *span) for terms in options):
                found.append((booking, "closed" if options else "not_offered"))
        return found

    def orphaned(self, limit: int | None = None) -> list[Booking]:
        """Coming bookings with a choice that has left the catalog. It is much quicker than `stranded`."""
        coming = bookings.c.starts >= int(self.now.timestamp()), bookings.c.status == BOOKED
        chosen = select(bookings.c.choices).distinct().where(bookings.c.business == self.business, *coming)
        known = self.offering.catalog.get
        gone = [text for text in self.connection.scalars(chosen) if not all(starmap(known, json.loads(text).items()))]
        return self._select(*coming, bookings.c.choices.in_(gone), limit=limit) if gone else []

    def _free_within(
        self, window: Span, options: list[Terms], party: int, moving: Booking | None, also: Collection[str]
    ) -> list[_Found]:
        lengths = [self._length(terms, moving) for terms in options]
        resources = (resource.ref for terms in options for resource in terms.resources)
        reach = window[0], window[1] + max(lengths) + max(terms.buffer for terms in options) * 60
        holds = held(self.connection, self.business, resources, reach, moving.id if moving else "")
        grid = Grid(self.zone, window, self.rules.step_minutes * 60, party, holds)
        seen: dict[tuple[str, ...], set[int]] = {}
        found: list[_Found] = []
        for terms, length in zip(options, lengths, strict=True):
            offered = seen.setdefault(tuple(terms.choices[dimension] for dimension in also), set())
            fresh = grid.starts(terms, length) - offered
            offered |= fresh
            found += [(moment, length, terms.choices) for moment in fresh]
        return sorted(found, key=lambda slot: slot[0])

    def _reachable(self) -> list[ColumnElement[bool]]:
        if self.actor.kind == "customer":
            return [open_to(self.business, self.actor.id)]
        return [] if self.manages else [bookings.c.actor_kind == "staff", bookings.c.actor_id == self.actor.id]

    def _bounds(self) -> Span:
        """From the end of the notice to the end of the horizon's last day."""
        _, horizon = self.day(self.now.date() + timedelta(self.rules.horizon_days))
        return int(self.now.timestamp()) + self.rules.notice_minutes * 60, int(horizon.timestamp())

    def _window(self, start: datetime | None, end: datetime | None) -> Span:
        earliest, latest = self._bounds()
        low = max(int(self.now.timestamp()) if self.manages else earliest, int(start.timestamp()) if start else 0)
        high = int(end.timestamp()) if end else latest
        return low, min(high, low + LONGEST_SEARCH_DAYS * DAY_S if self.manages else latest)

    def _length(self, terms: Terms, moving: Booking | None = None) -> int:
        """In seconds. A booking keeps its own length when it moves, unless other choices give it another."""
        if moving and (terms.minutes is None or terms.minutes == self.offering.terms(moving.choices).minutes):
            return int(moving.end.timestamp() - moving.start.timestamp())
        return (terms.minutes or self.rules.step_minutes) * 60

    def _local(self, moment: float) -> datetime:
        return datetime.fromtimestamp(moment, self.zone)

    def _select(self, *which: ColumnElement[bool], limit: int | None = None) -> list[Booking]:
        return select_bookings(self.connection, self.business, self.zone, *which, limit=limit)
