"""Reminders of the diary's bookings.

Nothing is planned ahead: what is due is read from the diary as it stands, and asked again just before each attempt
to send. So a reminder follows a move or a cancellation, whoever made it and however.
"""

import time
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from sqlalchemy import Connection, Text, cast, select

from sayso.business.channel_settings import E164, Reminders
from sayso.channels.announcing import first_to_announce, unannounced
from sayso.channels.contacts import Line, get_contact
from sayso.channels.port import Body
from sayso.channels.shortcuts import booking_options, find_booking, say
from sayso.channels.whatsapp.sending import WINDOW_S
from sayso.dialogue.acts import Value
from sayso.diary.bookings import BOOKED, Booking
from sayso.diary.guests import admit, link_token
from sayso.diary.tables import bookings, changes
from sayso.runtime.messages import OUTBOX_CHANNELS
from sayso.runtime.tenant import Tenant
from sayso.storage.outbox import add_outbound

HOUR_S, DAY_S = 3600, 86_400
LAST_CALL = timedelta(minutes=30)  # before the sociable hours end, which leaves time for retries
AT_A_TIME = 200


def send_time(start: datetime, hours_before: float, rules: Reminders) -> datetime:
    """So long before the start, or the nearest sociable time that is still of use."""
    ideal = (start.astimezone(UTC) - timedelta(hours=hours_before)).astimezone(start.tzinfo)
    opens, closes = (datetime.combine(ideal.date(), edge, start.tzinfo) for edge in (rules.earliest, rules.latest))
    last_call = max(opens, closes - LAST_CALL)
    if ideal >= opens:
        return min(ideal, last_call)
    return opens if opens <= start - timedelta(hours=min(hours_before, 2)) else last_call - timedelta(days=1)


async def remind(tenant: Tenant) -> None:
    settings, now = tenant.settings, tenant.now()
    wanted = settings.sms or settings.whatsapp or "reminders" in settings.model_fields_set
    if wanted and _is_sociable(tenant):
        # The nearest first: after an outage, it makes the earlier ones needless.
        for hours in sorted(settings.reminders.hours_before):
            if due := await tenant.database.read(_due, tenant, hours, now):
                await tenant.database.write(_queue_all, tenant, hours, due)


def is_still_wanted(connection: Connection, tenant: Tenant, reminder: Body) -> bool:
    same = bookings.c.id == reminder["booking"], bookings.c.starts == reminder["starts"], bookings.c.status == BOOKED
    booking = find_booking(connection, tenant, *same)
    return bool(
        booking and booking.customer == reminder["customer"] and booking.start > tenant.now() and _is_sociable(tenant)
    )


def link_path(business: str, token: str) -> str:
    return f"/chat/{quote(business)}/booking/{token}"


def _is_sociable(tenant: Tenant) -> bool:
    rules = tenant.settings.reminders
    return rules.earliest <= tenant.now().time() < rules.latest


def _topic(hours: float, booking: str, starts: int) -> str:
    return f"reminder:{hours:g}:{booking}:{starts}"


def _due(connection: Connection, tenant: Tenant, hours: float, now: datetime) -> list[tuple[str, int]]:
    column, moment = bookings.c, int(now.timestamp())
    topic = f"reminder:{hours:g}:" + column.id + ":" + cast(column.starts, Text)
    soon = column.starts > moment, column.starts < moment + int(hours * HOUR_S) + DAY_S
    coming = select(column.id, column.starts).filter_by(business=tenant.id, status=BOOKED)
    rows = connection.execute(coming.where(*soon, unannounced(tenant.id, topic)).order_by(column.starts)).all()
    rules, zone = tenant.settings.reminders, tenant.settings.zone
    due = [(id, starts) for id, starts in rows if send_time(datetime.fromtimestamp(starts, zone), hours, rules) <= now]
    return due[:AT_A_TIME]


def _queue_all(connection: Connection, tenant: Tenant, hours: float, due: list[tuple[str, int]]) -> None:
    rules = tenant.settings.reminders
    for id, starts in due:
        booking = find_booking(connection, tenant, bookings.c.id == id, bookings.c.starts == starts)
        if booking and first_to_announce(connection, tenant.id, _topic(hours, id, starts)):
            for earlier in (other for other in rules.hours_before if other > hours):
                first_to_announce(connection, tenant.id, _topic(earlier, id, starts))
            # Someone who chose the time after its reminder fell due has no need of one.
            fresh = _chosen_at(connection, id) > send_time(booking.start, hours, rules).timestamp()
            if not fresh and (line := _line(connection, tenant, booking)):
                _queue(connection, tenant, booking, line)


def _chosen_at(connection: Connection, booking: str) -> float:
    chosen = select(changes.c.at).where(changes.c.booking == booking, changes.c.action.in_(["booked", "moved"]))
    return connection.scalar(chosen.order_by(changes.c.id.desc()).limit(1)) or 0


def _line(connection: Connection, tenant: Tenant, booking: Booking) -> Line | None:
    """Where its customer wrote from, or else the phone number that came with it or is on its record."""
    settings, (channel, _, address) = tenant.settings, (booking.customer or "").partition(":")
    if channel not in OUTBOX_CHANNELS:
        keys = (field.key for outcome in tenant.schema.outcomes for field in outcome.fields if field.type == "phone")
        numbers = map(str, [*map(booking.parameters.get, keys), *_numbers_on_record(tenant, booking)])
        number = next((number for number in numbers if E164.fullmatch(number)), None)
        return Line(tenant.id, settings.phone_channel, number) if number else None
    line = Line(tenant.id, channel, address)
    if channel == "whatsapp" and settings.sms and address.startswith("+"):
        templated = settings.whatsapp and (settings.whatsapp.reminder_template or settings.whatsapp.message_template)
        if not templated and time.time() - get_contact(connection, line).heard_at >= WINDOW_S:
            return line._replace(channel="sms")
    return line


def _numbers_on_record(tenant: Tenant, booking: Booking) -> list[object]:
    record = tenant.catalog.entities(booking.subject[0]).get(booking.subject[1]) if booking.subject else None
    dimension = tenant.schema.dimension.get(record.type) if record else None
    return [record.fields.get(f.key) for f in dimension.fields if f.type == "phone"] if record and dimension else []


def _queue(connection: Connection, tenant: Tenant, booking: Booking, line: Line) -> None:
    """It names the business and the time, and nothing more: others may see a phone's screen."""
    settings, customer = tenant.settings, line.customer
    when = tenant.speaker.at(tenant.now()).label(Value("datetime", booking.start.isoformat()))
    about = {"booking": booking.id, "starts": int(booking.start.timestamp()), "customer": booking.customer}
    text = say(tenant, "reminder", when=when, reference=booking.reference)
    body: dict[str, object] = {"text": text, "reminder": about | {"values": [settings.name, when]}}
    # A booking on someone's record is changed only from a phone that it already belongs to.
    theirs = not booking.subject or (booking.customer or "").partition(":")[2] == line.address
    if theirs and (options := booking_options(tenant, booking)):
        admit(connection, booking.id, customer.id)
        body["options"] = options
        if site := settings.web.public_url:
            link = site + link_path(tenant.id, link_token(connection, booking.id))
            body["text"] = f"{text}\n{say(tenant, 'reminder_link', link=link)}"
    concerns = [booking.subject] if booking.subject else []
    add_outbound(connection, *line, body, customer, conversation=customer.id, concerns=concerns)
