"""A few weeks of made-up work around today, for the demo. No outcome leads here, and a clinic's copy leaves it out."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from sayso import Conflict, Context, Slot

from . import billing, intake, journeys, messages, tickets, waitlist
from .common import PATIENT, Nothing, OnePatient, patient
from .tables import endpoints
from .visits import ARRIVED, NO_SHOW

DOCTORS = (("sara-ahmad", "riverside"), ("grace-okafor", "hillcrest"), ("daniel-chen", "riverside"))
HOURS, SERVICES = (9, 10, 11, 14, 15), ("consultation", "follow-up", "check-up")
DAYS = range(-14, 8)


@endpoints.local("seed_samples", writes=True)
def seed_samples(request: Nothing, context: Context) -> None:
    _appointments(context)
    with _days_ago(context, 12):
        journeys.start_journey(journeys.Start(PATIENT="maria-lopez", PATHWAY="diabetes"), context)
        journeys.start_journey(journeys.Start(PATIENT="aisha-bello", PATHWAY="prenatal"), context)
        for id, amount in (("robert-kim", "180"), ("tom-becker", "95.50"), ("maria-lopez", "120")):
            billing.create_invoice(billing.Invoice(PATIENT=id, amount=Decimal(amount), SERVICE="consultation"), context)
    with _days_ago(context, 4):
        messages.send(context, patient(context, "maria-lopez"), "Your blood tests are due. Please call us to book.")
        chase = tickets.NewTicket(
            subject="Lab has not received the blood test order", PATIENT="maria-lopez", TEAM="nursing"
        )
        tickets.create_ticket(chase, context)
        tickets.create_ticket(tickets.NewTicket(subject="Front desk printer jams"), context)
        intake.send_intake(OnePatient(PATIENT="sofia-rossi"), context)
        waitlist.add_to_waitlist(waitlist.Wanted(PATIENT="hannah-levy", STAFF="sara-ahmad"), context)
    journeys.start_journey(journeys.Start(PATIENT="tom-becker", PATHWAY="post-op"), context)
    billing.record_payment(billing.Payment(PATIENT="robert-kim", amount=Decimal(100), method="card"), context)
    billing.record_payment(billing.Payment(PATIENT="maria-lopez", amount=Decimal(120), method="cash"), context)


def _appointments(context: Context) -> None:
    people, today = context.catalog.all(PATIENT), context.now.date()
    days = [day for offset in DAYS if (day := today + timedelta(offset)).weekday() < 5]
    for number, day in enumerate(day for day in days for _ in range(2)):
        person, (doctor, branch) = people[number * 7 % len(people)], DOCTORS[number % len(DOCTORS)]
        choices = {"STAFF": doctor, "LOCATION": branch, "SERVICE": SERVICES[number // 2 % len(SERVICES)]}
        slot = Slot(_at(context, day, HOURS[number % len(HOURS)]), choices)
        with suppress(Conflict):  # a holiday
            booking = context.diary.book(slot, person.name, subject=(PATIENT, person.id))
            if booking.end < context.now:
                context.diary.mark(booking.id, NO_SHOW if number % 8 == 3 else ARRIVED)


def _at(context: Context, day: date, hour: int) -> datetime:
    return datetime.combine(day, time(hour), context.diary.zone)


@contextmanager
def _days_ago(context: Context, days: int) -> Iterator[None]:
    context.now -= timedelta(days)
    try:
        yield
    finally:
        context.now += timedelta(days)
