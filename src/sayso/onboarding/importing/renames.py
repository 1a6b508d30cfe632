"""Tells a row that was renamed from one that left and one that came."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from rapidfuzz import fuzz, process

from sayso.catalog.events import Fields, canonical
from sayso.onboarding.spreadsheets.groups import Thing, name_key

IDENTIFYING = ("mobile", "email", "phone", "address")
RESPELT, RELATED, MOST_COMPARISONS = 88, 60, 4_000_000


@dataclass(frozen=True, slots=True)
class Owner:
    ask: Callable[[str, str], bool]
    """Whether an old name and a new one are of the same thing."""
    said: Mapping[str, str | None] = field(default_factory=dict)
    """The new name for each old one, or None for one that left. It settles the matter."""


def renames(
    gone: dict[str, Fields], come: dict[Thing, Fields], is_person: bool, owner: Owner
) -> Iterator[tuple[Thing, str]]:
    """Each new thing that is really an old one, with the old one's id. It asks unless two signs agree."""
    gone, come = dict(gone), dict(come)
    for old, new in owner.said.items():
        for id in [id for id, fields in gone.items() if name_key(fields["name"]) == name_key(old)]:
            del gone[id]
            if thing := next((thing for thing in come if new and name_key(thing.name) == name_key(new)), None):
                del come[thing]
                yield thing, id
    by_clue: dict[str, list[str]] = defaultdict(list)
    for id, fields in gone.items():
        for clue in _clues(fields):
            by_clue[clue].append(id)
    names = {id: name_key(fields["name"]) for id, fields in gone.items()}
    compare_all = len(gone) * len(come) <= MOST_COMPARISONS
    weighed = []
    for thing, fields in come.items():
        name = name_key(thing.name)
        nearest = (
            process.extract(name, names, scorer=fuzz.token_set_ratio, score_cutoff=RELATED, limit=3)
            if compare_all
            else []
        )
        sharing = [id for clue in _clues(fields) if len(by_clue[clue]) < 4 for id in by_clue[clue]]
        for id in dict.fromkeys([*({thing.code} & gone.keys()), *sharing, *(id for _, _, id in nearest)]):
            weighed.append((_signs(thing, fields, id, gone[id], is_person), fuzz.ratio(name, names[id]), thing, id))
    settled: set[Thing] = set()
    for signs, _, thing, id in sorted(weighed, key=lambda one: one[:2], reverse=True):
        if signs and id in gone and thing not in settled and (signs > 1 or owner.ask(gone[id]["name"], thing.name)):
            del gone[id]
            settled.add(thing)
            yield thing, id


def _clues(fields: Fields) -> list[str]:
    rest = {key: value for key, value in fields.items() if key != "name"}
    return [f"{key} {fields[key]}" for key in IDENTIFYING if key in fields] + [canonical(rest)] * bool(rest)


def _signs(thing: Thing, new: Fields, id: str, old: Fields, is_person: bool) -> int:
    before, after = name_key(old["name"]), name_key(thing.name)
    shares_a_word = not set(before.split()).isdisjoint(after.split())
    respelt = fuzz.ratio(before, after) >= RESPELT and [c for c in before if c.isdigit()] == [
        c for c in after if c.isdigit()
    ]
    identified = any(key in old and old[key] == new.get(key) for key in IDENTIFYING)
    unchanged = len(new) > 1 and old | {"name": new["name"]} == new
    coded = (2 - (id.isdigit() and len(id) < 4)) * (thing.code == id)  # a small number may be only a row's
    alike = respelt or shares_a_word or fuzz.ratio(before, after) >= RELATED
    # Colleagues share a role and a first name, so for a person those two together are only one sign.
    if is_person and not (respelt or identified or coded):
        return int(shares_a_word or (unchanged and len(new) > 2))
    if not is_person and alike and not (respelt or identified or coded or unchanged):
        return int(fuzz.token_set_ratio(before, after) >= RESPELT)
    return coded + alike + (identified or (unchanged and (alike or len(new) > 2)))
