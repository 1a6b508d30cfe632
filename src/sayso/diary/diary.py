"""The diary, to be written in.

Every change first takes the business's lock in the database and holds it until the transaction ends. What it then
reads is therefore still true when it commits, on any number of processes.
"""

import json
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sqlalchemy import Connection

from sayso.catalog.events import Ref
from sayso.diary.bookings import BOOKED, CANCELLED, Booking, folded, held, new_reference
from sayso.diary.guests import dismiss_guests
from sayso.diary.reader import DiaryReader
from sayso.diary.slots import Slot
from sayso.diary.spans import Span
from sayso.diary.tables import bookings, changes, holds
from sayso.diary.terms import LONGEST_MINUTES, Resource, Terms
from sayso.diary.times import crowded, is_open
from sayso.operations.refusals import Conflict, Failed
from sayso.storage.database import lock
from sayso.storage.tables import whose


def lock_business(connection: Connection, business: str) -> None:
    """One lock for all of a business's resources: a transaction that moves many bookings cannot deadlock."""
    lock(connection, f"diary:{business}")


@dataclass(frozen=True, slots=True)
class Adopted:
    booking: Booking
    new: bool
    clashes: list[Booking]
    """The bookings that it overfills a resource with."""


class _Place(NamedTuple):
    terms: Terms
    start: int
    end: int
    party: int

    @property
    def reach(self) -> Span:
        return self.start, self.end + self.terms.buffer * 60


class Diary(DiaryReader):
    """One actor's use of a business's diary, within one transaction. Refusals are raised as Conflict or Failed.

    It keeps a customer to the notice, the horizon and the cancellation window. Whose bookings they may reach is for
    the caller to settle, usually with `own`.
    """

    def book(
        self,
        slot: Slot | str,
        name: str = "",
        *,
        customer: str | None = None,
        subject: Ref | None = None,
        parameters: Mapping[str, Any] | None = None,
    ) -> Booking:
        """Take a time. A customer's booking is their own, unless `customer` says whose it is."""
        lock_business(self.connection, self.business)
        place = self._take(self.slot(slot) if isinstance(slot, str) else slot)
        customer = customer or (self.actor.id if self.actor.kind == "customer" else None)
        return self._insert(place, BOOKED, _whom(name, customer, subject), parameters)

    def adopt(
        self,
        source: str,
        slot: Slot,
        name: str = "",
        *,
        customer: str | None = None,
        subject: Ref | None = None,
        parameters: Mapping[str, Any] | None = None,
    ) -> Adopted:
        """Hold the time of an appointment that was made elsewhere, even outside hours or on top of another.

        `source` is what it is known by there. One that was adopted before is left as it now stands.
        """
        lock_business(self.connection, self.business)
        if known := self._select(bookings.c.source == source):
            return Adopted(known[0], new=False, clashes=[])
        options = self.offering.options(slot.choices, slot.party) or [self.offering.terms(slot.choices)]
        places = [self._place(terms, slot) for terms in options]
        places.sort(key=lambda place: not is_open(place.terms, self.zone, place.start, place.end))
        place, clashing = self._roomiest(places)
        booking = self._insert(place, "imported", _whom(name, customer, subject) | {"source": source}, parameters)
        return Adopted(booking, new=True, clashes=self._select(bookings.c.id.in_(clashing)) if clashing else [])

    def move(self, id: str, slot: Slot | str, *, party: int | None = None) -> Booking:
        """To another time, entities or party. What the slot leaves open stays. On Conflict nothing has changed."""
        booking = self._changeable(id)
        slot = self.slot(slot) if isinstance(slot, str) else slot
        kept = {kind: id for kind, id in booking.choices.items() if kind not in {*self.offering.unasked, *slot.choices}}
        party = party or booking.party
        place = self._take(replace(slot.including(kept), party=party), moving=booking)
        self.connection.execute(holds.delete().where(holds.c.booking == id))
        self._hold(id, place)
        now_chosen = {"SLOT": slot.id, self.rules.party_field: party, **place.terms.choices}
        parameters = {key: now_chosen.get(key, value) for key, value in booking.parameters.items()}
        return self._update(
            booking, "moved", self._when(place) | {"party": party, "parameters": json.dumps(parameters)}
        )

    def cancel(self, id: str) -> Booking:
        booking = self._changeable(id)
        self.connection.execute(holds.update().where(holds.c.booking == id), {"live": False})
        return self._update(booking, CANCELLED, {"status": CANCELLED})

    def mark(self, id: str, stage: str) -> Booking:
        """Record a later stage, such as `arrived` or `no_show`, or go back to `booked`. It keeps its time."""
        if stage == CANCELLED:
            return self.cancel(id)
        lock_business(self.connection, self.business)
        if (booking := self.get(id)).status == CANCELLED:
            raise Failed("booking_cancelled")
        return self._update(booking, stage, {"status": stage})

    def reassign(
        self, id: str, *, name: str | None = None, customer: str | None = None, subject: Ref | None = None
    ) -> Booking:
        """Change whom it is for. What is not given stays, and `customer=""` makes it no customer's."""
        lock_business(self.connection, self.business)
        booking = self.get(id)
        customer = booking.customer if customer is None else customer or None
        whom = _whom(name or booking.name, customer, subject or booking.subject)
        if booking.customer and whom["customer"] != booking.customer:
            dismiss_guests(self.connection, id)
        return self._update(booking, "reassigned", whom)

    def _changeable(self, id: str) -> Booking:
        lock_business(self.connection, self.business)
        booking = self.get(id)
        if booking.status != BOOKED:
            raise Failed("booking_cancelled" if booking.status == CANCELLED else "booking_over")
        if not self.manages and booking.start.timestamp() < self.now.timestamp() + self.rules.cancel_minutes * 60:
            raise Failed("too_late_to_change")
        return booking

    def _take(self, slot: Slot, moving: Booking | None = None) -> _Place:
        earliest, latest = self._bounds()
        if not self.manages and not earliest <= slot.start.timestamp() < latest:
            raise Conflict("too_soon" if slot.start.timestamp() < earliest else "too_far_ahead")
        places = [self._place(terms, slot, moving) for terms in self.offering.options(slot.choices, slot.party)]
        if not (opened := [place for place in places if is_open(place.terms, self.zone, place.start, place.end)]):
            raise Conflict("closed" if places else "not_offered")
        place, clashing = self._roomiest(opened, moving.id if moving else "")
        if clashing is not None:
            raise Conflict("time_taken")
        return place

    def _place(self, terms: Terms, slot: Slot, moving: Booking | None = None) -> _Place:
        if not slot.start.tzinfo or (slot.end and not slot.end.tzinfo):
            raise ValueError("a slot's times need a time zone")
        start = int(slot.start.timestamp())
        end = int(slot.end.timestamp()) if slot.end else start + self._length(terms, moving)
        if slot.party < 1 or not 0 < end - start <= LONGEST_MINUTES * 60:
            raise Failed("unknown_slot")
        return _Place(terms, start, end, slot.party)

    def _roomiest(self, places: list[_Place], ignoring: str = "") -> tuple[_Place, list[str] | None]:
        """The first place with room; or else the first of all, with the ids of the bookings in its way."""
        resources = (resource.ref for place in places for resource in place.terms.resources)
        reach = places[0].start, max(place.reach[1] for place in places)
        taken = held(self.connection, self.business, resources, reach, ignoring)
        for place in places:
            if not crowded(place.terms, place.party, taken, place.reach):
                return place, None
        first = places[0]
        full = crowded(first.terms, first.party, taken, first.reach)
        return first, [hold.booking for resource in full for hold in taken.get(resource.ref, ())]

    def _insert(
        self, place: _Place, action: str, whom: dict[str, Any], parameters: Mapping[str, Any] | None
    ) -> Booking:
        id, reference = secrets.token_hex(10), new_reference(self.connection, bookings, self.business)
        row = {"id": id, "business": self.business, "reference": reference, "status": BOOKED, "version": 0}
        row |= {"party": place.party, "parameters": json.dumps(dict(parameters or {})), "changed_at": time.time()}
        self.connection.execute(bookings.insert(), row | self._when(place) | whose(self.actor) | whom)
        self._hold(id, place)
        return self._noted(id, action)

    def _hold(self, id: str, place: _Place) -> None:
        resources = {resource.ref: resource for resource in place.terms.resources}
        shared = {"booking": id, "business": self.business, "party": place.party, "live": True}
        shared |= {"starts": place.start, "ends": place.reach[1]}
        rows = []
        for dimension, entity in place.terms.choices.items():
            resource = resources.get((dimension, entity), Resource((dimension, entity), None))
            room = {"capacity": resource.given_capacity, "session": resource.session}
            rows.append(shared | room | {"dimension": dimension, "entity": entity})
        if rows:
            self.connection.execute(holds.insert(), rows)

    def _update(self, booking: Booking, action: str, values: dict[str, Any]) -> Booking:
        stamp = {"version": booking.version + 1, "changed_at": time.time()}
        self.connection.execute(bookings.update().where(bookings.c.id == booking.id), values | stamp)
        return self._noted(booking.id, action)

    def _noted(self, id: str, action: str) -> Booking:
        booking = self.get(id)
        change = {"business": self.business, "booking": id, "at": time.time(), "action": action}
        self.connection.execute(
            changes.insert(), change | {"starts": int(booking.start.timestamp())} | whose(self.actor)
        )
        return booking

    def _when(self, place: _Place) -> dict[str, Any]:
        choices, declared = dict(place.terms.choices), self.offering.schema.dimension
        public = (
            self.offering.catalog.get(k, id) for k, id in choices.items() if k in declared and not declared[k].scopes
        )
        names = {entity.type: entity.name for entity in public if entity}
        return {"starts": place.start, "ends": place.end, "choices": json.dumps(choices), "names": json.dumps(names)}


def _whom(name: str, customer: str | None, subject: Ref | None) -> dict[str, Any]:
    kind, id = subject or (None, None)
    about = {"subject_type": kind, "subject_id": id, "concerns": json.dumps([subject]) if subject else None}
    return {"name": name, "name_words": folded(name), "customer": customer, **about}
