"""An index of people that finds who is likely to be the same person, for one new record or for all."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations, product
from typing import NamedTuple

from sayso.matching.people.agreement import DIFFERENT, EQUAL, SLIP, agreement, day_for_month, sound
from sayso.matching.people.columns import Role, comparable, split_name
from sayso.matching.people.odds import Accounts, Evidence, Odds

Values = tuple[str, ...]  # the given name, the family name, then the other columns
Key = tuple[str | int, str]

POSSIBLE_VALUES: dict[Role, int] = {"birth": 25_000, "identifier": 10**7, "phone": 10**6, "email": 10**6, "sex": 2}
"""Smooths frequencies: in a table of a dozen people, a value is not common just because two of them have it."""
NEIGHBOURS: dict[Role, int] = {"birth": 30, "identifier": 60, "phone": 60}  # how many values lie one slip from each
USUAL_POSSIBLE_VALUES, USUAL_NEIGHBOURS = 200, 2
LIKELY, WORTH_LEARNING_FROM, MOST_LESSONS = 0.5, 0.001, 20_000
RELATIVES_VETO = 0.75
FEW, MANY, LARGEST_GROUP = 6, 40, 50


class Likeness(NamedTuple):
    id: str
    score: float


class Pair(NamedTuple):
    a: str
    b: str
    score: float


class PeopleIndex:
    """Records are mappings from the keys of `roles` to values. A score is the probability of being one person."""

    def __init__(self, roles: Mapping[str, Role]) -> None:
        self._names = {role: key for key, role in reversed(list(roles.items())) if role in ("given", "family", "name")}
        self._keys = [key for key, role in roles.items() if role not in self._names]
        self._roles: list[Role] = ["given", "family", *(roles[key] for key in self._keys)]
        self._odds = Odds(self._roles)
        self._people: dict[str, Values] = {}
        self._holders: dict[Key, set[str]] = defaultdict(set)
        self._counts: list[dict[str, int]] = [defaultdict(int) for _ in self._roles]

    def __len__(self) -> int:
        return len(self._people)

    def put(self, id: str, record: Mapping[str, object]) -> None:
        self.remove(id)
        values = self._people[id] = self._values(record)
        for key in self._lookups(values):
            self._holders[key].add(id)
        for counts, value in zip(self._counts, values, strict=True):
            counts[value] += 1

    def remove(self, id: str) -> None:
        if values := self._people.pop(id, None):
            for key in self._lookups(values):
                self._holders[key].discard(id)
            for counts, value in zip(self._counts, values, strict=True):
                counts[value] -= 1

    def like(self, record: Mapping[str, object], at_least: float = LIKELY, among: int = 0) -> list[Likeness]:
        """Those who may be this person, the likeliest first. An index of a shortlist says `among` how many."""
        values = self._values(record)
        seen = {id: self._evidence(values, self._people[id]) for id in self._candidates(values)}
        found = [Likeness(id, self._odds.weigh(seen[id], among or len(self)).one_person) for id in seen]
        return sorted((one for one in found if one.score >= at_least), key=lambda one: (-one.score, one.id))

    def pairs(self) -> list[Pair]:
        """Every pair of records of one person, the likeliest first. It first fits the odds to these people."""
        compared = dict(self._plausible_pairs())
        lessons = list(compared.values())[:: len(compared) // MOST_LESSONS + 1]
        self._odds.learn(lessons, len(self), len(lessons) / len(compared) if compared else 1)
        scored = (Pair(a, b, self._odds.weigh(seen, len(self)).one_person) for (a, b), seen in compared.items())
        return sorted(self._joined([pair for pair in scored if pair.score >= LIKELY]), key=_likeliest_first)

    def _plausible_pairs(self) -> Iterator[tuple[tuple[str, str], Evidence]]:
        for a, values in self._people.items():
            for b in sorted(other for other in self._candidates(values) if other > a):
                evidence = self._evidence(values, self._people[b])
                if sum(self._odds.weigh(evidence, len(self))[:2]) > WORTH_LEARNING_FROM:
                    yield (a, b), evidence

    def _joined(self, pairs: list[Pair]) -> Iterator[Pair]:
        """Two copies of a third record are copies of each other, unless that would make one person of relatives."""
        groups: dict[str, list[str]] = {}
        for a, b, score in sorted(pairs, key=_likeliest_first):
            these, those = groups.setdefault(a, [a]), groups.setdefault(b, [b])
            if these is those:
                continue
            if len(these) + len(those) > LARGEST_GROUP:
                yield Pair(a, b, score)
                continue
            across = {(x, y): self._weigh(self._people[x], self._people[y]) for x, y in product(these, those)}
            relatives = sum(one.twins + one.housemates for one in across.values())
            if relatives < RELATIVES_VETO * sum(one.one_person for one in across.values()) or len(across) == 1:
                yield from (Pair(min(ids), max(ids), max(one.one_person, LIKELY)) for ids, one in across.items())
                these += those
                groups.update(dict.fromkeys(those, these))

    def _values(self, record: Mapping[str, object]) -> Values:
        def text(key: str | None) -> str:
            return str(record.get(key) or "")[:200] if key is not None else ""

        names = text(self._names.get("given")), text(self._names.get("family"))
        raw = (*(names if any(names) else split_name(text(self._names.get("name")))), *map(text, self._keys))
        return tuple(map(comparable, self._roles, raw))

    def _lookups(self, values: Values) -> dict[Key, Role]:
        found: dict[Key, Role] = {}
        for column, (role, value) in enumerate(zip(self._roles, values, strict=True)):
            if not value or role == "sex":
                continue
            if role in ("given", "family"):
                found["name", sound(value)] = role
            else:
                found[
                    column if role == "other" else role, min(value, day_for_month(value)) if role == "birth" else value
                ] = role
        return found

    def _candidates(self, values: Values) -> set[str]:
        """Those who share one rare value, or two that are rare together."""
        groups = [(self._holders[key], role) for key, role in self._lookups(values).items() if key in self._holders]
        found: set[str] = set()
        common = []
        for ids, role in groups:
            if len(ids) <= (MANY if role in POSSIBLE_VALUES else 0 if role == "other" else FEW):
                found |= ids
            elif len(ids) > 1:
                common.append((ids, role))
        for (these, this), (those, that) in combinations(common, 2):
            if len(these) * len(those) < max(len(self), 1000) or "other" not in (this, that):
                both = these & those
                found.update(both if len(both) <= MANY else self._narrowed(both, [ids for ids, _ in groups]))
        return found

    @staticmethod
    def _narrowed(crowd: set[str], groups: list[set[str]]) -> list[str]:
        for ids in sorted(groups, key=len):
            if len(crowd) > MANY and len(fewer := crowd & ids) > 1:
                crowd = fewer
        return sorted(crowd)[-MANY:]

    def _weigh(self, a: Values, b: Values) -> Accounts:
        return self._odds.weigh(self._evidence(a, b), len(self))

    def _evidence(self, a: Values, b: Values) -> Evidence:
        if _name_distance(a[1], a[0], b) < _name_distance(a[0], a[1], b):
            a = (a[1], a[0], *a[2:])
        evidence: Evidence = []
        size = len(self._people)
        for column, role in enumerate(self._roles):
            x, y = a[column], b[column]
            if not x or not y:
                continue
            level = agreement(role, x, y)
            if level == DIFFERENT:
                evidence.append((column, level, 1.0))
                continue
            counts = self._counts[column]
            rarer, commoner = sorted((counts.get(x, 0), counts.get(y, 0)))
            if role in POSSIBLE_VALUES and role != "sex" and commoner > MANY + size / 500:
                continue  # a placeholder, such as 1 January 1900
            if level == EQUAL:
                holders = max(commoner - 1, 1)
            else:
                holders = max(commoner, max(rarer, 1) * NEIGHBOURS.get(role, USUAL_NEIGHBOURS)) * (
                    1 if level == SLIP else 4
                )
            evidence.append(
                (column, level, min(1.0, holders / (size + POSSIBLE_VALUES.get(role, USUAL_POSSIBLE_VALUES))))
            )
        return evidence


def _name_distance(given: str, family: str, other: Values) -> int:
    """Tells whether the two names were entered the wrong way round."""
    return (agreement("given", given, other[0]) if given and other[0] else DIFFERENT) + (
        agreement("family", family, other[1]) if family and other[1] else DIFFERENT
    )


def _likeliest_first(pair: Pair) -> tuple[float, str, str]:
    return -pair.score, pair.a, pair.b
