"""Booking, moving and cancelling from the diary. The form is the outcome's own, and its submit passes the gate."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from fastapi import Response

from sayso.catalog.entity import Entity
from sayso.console.desk import Desk, Signed
from sayso.console.diary import BOOKING, LONGEST_LIST, SLOT, one_booking, writes_with
from sayso.console.finding import find
from sayso.console.routing import pages
from sayso.dialogue.acts import Proposal, Receipt, Row, Say, Value
from sayso.diary.bookings import Booking
from sayso.diary.times import midnight
from sayso.errors import Refused
from sayso.language.values import Unfit, read_value
from sayso.operations.plan import make_plan
from sayso.operations.refusals import Refusal
from sayso.runtime.forms import look, submit
from sayso.schema.models import TEMPORAL, Field, Outcome

MOST_MATCHES = 8
router = pages("diary/do")


@dataclass(slots=True)
class Blank:
    field: Field
    text: str
    value: Any = None
    trouble: str | None = None
    options: Sequence[str] = ()
    searched: bool = False
    """Its entities are too many or too private to list, so the options are those that match some words."""


@dataclass(frozen=True, slots=True)
class Form:
    outcome: Outcome
    search: Outcome | None
    """The read that finds its time, if it takes one."""
    booking: Booking | None
    blanks: list[Blank]
    given: dict[str, Any]
    """What follows from the booking and the day."""

    def parameters(self, outcome: Outcome) -> dict[str, Any]:
        known = self.given | {blank.field.key: blank.value for blank in self.blanks if blank.value is not None}
        return {key: value for key, value in known.items() if key in outcome.field}

    def has_all_for(self, outcome: Outcome) -> bool:
        needed = {each.key for each in outcome.fields if each.required} - {SLOT}
        return needed <= self.parameters(outcome).keys() and not any(blank.trouble for blank in self.blanks)

    def produced(self, outcome: Outcome) -> dict[str, tuple[Entity, ...]]:
        return {BOOKING: (self.booking.entity(),)} if self.booking and BOOKING in outcome.field else {}


@router.get("")
async def show(desk: Signed) -> Response:
    form = await _filled(desk)
    ready = form.has_all_for(form.outcome) and (not form.search or form.has_all_for(form.search))
    times = None
    if ready and (read := form.search):
        times = await look(desk.tenant, desk.actor, read.id, form.parameters(read), form.produced(read))
    slots = [(slot.id, _slot_words(desk, form, slot)) for slot in times.entities] if times else []
    about = {"form": form, "ready": ready, "times": times, "slots": slots, "summary": _summary(desk, form)}
    return await desk.page("do", day=desk.day(), token=secrets.token_hex(16), **about)


@router.post("")
async def confirm(desk: Signed) -> Response:
    form = await _filled(desk)
    outcome, rows = form.outcome, _summary(desk, form)
    if form.booking and form.booking.version != desk.number("version"):
        raise Refused(409, "This booking has changed since the form was shown, so the form did nothing more.")
    if not form.has_all_for(outcome) or not desk.text("token"):
        raise Refused(422, "The form is not complete, and nothing was changed.")
    parameters, produced = form.parameters(outcome), form.produced(outcome)
    if form.search:
        try:
            slot = await desk.in_diary(lambda diary: diary.slot(desk.text(SLOT)))
        except Refusal:
            raise Refused(422, "Choose one of the free times.") from None
        parameters[SLOT], produced[SLOT] = slot.id, (slot.entity(),)
        rows.append(("new time" if form.booking else "time", desk.say.moment(slot.start)))
    result = await submit(desk.tenant, desk.actor, outcome.id, parameters, desk.text("token"), produced)
    proposal = Proposal(outcome.id, outcome.digest, outcome.title, outcome.type, parameters, _rows(rows), {})
    words = desk.tenant.speaker.at(desk.now).text([Receipt(proposal, result)])
    made = next((entity.id for entity in result.entities if entity.type == BOOKING), desk.text(BOOKING))
    return await desk.page("done", outcome=outcome, result=result, words=words, booking=made, day=desk.day())


async def _filled(desk: Desk) -> Form:
    permitted = {outcome.id: outcome for key in (SLOT, BOOKING) for outcome in writes_with(desk, key)}
    if not (outcome := permitted.get(desk.text("outcome"))):
        raise Refused(403, "That is not something that you may do from the diary.")
    search = make_plan(outcome, desk.view.schema, desk.actor).reads.get(SLOT)
    booking = await one_booking(desk, desk.text(BOOKING)) if BOOKING in outcome.field else None
    given: dict[str, Any] = {BOOKING: booking.id, **dict(filter(None, [booking.subject]))} if booking else {}
    blanks = []
    for each in (outcome.field | (search.field if search else {}) | outcome.field).values():
        if each.type in ("date", "period") and (each.key in search.field if search else each.default == "today"):
            given[each.key] = _whole_day(desk, each)
        elif each.key not in (SLOT, BOOKING, *given) and desk.view.sees(each.target or ""):
            blanks.append(await _blank(desk, each, booking))
    return Form(outcome, search, booking, blanks, given)


async def _blank(desk: Desk, field: Field, booking: Booking | None) -> Blank:
    held = {**booking.parameters, **booking.choices}.get(field.key) if booking else field.default
    blank = Blank(field, desk.text(field.key) if desk.text("filled") or held is None else str(held))
    if dimension := field.target:
        blank.searched = dimension in desk.tenant.scoped or len(desk.view.entities(dimension)) > LONGEST_LIST
        words = desk.text(f"find {field.key}")
        found = await find(desk, dimension, words) if words or not blank.searched else []
        blank.options = [entity.id for entity in found[: MOST_MATCHES if blank.searched else None]]
        if desk.view.get(dimension, blank.text) and (blank.text in blank.options or not words):
            blank.value = [blank.text] if field.many else blank.text
            blank.options = blank.options or [blank.text]
    elif blank.text:
        try:
            blank.value = _value(desk, field, blank.text)
        except ValueError as error:
            blank.trouble = str(error)
    return blank


def _value(desk: Desk, field: Field, text: str) -> Any:
    if field.type == "boolean":
        return text.lower() in ("yes", "true")
    if field.type in TEMPORAL:
        try:
            moment = datetime.fromisoformat(f"2000-01-01T{text}" if field.type == "time" else text)
            local = moment.replace(tzinfo=desk.settings.zone)
            whole = _day_from(local)
        except (ValueError, OverflowError):
            raise ValueError("That is not a date or time.") from None
        wire = {"date": str(local.date()), "time": f"{local:%H:%M}", "datetime": local.isoformat(), "period": whole}
        return wire[field.type]
    value = read_value(text, field, desk.tenant.lexicon, desk.view)
    if isinstance(value, Unfit):
        limit = {"too_small": field.min, "too_large": field.max}.get(value.reason, field.max_length)
        about = {"words": text[:60], "label": field.title, "limit": limit, "values": value.candidates}
        raise ValueError(desk.tenant.speaker.text([Say(value.reason, about)]))
    return value


def _whole_day(desk: Desk, field: Field) -> Any:
    start = midnight(desk.day(), desk.settings.zone)
    return _day_from(start) if field.type == "period" else start.date().isoformat()


def _day_from(start: datetime) -> dict[str, str]:
    return {"start": start.isoformat(), "end": (start + timedelta(1)).isoformat()}


def _summary(desk: Desk, form: Form) -> list[tuple[str, str]]:
    say, rows = desk.say, []
    if booking := form.booking:
        rows += [("for", say.identity(*booking.subject) if booking.subject else booking.name)]
        rows += [("booked for", say.moment(booking.start))]
    for blank in form.blanks:
        if blank.value is not None:
            target = blank.field.target
            words = (
                say.identity(target, blank.text) if target else say.field(blank.field, {blank.field.key: blank.value})
            )
            rows.append((say.title(blank.field), words or blank.text))
    return [row for row in rows if row[1]]


def _rows(summary: list[tuple[str, str]]) -> tuple[Row, ...]:
    return tuple(Row(label, (Value("text", words),)) for label, words in summary)


def _slot_words(desk: Desk, form: Form, slot: Entity) -> str:
    """Its time, and whatever it settles that the form left open."""
    start, chosen = slot.start(desk.settings.zone), {blank.field.target for blank in form.blanks if blank.value}
    links = [key for key in slot.fields if key in desk.view.schema.dimension and key not in chosen]
    names = (desk.say.name(key, str(slot.fields[key])) for key in links)
    return " · ".join(filter(None, [desk.say.clock(start) if start else slot.name, *names]))
