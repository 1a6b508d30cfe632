"""The diary over the HTTP API: as JSON, as CSV, and as a calendar behind a secret link."""

import asyncio
from datetime import date, datetime, timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from pydantic import BaseModel, TypeAdapter
from sqlalchemy import Connection

from sayso.business.diary import open_diary
from sayso.catalog.view import View
from sayso.channels.api_access import BUSINESS, OPERATOR, PLAIN, Caller, Calling, engine_of, parsed, read_body, takes
from sayso.diary import feeds
from sayso.diary.bookings import Booking
from sayso.diary.diary import Diary
from sayso.diary.export import as_csv, as_icalendar, shown_to
from sayso.diary.rules import READ_BOOKINGS
from sayso.errors import Refused
from sayso.storage import audit
from sayso.storage.users import find_user

router = APIRouter(tags=["bookings"])
BOOKINGS = BUSINESS + "/bookings"
MOST_DAYS, FEED_DAYS_BACK = 366, 30
Day = Annotated[date | None, Query(ge=date(1971, 1, 1), le=date(3000, 1, 1))]
_CHOICES = TypeAdapter(dict[str, str])
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class Item(BaseModel):
    id: str
    reference: str
    start: datetime
    end: datetime
    status: str
    name: str
    customer: str | None
    party: int
    choices: dict[str, str]
    parameters: dict[str, Any]


class Items(BaseModel):
    items: list[Item]


class Changed(BaseModel):
    at: datetime
    actor: dict[str, str]
    action: str
    start: datetime


class History(BaseModel):
    items: list[Changed]


class Link(BaseModel):
    path: str
    """Put the server's public address before it."""


async def _reader(caller: Calling) -> Caller:
    caller.require(READ_BOOKINGS)
    return caller


Reader = Annotated[Caller, Depends(_reader)]


async def _between(caller: Reader, first: Annotated[Day, Query(alias="from")] = None, to: Day = None) -> list[Booking]:
    first = first or caller.tenant.now().date()
    last = to or first
    if not 0 <= (last - first).days < MOST_DAYS:
        raise Refused(422, f'"to" must be from 0 to {MOST_DAYS - 1} days after "from".')

    def find(connection: Connection) -> list[Booking]:
        diary = _diary(connection, caller)
        return diary.find(diary.day(first)[0], diary.day(last)[1], statuses=None)

    return await _shown(caller, await caller.tenant.database.read(find), "bookings")


Between = Annotated[list[Booking], Depends(_between)]


@router.get(BOOKINGS)
async def list_bookings(found: Between) -> Items:
    """The diary by the business's days, both included. `from` defaults to today, and `to` to `from`."""
    return Items(items=[Item.model_validate(booking, from_attributes=True) for booking in found])


@router.get(BOOKINGS + ".csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def export_bookings(caller: Reader, found: Between) -> Response:
    """The same, for a spreadsheet."""
    headers = _PRIVATE | {"Content-Disposition": 'attachment; filename="bookings.csv"'}
    return Response(as_csv(found, _view(caller)), media_type="text/csv", headers=headers)


@router.get(BOOKINGS + "/{id}/history")
async def booking_history(caller: Reader, id: Annotated[str, Path(pattern=PLAIN, max_length=200)]) -> History:
    """Who made and changed a booking, oldest first."""
    if not (changes := await caller.tenant.database.peek(lambda connection: _diary(connection, caller).history(id))):
        raise Refused(404, "There is no such booking.")
    who = [{"kind": change.actor.kind, "id": change.actor.id} for change in changes]
    return History(
        items=[
            Changed(at=c.at, actor=actor, action=c.action, start=c.start) for c, actor in zip(changes, who, strict=True)
        ]
    )


@router.post(BOOKINGS + "/feed", openapi_extra=takes(_CHOICES, required=False))
async def create_feed(request: Request, caller: Reader) -> Link:
    """A secret link to an iCalendar feed, shown only now. The body may give an id for some dimensions, to keep to."""
    choices = parsed(await read_body(request) or b"{}", _CHOICES, Link)
    if not all(_view(caller).get(*entity) for entity in choices.items()):
        raise Refused(422, 'Give dimensions with the id of one of their entities, like {"STAFF": "s1"}.')

    def create(connection: Connection) -> str:
        return feeds.new_feed(connection, _diary(connection, caller).business, caller.actor.id, choices)

    return Link(path=await caller.tenant.database.write(create))


@router.delete(BOOKINGS + "/feed", status_code=204)
async def delete_feeds(caller: Calling) -> None:
    """Withdraw all the caller's links."""
    await caller.tenant.database.write(feeds.withdraw_feeds, caller.tenant.id, caller.actor.id)


@router.get(
    "/feeds/{business}/{token}.ics", response_class=Response, responses={200: {"content": {"text/calendar": {}}}}
)
async def read_feed(request: Request, business: str, token: str) -> Response:
    """The link is its own credential. It shows what its owner may see now."""
    tenant = engine_of(request).tenants.get(business)

    def find(connection: Connection) -> tuple[Caller, list[Booking]]:
        if tenant and (feed := feeds.find_feed(connection, business, token)):
            owner = OPERATOR if feed.owner == OPERATOR.id else find_user(connection, business, feed.owner)
            if owner and owner.holds([READ_BOOKINGS]):
                diary = _diary(connection, caller := Caller(tenant, owner))
                return caller, diary.find(diary.now - timedelta(FEED_DAYS_BACK), choices=feed.choices, statuses=None)
        raise Refused(404, "There is no such calendar.")

    caller, found = await engine_of(request).database.read(find)
    shown, tenant = await _shown(caller, found, "bookings.feed"), caller.tenant
    calendar = await asyncio.to_thread(as_icalendar, shown, _view(caller), tenant.settings.name, tenant.now())
    return Response(calendar, media_type="text/calendar", headers=_PRIVATE)


def _diary(connection: Connection, caller: Caller) -> Diary:
    tenant = caller.tenant
    return open_diary(connection, tenant.business, tenant.catalog, tenant.schema, caller.actor, tenant.now())


def _view(caller: Caller) -> View:
    return caller.actor.view(caller.tenant.catalog, caller.tenant.schema)


async def _shown(caller: Caller, found: list[Booking], action: str) -> list[Booking]:
    """What the caller may see of them. A read of anyone's record goes into the audit log."""
    tenant, view = caller.tenant, _view(caller)
    shown = [shown_to(view, booking) for booking in found]
    if concerns := [booking.subject for booking in shown if booking.subject]:
        entry = audit.Entry("read", action, "succeeded", None, concerns)
        await tenant.database.write(audit.record, tenant.id, caller.actor, None, tenant.clock.now(), [entry])
    return shown
