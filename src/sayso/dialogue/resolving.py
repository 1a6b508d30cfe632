"""Works out which catalog entities a request's wishes come down to, and says when they cannot all be met."""

from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from typing import Any

from sayso.catalog.entity import Entity
from sayso.catalog.index import values_of
from sayso.catalog.narrowing import Pools, narrow
from sayso.dialogue.acts import Shown, Value
from sayso.dialogue.portraits import portrait, shown
from sayso.dialogue.state import INHERITED, Request, Wish
from sayso.dialogue.turn import Turn
from sayso.matching.names import NameIndex
from sayso.operations.plan import Plan
from sayso.schema.models import Schema


@dataclass(slots=True)
class Pursuit:
    """One request, as far as it can be resolved in this turn."""

    turn: Turn
    request: Request
    plan: Plan
    pools: Pools = field(default_factory=dict)
    """By key: the catalog ids that are still possible."""
    doubted: set[str] = field(default_factory=set)
    """Keys whose name only nearly matched."""
    chosen: dict[str, tuple[Entity, ...]] = field(default_factory=dict)
    implied: dict[str, str] = field(default_factory=dict)
    """By dimension: the ids that chosen entities link to."""
    wire: dict[str, Any] = field(default_factory=dict)
    """The values of the other fields."""

    def dimension(self, key: str) -> str:
        declared = self.plan.fields.get(key)
        return declared.target if declared and declared.target else key

    def label(self, key: str) -> str:
        """What the person would call it."""
        declared = self.plan.fields.get(key)
        if declared and (declared.label or declared.dimension or not declared.target):
            return declared.title
        return self.turn.scene.schema.dimension[key].title

    def wish(self, key: str) -> Wish:
        return self.request.wishes.get(key) or _NO_WISH

    def is_read(self, key: str) -> bool:
        """Whether its entity has to come from a read: it is produced, and nothing in the catalog was named."""
        return key in self.plan.reads and self.pools.get(key) is None

    def resolved(self) -> dict[str, Any]:
        fields = self.plan.fields
        ids = {key: [e.id for e in found] if fields[key].many else found[0].id for key, found in self.chosen.items()}
        return ids | self.wire


_NO_WISH = Wish()


def links_of(entity: Entity, schema: Schema) -> dict[str, str]:
    """The ids that its fields point to, by dimension."""
    declared = schema.dimension.get(entity.type)
    targets = {field.key: field.target for field in declared.fields if field.target} if declared else {}
    links = {targets.get(key, key): id for key, id in entity.fields.items() if isinstance(id, str)}
    return {dimension: id for dimension, id in links.items() if dimension in schema.dimension}


def named(names: NameIndex, words: str, careful: bool) -> tuple[Set[str], bool]:
    """The ids that the words fit, and whether that is only a guess. Among people on the books, care is taken."""
    match = names.find(words)
    return match.ids if careful else match.whole or match.ids, match.near or (careful and match.nickname)


def having(entities: Iterable[Entity], key: str, accepted: list[Any]) -> list[Entity]:
    return [entity for entity in entities if any(value in accepted for value in values_of(entity.fields, key))]


def settle(pursuit: Pursuit) -> None:
    """Fill in `pools`, and `chosen` wherever just one entity is left."""
    view, plan, request = pursuit.turn.scene.view, pursuit.plan, pursuit.request
    keys = [key for key, field in plan.fields.items() if field.target and view.entities(field.target)]
    filters = [key for key in request.wishes if key not in plan.fields and view.entities(key)]
    wished = {key: ids for key in (*keys, *filters) if (ids := _wished(pursuit, key)) is not None}
    open_keys = [key for key in keys if plan.fields[key].required and key not in plan.reads]
    pools = _narrowed(pursuit, wished, open_keys)
    if not all(ids is None or ids for ids in pools.values()):
        pools = _give_way(pursuit, wished, open_keys)
    pursuit.pools = pools
    for key in keys:
        ids, wish = pools.get(key), pursuit.wish(key)
        if key in plan.reads and ids is None:
            continue
        if ids is None and plan.fields[key].required:
            ids = view.entities(pursuit.dimension(key)).keys()
        scoped = bool(view.schema.dimension[pursuit.dimension(key)].scopes)
        sure = key not in pursuit.doubted and not wish.ask and (key in wished or not scoped)
        if ids and sure and (len(ids) == 1 or (plan.fields[key].many and (wish.ids or wish.anyone))):
            pursuit.chosen[key] = tuple(
                entity for id in sorted(ids) if (entity := view.get(pursuit.dimension(key), id))
            )
        else:
            pursuit.chosen.pop(key, None)


def _wished(pursuit: Pursuit, key: str) -> Set[str] | None:
    """The ids that fit what was said about this key alone; None if nothing was."""
    turn, view, wish, dimension = pursuit.turn, pursuit.turn.scene.view, pursuit.wish(key), pursuit.dimension(key)
    entities = view.entities(dimension)
    ids: Set[str] | None = None
    if wish.ids:
        ids = {id for id in wish.ids if id in entities} or None
        if ids is None and key not in pursuit.plan.reads:
            turn.say("gone", label=view.schema.dimension[dimension].title)
            pursuit.request.wishes[key] = Wish(ask=True)
        return ids
    if wish.words:
        ids, guessed = named(view.names(dimension), wish.words, bool(view.schema.dimension[dimension].scopes))
        if guessed:
            pursuit.doubted.add(key)
        if not ids:
            if key not in pursuit.plan.reads:
                turn.say("not_found", label=view.schema.dimension[dimension].title, words=wish.words)
                pursuit.request.wishes[key] = Wish(ask=True)
            return None
    elif key in pursuit.plan.reads and not (wish.traits and view.schema.dimension[dimension].scopes):
        return None
    ids = _with_traits(pursuit, key, ids)
    if wish.excluded:
        ids = (entities.keys() if ids is None else ids) - set(wish.excluded)
    implied = pursuit.implied.get(dimension)
    return {implied} if implied and implied in entities and (ids is None or implied in ids) else ids


def _with_traits(pursuit: Pursuit, key: str, ids: Set[str] | None) -> Set[str] | None:
    view, wish, dimension = pursuit.turn.scene.view, pursuit.wish(key), pursuit.dimension(key)
    for name, accepted in list(wish.traits.items()):
        holders = view.holders(dimension, name)
        fitting = set[str]().union(*(holders.get(value, ()) for value in accepted))
        narrower: Set[str] = fitting if ids is None else fitting & ids
        if not narrower:
            no_such_trait(pursuit, key, name)
        ids = narrower or ids
    # What was said for the search also tells namesakes apart, but never overrules a name.
    for name, value in searched_for(pursuit, key).items():
        if ids and (narrower := ids & view.holders(dimension, name).get(value, set())):
            ids = narrower
    return ids


def no_such_trait(pursuit: Pursuit, key: str, name: str) -> None:
    wish, dimension = pursuit.request.wish(key), pursuit.turn.scene.schema.dimension[pursuit.dimension(key)]
    value, trait = wish.traits.pop(name)[0], dimension.field[name]
    wish.ask = True
    pursuit.turn.say("no_such_trait", label=wish.words or dimension.title, field=trait.title, value=shown(trait, value))


def searched_for(pursuit: Pursuit, key: str) -> dict[str, Any]:
    read = pursuit.plan.reads.get(key)
    return {name: value for name, value in pursuit.wire.items() if name in read.field} if read else {}


def _narrowed(pursuit: Pursuit, wished: dict[str, Set[str]], open_keys: list[str]) -> Pools:
    pools: Pools = {**dict.fromkeys(open_keys), **wished}
    # A relationship cannot say which of two keys of one dimension it means.
    count = Counter(map(pursuit.dimension, pools))
    joined = {pursuit.dimension(key): key for key in pools if count[pursuit.dimension(key)] == 1}
    if len(joined) < 2 or not wished:
        return pools
    filters = [dimension for dimension, key in joined.items() if key not in pursuit.plan.fields]
    narrowed = narrow(pursuit.turn.scene.view, {dimension: pools[key] for dimension, key in joined.items()}, filters)
    return pools | {joined[dimension]: ids for dimension, ids in narrowed.items()}


def _give_way(pursuit: Pursuit, wished: dict[str, Set[str]], open_keys: list[str]) -> Pools:
    """Keep the newest wishes, and drop each older one that they rule out."""
    kept: dict[str, Set[str]] = {}
    for key in sorted(wished, key=lambda key: -pursuit.wish(key).turn):
        if all(ids is None or ids for ids in _narrowed(pursuit, kept | {key: wished[key]}, open_keys).values()):
            kept[key] = wished[key]
            continue
        wish = pursuit.wish(key)
        pursuit.implied.pop(pursuit.dimension(key), None)
        pursuit.doubted.discard(key)
        stale_filter = key not in pursuit.plan.fields and wish.turn < pursuit.turn.state.turn
        if wish.turn == INHERITED or stale_filter:
            pursuit.request.wishes.pop(key, None)
            continue
        culprits = [
            k
            for k in kept
            if not all(i is None or i for i in _narrowed(pursuit, {k: kept[k], key: wished[key]}, open_keys).values())
        ]
        others = [_called(pursuit, other, kept[other]) for other in culprits or kept]
        if wish.names_one or wish.traits:
            pursuit.turn.say(
                "clash" if others else "unavailable", one=_called(pursuit, key, wished[key]), others=others
            )
        else:
            pursuit.turn.say("no_others", label=pursuit.turn.scene.schema.dimension[pursuit.dimension(key)].title)
        pursuit.request.wishes[key] = Wish(ask=True)
    return _narrowed(pursuit, kept, open_keys)


def _called(pursuit: Pursuit, key: str, ids: Set[str]) -> Shown:
    scene, dimension = pursuit.turn.scene, pursuit.dimension(key)
    entity = scene.view.get(dimension, next(iter(ids))) if len(ids) == 1 else None
    return (
        portrait(entity, scene)
        if entity
        else Value("text", pursuit.wish(key).words or f"that {scene.schema.dimension[dimension].title}")
    )
