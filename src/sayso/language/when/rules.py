"""Rewriting rules over a message's tokens.

A pattern is a regular expression whose letters are kinds of token: `(ordinal) of? (month_name)`. Each kind is given
one character, so a message is a short string and `re` does the matching. A match becomes one token of a new kind.
"""

import re
from collections.abc import Callable
from functools import cache
from itertools import count
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from sayso.language.when.value import Calendar

Expecting = Literal["date", "time"] | None
# Names for several kinds at once. Other names in capitals are the kinds that rules make.
CLASSES = {
    "N": "digits padded spelled one",
    "TO": "to dash until",
    "UNIT": "minute hour day week fortnight weekend month quarter year",
    "COUNTED": "thing street minute hour day week fortnight month year LENGTH",
    "ORDINAL": "ordinal spelled_ordinal",
    "PERIOD": "week weekend month quarter year",
    "SHIFT": "shift coming",
}


class Token(NamedTuple):
    kind: str
    start: int
    end: int
    value: Any = None


class Rule(Struct, frozen=True):
    """`build` gets the calendar and the value of each group's first token, and declines by returning None."""

    pattern: str
    kind: str
    build: Callable[..., Any] = lambda calendar, value=True: value
    expecting: Expecting = None  # only in answer to this question
    tokens: bool = False  # give `build` the tokens themselves


class _Letters(dict[str, str]):
    def __missing__(self, kind: str) -> str:
        return self.setdefault(kind, chr(0x80 + next(_unused)))


_unused = count()
_LETTERS = _Letters()
Grammar = list[tuple[re.Pattern[str], Rule]]


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    def letters(words: str) -> str:
        return "".join(_LETTERS[kind] for word in words.split() for kind in CLASSES.get(word, word).split())

    def translate(match: re.Match[str]) -> str:
        return f"[{match[1] or ''}{letters(match[2] or match[0])}]"

    return re.compile(re.sub(r"\[(\^?)([^]]+)]|[A-Za-z_]+", translate, pattern).replace(" ", ""))


def compile_rules(rules: list[Rule], expecting: Expecting) -> Grammar:
    return [(_compile(rule.pattern), rule) for rule in rules if rule.expecting in (None, expecting)]


def rewrite(tokens: list[Token], grammar: Grammar, calendar: Calendar) -> list[Token]:
    """Apply each rule once, in order, from left to right."""
    line = "".join([_LETTERS[token.kind] for token in tokens])
    for pattern, rule in grammar:
        match = pattern.search(line)
        if not match:
            continue
        result: list[Token] = []
        done = 0
        while match:
            first, after = match.span()
            value = _build(rule, match, tokens, calendar)
            if value is not None:
                result += [*tokens[done:first], Token(rule.kind, tokens[first].start, tokens[after - 1].end, value)]
                done = after
            match = pattern.search(line, first + 1 if value is None else after)
        if done:
            tokens = result + tokens[done:]
            line = "".join([_LETTERS[token.kind] for token in tokens])
    return tokens


def _build(rule: Rule, match: re.Match[str], tokens: list[Token], calendar: Calendar) -> Any:
    groups = [tokens[start] if start < end else None for start, end in match.regs[1:]]
    try:
        return rule.build(calendar, *(groups if rule.tokens else [token and token.value for token in groups]))
    except (ValueError, OverflowError):  # no clock or calendar has it: "25:70", "in 99999 years"
        return None
