"""How closely two values of one column agree."""

from functools import lru_cache

from jellyfish import metaphone
from rapidfuzz.distance import OSA

from sayso.matching.names import other_forms
from sayso.matching.people.columns import Role

EQUAL, SLIP, ALIKE, DIFFERENT = range(4)


def agreement(role: Role, a: str, b: str) -> int:
    if a == b:
        return EQUAL
    if role in ("given", "family"):
        return _of_names(a, b, role == "given")
    if role == "sex":
        return DIFFERENT
    distance, length = OSA.distance(a, b, score_cutoff=3), min(len(a), len(b))
    if role == "birth":
        return SLIP if distance == 1 or a == day_for_month(b) else DIFFERENT
    if distance == 1 and length > 3:
        return SLIP
    return ALIKE if distance <= min(3, length // 3) else DIFFERENT


def day_for_month(birth: str) -> str:
    return birth[:2] + birth[4:] + birth[2:4]


@lru_cache(maxsize=100_000)
def _of_names(a: str, b: str, given: bool) -> int:
    short, long = sorted((a.replace(" ", ""), b.replace(" ", "")), key=len)
    distance = OSA.distance(short, long)
    if distance == 0:
        return EQUAL
    if distance == 1 and len(long) > 2:
        return SLIP
    these, those = set(a.split()), set(b.split())
    if these < those or those < these or (given and b in _forms(a)):
        return SLIP
    shortened = long.startswith(short) and (given or len(short) > 3)
    return ALIKE if shortened or distance <= len(long) / 3 or (distance < 4 and sound(a) == sound(b)) else DIFFERENT


_forms = lru_cache(maxsize=10_000)(other_forms)


@lru_cache(maxsize=100_000)
def sound(name: str) -> str:
    return metaphone(name.replace(" ", "")) or name
