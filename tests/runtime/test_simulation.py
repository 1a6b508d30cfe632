"""Random messages, duplicates, provider faults and crashes, from a seed, with the invariants audited at every step."""

import json
import re
from collections import Counter
from contextlib import suppress
from itertools import count
from random import Random

import pytest
from sqlalchemy import select

from sayso.catalog.events import Event
from sayso.errors import Refused
from sayso.operations.actor import Actor
from sayso.operations.request import Answer
from sayso.runtime import desk, records
from sayso.storage import users
from sayso.storage.tables import writes
from tests.runtime.support import BOOKING, MANAGER, Crash

READS = ("LIST_SLOTS", "BALANCE")
YESES = ["yes", "Yes please", "go ahead"]
REQUESTS = [
    BOOKING,
    "Book Kwame Tanaka on March 11 at 2pm, my name is Edgar Quinn",
    f"{BOOKING}. Also request a callback on (415) 555-0134",
    "Cancel the membership of Beatriz Haddad",
]
CHATTER = ["no", "hmm", "", "yes but at 2pm", "what?", "start over", "I want to book", "is there parking?", "Lena Fox"]
FAULTS = ["lost", "refused", "crash", "made_but_silent", "made_then_crash", "made_but_silent"]
FAULTS += [Answer(status=status, data={"missing": ["name"]}) for status in ("conflict", "failed", "needs_input")]


class Simulation:
    def __init__(self, studio, ledger, seed):
        self.studio, self.ledger, self.rng, self.ids = studio, ledger, Random(seed), count()
        ledger.idempotent = seed % 2 == 0
        self.grant(True)
        twice = Actor("customer", "twice")
        self.chats = [studio.chat(actor) for actor in (None, twice, twice, Actor("staff", "sam"))]
        self.history, self.replies, self.buttons = [], {}, {chat.id: ["none"] for chat in self.chats}
        self.agreed = {}  # by key: the summary that a yes may have released
        self.commits_left = None
        self.commit, studio.database.write = studio.database.write, self.fragile_commit

    async def fragile_commit(self, work, *arguments, **how):
        """Counts down to a crash, which comes just before a commit or just after it."""
        self.tick()
        done = await self.commit(work, *arguments, **how)
        self.tick()
        return done

    def tick(self):
        if self.commits_left is not None:
            self.commits_left -= 1
            if self.commits_left < 0:
                raise Crash

    def grant(self, permitted):
        self.permitted = permitted
        with self.studio.database.transaction() as connection:
            users.add_user(connection, "studio", "sam", ["*"])
            if not permitted:
                users.revoke(connection, "studio", "sam", ["members:read"])

    def step(self):
        rng, studio = self.rng, self.studio
        actions = {
            self.speak: 30,
            self.redeliver: 4,
            self.staff_act: 2,
            studio.restart: 1,
            lambda: studio.wait(rng.choice([1, 5, 20, 2000])): 3,
            lambda: self.ledger.faults.append(rng.choice(FAULTS)): 5,
            lambda: self.grant(rng.random() < 0.7): 1,
            self.rename: 1,
        }
        (action,) = rng.choices(list(actions), list(actions.values()))
        action()
        self.audit()

    def rename(self):
        fields = {"name": self.rng.choice(["Kwame Tanaka", "Kwame J. Tanaka"])}
        self.studio.run(self.studio.tenant.apply([Event.entity("STAFF", "s2", fields, next(self.ids) + 1)]))

    def speak(self):
        rng, chat = self.rng, self.rng.choice(self.chats)
        offered = [option["id"] for option in chat.reply["options"]] or ["none"]
        kinds = [("text", YESES), ("text", REQUESTS), ("text", CHATTER), ("text", ["talk to a person"])]
        kinds += [("choice", offered), ("choice", self.buttons[chat.id])]
        ((key, values),) = rng.choices(kinds, [12 if chat.reply["pending"] else 2, 5, 3, 0.3, 4, 1])
        message = {"id": f"message-{next(self.ids)}", key: rng.choice(values)}
        self.history.append((chat, message))
        self.send(chat, message)

    def redeliver(self):
        if self.history:
            self.send(*self.rng.choice(self.history[-8:]))

    def send(self, chat, message):
        before, turns = chat.reply, self.turns(chat)
        is_new = all(said["message_id"] != message["id"] for said in turns)
        last = next((said["reply"] for said in reversed(turns) if said["message_id"] and said["reply"]), None)
        if is_new and last and (shown := last["pending"]) and shown["id"] not in self.stored():
            typed = message.get("text") in YESES and turns[-1]["reply"] == last
            if typed or message.get("choice") == f"yes:{shown['id']}":
                self.agreed[shown["id"]] = shown, self.permitted
        self.commits_left = self.rng.randrange(4) if self.rng.random() < 0.06 else None
        try:
            reply = chat.send(**message, after_s=self.rng.choice([0.5, 3, 3, 3]))
        except Crash:
            self.commits_left = None
            self.studio.restart()
            return
        except Refused:
            assert chat.actor.kind == "staff" and not self.permitted
            return
        finally:
            self.commits_left = None
        assert self.replies.setdefault(message["id"], json.loads(json.dumps(reply))) == json.loads(json.dumps(reply))
        self.check_reply(chat, reply)
        chat.reply = reply if is_new else before
        self.buttons[chat.id] += [option["id"] for option in reply["options"]]

    def turns(self, chat):
        with suppress(Refused), self.studio.database.reading() as connection:
            return records.transcript(connection, self.studio.tenant, MANAGER, chat.id)["items"]
        return []

    def staff_act(self):
        if items := self.studio.inbox():
            item = self.rng.choice(items)
            made = any(request.key == item.write for request in self.ledger.made)
            settling = desk.settle, self.studio.tenant, MANAGER, item, "succeeded" if made else "failed"
            self.studio.run(self.commit(*settling))

    def check_reply(self, chat, reply):
        assert len(reply["options"]) <= 10 and bool(reply["pending"]) == (reply["next_action"] == "confirm")
        if chat.actor.kind == "customer" or not self.permitted:
            assert not re.search(r'[ "]1980\b|"m1"', json.dumps(reply)) and "0111" not in reply["text"]
        for result in reply["results"]:
            if result["status"] in ("succeeded", "already_completed") and result["outcome"] not in READS:
                assert any((r.actor.id, r.outcome) == (chat.actor.id, result["outcome"]) for r in self.ledger.made)

    def audit(self):
        ledger, stored = self.ledger, self.stored()
        for request in ledger.sent:
            shown, permitted = self.agreed[request.key]  # nothing is written without a yes
            assert (request.outcome, request.parameters) == (shown["outcome"], shown["parameters"])
            assert request.key in stored and (permitted or request.outcome != "END_MEMBERSHIP")
        once = Counter(request.key for request in (ledger.made if ledger.idempotent else ledger.sent))
        assert set(once.values()) <= {1}
        made, in_inbox = {request.key for request in ledger.made}, {item.write for item in self.studio.inbox()}
        for key, phase in stored.items():
            assert phase in ("released", "unknown") or (key in made) == (phase == "succeeded")
            assert (phase == "unknown") == (key in in_inbox)

    def stored(self):
        with self.studio.database.reading() as connection:
            return {row.id: row.phase for row in connection.execute(select(writes.c.id, writes.c.phase))}


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 16))])
def test_the_invariants_hold_whatever_happens(studio, ledger, seed):
    simulation = Simulation(studio, ledger, seed)
    for _ in range(300):
        simulation.step()
    for _ in range(8):
        studio.wait(20)
    simulation.audit()
    assert "released" not in simulation.stored().values() and len(ledger.sent) > 5
