"""A message as tokens, each of a kind that the rules know."""

import re
import tomllib
from collections.abc import Iterator
from datetime import time
from decimal import Decimal
from functools import lru_cache
from importlib.resources import files
from typing import Any

from rapidfuzz.distance import OSA

from sayso.language.numbers import NUMBER_WORDS, Number, find_numbers
from sayso.language.when.rules import Token

Meaning = tuple[str, Any]  # a kind and a value
_WORDS = tomllib.loads((files("sayso.language") / "words/when.toml").read_text(encoding="utf-8"))
_OTHER: Meaning = ("other", True)
_TOKEN = re.compile(
    r"""
      (?P<meridiem> [ap]\ ?\.\ ?m\b(?:\ ?\.)? )
    | (?P<quarter_name> q[1-4]\b )
    | (?P<code> \#?[a-z]+-?\d{3}\w* | \#\w+ | (?<![\w.+-])[\w.+-]{1,64}@[a-z][\w.-]+ )
    | (?P<word> 2(?:day|moro|morrow|nite|night)\b | [^\W\d_]+(?:'[a-z]+)? )
    | (?P<numeric> (?:\d{4}|\d\d?)(?P<mark>[-/.])\d\d?(?P=mark)(?:\d{4}|\d\d?)(?![\d:]|(?P=mark)\d|\ ?[ap]m) )
    | (?P<phone> \+\d[\d\ ()-]{6,18}\d | \(?\d{3}\)?[-.\ ]?\d{3}[-.\ ]\d{4}\b | \d{3}-\d{4}\b
               | 0\d{2,4}(?:\ \d{3,6}){1,2}\b )
    | (?P<clock> \d\d?(?:\ ?:\ ?|h)\d\d(?::\d\d)?(?!\d) )
    | (?P<slashed> \d\d?\ ?/\ ?\d\d?(?:\ ?/\ ?(?:\d{4}|\d\d))?(?![\d:]) )
    | (?P<money> [$£€₹]\ ?\d[\d,]*(?:\.\d+)? | \d+(?:,\d{3})+ | \d+:\d\b | \d{5,} )
    | (?P<dotted> \d\d?\.\d\d(?!\d) )
    | (?P<decimal> \d+\.\d+ )
    | (?P<ordinal> \d\d?(?:st|nd|rd|\ ?th)\b )
    | (?P<digits> \d+ )
    | \x00+ | \S
    """,
    re.VERBOSE,
)
_APOSTROPHES = str.maketrans(dict.fromkeys('’‘`´"', "'"))
_PLAIN_WORD = re.compile(r"[a-z]+|\d")
# A message with none of these kinds says nothing about when.
_TELLING = frozenset(
    """weekday short_weekday weekdays month_name named_day holiday part parts tonight noon midnight now prefer any
    to_date minute hour day week fortnight weekend month quarter year""".split()  # noqa: SIM905
)


def _window(key: str) -> tuple[time, ...]:
    return tuple(map(time.fromisoformat, key.split("-")))


def _entries() -> Iterator[tuple[str, str, Any]]:
    """Spellings, with their kind and value."""
    for kind, spellings in (_WORDS["kinds"] | _WORDS["units"]).items():
        yield spellings, kind, kind
    for number, spellings in enumerate(_WORDS["weekdays"]):
        yield spellings.split()[0] + "s", "weekdays", (number,)
        for spelling in spellings.split():
            yield spelling, "short_weekday" if spelling in _WORDS["ambiguous"].split() else "weekday", number
    for number, spellings in enumerate(_WORDS["months"], start=1):
        yield spellings, "month_name", number
    tables: dict[str, tuple[str, Any]] = {
        "meridiems": ("meridiem", int),
        "shifts": ("shift", int),
        "days_from_today": ("named_day", int),
        "to_date": ("to_date", str),
        "portions": ("portion", str),
        "preferences": ("prefer", str),
        "any": ("any", str),
        "weekday_sets": ("weekdays", lambda key: tuple(map(int, key))),
        "parts": ("part", _window),
        "plural_parts": ("parts", _window),
        "meals": ("meal", _window),
        "holidays": ("holiday", lambda key: tuple(map(int, key.split("/")))),
    }
    for table, (kind, parse) in tables.items():
        for key, spellings in _WORDS[table].items():
            yield spellings, kind, parse(key)
    yield "tonight tonights tonite 2nite 2night", "tonight", (time(17), time(0))


_MEANINGS = {spelling: (kind, value) for spellings, kind, value in _entries() for spelling in spellings.split()}
_OPENINGS = frozenset(phrase[: gap.start()] for phrase in _MEANINGS for gap in re.finditer("_", phrase))
_TELLING_PHRASES = frozenset(phrase for phrase, (kind, _) in _MEANINGS.items() if kind in _TELLING)
_MISTYPED = _WORDS["often_mistyped"].split()
_NOT_TYPOS = frozenset(_WORDS["not_typos"].split())


@lru_cache(maxsize=20_000)
def _meaning(word: str) -> Meaning:
    if word in _MEANINGS:
        return _MEANINGS[word]
    if len(word) >= 5 and word not in _NOT_TYPOS:
        near = [(OSA.distance(word, known, score_cutoff=2), known) for known in _MISTYPED if known[0] == word[0]]
        slips, known = min(near, default=(3, ""))
        if slips <= (2 if len(known) >= 8 else 1):
            return _MEANINGS[known]
    return ("thing", True) if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else _OTHER


def may_tell_when(text: str) -> bool:
    """A quick look that spares most messages the rules."""
    phrase = ""
    for word in _PLAIN_WORD.findall(text.lower()):
        if word in NUMBER_WORDS or word.isdigit() or _meaning(word)[0] in _TELLING:
            return True
        longer = f"{phrase}_{word}"
        if longer in _TELLING_PHRASES:
            return True
        phrase = longer if longer in _OPENINGS else word
    return False


def tokenize(text: str) -> list[Token]:
    text = text.replace("İ", "i").lower().translate(_APOSTROPHES)  # only İ grows in lower case, moving offsets
    matches = list(_TOKEN.finditer(text))
    words = [match[0].replace("'", "") for match in matches]
    spelled = {} if NUMBER_WORDS.isdisjoint(words) else {number.start: number for number in find_numbers(text)}
    tokens: list[Token] = []
    done = 0
    for place, match in enumerate(matches):
        start, end = match.span()
        if start < done:
            continue
        word = words[place]
        if word in _OPENINGS and (phrase := _phrase(words, place)):
            meaning, end = _MEANINGS[phrase[0]], matches[phrase[1]].end()
        elif match.lastgroup not in ("word", None):
            meaning = _figure(match.lastgroup or "", word)
        elif start in spelled:
            meaning, end = _spelled(spelled[start], word), spelled[start].end
        elif word in ("a", "p") and text[start - 1 : start].isdigit():
            meaning = ("letter", 12 * (word == "p"))
        elif word:
            meaning = _meaning(word) if len(word) < 30 else _OTHER
        else:
            continue
        tokens.append(Token(meaning[0], start, end, meaning[1]))
        done = end
    return tokens


def _phrase(words: list[str], place: int) -> tuple[str, int] | None:
    """The longest known phrase that starts at this word, and the place of its last word."""
    phrase, found = words[place], None
    for last, word in enumerate(words[place + 1 : place + 6], start=place + 1):
        if word == "-":
            continue
        phrase = f"{phrase}_{word}"
        found = (phrase, last) if phrase in _MEANINGS else found
        if phrase not in _OPENINGS:
            break
    return found


def _spelled(number: Number, word: str) -> Meaning:
    if number.money:
        return _OTHER
    if number.value % 1 or word in ("a", "couple", "half", "dozen") or number.value > 2100:
        return "decimal", number.value
    value = int(number.value)
    if not value:
        return "oh", True
    if number.ordinal:
        return "spelled_ordinal", value
    return "year_number" if value >= 1900 else "one" if value == 1 else "spelled", value


def _figure(shape: str, word: str) -> Meaning:
    if shape in ("code", "phone", "money") or word == "24/7":
        return _OTHER
    if shape == "meridiem":
        return shape, 12 * (word[0] == "p")
    if shape == "decimal":
        return shape, Decimal(word)
    figures = re.findall(r"\d+", word)
    if shape in ("numeric", "slashed", "clock", "dotted"):
        return shape, figures
    value = int(figures[0])
    if shape == "digits" and len(word) > 2:
        return ("year_number", value) if 1900 <= value < 2100 else ("hundreds", word)
    return "padded" if shape == "digits" and word[0] == "0" else shape, value
