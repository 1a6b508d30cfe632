"""Finds where free text begins and ends: in quotation marks, after a label or a cue, or as a whole answer."""

import re

from sayso.language.blanks import Blank
from sayso.language.context import Context
from sayso.language.english import CLASSES, EMPTY, GRAMMAR, PHRASES, VERBS
from sayso.language.message import LIKELY, POSSIBLE, SURE, Message, Span
from sayso.language.mood import is_question, opening
from sayso.language.people import claim_introduction
from sayso.language.proper import claim_addresses, claim_proper_nouns
from sayso.matching.words import stem

LABEL_REACH = 5  # words between a label and its "is"
_AFTER_A_VERB = EMPTY - {"with", "at"}
_MEASURE = re.compile(r"\d+(am?|pm?|st|nd|rd|th|h\d*|hrs?|mins?|k|x|ish|ppl|pax|kg|ml)|x\d+")
_QUOTED = re.compile(r"(?<!\w)[\"“]([^\"“”]+)[\"”]|(?<!\w)['‘]([^'‘’]+)['’](?!\w)")


def claim_announced(message: Message, context: Context) -> None:
    """Text that is introduced as such. It is claimed first, since it may hold names, dates and numbers of its own."""
    kinds, asked = context.lexicon.text_kinds, context.asked.text if context.asked else None
    if "code" in kinds:
        _claim_codes(message, asked == "code")
    if kinds & {"prose", "title"}:
        for match in _QUOTED.finditer(message.text):
            if span := message.claim_characters("text", *match.span(match.lastindex or 0)):
                span.fits = {"prose": SURE, "title": SURE, "place": POSSIBLE, "person": POSSIBLE}
    if "prose" in kinds and not message.spans_of("text") and (cue := next(message.find(PHRASES["says"]), None)):
        _claim_rest(message, cue.stop + (message.word(cue.stop) == "that"), SURE)
    if "person" in kinds:
        claim_introduction(message, context)
    if "place" in kinds:
        claim_addresses(message)


def claim_unannounced(message: Message, part: range, blanks: list[Blank], context: Context, fresh: bool) -> None:
    """Text that only makes sense once it is known which text blanks there are."""
    kinds = {blank.text for blank in blanks}
    for blank in blanks:
        _claim_labelled(message, part, blank, blanks)
    for cue in list(message.find(PHRASES["title"], part)) if "title" in kinds else ():
        if not message.is_free(cue.start, cue.stop - 1):
            continue
        message.claim("talk", cue.start, cue.stop - 1)
        _claim_phrase(message, cue.stop + (message.word(cue.stop) == "as"), {"title": SURE, "place": POSSIBLE})
    if "prose" in kinds and part.stop == len(message.tokens) and not _is_found(message, "prose"):
        _claim_prose(message, part)
    asked = None if fresh else context.asked
    if asked and asked.text == "title" and not _is_found(message, "title") and not _is_found(message, asked.key):
        _claim_title(message, asked)
    for sentence in message.sentences() if kinds & {"person", "place", "title"} else ():
        if not (is_question(message, sentence) and message.word(sentence.start) in CLASSES["question"]):
            claim_proper_nouns(message, range(max(sentence.start, part.start), min(sentence.stop, part.stop)), context)


def claim_remainder(message: Message, part: range, label: set[str]) -> None:
    """What simply follows the request, as in "open a ticket printer jammed" and "text Ann running late"."""
    if _is_found(message, "prose") or part.stop < len(message.tokens):
        return
    for at in part[1:]:
        before = message.tokens[at - 1]
        named = before.span and before.span.kind in ("name", "text") and before.span is not message.tokens[at].span
        ends_request = named or (stem(before.word) in label and before.word not in VERBS)
        rest = message.tokens[at : part.stop]
        listed = any(token.span and token.span.kind == "name" and token.span.fits for token in (rest[0], rest[-1]))
        own = [token for token in message.loose(range(at, part.stop)) if stem(token.word) not in label]
        if ends_request and not listed and len(own) > 1 and message.word(at) not in GRAMMAR:
            _claim_rest(message, at, LIKELY)
            return


def claim_answer(message: Message, blank: Blank) -> Span | None:
    """The message as the answer to a question for text, when nothing else was made of it."""
    for sentence in message.sentences() if blank.text != "person" else ():
        if (first := _after_lead_in(message, sentence, blank)) is not None:
            return _claim_phrase(message, first, {blank.key: SURE})
    return None


def _claim_code(message: Message, at: int, strength: float) -> None:
    """A word with a digit in it, and the capitals or codes beside that: "AB12 CDE", "ABC-1234"."""

    def belongs(place: int) -> bool:
        if not message.is_free(place, place) or message.word(place) == "i":
            return False
        token = message.tokens[place]
        loosely = strength == SURE and (token.is_rare or token.word.isdigit())
        return (
            loosely or (token.is_code and not _MEASURE.fullmatch(token.word)) or message.quote(place, place).isupper()
        )

    first = last = at
    while not message.tokens[first].pause and belongs(first - 1):
        first -= 1
    while message.joins(last + 1) and belongs(last + 1):
        last += 1
    message.claim("text", first, last, {"code": strength})


def _claim_codes(message: Message, asked: bool) -> None:
    for at, token in enumerate(message.tokens):
        hyphenated = token.word.isdigit() and message.gap(at) == "-" and message.quote(at - 1, at - 1).isupper()
        unmistakable = (token.is_code and not _MEASURE.fullmatch(token.word)) or hyphenated
        if not token.span and (unmistakable or (asked and token.word.isdigit())):
            _claim_code(message, at, SURE if asked else LIKELY)


def _is_found(message: Message, fit: str) -> bool:
    return any(span.fits.get(fit, 0) >= LIKELY for span in message.spans_of("text"))


def _claim_rest(message: Message, first: int, strength: float) -> Span | None:
    if first >= len(message.tokens):
        return None
    span = message.take("text", first, len(message.tokens) - 1, {"prose": strength})
    span.words = message.text[message.tokens[first].start :].strip()
    return span


def _claim_prose(message: Message, part: range) -> None:
    """What follows a colon, an "about", a closing "for", or the person in "tell her…"."""
    passes_on = message.word(opening(message, part)) in CLASSES["passing_on"]
    for at in part[1:]:
        rest = range(at, part.stop)
        cue = message.phrase_at(at, PHRASES["prose"]) if message.is_free(at, at) else 0
        named = message.tokens[at - 1].span and message.tokens[at - 1].span is not message.tokens[at].span
        told = named or message.word(at - 1) in CLASSES["third_person"] | {"know"}
        approximates = message.word(at) == "about" and message.spans_in(range(at + 1, at + 2))
        if message.gap(at).startswith((": ", " - ")) or (
            cue and not approximates and (told or message.word(at) != "that")
        ):
            first = at + cue
        elif passes_on and told and message.word(at) != "know" and len(rest) > 2:
            first = at + (message.word(at) == "to")
        elif message.word(at) == "for" and not message.spans_in(rest) and _is_everyday(message, rest):
            first = at + 1
        else:
            continue
        if not _is_one_listed_value(message, range(first, part.stop)):
            _claim_rest(message, first, LIKELY)
        return


def _is_one_listed_value(message: Message, part: range) -> bool:
    """ "Tell her her results are ready" may name a standard message."""
    spans = message.spans_in(part)
    return (
        len(spans) == 1 and spans[0].whole and all(fit[0] == "=" for fit in spans[0].fits) and not message.loose(part)
    )


def _is_everyday(message: Message, part: range) -> bool:
    """Some words of its own, and no name or pronoun."""
    said = message.loose(part)
    return bool(said) and not any(t.is_proper for t in said) and not message.said(part) & CLASSES["third_person"]


def _claim_labelled(message: Message, part: range, blank: Blank, blanks: list[Blank]) -> None:
    """ "The destination should be …": the label says which blank, whatever the value looks like."""
    others = [other for other in blanks if other is not blank]
    for at in part:
        token = message.tokens[at]
        if token.span or token.weight_in(blank.head) < 0.8:
            continue
        label = [near for near in message.tokens[max(at - 2, 0) : at + 1] if not near.span]
        fit = sum(near.weight_in(blank.terms) for near in label)
        if any(
            sum(near.weight_in(other.terms) for near in label) >= fit for other in others if token.weight_in(other.head)
        ):
            continue
        if (first := _after_assignment(message, part, at)) is not None:
            _claim_phrase(message, first, {blank.key: SURE}, spare=("place",))


def _after_assignment(message: Message, part: range, label: int) -> int | None:
    changes = message.has(PHRASES["different"], part) or bool(message.said(range(part.start, label)) & VERBS)
    qualified = message.word(label + 1) in ("for", "of") and message.word(label + 2) in CLASSES["determiner"]
    for at in range(label + 1, label + 1 + (LABEL_REACH if qualified else 1)):
        verb = message.phrase_at(at, PHRASES["assigns"])
        if message.gap(at).startswith(":"):
            return at
        if verb and message.word(at) != "of" and (changes or message.word(at) != "to"):
            first = at + verb
            if message.word(first) in ("not", "wrong"):
                return None
            return first + message.phrase_at(first, PHRASES["title"]) + (message.word(first) in ("at", "in", "for"))
    return None


def _claim_title(message: Message, blank: Blank) -> None:
    """An answer's title may have everyday words in it, so it is whatever the request's own words lead up to."""
    sentence = message.sentences()[0]
    first = _after_lead_in(message, sentence, blank)
    if first is not None and (message.tokens[first].upper or len(message.loose(range(sentence.start, first))) == 0):
        _claim_phrase(message, first, {blank.key: LIKELY})


def _after_lead_in(message: Message, sentence: range, blank: Blank) -> int | None:
    for at in sentence:
        token = message.tokens[at]
        acts = token.word in VERBS and not token.capital and message.word(at + 1) in _AFTER_A_VERB
        if token.span and token.span.kind != "name":
            continue
        if token.is_content and not acts and token.weight_in(blank.terms) < 1:
            return at
    return None


def _claim_phrase(message: Message, first: int, fits: dict[str, float], spare: tuple[str, ...] = ()) -> Span | None:
    """From here to a stop, another value, or the next request. `spare` kinds of text may open it."""
    last = first - 1
    opener = message.tokens[first].span if first < len(message.tokens) else None
    for at in range(first, len(message.tokens)):
        span = message.tokens[at].span
        own = (
            span is None
            or span.kind in ("name", "number")
            or (span is opener and any(kind in span.fits for kind in spare))
        )
        if not own or (at > first and _ends_phrase(message, at)):
            break
        last = at
    while last > first and message.word(last) in EMPTY and not message.tokens[last].capital:
        last -= 1
    return (
        message.take("text", first, last, fits)
        if last >= first and (last > first or message.word(last) not in GRAMMAR)
        else None
    )


def _ends_phrase(message: Message, at: int) -> bool:
    token = message.tokens[at]
    if token.span and token.span.first < at:
        return False
    if token.pause:
        return not (token.capital and token.is_proper)
    proper_follows = at + 1 < len(message.tokens) and message.tokens[at + 1].is_proper
    names_the_blank = (
        token.word in ("for", "as")
        and message.word(at + 1) == "the"
        and message.said(range(at + 2, at + 4)) & CLASSES["naming_field"]
    )
    return bool(names_the_blank) or (token.word in CLASSES["ends_phrase"] and not token.capital and not proper_follows)
