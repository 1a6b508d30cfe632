"""Keeps, of the entities that a read produced, those that fit what the person said."""

from collections.abc import Iterable
from itertools import islice
from string import ascii_lowercase
from typing import Any

from sayso.catalog.entity import Entity
from sayso.catalog.index import values_of
from sayso.dialogue.portraits import prices
from sayso.dialogue.pursuit import Pursuit, links_of
from sayso.dialogue.resolving import named, no_such_trait
from sayso.language.english import CLASSES
from sayso.matching.names import NameIndex
from sayso.matching.words import stem, words


def sift(pursuit: Pursuit, key: str, entities: list[Entity]) -> list[Entity]:
    """By all that was said but when. A wish that fits none of them is reported and dropped."""
    wish = pursuit.wish(key)
    entities = [entity for entity in entities if entity.id not in wish.excluded]
    if earliest := pursuit.request.earliest:
        entities = [e for e in entities if not e.is_free_time or (e.start(earliest.tzinfo) or earliest) >= earliest]
    entities = [entity for entity in entities if not _changes_nothing(pursuit, entity)]
    if (picked := [entity for entity in entities if entity.id in wish.ids]) or not entities:
        return picked
    if wish.words and entities[0].is_free_time:
        pursuit.turn.say("unclear")
        pursuit.turn.move.understood, pursuit.request.wish(key).words = False, ""
    elif cheapest := _cheapest(pursuit, wish.words, entities):
        entities = cheapest
    elif wish.words:
        entities = _by_name(pursuit, key, entities)
    for name, accepted in list(wish.traits.items()):
        if not (fitting := _having(entities, name, accepted)):
            no_such_trait(pursuit, key, name)
        entities = fitting or entities
    entities = _by_links(pursuit, key, entities)
    unlisted = not wish.words and not pursuit.view.entities(pursuit.dimension(key).id)
    return _by_hints(pursuit, key, entities) if unlisted else entities


def _changes_nothing(pursuit: Pursuit, time: Entity) -> bool:
    """Whether a free time is just where the thing to be moved already stands."""
    standing = pursuit.chosen.get(pursuit.plan.first_key) if pursuit.plan.outcome.type == "change" else None
    zone, schema = pursuit.scene.now.tzinfo, pursuit.view.schema
    if not standing or not time.is_free_time or time.start(zone) != standing[0].start(zone):
        return False
    if any(
        standing[0].fields.get(key, value) != value for key, value in pursuit.wire.items() if isinstance(value, int)
    ):
        return False
    chosen = {found[0].type: found[0].id for found in pursuit.chosen.values()}
    now = chosen | links_of(time, schema)
    return all(now.get(dimension, id) == id for dimension, id in links_of(standing[0], schema).items())


def _cheapest(pursuit: Pursuit, said: str, entities: list[Entity]) -> list[Entity]:
    if not said or CLASSES["cheapest"].isdisjoint(words(said)):
        return []
    priced = [(price.wire, entity) for entity in entities for _, price in islice(prices(entity, pursuit.scene), 1)]
    lowest = min((amount for amount, _ in priced), default=None)
    return [entity for amount, entity in priced if amount == lowest]


def _having(entities: Iterable[Entity], key: str, accepted: Iterable[Any]) -> list[Entity]:
    wanted = set(accepted)
    return [entity for entity in entities if not wanted.isdisjoint(values_of(entity.fields, key))]


def _spellings(entity: Entity) -> list[str]:
    return [*entity.spellings, str(entity.fields.get("reference") or "")]


def _by_name(pursuit: Pursuit, key: str, entities: list[Entity]) -> list[Entity]:
    names, wish = NameIndex(), pursuit.request.wish(key)
    for entity in entities:
        names.put(entity.id, _spellings(entity))
    ids, guessed = named(pursuit.scene, pursuit.dimension(key).id, wish.words, among=names)
    pursuit.doubted |= {key} if guessed else set()
    if not ids:
        pursuit.turn.say("not_found", label=pursuit.dimension(key).title, words=wish.words)
        wish.words, wish.ask = "", True
    return [entity for entity in entities if entity.id in ids] or entities


def _by_links(pursuit: Pursuit, key: str, entities: list[Entity]) -> list[Entity]:
    """By the names that the read itself was not given."""
    reads = pursuit.plan.reads
    for other, ids in pursuit.pools.items():
        link = pursuit.dimension(other).id
        given = other in reads[key].field.keys() - pursuit.new_values(key) or other in pursuit.plan.outcome.any_of
        if ids is None or given or not any(link in entity.fields for entity in entities):
            continue
        fitting = _having(entities, link, ids)
        # At a move, a name that fits no booking is for the new time.
        if not fitting and pursuit.wish(other).names_one and not any(other in read.field for read in reads.values()):
            pursuit.turn.say("none_with", label=pursuit.dimension(key).title, words=pursuit.wish(other).words)
            pursuit.request.forget(other)
            pursuit.request.wish(key).ask = True
        entities = fitting or entities
    return entities


def _by_hints(pursuit: Pursuit, key: str, entities: list[Entity]) -> list[Entity]:
    """Those whose names share most with the request's other words: "close the printer one", "close 12"."""
    hints = pursuit.request.hints
    if not hints or entities[0].is_free_time or key == pursuit.plan.product:
        return entities
    wanted = set(map(stem, hints))
    shared = [len(wanted & _terms(entity)) for entity in entities]
    references = [hint for hint in hints if hint[-1].isdigit() and not hint.isdigit()]
    if references and not max(shared) and any("reference" in entity.fields for entity in entities):
        pursuit.turn.say("not_found", label=pursuit.dimension(key).title, words=references[0].upper())
        pursuit.request.hints, pursuit.request.wish(key).ask = [], True
    return [entity for entity, count in zip(entities, shared, strict=True) if count == max(shared)]


def _terms(entity: Entity) -> set[str]:
    said = words(" ".join(_spellings(entity)))
    return {*map(stem, said), *(word.lstrip(ascii_lowercase) for word in said)} - {""}
