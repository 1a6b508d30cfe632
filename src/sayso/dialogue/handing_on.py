"""What one request passes to another: who it is for, what was chosen, and the time just taken."""

from collections.abc import Mapping
from copy import deepcopy
from datetime import timedelta
from itertools import permutations

from msgspec.structs import replace

from sayso.catalog.entity import Entity
from sayso.dialogue.resolving import named
from sayso.dialogue.state import HANDED_ON, INHERITED, Finding, Request, Wish
from sayso.dialogue.turn import Turn
from sayso.language.reading import Reading
from sayso.language.when.value import MIDNIGHT, When, shifted
from sayso.schema.models import NUMERIC, Procedure

MOST_FACTS = 50
REMEMBERED = timedelta(minutes=30)


def last_request(turn: Turn) -> Request | None:
    """The request that was last finished, if that was a short while ago."""
    state = turn.state
    recent = state.last_at is not None and abs(turn.scene.now - state.last_at) < REMEMBERED
    return state.last if recent and state.last and state.last.outcome in turn.scene.schema.outcome else None


def carry_who_is_speaking(turn: Turn, last: Request, request: Request) -> None:
    """What was just booked is looked up by the details that it was booked with."""
    plan = turn.form(request).plan
    reads = (*plan.reads.values(), *(() if plan.outcome.write_operation else (plan.outcome,)))
    for field in (field for read in reads for field in read.fields if field.required and not field.target):
        blank = turn.form(request).blank(field.key)
        if blank and blank.is_personal and field.key in last.values:
            request.values[field.key] = last.values[field.key]
        elif field.looks_back and field.key in last.wishes:
            request.wishes[field.key] = last.wishes[field.key]


def carry_the_buyer(turn: Turn, last: Request, request: Request) -> None:
    for blank in turn.form(request).blanks:
        place = blank.field.target and turn.scene.lexicon.kind_of(blank.field.target, turn.scene.view) == "places"
        if blank.is_personal and blank.key in last.values:
            request.values[blank.key] = last.values[blank.key]
        elif place and blank.key in last.wishes:
            request.wishes[blank.key] = Wish(ids=last.wishes[blank.key].ids)


def assume_what_was_made(turn: Turn, request: Request, reading: Reading) -> None:
    """ "Move it", just after a write, is about what that made. It is looked up afresh, as it may have changed."""
    plan, last = turn.form(request).plan, last_request(turn)
    key = plan.first_key
    if not last or plan.outcome.type not in ("change", "cancel") or key not in plan.reads or not reading.points_back:
        return
    spoken_of = request.wishes.get(key, Wish()).turn != INHERITED or names_its_person(turn, request)
    if not spoken_of and key not in request.found and (id := last.made.get(str(plan.fields[key].target))):
        request.wishes[key] = Wish(ids=[id])


def names_its_person(turn: Turn, request: Request) -> bool:
    """Whether it was itself told who on the books it is for."""
    own = (key for key, wish in request.wishes.items() if wish.turn != INHERITED and (wish.words or wish.traits))
    return any(_is_on_the_books(turn, request, key) for key in own)


def follow_on(earlier: Request, request: Request, key: str) -> bool:
    """Wish for the first free time after the one that the earlier request took, if it took one."""
    taken = earlier.wishes[key].when if key in earlier.wishes else None
    if taken and taken.times:
        request.forget(key)
        request.wish(key).when = When(taken.days, hours=((shifted(taken.times[0], 1), MIDNIGHT),), prefer="earliest")
    return bool(taken and taken.times)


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


def keep_only_what_stands(turn: Turn, source: Request, request: Request) -> None:
    """Once it is known which thing is meant, what it was to become must not be used to look for it."""
    key = turn.form(request).plan.first_key
    if (held := source.found.get(key)) and held.chosen and source.outcome != request.outcome:
        people = {other: wish for other, wish in request.wishes.items() if _is_on_the_books(turn, request, other)}
        request.wishes = people | {key: Wish(ids=[entity.id for entity in held.entities])}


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


def keep_together(turn: Turn, later: Request, request: Request, chosen: Mapping[str, tuple[Entity, ...]]) -> None:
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
    if form.plan.outcome.type in ("change", "cancel") and names_its_person(turn, request):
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
