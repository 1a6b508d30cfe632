"""What a reply to a summary would be without its one slip of the fingers. A real word or a name is never a slip."""

import re
from collections.abc import Iterator
from math import dist

from sayso.language.consent.grammar import GRAMMAR, KNOWN
from sayso.language.english import CALENDAR, NEGATION, is_english
from sayso.language.numbers import NUMBER_WORDS
from sayso.matching.names import other_forms

SHORTEST, LONGEST = 3, 20
_KEYBOARD = "qwertyuiop", "asdfghjkl", "zxcvbnm"
_KEYS = {key: (row, column + row / 3) for row, keys in enumerate(_KEYBOARD) for column, key in enumerate(keys)}
_BESIDE = {key: {other for other, at in _KEYS.items() if dist(here, at) < 1.3} for key, here in _KEYS.items()}
_ALARMING = frozenset(GRAMMAR["alarming"].split()).union(NEGATION, NUMBER_WORDS, CALENDAR)
_OFTEN_JOINED = "|".join(sorted(GRAMMAR["often_joined"].split(), key=len, reverse=True))
_JOINED = re.compile(f"({_OFTEN_JOINED})(..+)"), re.compile(f"(..+?)({_OFTEN_JOINED})")


def apart(typed: str) -> list[str]:
    """The two words of the grammar that may have been run together in it."""
    word = typed.lower().replace("'", "")
    halves = (match.groups() for pattern in _JOINED if (match := pattern.fullmatch(word)))
    return [" ".join(two) for two in halves if KNOWN.issuperset(two) and _may_be_a_slip(word)]


def meant_by(typed: str) -> list[str]:
    """The words of the grammar that it may stand for; none if it may also stand for one that changes anything."""
    word = typed.lower().replace("'", "")
    close = set(_unslipped(word)) if _may_be_a_slip(word) else set()
    return [] if close & _ALARMING else sorted(close & KNOWN)


def _may_be_a_slip(word: str) -> bool:
    return (
        SHORTEST <= len(word) <= LONGEST and set(word) <= _KEYS.keys() and not (is_english(word) or other_forms(word))
    )


def _unslipped(word: str) -> Iterator[str]:
    """A key was missed, swapped, doubled, or caught beside the right one. So Finn is not "fine"."""
    for at in range(len(word) + 1):
        yield from (word[:at] + key + word[at:] for key in _KEYS)
    for at, key in enumerate(word):
        before, after = word[:at], word[at + 1 :]
        yield before + after[:1] + key + after[1:]
        yield from (before + other + after for other in _BESIDE[key])
        if _BESIDE[key].intersection(before[-1:] + after[:1]):
            yield before + after
