"""Works out which catalog entities a request's wishes come down to, and says when they cannot all be met."""

from collections.abc import Set
from itertools import permutations

from sayso.catalog.narrowing import Pools, narrow
from sayso.dialogue.acts import Shown, Value
from sayso.dialogue.portraits import portrait, shown
from sayso.dialogue.pursuit import Pursuit
from sayso.dialogue.scene import Scene
from sayso.dialogue.state import INHERITED, Wish
from sayso.language.addresses import at_address
from sayso.matching.names import NameIndex

Wished = dict[str, Set[str]]


def named(scene: Scene, dimension: str, words: str, among: NameIndex | None = None) -> tuple[Set[str], bool]:
    """The ids that the words fit, and whether that is only a guess. Among people on the books, care is taken."""
    careful = scene.lexicon.is_on_the_books(dimension, scene.view)
    of_things = not careful and scene.lexicon.kind_of(dimension, scene.view) is None
    names = among or scene.view.names(dimension)
    match = names.find(words, of_things)
    if of_things and len(match.ids) > 1 and not match.whole:
        # "Guitar" is all of "Guitar lesson" among lessons, and only part of "Bass guitar lesson".
        fuller = names.find(f"{words} {scene.schema.dimension[dimension].title}", of_things)
        match = fuller if fuller.whole else match
    if (
        of_things
        and match.ids
        and not match.whole
        and not match.near
        and (others := names.ending_in(words) - match.ids)
    ):
        return match.ids | others, False  # "cut" is the end of one name, and a word of another
    if not match.ids and not among and (there := at_address(scene.view, dimension, words)):
        return there, False
    if not match.ids and of_things and len(words.split()) == 2:
        return next((ids for word in words.split() if (ids := names.find(word).ids)), set()), True
    return match.ids if careful else match.whole or match.ids, match.near or (careful and match.nickname)


def of_length(scene: Scene, dimension: str, words: str, minutes: int) -> Set[str]:
    """Those that the words fit, in whole or in part, and that last so long."""
    if not minutes or "duration" not in scene.schema.dimension[dimension].field:
        return set()
    fitting = scene.view.names(dimension).find(words, of_things=True).ids
    return fitting & scene.view.holders(dimension, "duration").get(minutes, set())


def settle(pursuit: Pursuit) -> None:
    """Fill in `pools`, and `chosen` wherever just one entity is left."""
    view, fields = pursuit.view, pursuit.plan.fields
    keys = [key for key, field in fields.items() if field.target and view.entities(field.target)]
    filters = [key for key in pursuit.request.wishes if key not in fields and view.entities(key)]
    wished = {key: ids for key in (*keys, *filters) if (ids := _wished(pursuit, key)) is not None}
    _keep_apart(pursuit, wished)
    pursuit.pools = _narrowed(pursuit, wished)
    if not _all_possible(pursuit.pools):
        pursuit.pools = _narrowed(pursuit, wished := _give_way(pursuit, wished))
    for key in (key for key in keys if not pursuit.is_read(key)):
        dimension = pursuit.dimension(key)
        settled = _settled(pursuit, key) if key in wished or not dimension.scopes else set()
        if chosen := tuple(entity for id in sorted(settled) if (entity := view.get(dimension.id, id))):
            pursuit.chosen[key] = chosen
        else:
            pursuit.chosen.pop(key, None)


def _keep_apart(pursuit: Pursuit, wished: Wished) -> None:
    """Of two keys of one dimension, what is settled for one is no candidate for the other."""
    for key, other in permutations(wished, 2):
        if len(wished[key]) > 1 == len(wished[other]) and pursuit.dimension(key) is pursuit.dimension(other):
            wished[key] = wished[key] - wished[other]


def _settled(pursuit: Pursuit, key: str) -> Set[str]:
    field, wish, ids = pursuit.plan.fields[key], pursuit.wish(key), pursuit.pools.get(key)
    if ids is None:
        ids = pursuit.view.entities(pursuit.dimension(key).id).keys() if field.required else set()
    complete = len(ids) == 1 or (field.many and (wish.ids or wish.anyone))
    return ids if complete and key not in pursuit.doubted and not wish.ask else set()


def _wished(pursuit: Pursuit, key: str) -> Set[str] | None:
    """The ids that fit what was said about this key alone; None if nothing was."""
    wish, dimension = pursuit.wish(key), pursuit.dimension(key)
    entities = pursuit.view.entities(dimension.id)
    ids: Set[str] | None = None
    if wish.ids:
        return entities.keys() & wish.ids or _missing(pursuit, key, "gone")
    if wish.words:
        ids, guessed = named(pursuit.scene, dimension.id, wish.words)
        pursuit.doubted |= {key} if guessed else set()
        if not ids:
            return _missing(pursuit, key, "not_found")
        ids = of_length(pursuit.scene, dimension.id, wish.words, pursuit.request.minutes) or ids
        ids = ids | _for_children(pursuit, dimension.id, wish.words) if pursuit.request.for_a_child else ids
    elif key in pursuit.plan.reads and not (wish.traits and dimension.scopes):
        return None
    ids = _with_traits(pursuit, key, ids)
    if wish.excluded:
        ids = (entities.keys() if ids is None else ids) - set(wish.excluded)
    implied = pursuit.implied.get(dimension.id, "")
    return {implied} if implied in entities and (ids is None or implied in ids) else ids


def _for_children(pursuit: Pursuit, dimension: str, said: str) -> Set[str]:
    """The children's kind of what was named: "Kids cut", for a cut."""
    names, ending = pursuit.view.names(dimension), said.casefold()
    return {
        id for id in names.kindred("kids") if any(ending.endswith(name[-1]) for name in names.spellings(id) if name)
    }


def _missing(pursuit: Pursuit, key: str, template: str) -> Set[str] | None:
    """The catalog lacks it. Unless a read may yet find it, say so and ask again."""
    if key not in pursuit.plan.reads:
        pursuit.turn.say(template, label=pursuit.dimension(key).title, words=pursuit.wish(key).words)
        pursuit.request.wishes[key] = Wish(ask=True)
    return None


def _with_traits(pursuit: Pursuit, key: str, ids: Set[str] | None) -> Set[str] | None:
    dimension, read = pursuit.dimension(key).id, pursuit.plan.reads.get(key)
    for name, accepted in list(pursuit.wish(key).traits.items()):
        holders = pursuit.view.holders(dimension, name)
        fitting: Set[str] = set[str]().union(*(holders.get(value, ()) for value in accepted))
        if not (narrower := fitting if ids is None else fitting & ids):
            no_such_trait(pursuit, key, name)
        ids = narrower or ids
    # What was said for the search also tells namesakes apart, but never overrules a name.
    for name in read.field.keys() & pursuit.wire.keys() if read and ids else ():
        holders = pursuit.view.holders(dimension, name)
        ids = (ids and holders and ids & holders.get(pursuit.wire[name], set())) or ids
    return ids


def no_such_trait(pursuit: Pursuit, key: str, name: str) -> None:
    wish, dimension = pursuit.request.wish(key), pursuit.dimension(key)
    value, trait = wish.traits.pop(name)[0], dimension.field[name]
    wish.ask = True
    template = "no_such_namesake" if wish.words else "no_such_trait"
    pursuit.turn.say(template, label=dimension.title, words=wish.words, field=trait.title, value=shown(trait, value))


def _all_possible(pools: Pools) -> bool:
    return all(ids is None or ids for ids in pools.values())


def _narrowed(pursuit: Pursuit, wished: Wished) -> Pools:
    """The wishes made consistent with each other, and with whatever else the request must still choose."""
    plan = pursuit.plan
    required = (
        k
        for k, f in plan.fields.items()
        if f.required and k not in plan.reads and pursuit.view.entities(f.target or "")
    )
    pools: Pools = {**dict.fromkeys(required), **wished}
    # A relationship cannot say which of two keys of one dimension it means.
    dimensions = {key: pursuit.dimension(key).id for key in pools}
    every = list(dimensions.values())
    joined = {dimension: key for key, dimension in dimensions.items() if every.count(dimension) == 1}
    if len(joined) < 2 or not wished:
        return pools
    filters = [dimension for dimension, key in joined.items() if key not in plan.fields]
    narrowed = narrow(pursuit.view, {dimension: pools[key] for dimension, key in joined.items()}, filters)
    return pools | {joined[dimension]: ids for dimension, ids in narrowed.items()}


def _give_way(pursuit: Pursuit, wished: Wished) -> Wished:
    """Keep the newest wishes, and drop each older one that they rule out."""
    kept: Wished = {}
    for key in sorted(wished, key=lambda key: -pursuit.wish(key).turn):
        wish = pursuit.wish(key)
        if _all_possible(_narrowed(pursuit, kept | {key: wished[key]})):
            kept[key] = wished[key]
            continue
        pursuit.implied.pop(pursuit.dimension(key).id, None)
        pursuit.doubted.discard(key)
        only_narrowed = key not in pursuit.plan.fields and wish.turn < pursuit.turn.state.turn
        if wish.turn == INHERITED or only_narrowed:
            pursuit.request.wishes.pop(key, None)
        else:
            _explain_clash(pursuit, key, wished[key], kept)
            pursuit.request.wishes[key] = Wish(ask=True)
    return kept


def _explain_clash(pursuit: Pursuit, key: str, ids: Set[str], kept: Wished) -> None:
    if not (pursuit.wish(key).names_one or pursuit.wish(key).traits):
        return pursuit.turn.say("no_others", label=pursuit.dimension(key).title)
    culprits = [other for other in kept if not _all_possible(_narrowed(pursuit, {other: kept[other], key: ids}))]
    others = [_called(pursuit, other, kept[other]) for other in culprits or kept]
    pursuit.turn.say("clash" if others else "unavailable", one=_called(pursuit, key, ids), others=others)


def _called(pursuit: Pursuit, key: str, ids: Set[str]) -> Shown:
    dimension = pursuit.dimension(key)
    entity = pursuit.view.get(dimension.id, min(ids)) if len(ids) == 1 else None
    return portrait(entity, pursuit.scene) if entity else Value("text", pursuit.wish(key).words or dimension.title)
