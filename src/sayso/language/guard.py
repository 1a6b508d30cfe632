"""What is looked for before a message is interpreted: urgent wording, and a wish for a person."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from rapidfuzz.distance import OSA

from sayso.language.english import CLASSES, GRAMMAR, NEGATION, PHRASES, is_english
from sayso.language.message import Message
from sayso.matching.words import stem, words

URGENT_SPREAD = 3  # other words that may stand among those of an urgent phrase
REACH = 3  # words between asking and who is asked for
_CANNOT = frozenset({"cant", "cannot", "not", "unable", "couldnt", "isnt", "wont"})


def screen(text: str, urgent: Sequence[str]) -> Literal["urgent", "handoff"] | None:
    message = Message(text)
    if any(_mentions(message, phrase) for phrase in urgent):
        return "urgent"
    return "handoff" if _wants_person(message) else None


def _mentions(message: Message, phrase: str) -> bool:
    """In any order and form, and with a slip: a false alarm costs less than a missed one."""
    wanted, reach = _telling_words(phrase)
    places = []
    for word in wanted:
        places.append([at for at, token in enumerate(message.tokens) if _is_form_of(token.word, word)])
        if not places[-1]:
            return False
    starts = (at for found in places for at in found)
    return any(all(any(0 <= at - start < reach for at in found) for found in places) for start in starts)


@lru_cache(maxsize=4096)
def _telling_words(phrase: str) -> tuple[list[str], int]:
    """And how many words of a message they may be spread over."""
    said = words(phrase)
    return [word for word in said if word not in GRAMMAR or word in _CANNOT] or said, len(said) + URGENT_SPREAD


def _is_form_of(said: str, word: str) -> bool:
    if stem(said) == stem(word) or (said in _CANNOT and word in _CANNOT):
        return True
    return len(word) > 3 and OSA.distance(said, word, score_cutoff=1) <= 1 and not is_english(said)


def _wants_person(message: Message) -> bool:
    talks = [found.start for found in message.find(PHRASES["talks"])]
    for who in message.find(PHRASES["human"]):
        before = range(max(0, who.start - REACH - 2), who.start)
        bare = len(message.loose(message.whole)) <= len(who) and message.word(0) not in CLASSES["auxiliary"]
        if (bare or message.has(PHRASES["wants"], before)) and not _negated(message, before):
            return True
    for who in message.find(PHRASES["someone"]):
        before = range(max(0, who.start - REACH - 1), who.start)
        fetches = (
            message.word(who.start) == "person"
            and message.word(who.start - 1) == "a"
            and message.has(PHRASES["wants"], before)
        )
        ends = not message.joins(who.stop) or message.word(who.stop) in ("please", "now")
        if (any(at in before for at in talks) or (fetches and ends)) and not _negated(
            message, range(max(0, before.start - 2), who.start)
        ):
            return True
    said = [
        token.word
        for token in message.tokens
        if token.word not in ("please", "i", "want", "need", "just", "yes", "yeah", "ok")
    ]
    return said in (["a", "person"], ["person"])


def _negated(message: Message, part: range) -> bool:
    clause = range(max((at for at in part if message.tokens[at].pause), default=part.start), part.stop)
    return bool(message.said(clause) & NEGATION - {"no", "cant"})
