"""Resolves a request's fields in turn, and stops at the first that needs a question."""

from typing import Any, Literal, cast

from sayso.dialogue.acts import Receipt, Say
from sayso.dialogue.asking import ask_about_doubt, ask_for_entity, ask_for_value
from sayso.dialogue.events import Steps
from sayso.dialogue.finding import find
from sayso.dialogue.handing_on import names_its_person
from sayso.dialogue.moving import keep_what_stands
from sayso.dialogue.portraits import portrait
from sayso.dialogue.pursuit import Pursuit, links_of
from sayso.dialogue.reads import default_day, whole_days
from sayso.dialogue.resolving import settle
from sayso.dialogue.state import HANDED_ON, Request
from sayso.dialogue.turn import Turn
from sayso.language.when import Doubt, to_wire
from sayso.schema.models import TEMPORAL, Field, Procedure


def begin(turn: Turn, request: Request) -> Pursuit:
    """Resolve all that needs neither a read nor a question."""
    pursuit = Pursuit(turn, request, turn.form(request).plan)
    for key, field in pursuit.plan.fields.items():
        if not field.target and not isinstance(value := _value(pursuit, field), Doubt | None):
            pursuit.wire[key] = value
    settle(pursuit)
    return pursuit


def gather(pursuit: Pursuit, fields: list[Field]) -> Steps[bool]:
    """Resolve these fields, or ask the next question. The move then says how things stand."""
    move, plan = pursuit.turn.move, pursuit.plan
    unclear = [f for key, f in plan.fields.items() if pursuit.pools.get(key) and pursuit.wish(key).words]
    if plan.outcome.type in ("change", "cancel") and fields[:1] == list(plan.outcome.fields[:1]):
        unclear[:0] = fields[:1]  # what stands may settle the rest: "my massage"
    # What a read needs is asked for on the way to it, and may be settled by what it finds.
    direct = [field for field in fields if not _serves_a_read(pursuit, field, fields)]
    ready, said = True, len(move.acts)
    for field in (*unclear, *direct, *fields):
        if not (ready := (yield from _need(pursuit, field))):
            break
    _remember(pursuit)
    if not ready:
        _say_what_it_is_about(pursuit, said)
    if pursuit.turn.request is pursuit.request:
        move.entities = pursuit.resolved()
        accounted = {*move.entities, *move.ambiguities}
        move.missing = [field.key for field in plan.outcome.fields if field.required and field.key not in accounted]
    return ready


def _say_what_it_is_about(pursuit: Pursuit, place: int) -> None:
    """Before a request's first question, say which it is, if the person has not just asked for it or chosen it."""
    request, scene, acts = pursuit.request, pursuit.scene, pursuit.turn.move.acts
    chosen = {key: found[0] for key, found in pursuit.chosen.items()}
    arranged = next((entity for entity in chosen.values() if entity.name and "start" in entity.fields), None)
    named = next((entity for key, entity in chosen.items() if pursuit.wish(key).words), None)
    receipt = next((act for act in acts[:place] if isinstance(act, Receipt) and act.result.status == "succeeded"), None)
    if arranged and not request.introduced:
        request.introduced = True
        acts.insert(place, Say("about", {"one": portrait(arranged, scene)}))
    elif pursuit.plan.outcome.type == "lead" and not request.introduced:
        request.introduced = True
        acts.insert(place, Say("about_lead", {"title": pursuit.plan.outcome.title}))
    elif receipt and receipt.proposal.outcome == request.outcome and named:
        acts.insert(place, Say("next_one", {"one": portrait(named, scene)}))
    elif receipt and not isinstance(pursuit.plan.outcome, Procedure):
        acts.insert(place, Say("next", {"title": pursuit.plan.outcome.title}))


def _serves_a_read(pursuit: Pursuit, field: Field, fields: list[Field]) -> bool:
    if pursuit.is_read(field.key) or (field.target and pursuit.dimension(field.key).scopes):
        return False
    reads = (pursuit.plan.reads[other.key] for other in fields if pursuit.is_read(other.key))
    return pursuit.wish(field.key).anyone or any(field.key in read.field for read in reads)


def _need(pursuit: Pursuit, field: Field, for_a_read: bool = False) -> Steps[bool]:
    if field.key in pursuit.chosen or field.key in pursuit.wire:
        return True
    if pursuit.is_read(field.key):
        return (yield from _need_found(pursuit, field.key))
    return _need_entity(pursuit, field, for_a_read) if field.target else _need_value(pursuit, field)


def _need_value(pursuit: Pursuit, field: Field) -> bool:
    when = pursuit.wish(field.key).when
    if when and isinstance(doubt := _value(pursuit, field), Doubt):
        ask_about_doubt(pursuit, field, when, doubt)
    elif field.required or field.key in pursuit.request.wanted:
        ask_for_value(pursuit, field)
    return pursuit.turn.state.question is None


def _need_entity(pursuit: Pursuit, field: Field, for_a_read: bool) -> bool:
    key, wish, dimension = field.key, pursuit.wish(field.key), pursuit.dimension(field.key)
    spoken_of = key in pursuit.request.wanted or wish.ask or wish.words or wish.traits
    if not field.required and not (spoken_of and pursuit.view.entities(dimension.id)):
        return True
    if wish.anyone and (for_a_read or not field.required):
        return True
    pool = pursuit.pools.get(key) or pursuit.view.entities(dimension.id)
    if wish.anyone and pool and not dimension.scopes:
        pursuit.implied[dimension.id] = min(pool)
        settle(pursuit)
    if key not in pursuit.chosen:
        ask_for_entity(pursuit, key)
    return key in pursuit.chosen


def _need_found(pursuit: Pursuit, key: str) -> Steps[bool]:
    held = pursuit.request.found.get(key)
    if held and held.basis == HANDED_ON and names_its_person(pursuit.turn, pursuit.request):  # named since
        pursuit.request.forget(key)
        held = None
    if held and held.basis == HANDED_ON:
        pursuit.chosen[key] = tuple(held.entities)
    elif not (yield from prepare_read(pursuit, key)) or not (yield from find(pursuit, key)):
        return False
    if len(pursuit.chosen[key]) == 1:
        _follow_links(pursuit, key)
    return True


def prepare_read(pursuit: Pursuit, key: str) -> Steps[bool]:
    """Resolve what the key's read needs, or ask."""
    day, wish = pursuit.day_field(key), pursuit.wish(key)
    for field in pursuit.plan.reads[key].fields:
        if field is not day and not (yield from _need(pursuit, field, for_a_read=True)):
            return False
    if wish.when:
        looks_ahead = pursuit.plan.outcome.type in ("book", "reserve")
        passed = looks_ahead and wish.when.days and wish.when.days[1] < pursuit.scene.now.date()
        if passed or wish.when.impossible:
            pursuit.turn.say("doubt_past" if passed else "doubt_no_such_time")
            wish.when = wish.when.without_days()
    day_is_known = wish.when and (wish.when.has_day or wish.when.prefer or wish.when.anytime)
    if day and day.required and day.default is None and not day_is_known:
        ask_for_value(pursuit, day, key)
        return False
    return True


def _follow_links(pursuit: Pursuit, key: str) -> None:
    """A chosen entity's links settle their dimensions, and a time settles its read's day."""
    entity, now = pursuit.chosen[key][0], pursuit.scene.now
    links = links_of(entity, pursuit.view.schema)
    for other, field in pursuit.plan.fields.items():
        if field.target in links and (wish := pursuit.request.wishes.get(other)):
            if entity.is_free_time:
                wish.ask = False
            elif wish.anyone or wish.ask:  # at a move, this means not to keep to whom it was booked with
                del links[field.target]
    if links:
        pursuit.implied |= links
        settle(pursuit)
    start, day_field = entity.start(now.tzinfo), pursuit.day_field(key) if key in pursuit.plan.reads else None
    if start and pursuit.plan.is_standing(key):
        keep_what_stands(pursuit, key, start)
    elif start and day_field and entity.is_free_time:
        day = start.date()
        pursuit.wire[day_field.key] = day.isoformat() if day_field.type == "date" else whole_days(day, day, now)


def _value(pursuit: Pursuit, field: Field) -> Any:
    """A field's wire value; a Doubt if what was said is not yet one; or None."""
    request, now = pursuit.request, pursuit.scene.now
    default = None if field.key in request.wanted else field.default
    if field.type not in TEMPORAL:
        return request.values.get(field.key, default)
    if when := pursuit.wish(field.key).when:
        kind = cast(Literal["date", "time", "datetime", "period"], field.type)
        optional = pursuit.plan.outcome.write_operation and not field.required
        if kind == "period" and optional and when.hours and not when.has_day:
            return None if when.anytime else Doubt("needs_day")  # "mornings" is not this morning
        wire = to_wire(when, kind, pursuit.turn.calendar(field.looks_back))
        if (
            wire == Doubt("past")
            and field.min is None
            and not (pursuit.plan.outcome.write_operation or pursuit.plan.sequel)
        ):
            wire = to_wire(when, kind, pursuit.turn.calendar(backward=True))  # a report may be on any time
        elif wire == Doubt("several_days") and kind == "period" and not field.required and when.days:
            wire = whole_days(*when.days, now)
        return wire if isinstance(wire, Doubt) or _within_bounds(field, wire) else Doubt("no_such_time")
    if (
        default is None
        or field.type == "datetime"
        or any(pursuit.day_field(key) is field for key in pursuit.plan.reads)
    ):
        return None
    if field.type == "time":
        return default
    day = default_day(field, now.date())
    return day.isoformat() if field.type == "date" else whole_days(day, day, now)


def _within_bounds(field: Field, wire: str | dict[str, str]) -> bool:
    """ISO dates and times compare as text. "Today" is the calendar's to check."""
    start = wire["start"] if isinstance(wire, dict) else wire
    low, high = ("" if bound in (None, "today") else str(bound) for bound in (field.min, field.max))
    return start[: len(low)] >= low and start[: len(high)] <= high


def _remember(pursuit: Pursuit) -> None:
    """Keep whom "her" means. After a look-up that has not come down to one person, it means nobody."""
    recent, looks_up = pursuit.turn.state.recent, not pursuit.plan.outcome.write_operation
    for key, field in pursuit.plan.fields.items():
        entity = pursuit.chosen[key][0] if key in pursuit.chosen else None
        if entity and entity.id in pursuit.view.entities(entity.type):
            recent[entity.type] = entity.id
        elif field.target and (key in pursuit.request.wishes or (field.required and looks_up)):
            recent.pop(field.target, None)
