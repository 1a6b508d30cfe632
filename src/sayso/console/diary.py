"""The diary's days and weeks, one booking, and the ways of getting bookings out."""

from collections.abc import Iterable
from datetime import timedelta

from fastapi import Response

from sayso.console.desk import Desk, Signed
from sayso.console.finding import find
from sayso.console.rendering import redirect, url
from sayso.console.rota import extent, lanes, leavers
from sayso.console.routing import pages
from sayso.diary.bookings import Booking
from sayso.diary.export import as_csv, shown_to
from sayso.diary.feeds import new_feed, withdraw_feeds
from sayso.diary.rules import MANAGE_BOOKINGS, Rules
from sayso.errors import Refused
from sayso.operations.refusals import Failed
from sayso.schema.models import Dimension, Outcome

BOOKING, SLOT = "BOOKING", "SLOT"
LANES = {"day": 12, "week": 25, "sheet": 100}
LONGEST_LIST, LONGEST_EXPORT_DAYS = 200, 366
router = pages("diary")


@router.get("")
async def show_days(desk: Signed) -> Response:
    mode = desk.text("mode") if desk.text("mode") in LANES else "day"
    day, who, by = desk.day(), desk.text("who"), resources(desk)
    days = desk.say.week_of(day) if mode == "week" else [day]
    dimension = next((each for each in by if each.id == desk.text("by")), next(iter(by), None))
    kind = dimension.id if dimension else None
    everyone: list[str | None] = [entity.id for entity in await find(desk, kind)] if kind else [None]
    for id, booking in (await desk.in_diary(lambda diary: leavers(diary, kind, days)) if kind else {}).items():
        everyone.append(id)
        desk.say.recall(booking)
    who = who if who in everyone else ""
    page = desk.paged(1 if who else len(everyone), LANES[mode])
    people = [who] if who else everyone[page.start : page.end]
    found = await desk.in_diary(lambda diary: lanes(diary, desk.view, kind, people, days))
    found = [lane for lane in found if lane.open or lane.visits or who or mode == "week"]
    if mode != "week" or len(people) == 1:  # a week of several people shows only counts
        seen(desk, (visit.booking for lane in found for visit in lane.visits))
    when = {"mode": mode, "day": day, "days": days, "step": timedelta(len(days))}
    whose = {"resources": by, "dimension": dimension, "who": who, "people": people, "page": page}
    return await desk.page(
        "diary",
        **when,
        **whose,
        lanes=found,
        orphaned=seen(desk, await desk.in_diary(lambda diary: diary.orphaned(LONGEST_LIST))),
        extent=extent(found),
        choices=everyone if kind and len(everyone) <= LONGEST_LIST else people if who else [],
        bookable=next((write for write in writes_with(desk, SLOT) if BOOKING not in write.field), None),
    )


@router.get("/booking")
async def show_booking(desk: Signed) -> Response:
    booking = await one_booking(desk, desk.text("id"))
    history = await desk.in_diary(lambda diary: diary.history(booking.id))
    ids = {SLOT, "name", *desk.view.schema.dimension}
    declared = {field.key: field for outcome in desk.view.schema.outcomes for field in outcome.fields}
    given = [declared[key] for key in booking.parameters if key in declared and key not in ids]
    about = {"booking": booking, "history": history, "given": given}
    return await desk.page("booking", actions=writes_with(desk, BOOKING), **about)


@router.get("/export")
async def show_export(desk: Signed) -> Response:
    return await _export_page(desk, None)


@router.get("/bookings.csv")
async def download(desk: Signed) -> Response:
    first, last = desk.day("from"), desk.day("to")
    if not 0 <= (last - first).days < LONGEST_EXPORT_DAYS:
        raise Refused(422, f"The last day must be the first or a later one, and within {LONGEST_EXPORT_DAYS} days.")
    table = await desk.in_diary(
        lambda diary: as_csv(seen(desk, diary.find(diary.day(first)[0], diary.day(last)[1], statuses=None)), desk.view)
    )
    saved_as = {"Content-Disposition": f'attachment; filename="bookings-{first}-to-{last}.csv"'}
    return await desk.audited(Response(table, headers=saved_as, media_type="text/csv"))


@router.post("/feed")
async def make_feed(desk: Signed) -> Response:
    if desk.text("withdraw"):
        await desk.database.write(withdraw_feeds, desk.tenant.id, desk.actor.id)
        return redirect(url("diary/export", withdrawn="yes"))
    dimension, _, id = desk.text("only").partition(":")
    if dimension and not desk.view.get(dimension, id):
        raise Refused(404, "There is no such entry in the catalog.")
    path = await desk.database.write(new_feed, desk.tenant.id, desk.actor.id, {dimension: id} if dimension else {})
    return await _export_page(desk, desk.request.headers.get("origin", str(desk.request.base_url)).rstrip("/") + path)


def resources(desk: Desk) -> list[Dimension]:
    rules, known = desk.settings.provider, desk.view.schema.dimension
    ids = rules.resources if isinstance(rules, Rules) else ()
    return [known[id] for id in ids if id in known and desk.view.sees(id)]


def writes_with(desk: Desk, key: str) -> list[Outcome]:
    """The writes that this user may make, and that need one such entity."""
    schema = desk.view.schema
    return [
        outcome
        for outcome in schema.outcomes
        if outcome.write_operation and desk.actor.may(outcome, schema) and desk.actor.holds([MANAGE_BOOKINGS])
        if (field := outcome.field.get(key)) and field.required and not field.many
    ]


def seen(desk: Desk, bookings: Iterable[Booking]) -> list[Booking]:
    """As this user may see them, and noted for the audit log."""
    visible = [shown_to(desk.view, booking) for booking in bookings]
    desk.shown.update(booking.subject for booking in visible if booking.subject)
    for booking in visible:
        desk.say.recall(booking)
    return visible


async def one_booking(desk: Desk, id: str) -> Booking:
    try:
        return seen(desk, [await desk.in_diary(lambda diary: diary.get(id))])[0]
    except Failed:
        raise Refused(404, "There is no such booking.") from None


async def _export_page(desk: Desk, feed: str | None) -> Response:
    listed = [entity for each in resources(desk)[:1] for entity in (await find(desk, each.id))[:LONGEST_LIST]]
    return await desk.page("export", week=desk.say.week_of(desk.day()), listed=listed, feed=feed)
