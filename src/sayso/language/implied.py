"""Values that are implied and not stated: "with subtitles" is a yes, and "just me" is a one."""

from collections.abc import Iterator
from itertools import takewhile

from sayso.language.blanks import Blank
from sayso.language.english import CLASSES, NEGATION, PHRASES
from sayso.language.lexicon import Form
from sayso.language.message import Message
from sayso.language.reading import Anyone, Command, Give
from sayso.matching.words import stem

REACH_BEFORE, REACH_AFTER = 7, 4  # how far a negation carries


def implied(message: Message, part: range, blanks: list[Blank], asked: Blank | None) -> Iterator[Command]:
    """`blanks` are those that no value was given to."""
    for blank in blanks:
        if blank.field.type == "boolean" and (command := _flag(message, part, blank)):
            yield command
        elif (
            blank.field.type == "integer"
            and blank.role != "trait"
            and (count := _count(message, part, blank, blank is asked))
        ):
            yield Give(blank.key, count)


def is_for_two(message: Message, part: range, form: Form) -> bool:
    """ "For me and my son" is two bookings, where one cannot count its people."""
    if form.plan.outcome.type != "book" or form.takes_a_number:
        return False
    said = " ".join("kin" if word in CLASSES["relative"] else word for word in map(message.word, part))
    return any(
        pair in f"{said} " for pair in ("me and my kin ", "myself and my kin ", "for my kin and i ", "my kin and me ")
    )


def _flag(message: Message, part: range, blank: Blank) -> Command | None:
    """A yes-or-no field is set by mentioning it, and cleared by a negation near that."""
    for at in part:
        token = message.tokens[at]
        root = token.word.removeprefix("un").removeprefix("non")
        opposite = root != token.word and stem(root) in blank.distinct
        if not token.span and (opposite or token.weight_in(blank.distinct) >= 0.7) and _is_enough(message, part, blank):
            message.claim("talk", at, at)
            if message.has(PHRASES["any"], part) and message.said(part) & CLASSES["indifference"]:
                return Anyone(blank.key)
            return Give(blank.key, "no" if opposite != _is_denied(message, at) else "yes")
    return Give(blank.key, "no") if blank.counts("shared") and message.has(PHRASES["private"], part) else None


def _is_enough(message: Message, part: range, blank: Blank) -> bool:
    """One word of a long label ("theory test passed") is no mention of it."""
    own = [sense for sense, weight in blank.distinct.items() if sense[0] != "#" and weight >= 0.9]
    said = sum(
        token.weight_in(blank.distinct) >= 0.7 for token in message.tokens[part.start : part.stop] if not token.span
    )
    return said * 2 >= len(own) or blank.key in message.said(part)


def _is_denied(message: Message, at: int) -> bool:
    def goes_on(place: int) -> bool:
        return 0 < place < len(message.tokens) and not message.tokens[place].pause

    def in_clause(word: str) -> bool:
        return word not in ("and", "but", "or")

    before = (message.word(place - 1) for place in takewhile(goes_on, range(at, at - REACH_BEFORE, -1)))
    after = map(message.word, takewhile(goes_on, range(at + 1, at + 1 + REACH_AFTER)))
    near = {*takewhile(in_clause, before), *takewhile(in_clause, after)}
    return bool(near & (NEGATION | CLASSES["switching_off"])) and not near & CLASSES["no_objection"]


def _count(message: Message, part: range, blank: Blank, asked: bool) -> str | None:
    said = message.said(part)
    labels = (at for at in part if message.is_free(at, at) and message.tokens[at].weight_in(blank.terms) >= 0.75)
    before_label = {message.word(at - 1) for at in labels}
    if blank.counts("day") and any(
        message.word(at) == "week" and message.is_free(at, at) and message.word(at - 1) in ("a", "whole") for at in part
    ):
        return "a week"
    if "no" in before_label or (
        asked and message.has(PHRASES["nothing"], part) and not blank.field.min and not blank.counts("people")
    ):
        return "0"
    if "single" in before_label or (asked and "a" in before_label):
        return "1"
    if not blank.counts("people"):
        return None
    companions = sum(message.word(at) in CLASSES["relative"] for at in part)
    if companions and "and" in said and said & {"me", "i", "myself"}:
        return str(companions + 1)
    return (
        "1"
        if message.has(PHRASES["alone"], part) and (asked or "myself" not in said or said & {"just", "only", "by"})
        else None
    )
