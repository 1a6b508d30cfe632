"""Finds where free text begins and ends: a person's name, a place, a title, a note."""

import re
from collections.abc import Iterator

from sayso.language.blanks import Blank
from sayso.language.context import Context
from sayso.language.english import CALENDAR, CLASSES, EMPTY, GRAMMAR, NEGATION, PHRASES, VERBS, is_common
from sayso.language.message import Message, Span, Token
from sayso.matching.names import other_forms
from sayso.matching.words import TITLES, stem

SURE, LIKELY, POSSIBLE = 2.0, 1.0, 0.3
LONGEST_PERSON, LONGEST_ADDRESS = 5, 9
_QUOTED = re.compile(r"(?<!\w)[\"“]([^\"“”]+)[\"”]|(?<!\w)['‘]([^'‘’]+)['’](?!\w)")
_PLACE_CUES = frozenset({"to", "at", "in", "from", "towards"})
_PERSON_CUES = frozenset({"for", "to", "from"})
_PARTICLES = frozenset({"de", "la", "van", "von", "der", "al", "bin", "di", "da", "del", "le"})


def claim_announced(message: Message, context: Context) -> None:
    """Text that is introduced as such. It is claimed first, since it may hold names, dates and numbers of its own."""
    kinds = context.lexicon.text_kinds
    if kinds & {"prose", "title"}:
        for match in _QUOTED.finditer(message.text):
            if span := message.claim_characters("text", *match.span(match.lastindex or 0)):
                span.fits = {"prose": SURE, "title": SURE, "place": POSSIBLE, "person": POSSIBLE}
    if "prose" in kinds:
        for at in message.whole[1:]:
            after = message.text[message.tokens[at - 1].end : message.tokens[at].start]
            said = message.word(at - 1) in ("saying", "says") or (message.word(at - 2), message.word(at - 1)) == (
                "to",
                "say",
            )
            if (said or after.startswith(": ")) and message.word(at - 1) not in CLASSES["naming_field"]:
                _claim_rest(message, at + (message.word(at) == "that"), SURE)
                break
    if "person" in kinds:
        _claim_own_name(message, context)
    if "place" in kinds:
        _claim_addresses(message)


def _claim_rest(message: Message, first: int, strength: float) -> None:
    if first < len(message.tokens):
        for span in [span for span in message.spans if span.last >= first]:
            message.release(span)
        span = message.claim("text", first, len(message.tokens) - 1, {"prose": strength})
        span.words = message.text[message.tokens[first].start :].strip()


def _is_personal(message: Message, at: int, context: Context, surely: bool) -> bool:
    """Whether the word could be part of a person's name. Many names are also words, so much depends on the cue."""
    token = message.tokens[at]
    if token.span or not token.word.isalpha():
        return False
    upper = message.text[token.start].isupper()
    if token.word in ("may", "will", "april", "june", "august") and (surely or token.capital):
        return message.word(at + 1) not in ("i", "you", "be") and not message.word(at + 1)[:1].isdigit()
    if token.word in EMPTY or token.word in CALENDAR or token.word in NEGATION:
        return token.capital and token.word not in GRAMMAR | CALENDAR | {"please", "thanks", "x"}
    if stem(token.word) in context.lexicon.own_stems or token.word in CLASSES["relative"]:
        return token.capital and token.word not in VERBS
    return upper or token.is_rare or surely or (not is_common(token.word) and not token.word.endswith(("ing", "ed")))


def _person_from(message: Message, first: int, context: Context, surely: bool) -> int | None:
    """Where the name that begins here ends."""
    last = first - 1
    while last + 1 < min(first + LONGEST_PERSON, len(message.tokens)) and (last < first or message.joins(last + 1)):
        in_capitals = last >= first and message.text[message.tokens[last].start].isupper()
        token = message.tokens[last + 1]
        hyphenated = message.text[token.start - 1] == "-"
        if in_capitals and not (token.capital or hyphenated or token.is_rare or token.word in _PARTICLES):
            break
        if not _is_personal(message, last + 1, context, surely or last == first):
            break
        last += 1
    return last if last >= first else None


def _in_catalog(words: str, context: Context) -> bool:
    dimensions = context.lexicon.schema.dimensions
    return any(context.view.names(dimension.id).find(words).whole for dimension in dimensions) or any(
        context.lexicon.values(key, context.view).find(words).whole for key in context.lexicon.enums
    )


def _claim_own_name(message: Message, context: Context) -> None:
    asked = bool((blank := context.asked) and blank.text == "person")
    for cue in message.find(PHRASES["own_name"]):
        surely = len(cue) > 1 or message.word(cue.start) == "names"
        of_a_thing = message.tokens[cue.start - 1].is_content and not message.tokens[cue.start].pause
        first = cue.stop + message.phrase_at(cue.stop, PHRASES["assigns"])
        last = _person_from(message, first, context, surely)
        if last is not None and not (of_a_thing and "title" in context.lexicon.text_kinds):
            message.claim("text", first, last, {"person": SURE})
            message.claim("talk", cue.start, first - 1)
            return
    starts = [cue.stop for cue in message.find(PHRASES["perhaps_own_name"])]
    if asked and message.word(0) not in CLASSES["question"] | CLASSES["auxiliary"] - {"may", "will"}:
        lead = next((at for at in message.whole if _is_personal(message, at, context, True)), 0)
        if (
            not {message.word(at) for at in range(lead)} & {"with", "at", "not", "in", "on"}
            and len(message.loose(range(lead))) < 2
        ):
            starts.append(lead)
    for first in starts:
        if (last := _person_from(message, first, context, asked)) is not None:
            said = message.tokens[first : last + 1]
            ends = (
                last + 1 == len(message.tokens)
                or message.tokens[last + 1].pause
                or not message.loose(range(last + 1, len(message.tokens)))
            )
            plausible = any(_is_namelike(message, token) for token in said) or (asked and ends and not _is_talk(said))
            known = _in_catalog(message.quote(first, last), context) and not (asked and context.actor.kind == "staff")
            if (
                plausible
                and not known
                and (asked or (said[0].word not in TITLES and not context.asked) or last > first)
            ):
                message.claim("text", first, last, {"person": LIKELY})
                return


def _is_namelike(message: Message, token: Token) -> bool:
    return token.is_proper or (len(token.word) > 2 and bool(other_forms(token.word)) and not is_common(token.word))


def _is_talk(said: list[Token]) -> bool:
    return all(is_common(token.word) for token in said) and not other_forms(said[0].word)


def _claim_addresses(message: Message) -> None:
    for first in message.whole:
        if (
            not message.word(first)[:1].isdigit()
            or not message.is_free(first, first)
            or message.word(first - 1).isdigit()
        ):
            continue
        last = first
        while last < first + LONGEST_ADDRESS and _continues_address(message, last + 1):
            last += 1
        while message.word(last) in GRAMMAR - {"a"} and last > first:
            last -= 1
        said = message.tokens[first + 1 : last + 1]
        if (
            any(token.word in CLASSES["street"] for token in said[1:])
            or sum(token.is_proper for token in said) > 1
            or (
                any(token.is_proper for token in said)
                and len(message.word(first)) > 2
                and message.word(first).isdigit()
            )
        ):
            message.claim("text", first, last, {"place": SURE})


def _continues_address(message: Message, at: int) -> bool:
    if at >= len(message.tokens) or message.tokens[at].span:
        return False
    token, unit = message.tokens[at], "#" in message.text[message.tokens[at - 1].end : message.tokens[at].start]
    if token.word in CALENDAR or (token.pause and not unit and token.word not in ("suite", "ste", "unit")):
        return False
    before_street = token.is_content and {message.word(at + 1), message.word(at + 2)} & CLASSES["street"]
    return bool(
        (token.capital and token.word not in ("i", "im"))
        or token.word[:1].isdigit()
        or token.word in CLASSES["street"] | _PARTICLES
        or before_street
    )


def claim_unannounced(message: Message, part: range, blanks: list[Blank], context: Context) -> None:
    """Text that only makes sense once it is known which blanks there are."""
    kinds = {blank.text for blank in blanks}
    for blank in blanks:
        _claim_labelled(message, part, blank, blanks)
    if "title" in kinds:
        for cue in message.find(PHRASES["title"], part):
            first = cue.stop + (message.word(cue.stop) == "as")
            if (last := _phrase_from(message, first)) is not None:
                take(message, first, last, {"title": SURE, "place": POSSIBLE})
    if "prose" in kinds and not any("prose" in span.fits for span in message.spans):
        cues = [cue for cue in message.find(PHRASES["prose"], part) if message.loose(range(part.start, cue.start))]
        cues = [
            cue
            for cue in cues
            if message.word(cue.start) != "that"
            or message.tokens[cue.start - 1].span
            or message.word(cue.start - 1) in CLASSES["third_person"]
        ]
        if cues and part.stop == len(message.tokens):
            _claim_rest(message, cues[0].stop, LIKELY)
    if "code" in kinds:
        for at in part:
            word = message.word(at)
            if not message.tokens[at].span and re.search(r"\d", word) and not word.isdigit():
                take(message, at - (message.text[message.tokens[at].start - 1] == "-"), at, {"code": LIKELY})
    if kinds & {"person", "place", "title"}:
        for first, last in list(_proper_runs(message, part, context)):
            cue = message.word(first - 1 - (message.word(first - 1) == "the"))
            fits = {"place": LIKELY if cue in _PLACE_CUES else POSSIBLE, "title": POSSIBLE + 0.1}
            if last - first < LONGEST_PERSON and (cue in _PERSON_CUES or last > first):
                fits["person"] = LIKELY if message.tokens[first].capital or last > first else POSSIBLE
            take(message, first, last, fits)


def take(message: Message, first: int, last: int, fits: dict[str, float]) -> Span:
    for span in [span for span in message.spans if span.first <= last and span.last >= first]:
        message.release(span)
    span = message.claim("text", first, last, fits)
    span.words = (
        span.words.removesuffix("'s")
        if message.word(last + 1)
        and "person" in fits
        and not message.tokens[last + 1].pause
        and message.tokens[last + 1].word not in GRAMMAR
        else span.words
    )
    return span


def _claim_labelled(message: Message, part: range, blank: Blank, blanks: list[Blank]) -> None:
    """ "The destination should be …": the label says which blank, whatever the value looks like."""
    for at in part:
        token = message.tokens[at]
        if (
            token.span
            or token.weight_in(blank.terms) < 0.8
            or not (verb := message.phrase_at(at + 1, PHRASES["assigns"]))
        ):
            continue
        if message.word(at + 1) in ("of", "to") and not message.has(PHRASES["different"], range(part.start, at)):
            continue
        label = [t for t in message.tokens[max(at - 2, 0) : at + 1] if not t.span]
        best = max(blanks, key=lambda other: sum(t.weight_in(other.terms) for t in label) + 0.1 * (other is blank))
        first = at + 1 + verb
        first += message.phrase_at(first, PHRASES["title"]) + (message.word(first) in ("at", "in"))
        rivalled = sum(token.weight_in(other.terms) >= 0.8 for other in blanks) > 1 and len(label) < 2
        held = message.tokens[first].span if first < len(message.tokens) else None
        if best is blank and not rivalled and not (held and held.kind in ("text", "when")):
            last = _phrase_from(message, first, commas=blank.text == "prose")
            unique = token.weight_in(blank.terms) >= 1 and not any(
                token.weight_in(o.terms) >= 1 for o in blanks if o is not blank
            )
            if last is not None and (unique or message.tokens[first].is_proper):
                take(message, first, last, {blank.key: SURE})


def _phrase_from(message: Message, first: int, commas: bool = False) -> int | None:
    """Where a title that begins here ends: at a stop, a time, or the next request."""
    last = first - 1
    for at in range(first, len(message.tokens)):
        token = message.tokens[at]
        gap = message.text[message.tokens[at - 1].end : token.start]
        stops = token.pause and not commas and not (token.capital and (":" in gap or "-" in gap))
        if token.span and token.span.kind in ("when", "text", "talk", "phone", "email"):
            break
        if at > first and (stops or token.sentence != message.tokens[first].sentence):
            break
        if (
            token.word in ("and", "please", "instead", "which", "that")
            and not token.capital
            and not message.tokens[min(at + 1, len(message.tokens) - 1)].is_proper
        ):
            break
        last = at
    while (
        last >= first
        and message.word(last) in EMPTY
        and not message.tokens[last].capital
        and not (last == first and message.word(last) not in GRAMMAR)
    ):
        last -= 1
    return last if last >= first else None


def _proper_runs(message: Message, part: range, context: Context) -> Iterator[tuple[int, int]]:
    def is_part(at: int) -> bool:
        token = message.tokens[at]
        if token.span:
            return token.span.kind == "number" and token.capital and not token.word.isdigit()
        return token.is_proper or (token.capital and token.word in ("the", "good", "great", "work", "one"))

    at = part.start
    while at < part.stop:
        token = message.tokens[at]
        opens = (
            token.pause
            and message.text[token.start].isupper()
            and token.is_content
            and token.word not in VERBS
            and not token.span
        )
        opens = opens and at + 1 in part and not message.tokens[at + 1].pause and is_part(at + 1)
        if not (is_part(at) or opens):
            at += 1
            continue
        first = last = at
        for at in range(first + 1, part.stop):
            gap = message.text[message.tokens[at - 1].end : message.tokens[at].start]
            if message.tokens[at].pause and gap.strip() not in (":", "-"):
                break
            if is_part(at):
                last = at
            elif message.word(at) not in CLASSES["within_name"] - {"to", "for", "in", "on"} or message.tokens[at].span:
                break
        if any(
            stem(t.word) not in context.lexicon.own_stems and t.is_content for t in message.tokens[first : last + 1]
        ):
            yield first, last
        at = last + 1


def claim_answer(message: Message, blank: Blank) -> Span | None:
    """The message as the answer to a question for text, less the words that lead up to it."""
    if blank.text == "prose":
        _claim_rest(message, 0, SURE)
        return message.spans[-1] if message.spans else None
    if blank.text == "person":
        return None
    for sentence in message.sentences():
        leading = (at for at in sentence if message.tokens[at].is_content and message.word(at) not in VERBS)
        first = next((at for at in leading if message.tokens[at].weight_in(blank.terms) < 0.8), None)
        if first is not None and (last := _phrase_from(message, first)) is not None:
            return take(message, first, last, {blank.key: SURE})
    return None
