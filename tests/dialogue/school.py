"""A sailing school, which none of the examples resembles, and the system behind it."""

import json
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sayso.operations.request import Answer
from sayso.providers.port import Provider

ZONE = ZoneInfo("America/Los_Angeles")
NOW = datetime(2027, 3, 4, 10, tzinfo=ZONE)  # a Thursday; the clocks go forward on the 14th
HOURS = {"sara": (8, 9, 14, 20), "omar": (9, 11, 14), "may": tuple(range(7, 19)), "ingrid": (9, 14)}
DAYS_OFF = {"ingrid": (5, 6), "omar": (6,)}


def field(key, type="dimension", **more):
    return {"key": key, "type": type, **more}


def outcome(id, label, *fields, **more):
    return {"id": id, "label": label, "endpoint": id.lower(), "fields": list(fields), **more}


NAME, READ = field("name", "text"), {"writeOperation": False}
PORTS = ["Anacortes", "Friday Harbor", "Orcas"]
SCHEMA = {
    "dimensions": [
        {"id": "STAFF", "label": "coach", "fields": [NAME, field("mobile", "phone", private=True)]},
        {"id": "MARINA", "label": "branch", "fields": [NAME, field("address", "text")], "confusedWith": ["COURSE"]},
        {"id": "COURSE", "fields": [NAME, field("price", "number", currency="USD")]},
        {
            "id": "MEMBER",
            "scopes": ["members"],
            "fields": [NAME, field("born", "date", disambiguator=True, max="today")],
        },
    ],
    "relationships": [
        {"from": "STAFF", "to": "MARINA", "name": "works_at"},
        {"from": "STAFF", "to": "COURSE", "name": "teaches"},
    ],
    "outcomes": [
        outcome(
            "TIMES", "See free times", field("STAFF"), field("day", "date", required=False), produces=["SLOT"], **READ
        ),
        outcome("BOOK", "Book a lesson", field("COURSE"), field("STAFF"), field("SLOT"), NAME, type="book"),
        outcome(
            "CROSSING",
            "Buy ferry tickets",
            field("origin", "enum", values=PORTS),
            field("destination", "enum", values=PORTS),
            field("passengers", "integer", max=9),
            field("bikes", "integer", required=False, default=0),
            field("date", "date"),
            type="purchase",
        ),
        outcome(
            "BERTH",
            "Reserve a berth",
            field("check_in", "date"),
            field("check_out", "date"),
            field("power", "boolean", label="electricity"),
            field("boat_name", "text"),
            type="reserve",
        ),
        outcome("CALL", "Request a callback", field("phone", "phone"), field("at", "datetime"), type="lead"),
        outcome("FIND", "Find a member", field("MEMBER"), audience="staff", examples=["Find Jane Doe"], **READ),
        outcome("RENEW", "Renew a membership", field("MEMBER"), audience="staff"),
    ],
}
PEOPLE = {
    "sara": ("Sara Ahmad", "north", "dinghy keelboat"),
    "omar": ("Omar Ahmad", "south", "dinghy"),
    "may": ("May Tanaka", "north", "dinghy"),
    "ingrid": ("Ingrid Moreau", "south", "keelboat racing"),
}
THINGS = [
    *(("STAFF", id, {"name": name, "mobile": "+14155550111"}) for id, (name, _, _) in PEOPLE.items()),
    ("MARINA", "north", {"name": "Northgate", "address": "1 Quay Street"}),
    ("MARINA", "south", {"name": "Southbank", "address": "9 Slip Road"}),
    ("MARINA", "regatta", {"name": "Regatta Point"}),
    ("COURSE", "dinghy", {"name": "Dinghy Basics", "price": 60}),
    ("COURSE", "keelboat", {"name": "Keelboat Handling", "price": 95}),
    ("COURSE", "racing", {"name": "Regatta Tactics", "price": 120}),
    ("MEMBER", "m1", {"name": "Beatriz Haddad", "born": "1980-02-17"}),
    ("MEMBER", "m2", {"name": "Chidi Petrov", "born": "1975-06-21"}),
    ("MEMBER", "m3", {"name": "Chidi Petrov", "born": "1991-11-30"}),
    ("MEMBER", "m4", {"name": "Helena Whitaker", "born": "1968-09-02"}),
]
SETTINGS = """name = "Sound Sailing"
timezone = "America/Los_Angeles"
provider = { kind = "http", url = "http://127.0.0.1:1" }
urgent = { phrases = ["taking on water", "can't breathe"], reply = "Call the coast guard." }
"""


def write_business(folder):
    def link(name, staff, kind, other):
        return {
            "op": "upsert",
            "relation": name,
            "participants": [{"type": "STAFF", "id": staff}, {"type": kind, "id": other}],
        }

    events = [{"op": "upsert", "type": kind, "id": id, "fields": fields} for kind, id, fields in THINGS]
    for id, (_, marina, courses) in PEOPLE.items():
        events += [link("works_at", id, "MARINA", marina), *(link("teaches", id, "COURSE", c) for c in courses.split())]
    folder.mkdir()
    (folder / "business.toml").write_text(SETTINGS)
    (folder / "schema.json").write_text(json.dumps(SCHEMA))
    (folder / "catalog.jsonl").write_text("\n".join(map(json.dumps, events)))
    (folder / "answers.md").write_text("## Parking\nPark behind the chandlery.\n\n## Payment\nWe take cash and Visa.\n")
    return folder


class Office(Provider):
    def __init__(self):
        self.writes, self.next_answer = [], None

    async def call(self, request):
        if request.key:
            self.writes.append(request)
            answer, self.next_answer = self.next_answer, None
            return answer or Answer(status="succeeded")
        return Answer(
            status="succeeded", data={"entities": times(request.parameters)} if request.outcome == "TIMES" else {}
        )


def times(parameters):
    who, asked = parameters["STAFF"], parameters.get("day")
    days = [date.fromisoformat(asked)] if asked else [NOW.date() + timedelta(n) for n in range(1, 15)]
    starts = [
        datetime.combine(d, time(h), ZONE) for d in days if d.weekday() not in DAYS_OFF.get(who, ()) for h in HOURS[who]
    ]
    return [{"type": "SLOT", "id": f"{who}-{s:%d-%H}", "fields": {"start": s.isoformat()}} for s in starts]
