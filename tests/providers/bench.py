"""A provider on a real database, called with no dialogue in between."""

import asyncio
import json
from contextlib import contextmanager
from datetime import datetime
from uuid import uuid4
from zoneinfo import ZoneInfo

from sayso.business.diary import open_diary
from sayso.business.folder import load_business
from sayso.catalog.events import Event
from sayso.catalog.index import Catalog
from sayso.operations.actor import Actor
from sayso.operations.request import Request
from sayso.providers.factory import build_provider
from sayso.providers.port import Surroundings
from sayso.storage.catalog import store_events, stored_events

ZONE = ZoneInfo("America/Los_Angeles")
ANN, BOB = Actor("customer", "ann"), Actor("customer", "bob")
DESK = Actor("staff", "desk", frozenset({"bookings:write"}))
TYPES = {"day": "date", "name": "text", "party_size": "integer", "phone": "phone", "customer": "text"}


def at(day, clock="00:00", month=3):
    return datetime.fromisoformat(f"2027-{month:02}-{day:02}T{clock}").replace(tzinfo=ZONE)


def thing(dimension, id, **fields):
    return Event.entity(dimension, id, {"name": id.title(), **fields})


def link(name, fields=None, **members):
    return Event.link(name, members.items(), fields or {})


def outcome(endpoint, keys="", produces=None):
    """A key that ends in ? is optional."""
    fields = [
        {"key": key.strip("?"), "type": TYPES.get(key.strip("?"), "dimension"), "required": "?" not in key}
        for key in keys.split()
    ]
    read = {"produces": [produces], "writeOperation": False} if produces else {}
    return {"id": endpoint, "endpoint": endpoint, "fields": fields, **read}


def booking_outcomes(keys):
    return [
        outcome("list_slots", f"{keys} day? BOOKING?", "SLOT"),
        outcome("list_bookings", "STAFF? day? name?", "BOOKING"),
        outcome("create_booking", f"{keys} SLOT name"),
        outcome("move_booking", "BOOKING SLOT"),
        outcome("cancel_booking", "BOOKING"),
    ]


def write_folder(parent, provider, schema, events=(), /, **files):
    folder = parent / f"b{uuid4().hex[:10]}"
    folder.mkdir()
    (folder / "business.toml").write_text(f'name = "Test"\ntimezone = "{ZONE}"\n[provider]\n{provider}')
    (folder / "schema.json").write_text(json.dumps(schema))
    (folder / "catalog.jsonl").write_text("".join(json.dumps(event.wire()) + "\n" for event in events))
    for name, text in files.items():
        (folder / f"{name}.py").write_text(text)
    return folder


class Bench:
    def __init__(self, folder, database):
        self.business, self.database = load_business(folder), database
        self.schema, self.now = self.business.schema, at(1, "08:00")
        self.run = (runner := asyncio.Runner()).run
        self._runner = runner
        self.publish(*self.business.catalog_events())
        self.provider = build_provider(Surroundings(self.business, database, self))
        self.run(self.provider.start())

    def close(self):
        self.run(self.provider.close())
        self._runner.close()

    def publish(self, *events):
        with self.database.transaction() as connection:
            store_events(connection, self.business.id, events)
        self.run(self.catch_up())

    async def catch_up(self):
        with self.database.reading() as connection:
            self.catalog = Catalog.of(stored_events(connection, self.business.id))

    def request(self, outcome, actor=ANN, key=None, **parameters):
        declared = self.schema.outcome[outcome]
        key = key or (uuid4().hex if declared.write_operation else None)
        ids = {k: id for k, id in parameters.items() if k.isupper() and isinstance(id, str)}
        named = {k: (entity,) for k, id in ids.items() if (entity := self.catalog.get(k, id))}
        return Request(self.business.id, outcome, declared.endpoint, parameters, actor, self.now, named, "talk", key)

    def call(self, outcome, actor=ANN, key=None, **parameters):
        return self.run(self.provider.call(self.request(outcome, actor, key, **parameters)))

    def at_once(self, requests):
        async def race():
            return await asyncio.gather(*map(self.provider.call, requests))

        return self.run(race())

    def slots(self, day, actor=ANN, **parameters):
        """The ids of a day's free times, by the clock."""
        found = self.call("list_slots", actor, day=at(day).date().isoformat(), **parameters).data["entities"]
        return {slot["fields"]["start"][11:16]: slot["id"] for slot in found}

    def book(self, day, clock, actor=ANN, name="Ann Lee", **parameters):
        answer = self.call("create_booking", actor, SLOT=self.slots(day, actor, **parameters)[clock], name=name)
        assert answer.status == "succeeded", answer
        return answer.data["entities"][0]

    def bookings(self, actor=ANN, **parameters):
        return [
            found["fields"]["start"][8:16] for found in self.call("list_bookings", actor, **parameters).data["entities"]
        ]

    @contextmanager
    def diary(self, actor=DESK):
        with self.database.transaction() as connection:
            yield open_diary(connection, self.business, self.catalog, self.schema, actor, self.now)
