"""Finds street addresses, and the runs of proper nouns that no list holds."""

from collections.abc import Iterator

from sayso.language.context import Context
from sayso.language.english import CALENDAR, CLASSES, GRAMMAR, VERBS
from sayso.language.message import LIKELY, POSSIBLE, SURE, Message, Token
from sayso.language.people import LONGEST_NAME
from sayso.matching.words import stem

LONGEST_ADDRESS = 10
_ORDINARY = GRAMMAR | CALENDAR | CLASSES["assent"] | {"please"}
_CUES = CLASSES["before_place"] | CLASSES["before_person"]


def claim_addresses(message: Message) -> None:
    for first in message.whole:
        number = message.word(first)
        if not number[0].isdigit() or message.tokens[first].span or message.word(first - 1).isdigit():
            continue
        last = first
        while last < first + LONGEST_ADDRESS and _continues_address(message, last + 1):
            last += 1
        rest = message.tokens[first + 1 : last + 1]
        proper = sum(token.is_proper for token in rest)
        cued = message.word(first - 1) in CLASSES["before_place"] and number.isdigit()
        on_a_street = any(token.word in CLASSES["street"] for token in rest[1:])
        if on_a_street or proper > 1 or (proper and (cued or (len(number) > 2 and number.isdigit()))):
            message.claim("text", first, last, {"place": SURE})


def _continues_address(message: Message, at: int) -> bool:
    if not message.is_free(at, at) or message.word(at) in CALENDAR:
        return False
    token = message.tokens[at]
    street_follows = token.is_content and bool(message.said(range(at + 1, at + 3)) & CLASSES["street"])
    if token.pause and "#" not in message.gap(at) and token.word not in ("suite", "ste", "unit"):
        return street_follows and token.capital
    if token.word in GRAMMAR:
        return token.capital and token.word[0] != "i"
    return (
        token.capital
        or token.word[0].isdigit()
        or token.word in CLASSES["street"] | CLASSES["name_particle"]
        or street_follows
    )


def claim_proper_nouns(message: Message, part: range, context: Context) -> None:
    """Each might be a place, a title or a person: the word before it, and its shape, say which is likelier."""
    for first, last in list(proper_runs(message, part, context)):
        at = first - 1 - (message.word(first - 1) == "the")
        marks_a_verb = message.word(at) == "to" and message.word(at - 1) in CLASSES["before_verb"]
        cue, upper = "" if marks_a_verb else message.word(at), message.tokens[first].upper
        fits = {"place": LIKELY if cue in CLASSES["before_place"] else POSSIBLE, "title": POSSIBLE + 0.1}
        somewhere = last == first and cue in ("at", "in", "near", "your")
        if (
            not somewhere
            and last - first < (LONGEST_NAME if upper else 3)
            and (upper or last > first or cue in CLASSES["before_person"])
        ):
            fits["person"] = LIKELY if last > first or cue in CLASSES["before_person"] else POSSIBLE
        if not upper and last == first and last + 1 in part and _runs_on(message.tokens[last + 1]):
            fits.pop("person", None)  # "for uk test"
        if upper or last > first or cue in _CUES:
            message.take("text", first, last, fits)


def _runs_on(token: Token) -> bool:
    return token.is_content and not token.pause and (not token.span or token.span.kind == "name")


def proper_runs(message: Message, part: range, context: Context) -> Iterator[tuple[int, int]]:
    last = part.start - 1
    for first in part:
        label = not message.tokens[first].upper and stem(message.word(first)) in context.lexicon.own_stems
        if first > last and not label and (_is_proper(message, first) or _opens_a_name(message, first)):
            last = _run_end(message, first, part)
            said = message.tokens[first : last + 1]
            if any(token.is_content and stem(token.word) not in context.lexicon.own_stems for token in said):
                yield first, last


def _is_proper(message: Message, at: int) -> bool:
    token = message.tokens[at]
    if token.span:
        return token.span.kind == "number" and token.span.first == token.span.last and token.capital
    return token.is_proper or (
        token.capital and not token.is_code and (token.word == "the" or token.word not in _ORDINARY)
    )


def _opens_a_name(message: Message, at: int) -> bool:
    """A sentence's first word has a capital anyway, so the word after it must vouch for it."""
    token = message.tokens[at]
    ordinary = token.span or token.word in VERBS or not (token.is_content or token.word in CLASSES["names_too"])
    return token.upper and not ordinary and message.joins(at + 1) and _is_proper(message, at + 1)


def _run_end(message: Message, first: int, part: range) -> int:
    last = first
    for at in range(first + 1, part.stop):
        token = message.tokens[at]
        if token.pause and message.gap(at).strip() not in (":", "-"):
            break
        if _is_proper(message, at) and (token.upper or not message.tokens[first].upper):
            last = at
        elif token.span or not (token.word in CLASSES["within_name"] or (token.capital and token.word[0] != "i")):
            break
    return last
