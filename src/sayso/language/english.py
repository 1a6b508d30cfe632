"""The word lists in words/, in the forms that the interpreter looks them up in."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files

from sayso.matching.words import stem, words

_FOLDER = files("sayso.language") / "words"
_LISTS = tomllib.loads((_FOLDER / "english.toml").read_text(encoding="utf-8"))
SMALL_TALK = tuple((_FOLDER / "small_talk.txt").read_text(encoding="utf-8").splitlines())
SYNONYM_WEIGHT = 0.8

Phrase = tuple[str, ...]
Terms = dict[str, float]
"""How strongly each sense (a stem, or a `#group` of synonyms) points to something."""


class Phrases:
    """Phrases by their first word, longest first."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.starting: dict[str, list[Phrase]] = {}
        for phrase in sorted({tuple(words(text)) for text in phrases} - {()}, key=len, reverse=True):
            self.starting.setdefault(phrase[0], []).append(phrase)
        self.openers = frozenset(self.starting)


def _phrases(table: str) -> dict[str, Phrases]:
    return {name: Phrases(text.split(",")) for name, text in _LISTS[table].items()}


def _sets(table: str) -> dict[str, frozenset[str]]:
    return {name: frozenset(text.split()) for name, text in _LISTS[table].items()}


CLASSES, DIRECTION = _sets("classes"), _sets("direction")
PHRASES, CONTROLS, BARE_CONTROLS = _phrases("phrases"), _phrases("controls"), _phrases("bare_controls")
SHORTHAND: Mapping[str, str] = _LISTS["shorthand"]
MEALS: Mapping[str, str] = _LISTS["meals"]
OUTCOME_TYPES: Mapping[str, str] = _LISTS["outcome_types"]
GRAMMAR, NEGATION, CALENDAR = CLASSES["grammar"], CLASSES["negation"], CLASSES["calendar"]
EMPTY = GRAMMAR | CLASSES["filler"]
VERB_GROUPS = frozenset(f"#{name}" for name in _LISTS["verbs"])
VERBS = frozenset(word for text in _LISTS["verbs"].values() for word in text.split())

_GROUPS: dict[str, list[str]] = defaultdict(list)
for _name, _text in (*_LISTS["verbs"].items(), *_LISTS["synonyms"].items()):
    for _stem in set(map(stem, _text.split())):
        _GROUPS[_stem].append(f"#{_name}")


@lru_cache(maxsize=50_000)
def senses(word: str) -> tuple[str, ...]:
    """A word's stem, then the groups of synonyms that it is in."""
    return stem(word), *_GROUPS.get(stem(word), ())


def terms(*texts: tuple[str, float], ignoring: frozenset[str] = GRAMMAR) -> Terms:
    """The senses of weighted texts. A sense takes its greatest weight."""
    found: Terms = {}
    for text, weight in texts:
        for word in words(text):
            for sense in senses(SHORTHAND.get(word, word)) if word not in ignoring else ():
                found[sense] = max(found.get(sense, 0), weight * (SYNONYM_WEIGHT if sense[0] == "#" else 1))
    return found


def alike(value: str) -> list[str]:
    groups = ([phrase.strip() for phrase in text.split(",")] for text in _LISTS["alike"].values())
    return next((group for group in groups if value.lower() in group), [])


@cache
def _dictionary(name: str) -> frozenset[str]:
    return frozenset((_FOLDER / name).read_text(encoding="utf-8").split())


def is_common(word: str) -> bool:
    return word in EMPTY or word in _dictionary("common.txt")


def is_english(word: str) -> bool:
    """A word that is not English is a name or a slip."""
    return is_common(word) or word in CALENDAR or word in _dictionary("known.txt") or stem(word) in _GROUPS
