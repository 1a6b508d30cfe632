"""The reads that find a key's entity: one, or one for each candidate of an "anyone" and each day."""

from collections.abc import Iterator, Set
from datetime import date, datetime, time, timedelta
from itertools import islice, product
from typing import Any

from sayso.catalog.entity import Entity
from sayso.catalog.narrowing import narrow
from sayso.dialogue import agenda
from sayso.dialogue.events import Read, Steps
from sayso.dialogue.pursuit import Pursuit
from sayso.dialogue.turn import PERSON, signal
from sayso.language.when import When
from sayso.operations.result import Result
from sayso.schema.models import Field, Outcome

MOST_CANDIDATES, MOST_DAYS, MOST_READS = 12, 7, 28
MOST_CONSIDERED = 200


def read_of(pursuit: Pursuit, outcome: Outcome, leaving_out: Set[str] = frozenset()) -> Read:
    """With all that is resolved for it."""
    keys = outcome.field.keys() - leaving_out
    parameters = {key: value for key, value in pursuit.resolved().items() if key in keys}
    return Read(outcome.id, parameters, {key: found for key, found in pursuit.chosen.items() if key in keys})


def reads_for(pursuit: Pursuit, key: str, when: When | None) -> list[Read]:
    outcome = pursuit.plan.reads[key]
    base, days = (
        read_of(pursuit, outcome, pursuit.new_values(key)),
        _days(pursuit.day_field(key), when or When(), pursuit.scene.now),
    )
    return [
        Read(
            base.outcome, base.parameters | {k: found[0].id for k, found in tried.items()} | day, base.entities | tried
        )
        for tried, day in islice(product(islice(_tried(pursuit, outcome), MOST_CANDIDATES), days), MOST_READS)
    ]


def _tried(pursuit: Pursuit, read: Outcome) -> Iterator[dict[str, tuple[Entity, ...]]]:
    """Each way of filling the keys that were left to the assistant. An optional one is left out, if that will do."""
    view = pursuit.view
    left_open = (f for f in read.fields if f.target and f.key not in pursuit.chosen and pursuit.wish(f.key).anyone)
    keys = [field.key for field in left_open if field.required or pursuit.wish(field.key).excluded]
    dimensions = [pursuit.dimension(key).id for key in keys]
    pools = [pursuit.pools.get(key) or view.entities(pursuit.dimension(key).id) for key in keys]
    for ids in islice(product(*(sorted(islice(pool, MOST_CONSIDERED)) for pool in pools)), 10 * MOST_CONSIDERED):
        refs = list(zip(dimensions, ids, strict=True))
        if len(keys) < 2 or all(narrow(view, pursuit.fixed_pools() | {kind: {id} for kind, id in refs}).values()):
            yield {key: (entity,) for key, ref in zip(keys, refs, strict=True) if (entity := view.get(*ref))}


def _days(field: Field | None, when: When, now: datetime) -> list[dict[str, Any]]:
    """What to pass for the read's day, on each call."""
    if field is None or (not when.days and not field.required and field.default is None):
        return [{}]
    today = now.date()
    if not when.days and field.default and not (when.weekdays or when.prefer or when.anytime):
        days = [default_day(field, today)]
    else:
        days = (when if when.days else When(days=week_from(today), weekdays=when.weekdays)).admitted_days() or [today]
    if field.type == "period":
        return [{field.key: whole_days(days[0], days[-1], now)}]
    if len(days) > 1 and not field.required:
        return [{}]
    return [{field.key: day.isoformat()} for day in ([day for day in days if day >= today] or days)[:MOST_DAYS]]


def week_from(first: date) -> tuple[date, date]:
    return first, first + timedelta(MOST_DAYS - 1)


def default_day(field: Field, today: date) -> date:
    return today if field.default == "today" else date.fromisoformat(str(field.default))


def whole_days(first: date, last: date, now: datetime) -> dict[str, str]:
    start, end = (datetime.combine(day, time(), now.tzinfo) for day in (first, last + timedelta(1)))
    return {"start": start.isoformat(), "end": end.isoformat()}


def run(pursuit: Pursuit, key: str, reads: list[Read]) -> Steps[list[Entity] | None]:
    """What the reads produced, each marked with whom it was found for. None if that could not be learnt."""
    results: list[Result] = yield reads
    found = []
    for read, result in zip(reads, results, strict=True):
        tried = {
            entities[0].type: entities[0].id for name, entities in read.entities.items() if name not in pursuit.chosen
        }
        produced = result.entities if result.status == "succeeded" else ()
        found += [
            Entity(e.type, e.id, tried | e.fields) if tried else e
            for e in produced
            if e.type == pursuit.dimension(key).id
        ]
    if not found and (failure := next((result for result in results if result.status != "succeeded"), None)):
        report_failure(pursuit, failure)
        return None
    return found


def report_failure(pursuit: Pursuit, result: Result) -> None:
    turn, request = pursuit.turn, pursuit.request
    missing = [key for key in result.data.get("missing") or () if key in pursuit.plan.fields]
    if result.status == "denied":
        return agenda.deny(turn, request, already_recorded=True)
    turn.say("verbatim", text=result.message)
    if result.status == "needs_input" and set(missing) - set(request.wanted):
        for key in missing:
            request.forget(key)
        request.want(*missing)
        if not result.message and not pursuit.resolved().keys().isdisjoint(missing):
            turn.say("not_accepted")
        return None
    if not result.message:
        turn.say("read_failed")
    turn.ask("none")
    turn.offer(signal("resume", "option_retry"), *([PERSON] if turn.scene.actor.kind == "customer" else ()))
