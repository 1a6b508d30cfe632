"""A small business, and a provider that keeps a ledger and can be made to misbehave."""

import asyncio
import json
from collections import deque
from datetime import datetime

from sayso.operations.actor import Actor
from sayso.operations.request import Answer
from sayso.providers.port import NoAnswer, Provider, TurnedAway

NOW = datetime.fromisoformat("2027-03-04T10:00:00-08:00")
NAME, MEMBER = {"key": "name", "type": "text"}, {"key": "MEMBER", "type": "dimension"}
SCHEMA = {
    "dimensions": [
        {"id": "STAFF", "fields": [NAME, {"key": "mobile", "type": "phone", "private": True}]},
        {
            "id": "MEMBER",
            "scopes": ["members:read"],
            "fields": [NAME, {"key": "born", "type": "date", "disambiguator": True}],
        },
    ],
    "outcomes": [
        {
            "id": "LIST_SLOTS",
            "fields": [{"key": "STAFF", "type": "dimension"}],
            "endpoint": "list_slots",
            "produces": ["SLOT"],
            "writeOperation": False,
        },
        {"id": "BOOK", "type": "book", "fields": [{"key": "SLOT", "type": "dimension"}, NAME], "endpoint": "book"},
        {
            "id": "CALL_BACK",
            "type": "lead",
            "label": "Request a callback",
            "fields": [{"key": "phone", "type": "phone"}, {"key": "date", "type": "date", "default": "today"}],
            "endpoint": "call_back",
        },
        {
            "id": "END_MEMBERSHIP",
            "type": "cancel",
            "label": "Cancel a membership",
            "scopes": ["members:write"],
            "fields": [MEMBER],
            "endpoint": "end_membership",
        },
        {
            "id": "BALANCE",
            "label": "Show a balance",
            "fields": [MEMBER],
            "endpoint": "balance",
            "writeOperation": False,
        },
    ],
}
CATALOG = [
    {"op": "upsert", "type": "STAFF", "id": "s1", "fields": {"name": "Ingrid Moreau", "mobile": "+14155550111"}},
    {"op": "upsert", "type": "STAFF", "id": "s2", "fields": {"name": "Kwame Tanaka"}},
    {"op": "upsert", "type": "MEMBER", "id": "m1", "fields": {"name": "Beatriz Haddad", "born": "1980-02-17"}},
    {"op": "upsert", "type": "MEMBER", "id": "m2", "fields": {"name": "Omar Petrov", "born": "1975-06-21"}},
    {"op": "upsert", "type": "MEMBER", "id": "m3", "fields": {"name": "Omar Petrov", "born": "1991-11-30"}},
]
SETTINGS = """
name = "The Studio"
timezone = "America/Los_Angeles"

[provider]
kind = "http"
url = "{url}"
timeout_s = 10

[urgent]
phrases = ["gas leak"]
reply = "Leave the building."
"""
BOOKING = "Book Ingrid Moreau on March 9 at 9am, my name is Lena Fox"
MANAGER = Actor("staff", "ada", frozenset({"*"}))
Crash = asyncio.CancelledError  # nothing in the engine catches it, so all that is not committed is lost


def write_business(folder, url="http://127.0.0.1:1", schema=SCHEMA):
    folder.mkdir(exist_ok=True)
    (folder / "business.toml").write_text(SETTINGS.format(url=url))
    (folder / "schema.json").write_text(json.dumps(schema))
    (folder / "catalog.jsonl").write_text("".join(json.dumps(event) + "\n" for event in CATALOG))
    return folder


def slots(staff):
    starts = {f"{staff}-{day}-{hour}": f"2027-03-{day:02}T{hour:02}:00:00-08:00" for day in (9, 11) for hour in (9, 14)}
    return [{"type": "SLOT", "id": id, "fields": {"start": start}} for id, start in starts.items()]


class Ledger(Provider):
    """Each of `faults` spoils one write: a name below, an Answer to give, or a coroutine function to run first."""

    def __init__(self):
        self.idempotent, self.faults, self.data = False, deque(), {}
        self.sent, self.made, self.answers = [], [], {}

    def is_idempotent(self, endpoint):
        return self.idempotent

    async def call(self, request):
        if request.key is None:
            found = {"entities": slots(request.parameters["STAFF"])} if request.endpoint == "list_slots" else self.data
            return Answer(status="succeeded", data=found)
        self.sent.append(request)
        fault = self.faults.popleft() if self.faults else None
        if callable(fault):
            await fault()
        if before := {"refused": TurnedAway("http_404"), "lost": NoAnswer("timeout"), "crash": Crash()}.get(str(fault)):
            raise before
        if not (self.idempotent and request.key in self.answers):
            answer = fault if isinstance(fault, Answer) else Answer(status="succeeded", data=self.data)
            self.answers[request.key] = answer
            self.made += [request] if answer.status == "succeeded" else []
        if after := {"made_but_silent": NoAnswer("timeout"), "made_then_crash": Crash()}.get(str(fault)):
            raise after
        return self.answers[request.key]


def statuses(reply):
    return [result["status"] for result in reply["results"] if result["outcome"] != "LIST_SLOTS"]


def at_summary(harness, text=BOOKING, **who):
    chat = harness.chat(**who)
    assert chat.say(text)["next_action"] == "confirm", chat.reply["text"]
    return chat
