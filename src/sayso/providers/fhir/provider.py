"""The fhir provider: its endpoints, and a catalog that follows the server's directory."""

import asyncio
import logging

from sqlalchemy import Connection

from sayso.business.provider_settings import FhirSettings
from sayso.catalog.events import Event
from sayso.operations.request import Answer, Request
from sayso.providers.fhir.client import Client
from sayso.providers.fhir.mapping import DIMENSIONS, RELATIONSHIPS, catalog_events
from sayso.providers.fhir.scheduling import Scheduling, booking_entity
from sayso.providers.port import Surroundings
from sayso.providers.python.answers import succeeded
from sayso.providers.python.endpoints import Endpoints
from sayso.providers.python.provider import PythonProvider
from sayso.storage.catalog import store_events, stored_events

RETRY_S = 30
FIRST_TIMESTAMP = 10**11  # a version above this is a `lastUpdated`, so its event came from the server
log = logging.getLogger(__name__)


class FhirProvider(PythonProvider):
    def __init__(self, settings: FhirSettings, surroundings: Surroundings) -> None:
        self._settings, self._client = settings, Client(settings)
        self._scheduling = scheduling = Scheduling(self._client, settings)
        self._idempotent = settings.idempotent
        self._following: asyncio.Task[None] | None = None
        endpoints = Endpoints()
        endpoints.remote("list_slots")(scheduling.list_slots)
        endpoints.remote("list_bookings")(scheduling.list_bookings)
        endpoints.remote("create_booking", writes=True)(scheduling.create_booking)
        endpoints.remote("move_booking", writes=True)(scheduling.move_booking)
        endpoints.remote("cancel_booking", writes=True)(scheduling.cancel_booking)
        super().__init__(endpoints, surroundings)

    def is_idempotent(self, endpoint: str) -> bool:
        return bool(self._idempotent)

    async def look_up(self, request: Request) -> Answer | None:
        appointment = await self._scheduling.appointments.written(request.key) if request.key else None
        return succeeded(booking_entity(appointment, self._business.settings.zone)) if appointment else None

    async def start(self) -> None:
        """A server that is down or slow delays the start by `timeout_s` at most, and is tried again."""
        first = asyncio.create_task(self._try_sync())
        self._following = asyncio.create_task(self._follow(first))
        await asyncio.wait([first], timeout=self._settings.timeout_s)

    async def close(self) -> None:
        if self._following:
            self._following.cancel()
            await asyncio.wait([self._following])
        await self._client.close()
        await super().close()

    async def sync(self) -> None:
        if self._settings.idempotent is None and not self._idempotent:
            self._idempotent = await self._client.creates_conditionally("Appointment")
        if self._settings.sync_minutes:
            kinds = (*DIMENSIONS, "PractitionerRole", "Schedule")
            resources = [resource for kind in kinds async for resource in self._client.search(kind)]
            events = await asyncio.to_thread(catalog_events, resources)
            await self._surroundings.database.write(_mirror, self._business.id, events)
            await self._surroundings.live.catch_up()

    async def _try_sync(self) -> bool:
        try:
            await self.sync()
        except Exception as error:
            log.warning("%s: the FHIR server could not be read, so the catalog stays: %r", self._business.id, error)
            return False
        return True

    async def _follow(self, first: asyncio.Task[bool]) -> None:
        synced = await first
        while self._settings.sync_minutes or not synced:
            await asyncio.sleep(self._settings.sync_minutes * 60 if synced else RETRY_S)
            synced = await self._try_sync()


def _mirror(connection: Connection, business: str, events: list[Event]) -> None:
    """Store what differs, and delete what came from the server and is no longer on it."""
    ours = {*DIMENSIONS.values(), *(link["name"] for link in RELATIONSHIPS)}
    held = {e.subject: e for e in stored_events(connection, business) if (e.relation or e.members[0][0]) in ours}
    wanted = {s: e._replace(fields=None) for s, e in held.items() if e.version >= FIRST_TIMESTAMP}
    wanted |= {event.subject: event for event in events}
    changes = [
        event._replace(version=max(event.version, held[subject].version + 1)) if subject in held else event
        for subject, event in wanted.items()
        if subject not in held or held[subject].fields != event.fields
    ]
    store_events(connection, business, changes)
