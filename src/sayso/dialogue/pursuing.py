"""Takes one request as far as it can go: to a question, a summary, or the end of a read."""

from datetime import date, datetime, time, timedelta
from typing import Any, Literal, cast

from sayso.dialogue import finding, times
from sayso.dialogue.acts import Report, Summary
from sayso.dialogue.agenda import finish, offer_outcomes
from sayso.dialogue.asking import ask_about_doubt, ask_for_entity, ask_for_value
from sayso.dialogue.events import Read, Steps
from sayso.dialogue.portraits import Detail, portrait
from sayso.dialogue.proposing import change_offer, offer_changes, propose
from sayso.dialogue.resolving import Pursuit, links_of, settle
from sayso.dialogue.state import Request
from sayso.dialogue.turn import Turn
from sayso.language.when import Doubt, to_wire
from sayso.operations.result import Result
from sayso.schema.models import TEMPORAL, Field

MOST_REPORTED = 50


def pursue(turn: Turn, request: Request) -> Steps[None]:
    """Afterwards a question is open, or the agenda has changed and is to be looked at again."""
    pursuit = begin(turn, request)
    plan = pursuit.plan
    if plan.product and plan.sequel and (plan.product in pursuit.chosen or pursuit.wish(plan.product).ids):
        request.outcome = plan.sequel.id
        return
    browsed = [plan.fields[plan.product]] if plan.product and plan.sequel else []
    ready = yield from gather(pursuit, browsed or list(plan.outcome.fields))
    if not ready:
        return
    if plan.outcome.any_of and pursuit.resolved().keys().isdisjoint(plan.outcome.any_of):
        yield from _ask_for_any_of(pursuit)
        return
    if browsed and plan.sequel:
        request.outcome = plan.sequel.id
        request.wish(browsed[0].key).ids = [entity.id for entity in pursuit.chosen[browsed[0].key]]
    elif not plan.outcome.write_operation:
        yield from _read(pursuit)
    elif request.declined:
        offer_changes(pursuit)
    else:
        turn.move.proposal = propose(pursuit)
        turn.move.acts.append(Summary(turn.move.proposal))
        turn.ask("confirm").confirming = True


def _ask_for_any_of(pursuit: Pursuit) -> Steps[None]:
    fields = [pursuit.plan.fields[key] for key in pursuit.plan.outcome.any_of]
    if fields[0].question:
        pursuit.request.wanted.append(fields[0].key)
        yield from gather(pursuit, fields[:1])
        pursuit.request.wanted.remove(fields[0].key)  # any of the others would do as well
    else:
        pursuit.turn.say("ask_change")
        pursuit.turn.ask("ask_for_required_fields")
        pursuit.turn.offer(*(change_offer(pursuit, field.key) for field in fields))


def begin(turn: Turn, request: Request) -> Pursuit:
    pursuit = Pursuit(turn, request, turn.form(request).plan)
    for key, field in pursuit.plan.fields.items():
        if not field.target and not isinstance(value := _value(pursuit, field), Doubt | None):
            pursuit.wire[key] = value
    settle(pursuit)
    return pursuit


def gather(pursuit: Pursuit, fields: list[Field]) -> Steps[bool]:
    """Resolve these fields, or ask the next question. The move then says how things stand."""
    move, plan = pursuit.turn.move, pursuit.plan
    unclear = [f for key, f in plan.fields.items() if f.target and pursuit.pools.get(key) and pursuit.wish(key).words]
    ready = True
    # What a read needs is asked for on the way to it, and may be settled by what it finds.
    for field in (*unclear, *(f for f in fields if not _serves_a_read(pursuit, f, fields)), *fields):
        if not (ready := (yield from _need(pursuit, field))):
            break
    _remember(pursuit)
    move.entities = pursuit.resolved()
    move.missing = [
        f.key
        for f in plan.outcome.fields
        if f.required and f.key not in move.entities and f.key not in move.ambiguities
    ]
    return ready


def _serves_a_read(pursuit: Pursuit, field: Field, fields: list[Field]) -> bool:
    reads = (pursuit.plan.reads[other.key] for other in fields if pursuit.is_read(other.key))
    scoped = bool(field.target and pursuit.turn.scene.schema.dimension[field.target].scopes)
    return not scoped and (pursuit.wish(field.key).anyone or any(field.key in read.field for read in reads))


def _need(pursuit: Pursuit, field: Field, for_a_read: bool = False) -> Steps[bool]:
    key, request = field.key, pursuit.request
    if key in pursuit.chosen or key in pursuit.wire:
        return True
    wish = pursuit.wish(key)
    if not field.target:
        if wish.when and isinstance(doubt := _value(pursuit, field), Doubt):
            ask_about_doubt(pursuit, field, wish.when, doubt)
        elif field.required or key in request.wanted:
            ask_for_value(pursuit, field)
        return pursuit.turn.state.question is None
    if pursuit.is_read(key):
        return (yield from _find(pursuit, key))
    wanted = field.required or key in request.wanted or wish.ask or bool(wish.words or wish.traits)
    if (
        not wanted
        or not pursuit.turn.scene.view.sees(field.target)
        or (wish.anyone and (for_a_read or not field.required))
    ):
        return True
    pool = pursuit.pools.get(key) or pursuit.turn.scene.view.entities(field.target)
    if wish.anyone and pool and not pursuit.turn.scene.schema.dimension[field.target].scopes:
        pursuit.implied[field.target] = min(pool)
        settle(pursuit)
    if key not in pursuit.chosen:
        ask_for_entity(pursuit, key)
    return key in pursuit.chosen


def _find(pursuit: Pursuit, key: str) -> Steps[bool]:
    held, day = pursuit.request.found.get(key), finding.day_field(pursuit, key)
    # An entity handed on by an earlier request needs no read, nor what that read would need.
    if held and held.chosen and held.basis == "":
        pursuit.chosen[key] = tuple(held.entities)
    elif not (yield from _prepare(pursuit, key, day)) or not (yield from finding.find(pursuit, key)):
        return False
    if len(pursuit.chosen[key]) == 1:
        _follow_links(pursuit, key)
    return True


def _prepare(pursuit: Pursuit, key: str, day: Field | None) -> Steps[bool]:
    for field in pursuit.plan.reads[key].fields:
        if field is not day and not (yield from _need(pursuit, field, for_a_read=True)):
            return False
    wish = pursuit.wish(key)
    if wish.when and (
        wish.when.impossible
        or (
            wish.when.days
            and wish.when.days[1] < pursuit.turn.scene.now.date()
            and pursuit.plan.outcome.type in ("book", "reserve")
        )
    ):
        pursuit.turn.say("doubt_no_such_time" if wish.when.impossible else "doubt_past")
        wish.when = wish.when.without_days()
    when = wish.when
    if day and day.required and day.default is None and not (when and (when.has_day or when.prefer or when.anytime)):
        ask_for_value(pursuit, day, key)
        return False
    return True


def _follow_links(pursuit: Pursuit, key: str) -> None:
    """A chosen entity's links settle their dimensions, and a time settles its read's day."""
    entity, scene = pursuit.chosen[key][0], pursuit.turn.scene
    links = links_of(entity, scene.schema)
    for other, wish in pursuit.request.wishes.items():
        if pursuit.dimension(other) in links and not entity.name:
            wish.ask = False
        elif wish.anyone or wish.ask:  # at a move, this means not to keep to whom it was booked with
            links.pop(pursuit.dimension(other), None)
    if links:
        pursuit.implied |= links
        settle(pursuit)
    if (start := entity.start(scene.now.tzinfo)) and not entity.name and (day := finding.day_field(pursuit, key)):
        pursuit.wire[day.key] = start.date().isoformat() if day.type == "date" else _whole_day(start.date(), scene.now)


def _value(pursuit: Pursuit, field: Field) -> Any:
    """A field's wire value; a Doubt if what was said is not yet one; or None."""
    turn, request = pursuit.turn, pursuit.request
    if field.type not in TEMPORAL:
        return request.values.get(field.key, None if field.key in request.wanted else field.default)
    if when := pursuit.wish(field.key).when:
        kind = cast(Literal["date", "time", "datetime", "period"], field.type)
        wire = to_wire(when, kind, turn.calendar(field.looks_back))
        return wire if isinstance(wire, Doubt) else _bounded(field, wire)
    timed = any(finding.day_field(pursuit, key) is field for key in pursuit.plan.reads)
    if field.default is None or field.key in request.wanted or timed:
        return None
    if field.type == "time":
        return field.default
    day = turn.scene.now.date() if field.default == "today" else date.fromisoformat(str(field.default))
    return (
        day.isoformat() if field.type == "date" else _whole_day(day, turn.scene.now) if field.type == "period" else None
    )


def _bounded(field: Field, wire: Any) -> Any:
    start = wire["start"] if isinstance(wire, dict) else wire
    low, high = (str(bound) if bound not in (None, "today") else None for bound in (field.min, field.max))
    return Doubt("no_such_time") if (low and start[: len(low)] < low) or (high and start[: len(high)] > high) else wire


def _whole_day(day: date, now: datetime) -> dict[str, str]:
    start, end = (datetime.combine(edge, time(), now.tzinfo) for edge in (day, day + timedelta(1)))
    return {"start": start.isoformat(), "end": end.isoformat()}


def _remember(pursuit: Pursuit) -> None:
    """Keep whom "her" means. After a look-up that has not come down to one person, it means nobody."""
    recent = pursuit.turn.state.recent
    for key, field in pursuit.plan.fields.items():
        if (
            field.target
            and key in pursuit.chosen
            and pursuit.turn.scene.view.get(field.target, pursuit.chosen[key][0].id)
        ):
            recent[field.target] = pursuit.chosen[key][0].id
        elif field.target and (
            key in pursuit.request.wishes or (field.required and not pursuit.plan.outcome.write_operation)
        ):
            recent.pop(field.target, None)


def _read(pursuit: Pursuit) -> Steps[None]:
    turn, plan = pursuit.turn, pursuit.plan
    outcome, key = plan.outcome, plan.product
    if key:
        if not (yield from _prepare(pursuit, key, finding.day_field(pursuit, key))):
            return
        reads = finding.reads_for(pursuit, key, pursuit.wish(key).when)
    else:
        parameters = {name: value for name, value in pursuit.resolved().items() if name in outcome.field}
        reads = [
            Read(
                outcome.id, parameters, {name: found for name, found in pursuit.chosen.items() if name in outcome.field}
            )
        ]
    results: list[Result] = yield reads
    if failure := next((result for result in results if result.status != "succeeded"), None):
        return finding.report_failure(pursuit, failure)
    found = [entity for result in results for entity in result.entities]
    if key:
        pursuit.request.hints = [] if not outcome.write_operation and pursuit.wire else pursuit.request.hints
        found = finding.matching(pursuit, key, [entity for entity in found if entity.type == key])
        if timed := times.in_order(pursuit, found):
            found = [entity for _, entity in times.admitted(timed, pursuit.wish(key).when)]
    elif not found and not any(result.data.get(name) for result in results for name in result.data):
        found = [entity for name in outcome.field for entity in pursuit.chosen.get(name, ())]
    detail: Detail = "all" if len(found) <= 3 else "telling"
    turn.move.acts.append(
        Report(outcome.title, results[0], tuple(portrait(e, turn.scene, detail) for e in found[:MOST_REPORTED]))
    )
    if len(found) > MOST_REPORTED:
        turn.say("and_more", count=len(found) - MOST_REPORTED)
    turn.progressed = True
    finish(turn, pursuit.request, pursuit.chosen, found)
    if plan.sequel and not turn.state.agenda:
        turn.say("offer_sequel", title=plan.sequel.title)
        offer_outcomes(turn, "none", [plan.sequel])
