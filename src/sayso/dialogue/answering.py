"""Answers a side question from the catalog or answers.md, or says that it cannot."""

from collections.abc import Set

from sayso.catalog.entity import Entity
from sayso.catalog.index import values_of
from sayso.catalog.narrowing import narrow
from sayso.dialogue.portraits import portrait, shown
from sayso.dialogue.resolving import named
from sayso.dialogue.turn import Turn
from sayso.language.reading import Inquire
from sayso.matching.words import words

MOST_DESCRIBED, MOST_LISTED = 6, 15
_PHRASED = frozenset({"price", "price_from", "address", "duration", "hours"})  # with a template of their own


def answer(turn: Turn, question: Inquire) -> None:
    state = turn.state
    mentioned: dict[str, Set[str]] = {}
    for name in question.names:
        dimension, _, trait = name.key.partition(".")
        if (
            ids := _of_sort(turn, dimension, trait, name.words)
            if trait
            else named(turn.scene, dimension, name.words)[0]
        ):
            earlier = mentioned.get(dimension, ids)
            mentioned[dimension] = earlier & ids or earlier | ids  # two words of one name, or two names
    if not turn.progressed:  # otherwise this is the message's second question, and adds to the first
        state.inquired, state.topic = [], {}
    state.inquired += question.fields
    for dimension, ids in mentioned.items():
        _note_topic(turn, dimension, ids)
    specific = bool(mentioned) or not question.heading
    turn.progressed = (
        (specific and _tell_fields(turn, question, mentioned))
        or _tell_written_answer(turn, question)
        or _tell_links(turn, question, mentioned)
        or _tell_the_time_chosen(turn, question)
    )
    if not turn.progressed:
        turn.move.understood = False
        turn.say("dont_know")


def _note_topic(turn: Turn, dimension: str, ids: Set[str]) -> None:
    if len(ids) == 1 and not turn.scene.schema.dimension[dimension].scopes:
        turn.state.topic[dimension] = turn.state.recent[dimension] = min(ids)


def _of_sort(turn: Turn, dimension: str, key: str, words: str) -> Set[str]:
    view = turn.scene.view
    values = turn.scene.lexicon.values(key, view).find(words, of_things=True).ids
    return {id for value in values for id in view.holders(dimension, key).get(value, ())}


def _tell_the_time_chosen(turn: Turn, question: Inquire) -> bool:
    chosen = [held.entities[0] for held in turn.request.found.values() if held.chosen] if turn.request else []
    times = [entity for entity in chosen if entity.is_free_time]
    if times and not {"time", "when", "day", "date"}.isdisjoint(words(question.words)):
        turn.say("so_far", one=portrait(times[-1], turn.scene))
        return True
    return False


def _tell_written_answer(turn: Turn, question: Inquire) -> bool:
    if text := turn.scene.answers.get(question.heading or ""):
        turn.say("verbatim", text=text)
    return bool(text)


def _tell_fields(turn: Turn, question: Inquire, mentioned: dict[str, Set[str]]) -> bool:
    scene, told = turn.scene, False
    owners = [d.id for d in scene.schema.dimensions if any(f.key in question.fields for f in scene.view.fields(d.id))]
    owners.sort(key=lambda id: scene.lexicon.kind_of(id, scene.view) != "places")  # "when do you close?"
    for dimension in [owner for owner in owners if owner in mentioned] or owners:
        subjects = _subjects(turn, dimension, mentioned)
        fields = [field for field in scene.view.fields(dimension) if field.key in question.fields and not field.target]
        subjects = _cheapest(subjects) if "cheapest" in words(question.words) else subjects
        _note_topic(turn, dimension, {entity.id for entity in subjects})
        for entity in subjects[:MOST_DESCRIBED]:
            for field in fields:
                if values := values_of(entity.fields, field.key):
                    turn.say(
                        f"fact_{field.key}" if field.key in _PHRASED else "fact",
                        one=portrait(entity, scene),
                        label=field.title,
                        values=[shown(field, v) for v in values],
                    )
                    told = True
        if told and len(subjects) > MOST_DESCRIBED:
            turn.say("more_facts", label=scene.schema.dimension[dimension].title)
        if told:
            break
    return told


def _cheapest(subjects: list[Entity]) -> list[Entity]:
    prices = {e.id: price for e in subjects if isinstance(price := e.fields.get("price"), int | float)}
    return [entity for entity in subjects if prices and prices.get(entity.id) == min(prices.values())] or subjects


def _subjects(turn: Turn, dimension: str, mentioned: dict[str, Set[str]]) -> list[Entity]:
    """Those named; or else those that go with what was named, or with what the conversation is about."""
    view, state = turn.scene.view, turn.state
    ids: Set[str] | None = mentioned.get(dimension)
    if ids is None and mentioned:
        ids = narrow(view, {**mentioned, dimension: None}, mentioned)[dimension]
    if ids is None and dimension in state.recent:
        ids = {state.recent[dimension]}
    if ids is None and state.listed.get(dimension):
        ids = set(state.listed[dimension])
    if ids is None and view.schema.dimension[dimension].scopes:
        return []
    if ids is None:
        around = {other: {id} for other, id in state.recent.items()}
        ids = narrow(view, {**around, dimension: None}, around)[dimension] or view.entities(dimension).keys()
    return sorted(
        (e for id in ids if len(ids) < 200 and (e := view.get(dimension, id))), key=lambda entity: entity.name
    )


def _tell_links(turn: Turn, question: Inquire, mentioned: dict[str, Set[str]]) -> bool:
    scene, view = turn.scene, turn.scene.view
    names = [
        portrait(entity, scene)
        for dimension, ids in mentioned.items()
        if len(ids) == 1 and dimension != question.dimension and (entity := view.get(dimension, min(ids)))
    ]
    if question.dimension is None:
        joined = any(len(view.joined_by(link) & mentioned.keys()) > 1 for link in scene.schema.relationships)
        if joined and len(names) > 1:
            turn.say(
                "linked" if all(narrow(view, dict(mentioned), mentioned).values()) else "clash",
                one=names[0],
                others=names[1:],
            )
        return joined and len(names) > 1
    pool = narrow(view, {question.dimension: None, **mentioned}, mentioned)[question.dimension]
    ids = view.entities(question.dimension).keys() if pool is None else pool
    label, entities = scene.schema.dimension[question.dimension].title, view.entities(question.dimension)
    found = (
        [portrait(entities[id], scene) for id in sorted(ids, key=lambda id: entities[id].name)[:MOST_LISTED]]
        if len(ids) < 5_000
        else []
    )
    _note_topic(turn, question.dimension, ids)
    if 1 < len(ids) <= MOST_LISTED:
        turn.state.listed = {question.dimension: sorted(ids)}
        turn.state.recent.pop(question.dimension, None)
    if not ids:
        turn.say("none_found", label=label)
    else:
        turn.say("listing_for" if names and pool is not None else "listing", label=label, found=found, others=names)
    if len(ids) > len(found):
        turn.say("and_more", count=len(ids) - len(found))
    return True
