"""The standard booking endpoints, on a FHIR server's Schedules, Slots and Appointments."""

import time
from datetime import UTC, datetime, timedelta, tzinfo

from sayso.business.provider_settings import FhirSettings
from sayso.catalog.entity import Entity
from sayso.catalog.events import Ref
from sayso.diary.bookings import folded
from sayso.diary.reader import MOST_SLOTS
from sayso.diary.rules import MANAGE_BOOKINGS
from sayso.operations.refusals import Conflict, Failed
from sayso.operations.request import Answer
from sayso.providers.fhir.appointments import OWNER, Appointments, identifiers, marked, owner_mark
from sayso.providers.fhir.client import Client
from sayso.providers.fhir.mapping import DIMENSIONS, ORGANIZATION, STAFF, Directory, Resource, relative
from sayso.providers.fields import BookingSearch, Move, NewBooking, OneBooking, SlotSearch, chosen, stretch
from sayso.providers.python.answers import succeeded
from sayso.providers.python.context import Call

SCHEDULES_LAST_S, SCHEDULES_A_SEARCH, MOST_BOOKINGS = 60, 40, 1_000
_TYPES = {dimension: kind for kind, dimension in DIMENSIONS.items() if dimension != ORGANIZATION}


class Scheduling:
    def __init__(self, client: Client, settings: FhirSettings) -> None:
        self._client, self._horizon = client, timedelta(settings.horizon_days)
        self.appointments = Appointments(client, settings.takes_slots)
        self._schedules: dict[str, set[Ref]] = {}
        self._schedules_until = 0.0

    async def list_slots(self, request: SlotSearch, call: Call) -> Answer:
        zone, choices = call.business.settings.zone, _choices(call)
        start, end = stretch(call.outcome, call.parameters, zone)
        start, end = max(start or call.now, call.now), min(end or call.now + self._horizon, call.now + self._horizon)
        schedules = {name: members for name, members in (await self._actors()).items() if _suits(members, choices)}
        names, found = sorted(schedules) if start < end else [], list[Entity]()
        query = [("status", "free"), ("start", f"ge{_instant(start)}"), ("start", f"lt{_instant(end)}")]
        for first in range(0, len(names), SCHEDULES_A_SEARCH):
            among = ("schedule", ",".join(names[first : first + SCHEDULES_A_SEARCH]))
            async for slot in self._client.search("Slot", [among, *query]):
                members = schedules.get(relative(slot["schedule"]["reference"]))
                if members is not None and slot["status"] == "free" and start <= _start(slot) < end:
                    found.append(Entity("SLOT", slot["id"], _times(slot, zone) | _links(members) | choices))
        return succeeded(*sorted(found, key=lambda slot: _start(slot.fields))[:MOST_SLOTS])

    async def list_bookings(self, request: BookingSearch, call: Call) -> Answer:
        zone, mark = call.business.settings.zone, owner_mark(call.business.id, call.actor)
        start, end = stretch(call.outcome, call.parameters, zone)
        start, everyone = max(start or call.now, call.now), _manages(call)
        query = [
            ("status", "booked"),
            ("date", f"ge{_instant(start)}"),
            *([("date", f"lt{_instant(end)}")] if end else []),
        ]
        words, found = folded(request.name or "").split() if everyone else [], list[Entity]()
        async for match in self._client.search(
            "Appointment", query + [("identifier", f"{OWNER}|{mark}")] * (not everyone)
        ):
            if match["status"] == "booked" and (everyone or mark in identifiers(match, OWNER)):
                booking = booking_entity(match, zone)
                coming = start <= _start(match) and (not end or _start(match) < end)
                linked = all(booking.fields.get(dimension) == id for dimension, id in _choices(call).items())
                found += [booking] if coming and linked and all(w in folded(booking.name) for w in words) else []
        return succeeded(*sorted(found, key=lambda booking: _start(booking.fields))[:MOST_BOOKINGS])

    async def create_booking(self, request: NewBooking, call: Call) -> Answer:
        assert call.key
        if not (appointment := await self.appointments.written(call.key)):
            slot = await self._slot(request.SLOT, call)
            person = {"actor": {"type": "Patient", "display": request.name or "Not named"}, "status": "accepted"}
            draft = {
                "resourceType": "Appointment",
                "status": "booked",
                "participant": [person, *await self._serving(slot, call)],
            }
            given = (f for f in call.outcome.fields if f.key in call.parameters and not f.target and f.key != "name")
            comment = "\n".join(f"{field.title}: {call.parameters[field.key]}" for field in given)
            draft = marked(
                draft | ({"comment": comment} if comment else {}), OWNER, owner_mark(call.business.id, call.actor)
            )
            appointment = await self.appointments.book(call.key, slot, draft)
        return succeeded(booking_entity(appointment, call.business.settings.zone))

    async def move_booking(self, request: Move, call: Call) -> Answer:
        assert call.key
        if not (appointment := await self.appointments.written(call.key)):
            old, slot = await self._own(request.BOOKING, call), await self._slot(request.SLOT, call)
            people = [part for part in old["participant"] if _kind(part) not in (*DIMENSIONS, "PractitionerRole")]
            serving = await self._serving(slot, call, _links(_members(old)))
            appointment = await self.appointments.move(call.key, slot, old | {"participant": people + serving})
        return succeeded(booking_entity(appointment, call.business.settings.zone))

    async def cancel_booking(self, request: OneBooking, call: Call) -> Answer:
        assert call.key
        if not (appointment := await self.appointments.written(call.key)):
            appointment = await self.appointments.cancel(call.key, await self._own(request.BOOKING, call))
        return succeeded(booking_entity(appointment, call.business.settings.zone))

    async def _actors(self) -> dict[str, set[Ref]]:
        """The entities behind each active Schedule."""
        if time.monotonic() > self._schedules_until:
            directory = Directory(
                [r for kind in ("Schedule", "PractitionerRole") async for r in self._client.search(kind)]
            )
            active = {
                n: r for n, r in directory.resources.items() if n.startswith("Schedule/") and r.get("active", True)
            }
            self._schedules = {name: directory.members(schedule) for name, schedule in active.items()}
            self._schedules_until = time.monotonic() + SCHEDULES_LAST_S
        return self._schedules

    async def _slot(self, id: str, call: Call) -> Resource:
        slot = await self._client.read("Slot", id)
        if not slot or _start(slot) < call.now:
            raise Conflict("time_taken")
        return slot

    async def _serving(self, slot: Resource, call: Call, before: dict[str, str] | None = None) -> list[Resource]:
        """The participants that a Slot's Schedule and the person's choices bring."""
        members = (await self._actors()).get(relative(slot["schedule"]["reference"]), set())
        shown = {key: id for found in call.entities("SLOT") for key, id in found.fields.items() if key in _TYPES}
        links = (before or {}) | _links(members) | shown | _choices(call)
        return [{"actor": {"reference": f"{_TYPES[kind]}/{id}"}, "status": "accepted"} for kind, id in links.items()]

    async def _own(self, id: str, call: Call) -> Resource:
        found = await self._client.read("Appointment", id)
        if not found or not (_manages(call) or owner_mark(call.business.id, call.actor) in identifiers(found, OWNER)):
            raise Failed("booking_not_found")
        if found["status"] != "booked":
            raise Failed("booking_cancelled" if found["status"] == "cancelled" else "booking_over")
        return found


def booking_entity(appointment: Resource, zone: tzinfo) -> Entity:
    people = (part["actor"].get("display", "") for part in appointment["participant"] if _kind(part) == "Patient")
    fields = {"name": next(people, ""), **_times(appointment, zone), **_links(_members(appointment))}
    return Entity("BOOKING", appointment["id"], fields)


def _kind(participant: Resource) -> str:
    actor = participant.get("actor", {})
    return str(actor.get("type") or relative(actor.get("reference", "")).partition("/")[0])


def _members(appointment: Resource) -> set[Ref]:
    actors = [part["actor"] for part in appointment["participant"] if "actor" in part]
    return Directory([]).members({"resourceType": "Schedule", "actor": actors})


def _choices(call: Call) -> dict[str, str]:
    return {dimension: id for dimension, id in chosen(call.outcome, call.parameters).items() if dimension in _TYPES}


def _suits(members: set[Ref], choices: dict[str, str]) -> bool:
    """A Schedule may leave a place or a service open, but a person's time is in that person's Schedule."""
    named = {STAFF, *(dimension for dimension, _ in members)}
    agrees = all(ref in members for ref in choices.items() if ref[0] in named)
    return agrees and (not choices or not members.isdisjoint(choices.items()))


def _links(members: set[Ref]) -> dict[str, str]:
    """Each dimension that has one entity among them."""
    ids = {dimension: [id for kind, id in members if kind == dimension] for dimension in _TYPES}
    return {dimension: found[0] for dimension, found in ids.items() if len(found) == 1}


def _manages(call: Call) -> bool:
    return call.actor.kind == "staff" and call.actor.holds([MANAGE_BOOKINGS])


def _start(resource: Resource) -> datetime:
    return datetime.fromisoformat(resource["start"])


def _times(resource: Resource, zone: tzinfo) -> dict[str, str]:
    return {
        key: datetime.fromisoformat(resource[key]).astimezone(zone).isoformat()
        for key in ("start", "end")
        if key in resource
    }


def _instant(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
