"""Finds the values that have a shape of their own: addresses for mail, phone numbers, times and numbers."""

import re
from itertools import pairwise
from typing import Literal

from sayso.language.context import Context
from sayso.language.english import CALENDAR, PHRASES, senses
from sayso.language.message import Message
from sayso.language.numbers import find_numbers
from sayso.language.when import find_whens

EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+")
PHONE = re.compile(r"(?<![\w/:.$£€-])\+?\(?\d[\d ().-]{5,18}\d(?![\w/:])")
_DATE = re.compile(
    r"(\d{4}[-.]\d\d?[-.]\d\d?|\d\d?[-.]\d\d?[-.]\d{2,4})\b|\d\d?\.\d\d\b|(\d{1,2}\W+){2}|\d{4}\W+\d{4}$"
)
_IS = re.compile(r"['’]s(?= (good|fine|ok|okay|great|perfect)\b)")  # "10.30's good"
_YEARS_OLD = re.compile(r"\b(\d\d?)[ -](?:years?|yrs?)[ -]old", re.IGNORECASE)
_NO_TIME = re.compile(  # an age, or a sleepless night
    rf"\b(?:s?he['’]?s|s?he is|aged?) \d\d?(?=$|[,!]| [^apo]|\.(?!\d)| and)"
    rf"|{_YEARS_OLD.pattern}|\b(?:up|awake) all night",
    re.IGNORECASE,
)
_DOTTED = re.compile(r"\b(?:[01]?\d|2[0-3])\.[0-5]\d\b")
_TIMES = re.compile(r"\bx(?=\d{1,3}\b)|(?<=\d)x\b", re.IGNORECASE)  # "x2" and "2x"
_BARE_HOUR = re.compile(r"(?:0?[1-9]|1[0-2])(?:[0-5][05])?")
FEWEST_DIGITS, OLDEST_CHILD = 7, 12


def claim_contacts(message: Message, context: Context) -> None:
    if "@" in message.text:
        for match in EMAIL.finditer(message.text):
            message.claim_characters("email", *match.span())
    asked = blank.field.type if (blank := context.asked) else None
    for match in PHONE.finditer(message.text) if asked not in ("integer", "number", "date") else ():
        if sum(map(str.isdigit, match[0])) >= FEWEST_DIGITS and (asked == "phone" or not _DATE.match(match[0])):
            message.claim_characters("phone", *match.span())


def expecting(message: Message, context: Context) -> Literal["date", "time"] | None:
    """What a bare number would be, given the question, or given that "make it 11" could mean nothing else."""
    if blank := context.asked:
        return "time" if blank.timed or blank.field.type == "time" else "date" if blank.field.type == "date" else None
    about = context.outcome or context.previous
    if not about and (_moves_to(message) or "instead" in message.said(message.whole)):
        changes = (outcome.id for outcome in context.outcomes if outcome.type == "change")
        about = next((id for id in changes if context.form(id).wanted_time), None)
    amends = about and (
        (context.confirming and len(message.loose(message.whole)) <= 2)
        or message.has(PHRASES["amends"])
        or _moves_to(message)
        or (context.confirming and message.has(PHRASES["proposes"]))
    )
    blanks = context.form(about).blanks if about and amends else []
    kinds = ("number",) if _DOTTED.search(message.text) else ("number", "integer")  # "8.30" counts no people
    countable = context.outcome and any(blank.field.type in kinds for blank in blanks)
    return "time" if not countable and any(blank.timed or blank.field.type == "time" for blank in blanks) else None


def _moves_to(message: Message) -> bool:
    """ "Move it to 10"."""
    figures = (at for at in message.whole if message.word(at).isdigit() and message.word(at - 1) == "to")
    return any(not message.word(at - 2).isdigit() for at in figures) and any(
        "#change" in senses(token.word) for token in message.tokens
    )


def claim_times(message: Message, context: Context) -> None:
    backward = bool((blank := context.asked) and blank.field.looks_back)
    text = _NO_TIME.sub(lambda found: "\0" * len(found[0]), _without_codes(message))
    for looking_back in (backward, not backward) if context.lexicon.looks_back else (False,):
        calendar = context.lexicon.calendar(context.now, looking_back)
        for mention in find_whens(text, calendar, expecting(message, context)):
            message.claim_characters("when", mention.start, mention.end, mention)


def tells_a_young_age(text: str) -> bool:
    return "old" in text and any(int(age) <= OLDEST_CHILD for age in _YEARS_OLD.findall(text))


def claim_weeks_ahead(message: Message, part: range) -> None:
    """ "For a week on Tuesday" is a date, in a request that has no use for a length."""
    for day in (span for span in message.spans_in(part) if span.kind == "when" and span.found.when.weekdays):
        first = day.first - 3
        if message.word(day.first - 1) == "on" and message.word(first + 1) in ("week", "weeks", "fortnight"):
            message.take("when", first, day.last).found = day.found


def claim_bare_hours(message: Message, part: range, counts: bool) -> None:
    """ "Friday 5.30" or, unless the request `counts` something, "Friday 10" and "Friday 315"."""
    for day, number in pairwise(message.spans_in(part)):
        adjoins = (day.kind, number.kind) == ("when", "number") and number.first == day.last + 1
        hourly = _DOTTED.fullmatch(number.words) or (not counts and _BARE_HOUR.fullmatch(number.words))
        if adjoins and hourly and not day.found.when.has_hour:
            message.take("when", day.first, number.last).found = day.found


def claim_numbers(message: Message) -> None:
    for number in find_numbers(_TIMES.sub(" ", _without_codes(message))):
        message.claim_characters("number", number.start, number.end, number)


def _without_codes(message: Message) -> str:
    """The figures in "T12" or "LS2" are neither a number nor an hour. Those in "x2" and "Mar9" are."""
    text = _IS.sub("  ", message.masked())
    for token in message.tokens:
        letters = token.word.rstrip("0123456789")
        if token.is_code and token.word[0].isalpha() and letters not in CALENDAR | {"x", "at", "q"}:
            text = text[: token.start] + "\0" * (token.end - token.start) + text[token.end :]
    return text
