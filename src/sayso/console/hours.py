"""Editing hours and days off, with the bookings that a change would leave outside them."""

import json
from dataclasses import dataclass, replace
from typing import Any

from fastapi import Response
from sqlalchemy import Connection

from sayso.catalog.events import Event, Fields, Members, Ref
from sayso.console.business import chosen_entity
from sayso.console.desk import Desk, Signed
from sayso.console.diary import LONGEST_LIST, resources, seen
from sayso.console.finding import find
from sayso.console.rendering import redirect, url
from sayso.console.rota import Lane, lanes, timed_relations
from sayso.console.routing import pages
from sayso.diary.bookings import Booking
from sayso.diary.diary import Diary, lock_business
from sayso.diary.rules import MANAGE_BOOKINGS
from sayso.diary.terms import diary_fields
from sayso.errors import Refused
from sayso.storage import audit
from sayso.storage.catalog import store_events, stored_event

router = pages("diary/hours")


@dataclass(frozen=True, slots=True)
class Entry:
    """One box of the form: a field of the entity, or the hours of one of its relations."""

    relation: str | None
    members: Members
    key: str
    was: str
    text: str

    @property
    def name(self) -> str:
        return f"{self.key} {self.relation} {json.dumps(self.members)}" if self.relation else self.key

    def applied_to(self, fields: Fields) -> Fields:
        return {key: value for key, value in (fields | {self.key: self.text}).items() if value != ""}


@router.get("")
async def show(desk: Signed) -> Response:
    await desk.tenant.catch_up()  # the change may have been saved through another replica a moment ago
    if desk.text("which"):
        dimension, _, id = desk.text("which").partition(":")
        return redirect(url("diary/hours", of=dimension, id=id))
    ref = _ref(desk)
    entries = _entries(desk, ref)
    trouble = _trouble(entries)
    week, hit = await desk.in_diary(lambda diary: _effects(diary, desk, ref, [] if trouble else entries))
    timed = [d for d in desk.view.schema.dimensions if d in resources(desk) or "hours" in d.field]
    others = [(dimension, (await find(desk, dimension.id))[:LONGEST_LIST]) for dimension in timed]
    about = {"ref": ref, "entries": entries, "week": week, "hit": seen(desk, hit), "others": others}
    changed = not trouble and any(entry.text != entry.was for entry in entries)
    return await desk.page("hours", 422 if trouble else 200, trouble=trouble, changed=changed, **about)


@router.post("")
async def save(desk: Signed) -> Response:
    desk.require(MANAGE_BOOKINGS)
    ref = _ref(desk)
    entries = [replace(entry, was=desk.text(f"was {entry.name}")) for entry in _entries(desk, ref)]
    changes = [entry for entry in entries if entry.text != entry.was]
    if trouble := _trouble(changes):
        raise Refused(422, trouble)
    await desk.database.write(_store, desk, ref, changes)
    await desk.tenant.catch_up()
    return redirect(url("diary/hours", of=ref[0], id=ref[1], saved="yes"))


def _ref(desk: Desk) -> Ref:
    entity = chosen_entity(desk)
    return entity.type, entity.id


def _entries(desk: Desk, ref: Ref) -> list[Entry]:
    """What the catalog says, and what the form does if it has been filled in."""
    places: list[tuple[str | None, Members, str]] = [(None, (ref,), "hours")]
    for name, held in timed_relations(desk.view, desk.tenant.catalog, ref):
        visible = (members for members in held if all(desk.view.sees(kind) for kind, _ in members))
        places += [(name, members, "hours") for members in visible if "hours" in _fields(desk, name, members)]
    entries = []
    for relation, members, key in [*places, (None, (ref,), "closed")]:
        entry = Entry(relation, members, key, was := _text(_fields(desk, relation, members).get(key)), was)
        entries.append(replace(entry, text=desk.text(entry.name)) if desk.text("edited") else entry)
    if desk.text("from"):
        days = sorted({desk.day("from"), desk.day("to" if desk.text("to") else "from")})
        days_off = ", ".join(filter(None, [entries[-1].text, " to ".join(map(str, days))]))
        entries[-1] = replace(entries[-1], text=days_off)
    return entries


def _fields(desk: Desk, relation: str | None, members: Members) -> Fields:
    catalog = desk.tenant.catalog
    if relation:
        return catalog.relation_fields(relation, members)
    return entity.fields if (entity := catalog.get(*members[0])) else {}


def _text(value: Any) -> str:
    return (", ".join(map(str, value)) if isinstance(value, list) else str(value or "")).strip()


def _trouble(entries: list[Entry]) -> str | None:
    for entry in entries:
        try:
            diary_fields({entry.key: entry.text})
        except ValueError as error:
            return f"{'Days off' if entry.key == 'closed' else 'Hours'}:{str(error).partition(':')[2]}"
    return None


def _effects(diary: Diary, desk: Desk, ref: Ref, entries: list[Entry]) -> tuple[list[Lane], list[Booking]]:
    """The week as it would be, and the coming bookings that would not fit."""
    proposed: dict[tuple[str | None, Members], Fields] = {}
    for entry in entries:
        subject = entry.relation, entry.members
        proposed[subject] = entry.applied_to(proposed.get(subject, _fields(desk, *subject)))
    for (relation, members), fields in proposed.items():
        diary.offering.assume(relation, members, fields)
    week = lanes(diary, desk.view, ref[0], [ref[1]], desk.say.week_of(desk.day("from")))
    return week, [booking for booking, _ in diary.stranded(dict([ref]))]


def _store(connection: Connection, desk: Desk, ref: Ref, changes: list[Entry]) -> None:
    """Under the diary's lock, and only over the text that the form showed."""
    business = desk.tenant.id
    lock_business(connection, business)
    for entry in changes:
        held = stored_event(connection, business, Event(entry.relation, entry.members, 0, None))
        if not held or held.fields is None or _text(held.fields.get(entry.key)) not in (entry.was, entry.text):
            raise Refused(409, "Someone else has just changed these hours, so nothing was saved. Look at them again.")
        if _text(held.fields.get(entry.key)) != entry.text:
            event = held._replace(version=held.version + 1, fields=entry.applied_to(held.fields))
            store_events(connection, business, [event])
            noted = audit.Entry("write", f"console/diary/{entry.key}", "succeeded", concerns=[ref])
            audit.record(connection, business, desk.actor, None, desk.now.timestamp(), [noted])
