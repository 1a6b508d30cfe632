"""Finds an entity by running the read that produces it, and chooses among what comes back."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice, product
from typing import Any

from sayso.catalog.entity import Entity
from sayso.catalog.events import canonical
from sayso.catalog.narrowing import narrow
from sayso.dialogue import times
from sayso.dialogue.acts import Say
from sayso.dialogue.asking import ask_among
from sayso.dialogue.events import Read, Steps
from sayso.dialogue.resolving import Pursuit, having, named, no_such_trait
from sayso.dialogue.state import Choice, Finding
from sayso.dialogue.turn import PERSON, Offer, signal
from sayso.dialogue.wishing import at
from sayso.language.when import When
from sayso.matching.names import NameIndex
from sayso.matching.words import stem, words
from sayso.operations.result import Result
from sayso.schema.models import Field, Outcome

MOST_CANDIDATES, MOST_DAYS, MOST_READS = 12, 7, 28
MOST_KEPT = 40  # a longer list is read again, so that the state stays small
FRESH, HELD = timedelta(minutes=5), timedelta(hours=1)


def day_field(pursuit: Pursuit, key: str) -> Field | None:
    """The read's own field for the day, which what is said about the time fills."""
    if not pursuit.plan.is_timed(key, pursuit.turn.scene.schema):
        return None
    return next((f for f in pursuit.plan.reads[key].fields if f.type in ("date", "period") and not f.looks_back), None)


def find(pursuit: Pursuit, key: str) -> Steps[bool]:
    """Choose the key's entity, or else ask. The read's required fields are resolved by now."""
    turn, request = pursuit.turn, pursuit.request
    reads = reads_for(pursuit, key, pursuit.wish(key).when)
    basis = canonical([read.parameters for read in reads])
    held = request.found.get(key)
    if held and held.basis in (None, basis) and abs(turn.scene.now - held.at) < (HELD if held.chosen else FRESH):
        if held.chosen:
            return _take(pursuit, key, held.entities, basis, held.at)
        entities: list[Entity] | None = held.entities
    else:
        request.found.pop(key, None)
        entities = yield from run(pursuit, key, reads)
        if entities and len(entities) <= MOST_KEPT:
            request.found[key] = Finding(basis=basis, at=turn.scene.now, entities=entities)
    if entities is None:
        return False
    chosen = yield from _choose(pursuit, key, entities)
    return bool(chosen) and _take(pursuit, key, chosen, basis, turn.scene.now)


def _take(pursuit: Pursuit, key: str, entities: list[Entity], basis: str, since: datetime) -> bool:
    pursuit.request.found[key] = Finding(basis=basis, at=since, entities=entities, chosen=True)
    pursuit.chosen[key] = tuple(entities)
    if len(entities) == 1 and not entities[0].name and (start := entities[0].start(pursuit.turn.scene.now.tzinfo)):
        # If something else changes, the same time is looked for again.
        wish = pursuit.request.wish(key)
        if day_field(pursuit, key) is None or (wish.when and wish.when.days == at(start).days):
            wish.when = at(start)
    return True


def reads_for(pursuit: Pursuit, key: str, when: When | None) -> list[Read]:
    """One read, or one for each candidate of an "anyone" and each day that the read must be given singly."""
    read = pursuit.plan.reads[key]
    given = {name: value for name, value in pursuit.resolved().items() if name in read.field}
    entities = {name: found for name, found in pursuit.chosen.items() if name in read.field}
    combinations = product(_tried(pursuit, read), _days(pursuit, day_field(pursuit, key), when))
    return [
        Read(read.id, given | {name: found[0].id for name, found in tried.items()} | day, entities | tried)
        for tried, day in islice(combinations, MOST_READS)
    ]


def _tried(pursuit: Pursuit, read: Outcome) -> Iterator[dict[str, tuple[Entity, ...]]]:
    view = pursuit.turn.scene.view
    keys = [
        f.key
        for f in read.fields
        if f.target
        and f.key not in pursuit.chosen
        and pursuit.wish(f.key).anyone
        and (f.required or pursuit.wish(f.key).excluded)
    ]
    pools = [sorted(islice(pursuit.pools.get(key) or view.entities(pursuit.dimension(key)), 200)) for key in keys]
    fixed = {pursuit.dimension(key): {found[0].id} for key, found in pursuit.chosen.items() if key in pursuit.pools}
    possible = (
        ids
        for ids in islice(product(*pools), 2_000)
        if len(keys) < 2
        or all(
            narrow(view, {**fixed, **{pursuit.dimension(k): {id} for k, id in zip(keys, ids, strict=True)}}).values()
        )
    )
    for ids in islice(possible, MOST_CANDIDATES):
        yield {
            key: (entity,)
            for key, id in zip(keys, ids, strict=True)
            if (entity := view.get(pursuit.dimension(key), id))
        }


def _days(pursuit: Pursuit, field: Field | None, when: When | None) -> list[dict[str, Any]]:
    now = pursuit.turn.scene.now
    if field is None:
        return [{}]
    if not (when and when.days):
        if not field.required and field.default is None:
            return [{}]
        if not (when and (when.weekdays or when.prefer or when.anytime)) and field.default:
            first = now.date() if field.default == "today" else date.fromisoformat(str(field.default))
            when = When(days=(first, first))
        else:
            when = When(
                days=(now.date(), now.date() + timedelta(MOST_DAYS - 1)), weekdays=when.weekdays if when else ()
            )
    days = when.admitted_days() or [now.date()]
    if field.type == "period":
        start, end = (datetime.combine(day, time(), now.tzinfo) for day in (days[0], days[-1] + timedelta(1)))
        return [{field.key: {"start": start.isoformat(), "end": end.isoformat()}}]
    if len(days) > 1 and not field.required:
        return [{}]
    return [{field.key: day.isoformat()} for day in ([d for d in days if d >= now.date()] or days)[:MOST_DAYS]]


def run(pursuit: Pursuit, key: str, reads: list[Read]) -> Steps[list[Entity] | None]:
    """What the reads produced, each marked with whom it was found for. None if that could not be learnt."""
    results: list[Result] = yield reads
    answered = [(read, result) for read, result in zip(reads, results, strict=True) if result.status == "succeeded"]
    if len(answered) < len(reads) and not any(result.entities for _, result in answered):
        report_failure(pursuit, next(result for result in results if result.status != "succeeded"))
        return None
    found = []
    for read, result in answered:
        tried = {tried[0].type: tried[0].id for name, tried in read.entities.items() if name not in pursuit.chosen}
        found += [
            Entity(e.type, e.id, tried | e.fields) if tried else e
            for e in result.entities
            if e.type == pursuit.dimension(key)
        ]
    return found


def report_failure(pursuit: Pursuit, result: Result) -> None:
    turn = pursuit.turn
    missing = [key for key in result.data.get("missing") or () if key in pursuit.plan.fields]
    if result.message:
        turn.say("verbatim", text=result.message)
    if result.status == "needs_input" and set(missing) - set(pursuit.request.wanted):
        for key in missing:
            pursuit.request.forget(key)
        pursuit.request.wanted += missing
        return
    turn.say("denied" if result.status == "denied" else "read_failed")
    turn.ask("none")
    if result.status != "denied":
        turn.offer(signal("resume", "option_retry"), PERSON)


def matching(pursuit: Pursuit, key: str, entities: list[Entity]) -> list[Entity]:
    """Those that fit all that was said, apart from when. A wish that fits none is reported and dropped."""
    turn, wish = pursuit.turn, pursuit.wish(key)
    entities = [entity for entity in entities if entity.id not in wish.excluded]
    if earliest := pursuit.request.earliest:
        entities = [e for e in entities if e.name or (e.start(earliest.tzinfo) or earliest) >= earliest]
    if picked := [entity for entity in entities if entity.id in wish.ids]:
        return picked
    if wish.words and entities:
        entities = _by_name(pursuit, key, entities)
    for name, accepted in list(wish.traits.items()):
        if not (fitting := having(entities, name, accepted)) and entities:
            no_such_trait(pursuit, key, name)
        entities = fitting or entities
    for other, ids in pursuit.pools.items():
        dimension = pursuit.dimension(other)
        if (
            ids is not None
            and other not in pursuit.plan.reads[key].field
            and any(dimension in e.fields for e in entities)
        ):
            fitting = having(entities, dimension, list(ids))
            sought = pursuit.wish(other).names_one and not any(
                other in read.field for read in pursuit.plan.reads.values()
            )
            if not fitting and sought:
                turn.say(
                    "none_with",
                    label=turn.scene.schema.dimension[pursuit.dimension(key)].title,
                    words=pursuit.wish(other).words,
                )
                pursuit.request.forget(other)
                pursuit.request.wish(key).ask = True
            entities = fitting or entities
    unnameable = not wish.words and not turn.scene.view.entities(pursuit.dimension(key))
    return _hinted(entities, pursuit.request.hints) if unnameable else entities


def _by_name(pursuit: Pursuit, key: str, entities: list[Entity]) -> list[Entity]:
    names, wish = NameIndex(), pursuit.request.wish(key)
    for entity in entities:
        names.put(entity.id, [*entity.spellings, str(entity.fields.get("reference") or "")])
    ids, guessed = named(names, wish.words, careful=False)
    if guessed:
        pursuit.doubted.add(key)
    if not ids:
        pursuit.turn.say(
            "not_found", label=pursuit.turn.scene.schema.dimension[pursuit.dimension(key)].title, words=wish.words
        )
        wish.words, wish.ask = "", True
    return [entity for entity in entities if entity.id in ids] or entities


def _hinted(entities: list[Entity], hints: list[str]) -> list[Entity]:
    """Those whose names share most with the unexplained words: "close the printer one"."""
    wanted = set(map(stem, hints))
    if not wanted or not any(entity.name for entity in entities):
        return entities
    shared = [len(wanted & set(map(stem, words(f"{e.name} {e.fields.get('reference') or ''}")))) for e in entities]
    return [entity for entity, count in zip(entities, shared, strict=True) if count == max(shared)]


def _choose(pursuit: Pursuit, key: str, entities: list[Entity]) -> Steps[list[Entity]]:
    turn, field = pursuit.turn, pursuit.plan.fields[key]
    candidates = matching(pursuit, key, entities)
    wish, browsing = pursuit.wish(key), key == pursuit.plan.product
    timed = times.in_order(pursuit, candidates)
    if timed or (not candidates and _wants_a_time(pursuit, key)):
        fitting = timed if any(entity.id in wish.ids for entity in candidates) else times.admitted(timed, wish.when)
        if not fitting:
            yield from _offer_instead(pursuit, key, timed)
            return []
        candidates = [entity for _, entity in fitting]
    if not candidates:
        turn.say("none_found", label=turn.scene.schema.dimension[pursuit.dimension(key)].title)
        turn.ask("none")
        return []
    if field.many and not wish.ask:
        return candidates
    pointed = (
        wish.names_one
        or wish.anyone
        or bool(wish.when and wish.when.times and pursuit.turn.asked and pursuit.turn.asked.key == key)
    )
    if (
        (len(candidates) == 1 or wish.anyone)
        and not wish.ask
        and key not in pursuit.doubted
        and (pointed or not browsing)
    ):
        return candidates[:1]
    if timed:
        times.ask_for_time(pursuit, key, fitting)
    else:
        ask_among(pursuit, key, candidates, produced=True)
    return []


def _wants_a_time(pursuit: Pursuit, key: str) -> bool:
    """With nothing found there is no entity to tell by, but a free time is what a booking ends with."""
    plan = pursuit.plan
    timed = [other for other in plan.reads if plan.is_timed(other, pursuit.turn.scene.schema)]
    amended = plan.outcome.type == "cancel" or (plan.outcome.type == "change" and key == next(iter(plan.fields)))
    return (
        key in timed
        and not amended
        and (
            plan.outcome.type in ("book", "reserve", "change")
            or bool(plan.sequel)
            or day_field(pursuit, key) is not None
        )
    )


def _offer_instead(pursuit: Pursuit, key: str, timed: list[times.Timed]) -> Steps[None]:
    when, field = pursuit.wish(key).when, day_field(pursuit, key)
    if field and when and when.days and len(timed) < 2:
        after = max(when.days[1] + timedelta(1), pursuit.turn.scene.now.date())
        wider = When(days=(after, after + timedelta(MOST_DAYS - 1))) if field.required or field.default else None
        later = yield from run(pursuit, key, reads_for(pursuit, key, wider))
        if later is None:
            return
        timed = times.in_order(pursuit, [*(entity for _, entity in timed), *matching(pursuit, key, later)])
    times.offer_nearest(pursuit, key, timed, list(_others(pursuit, key)) if _wants_a_time(pursuit, key) else [])


def _others(pursuit: Pursuit, key: str) -> Iterator[Offer]:
    """Other people and other places, where there are any that go with the rest."""
    scene = pursuit.turn.scene
    fixed = {pursuit.dimension(k): {found[0].id} for k, found in pursuit.chosen.items() if k in pursuit.pools}
    for other in pursuit.plan.reads[key].field.keys() & pursuit.chosen.keys() & pursuit.pools.keys():
        dimension = scene.schema.dimension[pursuit.dimension(other)]
        kind = scene.lexicon.kind_of(dimension.id, scene.view)
        if dimension.scopes or kind is None:
            continue
        # Another place may well mean another person.
        rest = {
            d: ids
            for d, ids in fixed.items()
            if d != dimension.id and not (kind == "places" and scene.lexicon.kind_of(d, scene.view))
        }
        pool = narrow(scene.view, {**rest, dimension.id: None})[dimension.id]
        if len(scene.view.entities(dimension.id) if pool is None else pool) > 1:
            choice = Choice(action="other", key=other, value=[pursuit.chosen[other][0].id])
            yield Offer(choice, Say("option_other", {"label": dimension.title}))
