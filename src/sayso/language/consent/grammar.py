"""The rules of words/consent.toml as regular expressions, and a reply spelled so that they can match it.

Each word of the grammar is given one letter, so a clause is a short string and a choice of words is a set of letters.
"""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from rapidfuzz.distance import OSA

from sayso.language.english import is_english

GRAMMAR = tomllib.loads((files("sayso.language") / "words/consent.toml").read_text(encoding="utf-8"))
STRANGE = "\0"  # the letter of any word that no rule has
SHORTEST_MISTYPED = 5

_SPELLINGS = {spelling: usual for usual, spellings in GRAMMAR["spellings"].items() for spelling in spellings.split()}
_OFTEN_MISTYPED = GRAMMAR["often_mistyped"].split()
_LINES = [line for rules in (GRAMMAR["rules"], *GRAMMAR["doing"].values()) for rule in rules.values() for line in rule]
_PIECE = re.compile(r"<(\w+)>|[a-z]+|[(\[\]{}_ ]")
_VOCABULARY = re.findall("[a-z]+", re.sub(r"<\w+>", "", " ".join(_LINES)))
_LETTERS = {word: chr(0x100 + number) for number, word in enumerate(dict.fromkeys(_VOCABULARY))}
KNOWN = frozenset({*_LETTERS, *_SPELLINGS})
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")  # "yesssss"


@cache
def rule(name: str, doing: str = "other", repeated: bool = False) -> re.Pattern[str]:
    return re.compile(_source(name, doing) + "*" * repeated)


@cache
def _source(name: str, doing: str) -> str:
    symbols = {"(": "(?:", "[": "(?:", "]": ")?", "{": "(?!", "}": ")", " ": "", "_": ".", **_LETTERS}

    def translate(match: re.Match[str]) -> str:
        return _source(match[1], doing) if match[1] else symbols[match[0]]

    lines = GRAMMAR["doing"][doing].get(name) or GRAMMAR["rules"][name]
    return f"(?:{'|'.join(_PIECE.sub(translate, line) for line in lines)})" if lines else "(?!)"


def letters(text: str) -> str:
    return "".join(_LETTERS.get(word, STRANGE) for word in text.split())


@lru_cache(maxsize=4096)
def spelled(typed: str) -> str:
    """A word as letters. "That's" is two."""
    word = typed.lower().replace("'", "")
    for form in (typed.lower(), word, _DRAWN_OUT.sub(r"\1\1", word), _DRAWN_OUT.sub(r"\1", word)):
        if form in KNOWN:
            return letters(_SPELLINGS.get(form, form))
    if len(word) < SHORTEST_MISTYPED or is_english(word):
        return STRANGE
    close = (known for known in _OFTEN_MISTYPED if known[0] == word[0] and OSA.distance(word, known) == 1)
    return letters(next(close, word))
