"""Is this a yes? A small, closed grammar that must explain every word, and errs toward asking again."""

import re
from functools import lru_cache
from itertools import chain
from typing import Literal

from msgspec import Struct

from sayso.language.consent.grammar import GRAMMAR, rule
from sayso.language.consent.question import only_asks
from sayso.language.consent.reply import Reply
from sayso.matching.words import words

LONGEST = 400  # characters; nobody says a plain yes at greater length
_SIGNS = str.maketrans(
    dict.fromkeys(GRAMMAR["signs"]["harmless"] + "\ufe0f🏻🏼🏽🏾🏿", " ")
    | dict.fromkeys(GRAMMAR["signs"]["yes"], " yes, ")
    | dict.fromkeys(GRAMMAR["signs"]["no"], " no, ")
    | {"’": "'", "‘": "'", "\n": ","}
)
_QUESTION_MARK = re.compile("[?¿？؟]")
_HALF_HEARTED = re.compile(
    r"""(?!.*\b(?:yes|please|thanks?)\b).*\.{3}\W*(?:wow)?  # "ok...", "that would be great..."
      | yes\s*\.{3,}\s*
      | \W*(?:oh\W+)?(?:yeah|yea|ya)\W+right\b\W*(?!thank|please)\w*\W*""",
    re.IGNORECASE | re.VERBOSE,
)


class Consent(Struct, frozen=True):
    answer: Literal["yes", "no"] | None
    question: str = ""  # asked after a yes, as it was typed


@lru_cache(maxsize=1)  # a turn asks more than once
def judge(
    text: str,
    extra_yes: frozenset[str] = frozenset(),
    extra_no: frozenset[str] = frozenset(),
    doing: str | None = "book",
) -> Consent:
    """`extra_yes` and `extra_no` are a business's own whole replies, in any language.

    `doing` is the type of the outcome being confirmed, so that "book it" agrees to a booking and to nothing else.
    """
    if len(text) > LONGEST:
        return Consent(None)
    text = text.translate(_SIGNS)
    if _is_listed(text, extra_no):
        return Consent("no")
    if _is_listed(text, extra_yes):
        return Consent("yes")
    doing = "book" if doing == "reserve" else doing
    reply = Reply(text, doing if doing and doing in GRAMMAR["doing"] else "other")
    verdicts = (_verdict(reading) for reading in chain([reply], reply.mended()) if reading.may_be_an_answer())
    return next((verdict for verdict in verdicts if verdict.answer), Consent(None))


def _verdict(reply: Reply) -> Consent:
    text = reply.text
    whole, agreed = len(reply.words), reply.agreed()
    if (whole in agreed and not _HALF_HEARTED.fullmatch(text)) or reply.is_just("initial"):
        misleads = rule("idiom").search(reply.said(0, whole)) or reply.is_just("polite_refusal")
        return Consent(None if misleads else "yes")
    if whole in reply.explained("refusal", "regret"):
        return Consent("no")
    for place in sorted(agreed - {whole}, reverse=True):
        question = text[reply.tokens[place].start() :].strip()
        if reply.may_turn_to_a_question(place) and only_asks(question):
            return Consent("yes", question)
    return Consent(None)


def _is_listed(text: str, phrases: frozenset[str]) -> bool:
    if not phrases or _QUESTION_MARK.search(text):
        return False
    said = words(text)
    return bool(said) and any(said == words(phrase) for phrase in phrases)
