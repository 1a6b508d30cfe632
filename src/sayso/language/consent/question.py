"""The question that may follow a yes."""

import re
from datetime import UTC, datetime

from sayso.language.consent.grammar import rule, spelled
from sayso.language.numbers import find_numbers
from sayso.language.when import Calendar, find_whens
from sayso.matching.words import words

_QUESTION_PARTS = re.compile(r"[.!?,]|\s-+\s|\b(?:and(?! (?:if|whether|where it|when it)\b)|then|plus)\b", re.I)
_ANY_DAY = Calendar(datetime(2000, 1, 1, tzinfo=UTC), day_first=False)  # only whether a date is named matters


def only_asks(question: str) -> bool:
    """Is it all a request for information, which leaves the summary as it is?"""
    if re.search(r"[^\w\s,.!?'-]", question) or find_numbers(question) or find_whens(question, _ANY_DAY):
        return False
    parts = [_without_asides(part) for part in _QUESTION_PARTS.split(question)]
    parts = [part for part in parts if part]
    if not parts or any(rule("wary").search(rule("innocent").sub("", part)) for part in parts):
        return False
    rest_asks = all(_asks(part) or rule("adding").match(part) for part in parts[1:])
    return rest_asks and _asks(parts[0]) and len(words(question)) > 2


def _without_asides(text: str) -> str:
    said = "".join(map(spelled, words(text)))
    return rule("aside", repeated=True).sub("", said, count=1)


def _asks(said: str) -> bool:
    return bool(rule("asking").match(said) or rule("requesting").match(said))
