"""Makes example:clinic look lived in: a full diary, conversations played through the engine, and a waiting inbox."""

import secrets
import tomllib
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import product
from random import Random
from typing import Any

from sqlalchemy import Connection, select

from sayso.business.diary import open_diary
from sayso.business.folder import EXAMPLES, Business
from sayso.catalog.events import Event
from sayso.diary.diary import Diary
from sayso.diary.slots import Slot
from sayso.diary.tables import bookings
from sayso.operations.actor import EVERY_SCOPE, Actor
from sayso.operations.refusals import Conflict
from sayso.operations.request import Request
from sayso.runtime.clock import FixedClock
from sayso.runtime.harness import Chat, Harness
from sayso.runtime.messages import Reply
from sayso.runtime.tenant import Tenant
from sayso.storage import inbox
from sayso.storage.database import Database
from sayso.storage.tables import conversations, users
from sayso.storage.users import add_user, find_user

SCRIPT = tomllib.loads((EXAMPLES / "demo.toml").read_text(encoding="utf-8"))
MANAGER = Actor("staff", "demo-manager", frozenset({EVERY_SCOPE}))
DAYS, MOST_QUESTIONS = range(-27, 15), 12
NAMES = [" ".join(name) for name in product(SCRIPT["people"]["given"].split(), SCRIPT["people"]["family"].split())]


def converse(chat: Chat, part: dict[str, Any], dice: Random) -> Iterator[tuple[str, Reply]]:
    """Each thing that the person says or taps, with the reply."""
    answers = part.get("answers") or {"name": dice.choice(NAMES), "born": f"March 9, {dice.randrange(1950, 2005)}"}
    for line in part["say"]:
        yield line, chat.say(line)
        for _ in range(MOST_QUESTIONS):
            asking, options = chat.reply["asking"] or "", [o for o in chat.reply["options"] if o["value"] is not None]
            if "leaves_at" in part and asking.startswith(part["leaves_at"]):
                break
            if words := "yes" if chat.reply["pending"] else answers.get(asking):
                yield words, chat.say(words)
            elif asking and options:
                option = dice.choice(options)
                yield option["label"], chat.send(choice=option["id"])
            else:
                break


def move_in(business: Business, database: Database) -> str | None:
    """A token for the demo's manager. None, with nothing changed, if this storage holds anyone's real work."""
    with database.reading() as connection:
        ours = find_user(connection, business.id, MANAGER.id) is not None
        rows = (select(table.c.business).filter_by(business=business.id) for table in (users, conversations, bookings))
        if not ours and any(connection.scalar(row.limit(1)) for row in rows):
            return None
    with database.transaction() as connection:
        token = add_user(connection, business.id, MANAGER.id, MANAGER.scopes)
    now, dice = datetime.now(business.settings.zone), Random(7)
    with Harness(business, now=now, database=database) as harness:
        if not ours:
            samples = Request(business.id, "seed_samples", "seed_samples", {}, MANAGER, now, key="samples")
            harness.run(harness.tenant.provider.call(samples))
            harness.run(harness.tenant.apply(_patients(dice)))
        harness.run(database.write(_fill_diary, harness.tenant, now, dice))
        if not ours:
            _play(harness, now, dice)
    return token


def busy_day(today: date) -> date:
    """Today, or at a weekend the next Monday."""
    return today + timedelta(7 - today.weekday() if today.weekday() > 4 else 0)


def _patients(dice: Random) -> Iterator[Event]:
    for number, name in enumerate(dice.sample(NAMES, len(NAMES)), start=5001):
        born = date(1940, 1, 1) + timedelta(dice.randrange(80 * 365))
        yield Event.entity("PATIENT", f"P{number}", {"name": name, "born": str(born), "record": f"P{number}"})


def _play(harness: Harness, now: datetime, dice: Random) -> None:
    """Oldest first. What reached the inbox before today has been dealt with."""
    clock, dated = harness.clock, [(days, part) for part in SCRIPT["played"] for days in part["days_ago"]]
    for days, part in sorted(dated, key=lambda at: -at[0]):
        if isinstance(clock, FixedClock):
            late = now.replace(hour=dice.randrange(9, 20)) if days else now
            clock.at = (late - timedelta(days, minutes=dice.randrange(3, 25))).timestamp()
        id = secrets.token_hex(8)
        chat = (
            harness.chat(MANAGER, f"console-{id}", "console")
            if part.get("staff")
            else harness.chat(None, f"web:{id}", "web")
        )
        list(converse(chat, part, dice))
        if days:
            with harness.database.transaction() as connection:
                inbox.close_items(connection, harness.business.id, inbox.in_conversation(chat.id), MANAGER.id)


def _fill_diary(connection: Connection, tenant: Tenant, now: datetime, dice: Random) -> None:
    """A day that is already busy is left alone, so a demo that is started again weeks later is lived in too."""
    for offset in DAYS:
        diary = open_diary(connection, tenant.business, tenant.catalog, tenant.schema, MANAGER, now)
        day = now.date() + timedelta(offset)
        if len(diary.find(*diary.day(day), statuses=None)) < (15 if day.weekday() < 5 else 3):
            for doctor in tenant.catalog.entities("STAFF"):
                _fill_day(diary, doctor, day, dice, share=min(0.66, 0.7 - offset / 30) * dice.uniform(0.75, 1.1))


def _fill_day(diary: Diary, doctor: str, day: date, dice: Random, share: float) -> None:
    patients = [patient for patient in diary.offering.catalog.entities("PATIENT").values() if patient.id[0] == "P"]
    ways = diary.offering.options({"STAFF": doctor}, also=["LOCATION", "SERVICE"])
    if not (ways := [way for way in ways if diary.opening(way.choices, day)]):
        return
    for start, closes in diary.opening(ways[0].choices, day):
        while start < closes:
            patient, slot = dice.choice(patients), Slot(start, dice.choice(ways).choices)
            start += timedelta(minutes=30)
            if dice.random() < share:
                try:
                    booking = diary.book(slot, patient.name, subject=(patient.type, patient.id))
                except Conflict:
                    continue
                if booking.end < diary.now:
                    diary.mark(booking.id, "no_show" if dice.random() < 0.06 else "arrived")
