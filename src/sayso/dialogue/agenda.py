"""The agenda: how requests begin, pass their entities on, end, and stop what depends on them."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from datetime import timedelta
from itertools import permutations

from msgspec.structs import replace

from sayso.catalog.entity import Entity
from sayso.dialogue.pursuit import links_of
from sayso.dialogue.resolving import named
from sayso.dialogue.state import HANDED_ON, INHERITED, Finding, Request, Wish
from sayso.dialogue.turn import Turn, signal
from sayso.language.reading import Reading
from sayso.language.when.value import MIDNIGHT, When, shifted
from sayso.operations.result import Result
from sayso.schema.models import NUMERIC, Outcome, Procedure
from sayso.schema.steps import Run

LONGEST_AGENDA, MOST_FACTS, MOST_SHOWN = 200, 50, 10
REMEMBERED = timedelta(minutes=30)


def last_request(turn: Turn) -> Request | None:
    """The request that was last finished, if that was a short while ago."""
    state = turn.state
    recent = state.last_at is not None and abs(turn.scene.now - state.last_at) < REMEMBERED
    return state.last if recent and state.last and state.last.outcome in turn.scene.schema.outcome else None


def start(turn: Turn, outcome: Outcome, another: bool, names_someone: bool, aside: bool = False) -> Request:
    """The request that a message's first Start stands for: the one under way, one in its place, or a digression."""
    state, current = turn.state, turn.request
    request = Request(outcome=outcome.id, batch=state.turn)
    if current is None:
        if (last := last_request(turn)) and not turn.scene.schema.outcome[last.outcome].write_operation:
            carry(turn, last, request, people=not names_someone)
        elif last and outcome.type in ("change", "cancel", "list"):
            _carry_who_is_speaking(turn, last, request)
        elif last and another and last.outcome == outcome.id and outcome.type == "purchase":
            _carry_the_buyer(turn, last, request)
        fields = turn.form(request).plan.fields.values()
        request.wishes |= {f.key: Wish(ids=[state.topic[f.target]]) for f in fields if f.target in state.topic}
    elif another and turn.scene.schema.outcome[current.outcome].write_operation:
        request.batch = current.batch
        state.agenda.insert(sum(other.batch == current.batch for other in state.agenda), request)
        turn.say("queued", title=outcome.title)
        return request
    elif current.outcome == outcome.id:
        return current
    else:
        under_way = turn.scene.schema.outcome[current.outcome]
        digresses = under_way.write_operation and (aside or not outcome.write_operation) and not current.declined
        if not digresses:
            same_thing = {under_way.type, outcome.type} <= {"change", "cancel"}
            carry(turn, current, request, people=(same_thing or not under_way.write_operation) and not names_someone)
            follows = turn.form(current).plan.sequel is outcome or _is_a_step_instead(turn, current, request)
            request.batch = current.batch if follows else request.batch
            if under_way.write_operation and not follows and not current.declined:
                turn.say("set_aside", title=under_way.title)
            state.agenda = state.agenda[1:] if follows else [r for r in state.agenda if r.batch != current.batch]
    state.agenda = [request, *state.agenda][:LONGEST_AGENDA]
    return request


def _carry_who_is_speaking(turn: Turn, last: Request, request: Request) -> None:
    """What was just booked is looked up by the details that it was booked with."""
    plan = turn.form(request).plan
    reads = (*plan.reads.values(), *(() if plan.outcome.write_operation else (plan.outcome,)))
    for field in (field for read in reads for field in read.fields if field.required and not field.target):
        blank = turn.form(request).blank(field.key)
        if blank and blank.is_personal and field.key in last.values:
            request.values[field.key] = last.values[field.key]
        elif field.looks_back and field.key in last.wishes:
            request.wishes[field.key] = last.wishes[field.key]


def _carry_the_buyer(turn: Turn, last: Request, request: Request) -> None:
    for blank in turn.form(request).blanks:
        place = blank.field.target and turn.scene.lexicon.kind_of(blank.field.target, turn.scene.view) == "places"
        if blank.is_personal and blank.key in last.values:
            request.values[blank.key] = last.values[blank.key]
        elif place and blank.key in last.wishes:
            request.wishes[blank.key] = Wish(ids=last.wishes[blank.key].ids)


def assume_what_was_made(turn: Turn, request: Request, reading: Reading) -> None:
    """ "Move it", just after a write, is about what that made, unless the message says which is meant."""
    plan, last = turn.form(request).plan, last_request(turn)
    key = next(iter(plan.fields), "")
    if not last or plan.outcome.type not in ("change", "cancel") or key not in plan.reads or not reading.points_back:
        return
    spoken_of = any(request.wishes.get(other, Wish()).turn != INHERITED for other in (key, *_people(turn, request)))
    if not spoken_of and key not in request.found and (made := last.facts.get(str(plan.fields[key].target))):
        inherit(turn, request, {made[0].type: made}, request)


def _people(turn: Turn, request: Request) -> list[str]:
    return [key for key in request.wishes if _is_on_the_books(turn, request, key)]


def drop_if_repeated(turn: Turn, request: Request) -> None:
    """What is asked for again while it waits its turn is still wanted only once."""

    def names_in(other: Request) -> dict[str, str]:
        return {key: wish.words.casefold() for key, wish in other.wishes.items() if wish.words}

    agenda, said = turn.state.agenda, names_in(request)
    earlier = (other for other in agenda[1:] if other is not request and other.outcome == request.outcome)
    asked_just_now = request.batch != turn.state.turn and request is not turn.request
    if asked_just_now and said and not request.values and any(said.items() <= names_in(o).items() for o in earlier):
        turn.state.agenda = [other for other in agenda if other is not request]


def follow_on(earlier: Request, request: Request, key: str) -> bool:
    """Wish for the first free time after the one that the earlier request took, if it took one."""
    taken = earlier.wishes[key].when if key in earlier.wishes else None
    if taken and taken.times:
        request.forget(key)
        request.wish(key).when = When(taken.days, hours=((shifted(taken.times[0], 1), MIDNIGHT),), prefer="earliest")
    return bool(taken and taken.times)


def _is_a_step_instead(turn: Turn, current: Request, request: Request) -> bool:
    """Within a procedure, one thing may be done to an entity in place of another, and the procedure goes on."""
    outcomes = (
        turn.scene.schema.outcome[other.outcome] for other in turn.state.agenda[1:] if other.batch == current.batch
    )
    return any(isinstance(outcome, Procedure) for outcome in outcomes) and bool(
        current.found.keys() & request.found.keys()
    )


def carry(turn: Turn, source: Request, request: Request, people: bool) -> None:
    """What was said for one request goes into the next, key for key. `people` includes those on the books."""
    form = turn.form(request)
    keys = {blank.key for blank in form.blanks} | form.plan.fields.keys()
    request.values |= {key: value for key, value in source.values.items() if key in keys}
    for key, wish in source.wishes.items():
        passing = wish.when and wish.when.prefer and not form.plan.outcome.write_operation  # "who's next"
        if key in keys and not passing and (people or not _is_on_the_books(turn, request, key)):
            request.wishes[key] = replace(deepcopy(wish), turn=INHERITED, ask=False)
            if key in source.found:
                request.found[key] = source.found[key]


def _is_on_the_books(turn: Turn, request: Request, key: str) -> bool:
    blank = turn.form(request).blank(key)
    return bool(blank and blank.field.target and turn.scene.schema.dimension[blank.field.target].scopes)


def share(turn: Turn, requests: list[Request]) -> None:
    """Among like requests in one message, what is said once holds for all: the name, the place, the day."""
    for request, other in permutations(requests, 2):
        for blank in turn.form(request).blanks if request.outcome == other.outcome else ():
            wish = other.wishes.get(blank.key)
            if blank.field.type not in NUMERIC and blank.key in other.values:
                request.values.setdefault(blank.key, other.values[blank.key])
            elif wish and wish.turn != INHERITED and blank.key not in request.wishes:
                comes_first = requests.index(request) < requests.index(other)
                when = wish.when if comes_first or not wish.when else wish.when.without_hours()
                request.wishes[blank.key] = replace(deepcopy(wish), turn=INHERITED, when=when)


def finish(turn: Turn, request: Request, chosen: Mapping[str, tuple[Entity, ...]], found: Sequence[Entity]) -> None:
    """Take a request that succeeded off the agenda. Those made with it inherit what it settled and what it gave."""
    state = turn.state
    state.agenda = [other for other in state.agenda if other is not request]
    facts: dict[str, list[Entity]] = {}
    for entity in found:
        facts.setdefault(entity.type, []).append(entity)
    outcome = turn.scene.schema.outcome[request.outcome]
    facts |= {dimension: [] for dimension in outcome.produces if dimension not in facts}
    # A time that was taken is spent.
    lasting = {key: e for key, e in chosen.items() if not e[0].is_free_time and key not in request.fixed}
    facts = {e[0].type: list(e) for e in lasting.values()} | facts
    request.wishes |= {key: Wish(ids=[entity.id for entity in settled]) for key, settled in lasting.items()}
    for later in (other for other in state.agenda if other.batch == request.batch and request.item in ("", other.item)):
        inherit(turn, later, facts, request)
        _keep_together(turn, later, request, chosen)
    for dimension, entities in facts.items():
        if len(entities) == 1 and turn.scene.view.get(dimension, entities[0].id):
            state.recent[dimension] = entities[0].id
        elif dimension in outcome.produces:
            state.recent.pop(dimension, None)
    for dimension, id in links_of(found[0], turn.scene.schema).items() if len(found) == 1 else ():
        if id in turn.scene.view.entities(dimension):
            state.recent[dimension] = id
    state.shown = [] if outcome.write_operation else list(found[:MOST_SHOWN])
    request.found, request.trail, request.hints = {}, [], []
    if outcome.write_operation and len(found) == 1:
        request.facts = {found[0].type: list(found)}
    state.last, state.last_at = request, turn.scene.now


def _keep_together(turn: Turn, later: Request, request: Request, chosen: Mapping[str, tuple[Entity, ...]]) -> None:
    """Two like things with one person follow one another, if the time just taken was wished for both."""
    scene = turn.scene
    people = {key: e[0].id for key, e in chosen.items() if scene.lexicon.kind_of(e[0].type, scene.view) == "people"}
    wishes = [(key, later.wishes.get(key, Wish())) for key in people if not _is_on_the_books(turn, request, key)]
    same = (people[key] in (wish.ids or named(scene, chosen[key][0].type, wish.words)[0]) for key, wish in wishes)
    if later.outcome == request.outcome and wishes and all(same):
        for key, found in chosen.items():
            wanted, start = later.wishes.get(key, Wish()).when, found[0].start(scene.now.tzinfo)
            if found[0].is_free_time and wanted and start and wanted.admits(start):
                follow_on(request, later, key)


def inherit(turn: Turn, request: Request, facts: Mapping[str, list[Entity]], source: Request) -> None:
    """Only one chosen entity is passed on, never a list of matches; a field that takes many takes the list."""
    form, schema = turn.form(request), turn.scene.schema
    if isinstance(form.plan.outcome, Procedure):
        request.facts |= {dimension: entities[:MOST_FACTS] for dimension, entities in facts.items()}
        request.values = source.values | request.values
        return
    own_person = any(
        w.words and w.turn != INHERITED and _is_on_the_books(turn, request, k) for k, w in request.wishes.items()
    )
    if own_person and form.plan.outcome.type in ("change", "cancel"):
        facts = {}  # what stands in one person's name says nothing of what stands in another's
    for dimension, entities in facts.items():
        fields = [
            field for field in form.plan.fields.values() if field.target == dimension and field.key != form.plan.product
        ]
        if not fields or not entities or (len(entities) > 1 and not fields[0].many):
            continue
        wish = request.wishes.get(key := fields[0].key)
        if (
            wish
            and wish.turn != INHERITED
            and (wish.names_one or wish.anyone or wish.when or wish.traits or wish.excluded)
        ):
            continue
        request.wishes[key] = Wish(ids=[entity.id for entity in entities])
        if key in form.plan.reads and not turn.scene.view.get(dimension, entities[0].id):
            request.found[key] = Finding(basis=HANDED_ON, at=turn.scene.now, entities=entities, chosen=True)
    was_read = not schema.outcome[source.outcome].write_operation or isinstance(
        schema.outcome[source.outcome], Procedure
    )
    for key, value in source.values.items():
        if (blank := form.blank(key)) and (
            was_read or blank.is_personal or (source.outcome == request.outcome and blank.field.type not in NUMERIC)
        ):
            request.values.setdefault(key, value)


def stop(turn: Turn, request: Request) -> None:
    """A request did not succeed. Those that were to follow it wait until the person asks."""
    state = turn.state
    state.parked = [other for other in state.agenda if other.batch == request.batch and other is not request]
    state.agenda = [other for other in state.agenda if other.batch != request.batch]
    state.last = None
    if state.parked and isinstance(procedure := turn.scene.schema.outcome[state.parked[0].outcome], Procedure):
        # Carrying on takes the step again, since the next may depend on it. One item of a For each can be left.
        step = state.parked[0].step
        state.parked[0].step -= 0 < step <= len(procedure.steps) and isinstance(procedure.steps[step - 1], Run)
    if titles := list(dict.fromkeys(turn.scene.schema.outcome[other.outcome].title for other in state.parked)):
        turn.say("not_done", titles=titles)
        if not state.agenda:
            turn.offer(signal("resume", "option_resume"))


def deny(turn: Turn, request: Request, already_recorded: bool = False) -> None:
    """It shows nothing that was asked about, and suggests no way round."""
    state = turn.state
    if not already_recorded:
        turn.move.refused.append(Result(request.outcome, "denied", error_code="not_permitted"))
    turn.move.entities, turn.move.missing = {}, []
    turn.say("denied", title=turn.scene.schema.outcome[request.outcome].title)
    state.agenda, state.last = [other for other in state.agenda if other.batch != request.batch], None
