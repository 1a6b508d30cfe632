"""Books, moves and cancels Appointments, in steps that can each be taken again.

A write's key goes into the identifiers of the Appointment, and of the Slot that it claims. So a second send finds
what the first one did and carries on from there, and a write whose answer was lost can be looked up.
"""

import logging
from collections.abc import Awaitable, Callable
from hashlib import sha256

from sayso.operations.actor import Actor
from sayso.operations.refusals import Conflict, Failed
from sayso.providers.client import Rejected
from sayso.providers.fhir.client import Client
from sayso.providers.fhir.mapping import Resource, relative
from sayso.providers.port import NoAnswer, TurnedAway

WRITE, OWNER = "urn:sayso:write", "urn:sayso:owner"
LOST_RACE, BROKE_A_RULE = (409, 412), 422
log = logging.getLogger(__name__)


def identifiers(resource: Resource, system: str) -> list[str]:
    return [found.get("value", "") for found in resource.get("identifier", ()) if found.get("system") == system]


def marked(resource: Resource, system: str, value: str) -> Resource:
    return resource | {"identifier": [*resource.get("identifier", ()), {"system": system, "value": value}]}


def owner_mark(business: str, actor: Actor) -> str:
    """A digest, which holds nothing that a search would need escaped."""
    return sha256("\0".join((business, actor.kind, actor.id)).encode()).hexdigest()


def slot_ids(appointment: Resource) -> list[str]:
    return [relative(slot.get("reference", "")).removeprefix("Slot/") for slot in appointment.get("slot", ())]


class Appointments:
    def __init__(self, client: Client, server_takes_slots: bool) -> None:
        self._client, self._claims = client, not server_takes_slots

    async def written(self, key: str) -> Resource | None:
        """The Appointment that the write with this key made or changed, with any Slot that it left now free."""
        matches = [found async for found in self._client.search("Appointment", [("identifier", f"{WRITE}|{key}")])]
        appointment = next((found for found in matches if key in identifiers(found, WRITE)), None)
        if appointment:
            await self._tidy(appointment)
        return appointment

    async def book(self, key: str, slot: Resource, appointment: Resource) -> Resource:
        appointment = marked(_at(appointment, slot), WRITE, key)
        return await self._into(slot, key, lambda: self._client.create(appointment, f"identifier={WRITE}|{key}"))

    async def move(self, key: str, slot: Resource, appointment: Resource) -> Resource:
        changed = marked(_at(appointment, slot), WRITE, key)
        moved = await self._into(slot, key, lambda: self._client.update(changed))
        await self._tidy(moved, slot_ids(appointment))
        return moved

    async def cancel(self, key: str, appointment: Resource) -> Resource:
        try:
            cancelled = await self._client.update(marked(appointment, WRITE, key) | {"status": "cancelled"})
        except Rejected as error:
            if error.status not in LOST_RACE:
                raise
            raise Failed("booking_changed") from None
        await self._tidy(cancelled, slot_ids(appointment))
        return cancelled

    async def _into(self, slot: Resource, key: str, write: Callable[[], Awaitable[Resource]]) -> Resource:
        """Claim the Slot, then write. If the write is refused, the Slot is given back."""
        if key not in identifiers(slot, WRITE):
            slot = await self._claim(slot, key)
        try:
            return await write()
        except TurnedAway as refusal:
            try:
                if earlier := await self.written(key):
                    return earlier
                if self._claims:
                    await self._free(slot)
            except TurnedAway:
                raise NoAnswer("slot_left_busy") from None
            if isinstance(refusal, Rejected) and refusal.status in (*LOST_RACE, BROKE_A_RULE):
                raise Conflict("time_taken") from None
            raise

    async def _claim(self, slot: Resource, key: str) -> Resource:
        if slot.get("status") != "free":
            raise Conflict("time_taken")
        try:
            return await self._client.update(marked(slot, WRITE, key) | {"status": "busy"}) if self._claims else slot
        except Rejected as error:
            if error.status not in LOST_RACE:
                raise
        winner = await self._client.read("Slot", slot["id"])
        if not winner or key not in identifiers(winner, WRITE):  # it may have been another send of this write
            raise Conflict("time_taken")
        return winner

    async def _tidy(self, appointment: Resource, just_left: list[str] | None = None) -> None:
        """Free the Slots that it no longer needs: those claimed for it here, and any that it had from elsewhere."""
        if not self._claims:
            return
        keys = identifiers(appointment, WRITE)
        needed = [] if appointment.get("status") == "cancelled" else slot_ids(appointment)
        try:
            claimed = self._client.search("Slot", [("identifier", ",".join(f"{WRITE}|{key}" for key in keys))])
            left = {slot["id"]: slot async for slot in claimed if set(identifiers(slot, WRITE)) & set(keys)}
            for id in set(just_left or ()) - left.keys():
                if (slot := await self._client.read("Slot", id)) and not identifiers(slot, WRITE):
                    left[id] = slot
            for id in left.keys() - set(needed):
                await self._free(left[id])
        except TurnedAway as error:  # the Appointment has changed all the same
            log.warning("A Slot that Appointment/%s left is still busy: %s", appointment["id"], error)

    async def _free(self, slot: Resource) -> None:
        others = [found for found in slot.get("identifier", ()) if found.get("system") != WRITE]
        bare = {key: value for key, value in slot.items() if key != "identifier"}
        if slot.get("status") == "busy":
            await self._client.update(bare | {"status": "free"} | ({"identifier": others} if others else {}))


def _at(appointment: Resource, slot: Resource) -> Resource:
    return appointment | {"slot": [{"reference": f"Slot/{slot['id']}"}], "start": slot["start"], "end": slot["end"]}
