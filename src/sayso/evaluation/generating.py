"""With no scripts, a simulated customer tries to reach each outcome and entity that the schema and catalog promise."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from itertools import count, islice
from typing import Any

import phonenumbers
from babel import Locale

from sayso.catalog.entity import Entity
from sayso.catalog.index import values_of
from sayso.catalog.narrowing import linked
from sayso.catalog.view import View
from sayso.evaluation.exchange import Exchange, Json, Miss
from sayso.evaluation.running import Failed, Performance, judge
from sayso.evaluation.script import Step
from sayso.evaluation.stage import FIRST_SPEAKER, Stage, Theatre
from sayso.evaluation.verdicts import Verdict
from sayso.operations.request import Answer, Request
from sayso.schema.models import NUMERIC, Field, Outcome, Procedure, Schema

MOST_TURNS, MOST_TRIES, MOST_ENTITIES = 25, 3, 200
_MAKES_A_RECORD = ("book", "reserve", "purchase")
_SAMPLES = {"email": "alex@example.com", "boolean": "no", "time": "10am", "datetime": "next Tuesday at 10am"}
_NAMES = ("Alex Morgan", "Dana Okafor", "Robin Castillo")
_customers = count(1)


def generated(theatre: Theatre, repeats: int, notes: list[str]) -> Iterator[Verdict]:
    with theatre.stage() as stage:
        tenant = stage.harness.tenant
        view, lexicon = FIRST_SPEAKER.view(tenant.catalog, tenant.schema), tenant.lexicon
    everything = [*view.schema.outcomes, *view.schema.procedures]
    outcomes = [outcome for outcome in everything if FIRST_SPEAKER.may(outcome, view.schema)]
    if len(outcomes) < len(everything):
        notes.append(f"{len(everything) - len(outcomes)} outcomes are for staff, and were not tried.")
    for outcome in outcomes:
        yield judge("outcomes", outcome.id, partial(_reach_outcome, theatre, outcome, outcomes), repeats)
    with theatre.stage() as stage:
        tried = set[str]()
        for outcome in sorted(outcomes, key=lambda outcome: outcome.type not in _MAKES_A_RECORD):
            plan = lexicon.form(outcome.id, FIRST_SPEAKER).plan
            for key, wanted in plan.fields.items() if outcome.type not in ("change", "cancel") else ():
                if wanted.target and wanted.target not in tried and key not in plan.reads:
                    tried.add(wanted.target)
                    entities = view.entities(wanted.target)
                    for entity in islice(entities.values(), MOST_ENTITIES):
                        attempt = partial(_reach_entity, stage, outcome, key, entity)
                        yield judge(entity.type, f"{entity.name} ({entity.id})".strip(), attempt, repeats)
                    if len(entities) > MOST_ENTITIES:
                        notes.append(f"Of {len(entities):,} {wanted.target}, the first {MOST_ENTITIES} were tried.")


def _reach_outcome(theatre: Theatre, outcome: Outcome, outcomes: list[Outcome]) -> None:
    with theatre.stage() as stage:
        customer = Customer(stage)
        if outcome.type in ("change", "cancel"):
            for maker in [other for other in outcomes if other.type in _MAKES_A_RECORD][:1]:
                customer.pursue(maker)
        customer.pursue(outcome)


def _reach_entity(stage: Stage, outcome: Outcome, key: str, entity: Entity) -> None:
    """The choices made on the way may rule it out, so others are tried before it is called unreachable."""
    failures = []
    for turn in range(MOST_TRIES):
        try:
            return Customer(stage, key, entity, turn).pursue(outcome)
        except Failed as failed:
            failures.append(failed)
    raise failures[0]


@dataclass(slots=True)
class Customer:
    """Asks for an outcome in the schema's own words, and answers whatever is asked."""

    stage: Stage
    key: str | None = None
    entity: Entity | None = None
    """What it wants for that key. It then stops at the summary, so that it takes nothing from those who follow."""
    bent: int = 0
    """Which option it takes when any will do."""
    play: Performance = field(init=False)
    asked: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.stage.directions.improvise = partial(_improvise, self.stage.harness.tenant.schema)
        self.play = Performance(self.stage)
        self._do(customer=f"customer-{next(_customers)}")

    def pursue(self, outcome: Outcome) -> None:
        """Raises Failed."""
        self.asked.clear()
        reply = self._open(outcome)
        for _ in range(MOST_TURNS):
            if self._arrived(outcome, reply):
                return
            if not (answer := self._answer(reply)):
                break
            reply = self._do(**answer)
        if self.entity and self.key and reply.reply["entities"].get(self.key) not in (self.entity.id, [self.entity.id]):
            cause = f'a customer who asks for "{self.entity.name}" in {outcome.id} does not get it'
            named = any(c.get("key") == self.key for e in self.play.exchanges for c in e.commands or ())
            raise self.play.failed(Miss("unreachable", cause, None if named else {self.key: self.entity.id}))
        raise self.play.failed(Miss("unreachable", f"{outcome.id} could not be completed"))

    def _open(self, outcome: Outcome) -> Exchange:
        """Examples may name things, which would stand in the way of the entity that is wanted."""
        reply = self._do(say=outcome.title if self.entity or not outcome.examples else outcome.examples[0])
        if reply.reply["next_action"] == "clarify" and any(o["value"] == outcome.id for o in reply.options):
            reply = self._do(tap=outcome.id)
        started = [command.get("outcome") for command in reply.commands or ()]
        if outcome.id not in (reply.reply["intent"], *started) and not reply.tapped:
            cause = f'"{reply.said}" led to {reply.reply["intent"] or "nothing"}'
            raise self.play.failed(Miss("intent", cause, outcome.id))
        if self.entity and self.entity.name and reply.reply["entities"].get(self.key) != self.entity.id:
            texts = self._field(reply)
            name = self.entity.name
            reply = self._do(say=f"with {name}" if texts and texts.type == "text" else name)
        return reply

    def _arrived(self, outcome: Outcome, exchange: Exchange) -> bool:
        reply = exchange.reply
        done = any((r["outcome"], r["status"]) == (outcome.id, "succeeded") for r in exchange.results)
        if self.entity and self.key:
            sent = [sent.request.parameters for sent in exchange.sent]
            held = [values.get(self.key) for values in (reply["entities"], *sent)]
            return bool(done or reply["pending"]) and (self.entity.id in held or [self.entity.id] in held)
        ended = reply["next_action"] in ("none", "wait_for_human") and not reply["options"]
        return done or (ended and (isinstance(outcome, Procedure) or outcome.type == "investigate"))

    def _answer(self, exchange: Exchange) -> Json | None:
        reply, asking = exchange.reply, exchange.reply["asking"] or ""
        if reply["pending"]:
            return None if self.entity else {"tap": "yes"}
        self.asked[asking] += 1
        if not asking or (self.asked[asking] > MOST_TRIES and not exchange.options):
            return None
        if self.entity and asking.partition(".")[0] == self.key:
            leads = self._leads(self.entity)
            fitting = [option for option in exchange.options if option["value"] in leads]
            more = [o for o in reply["options"] if o["value"] is None and "more" in o["label"].lower()]
            if fitting or more:
                return {"tap": (fitting or more)[0]["id"]}
            return {"say": self.entity.name} if self.entity.name and self.asked[asking] == 1 else None
        wanted = self._field(exchange)
        if exchange.options and not (wanted and wanted.type == "boolean"):
            # A time that is too close cannot be moved or cancelled afterwards.
            at = self.bent + (asking.endswith(".start") and self.asked[asking] == 1)
            return {"tap": exchange.options[at % len(exchange.options)]["id"]}
        return {"say": self._sample(wanted)} if wanted else None

    def _leads(self, entity: Entity) -> list[Any]:
        """The values of the options that lead to it."""
        view = self._view
        links = [link for link in view.schema.relationships if entity.type in view.joined_by(link)]
        others = [
            id for link in links for d in view.joined_by(link) - {entity.type} for id in linked(view, link, entity, d)
        ]
        return [entity.id, *others, *(value for key in entity.fields for value in values_of(entity.fields, key))]

    def _field(self, exchange: Exchange) -> Field | None:
        intent, tenant = exchange.reply["intent"], self.stage.harness.tenant
        return tenant.lexicon.form(intent, FIRST_SPEAKER).plan.fields.get(exchange.reply["asking"]) if intent else None

    def _sample(self, wanted: Field) -> str:
        if wanted.target:
            return next((entity.name for entity in self._view.entities(wanted.target).values()), "any")
        if wanted.type in NUMERIC:
            return f"{min(max(2, float(wanted.min or 0)), float(wanted.max or 'inf')):g}"
        if wanted.type == "phone":
            region = Locale.parse(self.stage.harness.business.settings.locale, sep="-").territory or "US"
            number = phonenumbers.example_number(region) or phonenumbers.parse("+12015550123")
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
        if wanted.type in ("date", "period"):
            later = self.stage.harness.tenant.now() + timedelta(8 + len(self.asked))
            return "4 May 1985" if wanted.looks_back else f"{later.day} {later:%B %Y}"
        a_name = "name" in f"{wanted.key} {wanted.label}".lower()
        text = _NAMES[len(self.asked) % len(_NAMES)] if a_name else "Sample"
        return _SAMPLES.get(wanted.type) or (wanted.values[0] if wanted.values else text[: wanted.max_length])

    @property
    def _view(self) -> View:
        tenant = self.stage.harness.tenant
        return FIRST_SPEAKER.view(tenant.catalog, tenant.schema)

    def _do(self, **step: Any) -> Exchange:
        self.play.take(Step.model_validate(step))
        return self.stage.latest or Exchange.empty()


def _improvise(schema: Schema, request: Request) -> Answer:
    """In place of a system outside: a few of whatever the outcome produces."""
    entities = []
    morning = request.now.replace(hour=10, minute=0, second=0, microsecond=0)
    for dimension in schema.outcome[request.outcome].produces:
        declared = schema.dimension[dimension].field
        for day in range(1, 15) if not declared or "start" in declared else [0]:
            fields = {"start": (morning + timedelta(day)).isoformat()} if day else {"name": "Sample"}
            entities.append({"type": dimension, "id": f"{dimension}-{day}", "fields": fields})
    return Answer(status="succeeded", data={"entities": entities})
