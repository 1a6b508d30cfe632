"""Lengths of time: of a stay ("for three nights"), of a sitting ("the hour one"), and of a move ("an hour later")."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import chain

from sayso.language.lexicon import Form
from sayso.language.message import Message
from sayso.language.numbers import find_numbers
from sayso.language.reading import Give

LONGEST = timedelta(days=3_660)
_MINUTES = {"m": 1, "h": 60, "n": 1_440, "d": 1_440, "w": 10_080, "f": 20_160}  # by a unit's first letter
_LENGTH = (
    r"\b(?P<count>half(?: an)?|an?|the|\d{1,4}(?:\.5)?|one|two|three|four|five|six|seven|eight|nine|ten|fifteen|twenty"
    r"|thirty|sixty|ninety)[ -]?(?P<unit>min(?:ute)?|hour|hr|night|day|week|fortnight)s?\b(?P<half> and a half)?"
)
_WAYS = frozenset({"back", "forward", "later", "earlier", "sooner"})
_ANY = re.compile(_LENGTH, re.IGNORECASE)
_SHIFT = re.compile(
    rf"(?:\b(?P<way>back|forward|up)(?: by)? )?{_LENGTH}(?: (?P<then>later|earlier|sooner))?", re.IGNORECASE
)
_WEEK_AFTER = re.compile(r"\bthe (following week|week after)\b(?! next)", re.IGNORECASE)


def length_in(text: str) -> timedelta | None:
    match = _ANY.search(text)
    return _length(match) if match else None


def minutes_in(text: str) -> int:
    """How long something is to last; 0 if that is not said. "In an hour" and "an hour later" say when."""
    match = _ANY.search(text)
    if not match or shift_in(text) or text[: match.start()].lower().endswith("in "):
        return 0
    return (_length(match) or timedelta()) // timedelta(minutes=1)


def shift_in(text: str) -> timedelta | None:
    """How much later, which is negative for earlier."""
    if _WEEK_AFTER.search(text):
        return timedelta(weeks=1)
    match = next(_shifts(text), None)
    if not match or not (length := _length(match)):
        return None
    return length if (match["then"] or match["way"]).lower() in ("later", "back") else -length


def _shifts(text: str) -> Iterator[re.Match[str]]:
    return (match for match in _SHIFT.finditer(text) if match["then"] or match["way"])


def _length(match: re.Match[str]) -> timedelta | None:
    said, numbers = match["count"].lower(), find_numbers(match["count"])
    count = 0.5 if said.startswith("half") else float(numbers[0].value) if numbers else 1
    length = timedelta(minutes=(count + 0.5 * bool(match["half"])) * _MINUTES[match["unit"][0].lower()])
    return length if timedelta() < length <= LONGEST else None


def claim_shifts(message: Message) -> None:
    """So that the "hour" in "an hour later" is not taken to ask about opening hours."""
    if not _WAYS.isdisjoint(token.word for token in message.tokens):
        for match in _shifts(message.text):
            message.claim_characters("talk", *match.span())


def claim_lengths(message: Message, part: range, form: Form, moves: bool) -> list[Give]:
    """`moves` is true if there is a time already, which "an hour later" would count from."""
    wanted = form.wanted_time if moves else None
    end = next((blank for blank in form.blanks if blank.direction == "to" and blank.field.type == "date"), None)
    counts_days = any(blank.is_numeric and blank.counts("day") for blank in form.blanks)
    matches = chain(_WEEK_AFTER.finditer(message.text) if wanted else (), _SHIFT.finditer(message.text))
    for match in matches if wanted or end else ():
        inside = [at for at in part if match.start() <= message.tokens[at].start < match.end()]
        shifts = shift_in(match[0])
        blank = wanted if shifts else end if not counts_days and inside and _is_a_stay(message, inside) else None
        if blank and inside:
            message.take("talk", inside[0], inside[-1])
            return [Give(blank.key, match[0])]
    return []


def _is_a_stay(message: Message, places: list[int]) -> bool:
    """Not "in a week", "a week on Friday" or "two days from now", which are dates."""
    before, unit, after = (message.word(at) for at in (places[0] - 1, places[-1], places[-1] + 1))
    in_days = unit.lstrip("0123456789")[:1] in ("n", "d", "w", "f") and message.word(places[0]) != "the"
    dated = before == "in" or after in ("on", "ago", "today", "tomorrow", "time")
    return in_days and not dated and (before == "for" or after != "from" or unit.startswith("night"))
