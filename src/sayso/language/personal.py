"""Finds contact details, long numbers and birth dates by their shape.

These are looser than the interpreter's own patterns: what is withheld by mistake is put back, and a leak cannot be.
"""

import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files

from sayso.language.context import Context
from sayso.language.english import CALENDAR
from sayso.language.message import Message, Token
from sayso.language.numbers import find_numbers
from sayso.language.when import Mention, find_whens

Secret = tuple[int, int, str]
"""Where it starts and ends in the text, and the name of its placeholder."""

LONG_AGO = 2  # years; a date that far off, either way, is no appointment
LONGEST_DATE = 8  # words
_LISTS = tomllib.loads((files("sayso.language") / "words/personal.toml").read_text(encoding="utf-8"))
_ANY = {name: f"(?:{'|'.join(map(re.escape, text.split()))})" for name, text in _LISTS.items()}
_DOT = rf"(?:\.|\s?[(\[]{_ANY['dot']}[)\]]\s?|\s{_ANY['dot']}\s)"
_EMAIL = re.compile(
    rf"""(?<![\w+'-]) [\w+'-]{{1,64}} (?:{_DOT}[\w+'-]{{1,64}}){{0,5}} (?:
        (?: [@＠] | \s?[(\[]at[)\]]\s? ) [^\W\d][\w-]* (?:(?:{_DOT}|,)[\w-]+)*
      | \s?[@＠]\s? [\w-]+ (?:{_DOT}[\w-]+)* {_DOT}[a-z]{{2,}}
      | \s{_ANY["at"]}\s [\w-]+ (?:{_DOT}[\w-]+)* {_DOT}[a-z]{{2,3}}\b
      | (?: \s?@\s? | \s{_ANY["at"]}\s ) {_ANY["mail_hosts"]}\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOCK = re.compile(r"(?<!\d)\d\d?:\d\d(?!\d)")
_FIGURES = re.compile(r"\+?\(?\d(?:[\s()._/·‐-―−-]{0,3}\d){5,}|\d\d?[./-]\d\d?[./-]\d\d")
_SPELT = re.compile(rf"\b{_ANY['digits']}(?:[\s,.-]{{1,3}}(?:{_ANY['digits']}|\d{{1,4}})\b){{5,}}", re.IGNORECASE)
_CODE = re.compile(r"\b(?!\d+(?:[ap]m|h|hrs)?\b)(?:[^\W\d]*\d){4}\w*", re.IGNORECASE | re.ASCII)
_WORD = r"[^\W\d]{1,12}"
_DATED = re.compile(
    rf"""(?<!\d) (?: \d\d?[^\W\d]{{0,3}} [\s./-]{{0,2}} (?:{_WORD}[\s.,/-]{{1,2}}){{1,3}} ((?:19|20)\d\d) (?!\d)
    | ((?:19|20)\d\d) \s?[年년]\s? \d\d? \s?[月월] (?:\s?\d\d?\s?[日일号]?)? )""",
    re.VERBOSE,
)
_BIRTH = re.compile(rf"\b{_ANY['birth']}\b", re.IGNORECASE)


def personal_details(message: Message, context: Context) -> Iterator[Secret]:
    text = message.text
    ahead = find_whens(text, context.lexicon.calendar(context.now))
    yield from ((*match.span(), "EMAIL") for match in _EMAIL.finditer(text))
    yield from _past_dates(text, ahead, context)
    yield from _announced_births(message, context)
    yield from ((*match.span(), "NUMBER") for pattern in (_SPELT, _CODE) for match in pattern.finditer(text))
    soon = [mention for mention in ahead if _is_soon(mention, context)]
    for match in _FIGURES.finditer(_CLOCK.sub(lambda clock: "\0" * len(clock[0]), text)):
        is_a_time = any(mention.start <= match.start() and match.end() <= mention.end for mention in soon)
        if not is_a_time or match[0].isdigit():
            yield *match.span(), "NUMBER"


def _is_soon(mention: Mention, context: Context) -> bool:
    days = mention.when.days
    return not days or (context.now.date() <= days[1] and days[0].year < context.now.year + LONG_AGO)


def _past_dates(text: str, ahead: list[Mention], context: Context) -> Iterator[Secret]:
    """Read looking forward, a date is past only if it has a year; read looking back, "2/17/45" is long ago."""
    for mention in ahead:
        has_figures = any(map(str.isdigit, text[mention.start : mention.end]))
        if has_figures and mention.when.days and mention.when.days[1] < context.now.date():
            yield mention.start, mention.end, "DATE"
    for mention in find_whens(text, context.lexicon.calendar(context.now, backward=True)):
        if mention.when.days and mention.when.days[1].year <= context.now.year - LONG_AGO:
            yield mention.start, mention.end, "DATE"
    for match in _DATED.finditer(text):
        if int(match[1] or match[2]) < context.now.year:
            yield *match.span(), "DATE"


def _announced_births(message: Message, context: Context) -> Iterator[Secret]:
    """What looks like a date after "born", or in answer to the question for one, with or without a year."""
    asked = context.asked and context.asked.field.type == "date" and context.asked.field.looks_back
    for cue in [*(match.end() for match in _BIRTH.finditer(message.text)), *([0] if asked else [])]:
        following = [token for token in message.tokens if token.start >= cue][:LONGEST_DATE]
        dated = [at for at, token in enumerate(following) if token.word in CALENDAR or not token.word.isalpha()]
        if not dated:
            continue
        first = last = dated[0]
        for at in range(first + 1, len(following)):
            if following[at].pause and at not in dated:
                break
            last = at if at in dated or _may_be_a_month(following[at]) else last
        while first and _may_be_a_month(following[first - 1]):
            first -= 1
        yield following[first].start, following[last].end, "DATE"


def _may_be_a_month(token: Token) -> bool:
    """In another language; or a day that is spelt out."""
    return (token.is_rare and len(token.word) > 2) or bool(find_numbers(token.word))
