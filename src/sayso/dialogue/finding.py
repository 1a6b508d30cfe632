"""Finds an entity by running the read that produces it, and chooses among what comes back."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from sayso.catalog.digests import digest
from sayso.catalog.entity import Entity
from sayso.catalog.narrowing import narrow
from sayso.dialogue import agenda, times
from sayso.dialogue.acts import Say
from sayso.dialogue.asking import ask_among
from sayso.dialogue.events import Read, Steps
from sayso.dialogue.pursuit import Pursuit
from sayso.dialogue.reads import reads_for, run, week_from
from sayso.dialogue.sifting import sift
from sayso.dialogue.state import Choice, Finding
from sayso.dialogue.turn import Offer
from sayso.dialogue.wishing import at
from sayso.language.when import When

MOST_KEPT = 40  # a longer list is read again, so that the state stays small
FRESH, HELD = timedelta(minutes=5), timedelta(hours=1)  # how long a list stands, and how long a choice from it


def find(pursuit: Pursuit, key: str) -> Steps[bool]:
    """Choose the key's entity, or else ask. The read's required fields are resolved by now."""
    found, now = pursuit.request.found, pursuit.scene.now
    reads = reads_for(pursuit, key, pursuit.wish(key).when)
    held, basis = found.get(key), _basis(reads)
    if held and (held.basis not in (None, basis) or abs(now - held.at) > (HELD if held.chosen else FRESH)):
        held = None
        del found[key]
    if held and held.chosen:
        return _take(pursuit, key, held.entities, held.at)
    entities = held.entities if held else (yield from run(pursuit, key, reads))
    if entities is None:
        return False
    if not held and 0 < len(entities) <= MOST_KEPT:
        found[key] = Finding(basis=basis, at=now, entities=entities)
    chosen = yield from _choose(pursuit, key, sift(pursuit, key, entities))
    return bool(chosen) and _take(pursuit, key, chosen, now)


def _basis(reads: list[Read]) -> str:
    return digest([read.parameters for read in reads], 8)


def _take(pursuit: Pursuit, key: str, entities: list[Entity], since: datetime) -> bool:
    if entities[0].is_free_time and (start := entities[0].start(pursuit.scene.now.tzinfo)):
        wish = pursuit.request.wish(key)
        wish.when, wish.offered = at(start), None  # so that if something else changes, the same time is sought
    basis = _basis(reads_for(pursuit, key, pursuit.wish(key).when))
    pursuit.request.found[key] = Finding(basis=basis, at=since, entities=entities, chosen=True)
    pursuit.chosen[key] = tuple(entities)
    return True


def _choose(pursuit: Pursuit, key: str, candidates: list[Entity]) -> Steps[list[Entity]]:
    wish, timed = pursuit.wish(key), times.in_order(pursuit, candidates)
    fitting = timed if any(entity.id in wish.ids for entity in candidates) else times.admitted(timed, wish.when)
    if not fitting and (timed or (not candidates and _seeks_a_free_time(pursuit, key))):
        yield from _offer_instead(pursuit, key, timed)
        return []
    if wish.offered:
        wish.offered = None  # what was wished for can be had after all
    if pursuit.request.asks_who and key == pursuit.plan.product and wish.when:
        fitting = times.with_whom(pursuit, candidates, fitting)
    candidates = [entity for _, entity in fitting] or candidates
    if not candidates:
        _report_none(pursuit, key)
    elif pursuit.plan.fields[key].many and not wish.ask:
        return candidates
    elif _is_decided(pursuit, key, candidates):
        return candidates[:1]
    elif fitting:
        times.ask_for_time(pursuit, key, fitting)
    else:
        ask_among(pursuit, key, candidates, produced=True)
    return []


def _is_decided(pursuit: Pursuit, key: str, candidates: list[Entity]) -> bool:
    """The only one left is taken, unless the person is still just looking."""
    wish, asked = pursuit.wish(key), pursuit.turn.asked
    if wish.ask or key in pursuit.doubted or (len(candidates) > 1 and not wish.anyone):
        return False
    names_the_hour = wish.when and (wish.when.times or wish.when.prefer) and asked and asked.key == key
    return bool(key != pursuit.plan.product or wish.names_one or wish.anyone or names_the_hour)


def _report_none(pursuit: Pursuit, key: str) -> None:
    """A search stays open, to be tried with other values. With nothing to vary, the request is over."""
    pursuit.turn.say("none_found", label=pursuit.dimension(key).title)
    pursuit.turn.ask("none")
    if pursuit.plan.outcome.type in ("change", "cancel") or not pursuit.plan.reads[key].fields:
        agenda.stop(pursuit.turn, pursuit.request)


def _seeks_a_free_time(pursuit: Pursuit, key: str) -> bool:
    """With nothing found there is no entity to tell by. What the outcome is for decides."""
    plan = pursuit.plan
    if not plan.is_timed(key, pursuit.view.schema) or plan.outcome.type == "cancel" or pursuit.plan.is_standing(key):
        return False
    return plan.outcome.type in ("book", "reserve", "change") or bool(plan.sequel or pursuit.day_field(key))


def _offer_instead(pursuit: Pursuit, key: str, timed: list[times.Timed]) -> Steps[None]:
    when, field = pursuit.wish(key).when, pursuit.day_field(key)
    if field and when and when.days and len(timed) < 2:
        after = max(when.days[1] + timedelta(1), pursuit.scene.now.date())
        wider = When(days=week_from(after)) if field.required or field.default else None
        later = yield from run(pursuit, key, reads_for(pursuit, key, wider))
        if later is None:
            return
        timed = times.in_order(pursuit, [*(entity for _, entity in timed), *sift(pursuit, key, later)])
    if _seeks_a_free_time(pursuit, key):
        times.offer_nearest(pursuit, key, timed, list(_others(pursuit, key)))
    elif timed:
        times.offer_nearest(pursuit, key, timed, [])
    else:
        _report_none(pursuit, key)


def _others(pursuit: Pursuit, key: str) -> Iterator[Offer]:
    """Other people and other places, where there are any that go with the rest."""
    view, kind_of = pursuit.view, pursuit.scene.lexicon.kind_of
    for other in (k for k in pursuit.plan.reads[key].field if k in pursuit.chosen and k in pursuit.pools):
        dimension = pursuit.dimension(other)
        if dimension.scopes or not (kind := kind_of(dimension.id, view)):
            continue
        # Another place may well mean another person.
        staying = {d: ids for d, ids in pursuit.fixed_pools().items() if kind != "places" or not kind_of(d, view)}
        pool = narrow(view, staying | {dimension.id: None})[dimension.id]
        if len(view.entities(dimension.id) if pool is None else pool) > 1:
            choice = Choice(action="other", key=other, value=[pursuit.chosen[other][0].id])
            yield Offer(choice, Say("option_other", {"label": dimension.title}))
