"""Customers who send each message until it is answered, to either replica, and often again afterwards."""

import hmac
import json
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from queue import Empty, Queue
from uuid import uuid4

from bench.rig import GIVEN, HOURS, Chat, name_of, post, when

PATIENCE_S, REDELIVERED, SECRET = 120, 0.2, "soak"
PHONES = defaultdict(Queue)
"""What the stand-in for Meta has been given for each number."""


@dataclass
class Visit:
    business: str
    customer: str
    name: str
    confirmed: bool = False
    """They said yes to a summary, and that message was answered or acknowledged."""
    parameters: dict | None = None
    told: list[str] = field(default_factory=list)
    oddities: list[str] = field(default_factory=list)
    redeliveries: int = 0


class Customer(Chat):
    def __init__(self, replicas, business, dice):
        super().__init__(None, business)
        self._replicas, self._dice, self._sent = replicas, dice, []
        self.visit = Visit(business, self.id, f"{dice.choice(GIVEN)} {dice.choice(['Fox', 'Weber', 'Quinn'])}")

    def book(self, person):
        dice, visit, hour = self._dice, self.visit, self._dice.choice(HOURS)
        words = {"SLOT": when(hour), "name": visit.name}
        opening = f"I want to book {name_of(person)} on {when(hour)}, my name is {visit.name}"
        if not (summary := self.reach_summary(opening, [person["id"]], words)):
            return
        visit.parameters = summary["parameters"]
        if dice.random() < 0.08:
            self.send(text=dice.choice(["no", "I think so", "ok?"]))
            return
        yes = {"choice": self.reply["options"][0]["id"]}
        for content in (dice.choice([yes, {"text": "yes"}]), yes):  # a typed yes may draw the summary again
            self.send(**content)
            visit.confirmed = True
            visit.told += self.statuses()
            if not self.reply["pending"]:
                break
            yes.update(choice=self.reply["options"][0]["id"])
        if dice.random() < REDELIVERED:
            self.send(**dice.choice([yes, {"text": "yes"}]))
            visit.told += self.statuses()

    def deliver(self, message):
        reply = self._until_answered(self.path, message)
        self._sent.append((message, reply))
        if self._dice.random() < REDELIVERED:
            again, first = self._dice.choice(self._sent)
            self.visit.redeliveries += 1
            if self._until_answered(self.path, again) != first:
                self.visit.oddities.append("a message that was sent again got another reply")
        return reply

    def _until_answered(self, path, body, headers=None):
        deadline = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline:
            with suppress(OSError, HTTPException):
                status, reply = post(self._dice.choice(self._replicas), path, body, headers)
                if status == 200:
                    return reply
                if status != 503:
                    self.visit.oddities.append(f"a message was answered with HTTP {status}")
            time.sleep(0.3)
        raise TimeoutError(f"a message went unanswered for {PATIENCE_S} s")


class OnWhatsApp(Customer):
    def book(self, person):
        self._number = f"1415{self._dice.randrange(10**11):011}"
        visit, inbox = self.visit, PHONES[self._number]
        visit.customer = f"whatsapp:+{self._number}"
        text = f"I want to book {name_of(person)} on {when(self._dice.choice(HOURS))}, my name is {visit.name}"
        self._webhook(type="text", text={"body": text})
        try:
            buttons = inbox.get(timeout=PATIENCE_S).get("interactive", {}).get("action", {}).get("buttons", [])
        except Empty:
            raise TimeoutError("a WhatsApp message was acknowledged and never answered") from None
        if buttons and buttons[0]["reply"]["id"].startswith("yes:"):
            self._webhook(type="interactive", interactive={"type": "button_reply", "button_reply": buttons[0]["reply"]})
            visit.confirmed = True

    def _webhook(self, **content):
        message = {"from": self._number, "id": uuid4().hex, "timestamp": str(int(time.time())), **content}
        body = {"entry": [{"changes": [{"value": {"metadata": {"phone_number_id": "1"}, "messages": [message]}}]}]}
        signature = hmac.digest(SECRET.encode(), json.dumps(body).encode(), "sha256").hex()
        for again in range(1 + (self._dice.random() < 0.5)):
            self.visit.redeliveries += again
            self._until_answered(
                f"/channels/whatsapp/{self.visit.business}", body, {"X-Hub-Signature-256": f"sha256={signature}"}
            )
