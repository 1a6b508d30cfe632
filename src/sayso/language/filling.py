"""Gives each value found to a blank: by type, by the words around it, and by what was asked."""

from collections.abc import Iterator
from datetime import timedelta

from msgspec import Struct

from sayso.language.blanks import Blank, Direction
from sayso.language.context import Context
from sayso.language.counting import MORE_OR_FEWER, suits_number
from sayso.language.english import CLASSES, PHRASES
from sayso.language.message import LIKELY, Message, Span
from sayso.language.numbers import find_numbers
from sayso.language.reading import Command, Confused, Give, RuleOut
from sayso.language.surroundings import Surroundings
from sayso.language.when import Mention
from sayso.matching.words import TITLES
from sayso.schema.models import TEMPORAL

FAR_OFF = timedelta(days=400)  # a date this far away is when someone was born
_ROLE_BONUS = {"needed": 0.0, "later": -0.15, "trait": -0.3, "filter": -0.3}
_NO_PART_OF_A_NAME = TITLES | {"just"}


class Claim(Struct, frozen=True):
    score: float
    span: Span
    blank: Blank
    aspect: str = ""
    """One span may fill a blank for each of its aspects: its day and its hour."""
    end: Direction | None = None
    """And one for each end of a range."""


def fill(message: Message, part: range, blanks: list[Blank], context: Context, fresh: bool) -> list[Command]:
    """The commands for this part's values. A value that finds no blank is released, and so left unexplained."""
    judge = _Judge(blanks, context, fresh)
    spans = [span for span in message.spans_in(part) if not _is_replaced(message, span)]
    surroundings = [Surroundings(message, part, span) for span in spans]
    claims = [claim for around in surroundings for blank in blanks for claim in judge.claims(around, blank)]
    taken: list[Claim] = []
    for claim in sorted(claims, key=lambda claim: -claim.score):
        if claim.score > 0 and not any(_compete(claim, other, message) for other in taken):
            taken.append(claim)
    for span in spans:
        if not any(claim.span is span for claim in taken):
            message.release(span)
    taken.sort(key=lambda claim: claim.span.first)
    return [
        _added_up(claim, message) or _count_or_hour(claim, message, judge) or _command(claim, claims, message, context)
        for claim in taken
    ]


def _added_up(claim: Claim, message: Message) -> Give | None:
    """ "Two adults and three kids" are five people."""
    counts = [(at, number) for at, number in _head_counts(message) if claim.blank.counts("people")]
    joined = len(counts) > 1 and len({message.word(at + 1) for at, _ in counts}) == len(counts)
    if (
        claim.span.kind != "number"
        or not joined
        or any(message.tokens[at].span not in (None, claim.span) for at, _ in counts)
    ):
        return None
    return Give(claim.blank.key, str(sum(number for _, number in counts)))


def _count_or_hour(claim: Claim, message: Message, judge: "_Judge") -> Confused | None:
    """ "Make it 8", at the summary of a table for two at seven."""
    span = claim.span
    if span.kind != "number" or not judge.times or not judge.context.confirming or message.loose(message.whole)[:1]:
        return None
    counts = (
        message.word(span.first - 1) in ("for", "are", "we", "were", "be", "of") or message.word(span.last + 1) == "of"
    )
    counts = counts or message.word(span.last + 1) in MORE_OR_FEWER
    return None if counts else Confused(span.words, (claim.blank.key, judge.times[-1].key))


def _head_counts(message: Message) -> Iterator[tuple[int, int]]:
    for at in message.whole:
        if message.word(at + 1) in CLASSES["kinds_of_people"] and (numbers := find_numbers(message.word(at))):
            yield at, int(numbers[0].value)


def _is_replaced(message: Message, span: Span) -> bool:
    """The old value in "instead of three", or in "not three, four"; or the parent in "Ann's son Ben"."""
    if span.kind == "name" and message.joins(span.last + 1) and message.word(span.last + 1) in CLASSES["relative"]:
        return True
    if span.kind == "name" and not span.whole and message.word(span.first - 1) in ("my", "our"):  # "for my rabbit"
        return any(
            other.first < span.first and other.fits.keys() & span.fits.keys() for other in message.spans_of("name")
        )
    negated = "not" in message.said(range(span.first - 2, span.first)) and not message.tokens[span.first].pause
    return message.phrase_before(span.first, PHRASES["replaced"]) or (span.kind in ("number", "text") and negated)


def _rules_out(message: Message, span: Span) -> bool:
    first = span.first - (message.word(span.first - 1) in ("the", "a", "an"))
    return span.kind == "name" and not message.tokens[first].pause and message.phrase_before(first, PHRASES["rule_out"])


def _compete(one: Claim, other: Claim, message: Message) -> bool:
    if one.span is other.span:
        other_end = one.end and other.end and one.end != other.end
        return one.blank is other.blank or not (
            one.aspect and other.aspect and (one.aspect != other.aspect or other_end)
        )
    blank, spans = one.blank, (one.span, other.span)
    if blank is not other.blank or blank.field.many or any(_rules_out(message, span) for span in spans):
        return False
    # A day and an hour said apart add up, as do two pieces of one name.
    if one.span.kind == other.span.kind == "when" and (blank.timed or blank.field.type in ("datetime", "period")):
        return len({(span.found.when.has_day, span.found.when.has_hour) for span in spans}) == 1
    return not (blank.field.target and all(span.kind == "name" and not span.whole for span in spans))


def _command(claim: Claim, claims: list[Claim], message: Message, context: Context) -> Command:
    span, blank = claim.span, claim.blank
    if _rules_out(message, span):
        return RuleOut(blank.key, span.words)
    bare_no = message.word(span.first - 1) == "no" and not message.tokens[span.first].pause
    if bare_no and span.kind == "name" and blank.field.target and blank.key in context.filled:
        return RuleOut(blank.key, span.words, or_instead=True)
    rivals = [other.blank for other in claims if other.span is span and other.score > claim.score - 0.6]
    if mixed := [rival.key for rival in rivals if _are_confused(blank, rival, context)]:
        return Confused(span.words, (blank.key, *mixed))
    relative = blank.counts("people") and message.word(span.last + 1) in MORE_OR_FEWER
    if span.kind == "number" and (relative or message.word(span.last + 1) in ("week", "weeks")):
        return Give(blank.key, message.quote(span.first, span.last + 1))
    if blank.text == "person":
        lead_in = message.word(span.first) in _NO_PART_OF_A_NAME and message.word(span.first + 1) != "and"
        first = span.first + (lead_in and span.last > span.first)
        return Give(blank.key, message.quote(first, span.last).removesuffix("'s").removesuffix("’s"))
    return Give(blank.key, span.words, claim.end)


def _are_confused(one: Blank, other: Blank, context: Context) -> bool:
    a, b, dimension = one.field.target, other.field.target, context.lexicon.schema.dimension
    return bool(a and b and (a in dimension[b].confused_with or b in dimension[a].confused_with))


class _Judge:
    """Scores one value for one blank."""

    def __init__(self, blanks: list[Blank], context: Context, fresh: bool) -> None:
        self.blanks, self.context = blanks, context
        self.asking = None if fresh else context.asking
        self.filled = frozenset[str]() if fresh else context.filled
        self.times = [blank for blank in blanks if blank.timed]
        """With two, the first is the time that stands and the second the one that is wanted."""

    def claims(self, around: Surroundings, blank: Blank) -> Iterator[Claim]:
        span = around.span
        suit, aspect, end = self._when(around, blank) if span.kind == "when" else (self._suit(around, blank), "", None)
        if suit > 0:
            pointing = 0 if end else self._pointing(around, blank)
            yield Claim(suit + pointing + self._circumstances(around, blank), span, blank, aspect, end)

    def _suit(self, around: Surroundings, blank: Blank) -> float:
        span, asked = around.span, blank.key == self.asking
        if span.kind == "name":
            return self._name(span, blank)
        if span.kind == "text":
            if blank.key in span.fits:
                return 2 + span.fits[blank.key]
            fit = span.fits.get(blank.text or "", 0) * (blank.role != "trait")
            overwrites = blank.key in self.filled and not self.context.confirming and fit < LIKELY
            return 0 if not fit or overwrites else 0.5 + fit
        if span.kind == "number" and blank.field.type == "phone" and blank.key in self.filled:
            ends = self.context.confirming and len(span.words) in (3, 4) and span.words.isdigit()
            return 0.5 * (ends and not any(other.is_numeric for other in self.blanks))
        if blank.text == "code" and span.kind in ("number", "phone"):
            return 0.6 if asked or around.nearness(blank.terms) else 0
        if span.kind == "number" and blank.is_numeric:
            numeric = [other for other in self.blanks if other.is_numeric]
            return suits_number(around, blank, numeric, asked, self.context.confirming)
        return 2 * (span.kind == blank.field.type != "number")

    def _name(self, span: Span, blank: Blank) -> float:
        if blank.source in span.fits:
            return 2 + span.fits[blank.source] + 0.1 * bool(blank.field.target) + 0.3 * span.whole
        if blank.text == "person":
            return float(self._may_be_a_newcomer(span))
        unknown = not span.fits or (blank.field.required and self._is_someone_of_no_use(span))
        stranger = unknown and blank.field.target and blank.role == "needed" and not blank.timed
        return float(bool(stranger) and self.context.kind_of(str(blank.field.target)) == "people")

    def _is_someone_of_no_use(self, span: Span) -> bool:
        """A search of the books for a name that only a member of staff has is still that search."""
        context = self.context
        people = (id for id in span.fits if id in context.lexicon.schema.dimension and context.kind_of(id) == "people")
        return context.sees_the_books and any(people) and not any(blank.source in span.fits for blank in self.blanks)

    def _may_be_a_newcomer(self, span: Span) -> bool:
        """A newcomer may share a name with someone on the books."""
        if any(blank.source in span.fits and blank.role == "needed" for blank in self.blanks):
            return False
        dimensions = self.context.lexicon.schema.dimension
        if not span.fits:
            return not any(b.field.target and self.context.kind_of(b.field.target) == "people" for b in self.blanks)
        partly = span.last > span.first and not span.whole and self.context.actor.kind == "staff"
        return partly or any(id in dimensions and dimensions[id].scopes for id in span.fits)

    def _when(self, around: Surroundings, blank: Blank) -> tuple[float, str, Direction | None]:
        mention: Mention = around.span.found
        when, kind = mention.when, blank.field.type
        lacking = (kind == "date" and not (when.has_day or when.impossible)) or (kind == "time" and not when.has_hour)
        if lacking or not (blank.timed or kind in TEMPORAL):
            return 0, "", None
        suit = 1.5 + self._age(around, blank) - (kind == "time" and not when.times and not when.rough)
        aspect = "" if blank.timed or kind == "period" else kind
        first = mention.ends[0].when if mention.ends else None
        ranged = bool(first and (first.has_day if kind == "date" else first.has_hour))
        if blank.direction and aspect and ranged:
            return suit + 1, aspect, blank.direction
        if blank.timed and mention.ends and len(self.times) > 1:
            return suit, "moment", "from" if blank is self.times[0] else "to"
        # At a summary, "from three to four" is a change.
        return suit, aspect, "to" if ranged and kind in ("date", "time") and self.context.confirming else None

    def _age(self, around: Surroundings, blank: Blank) -> float:
        """A birth date is for a blank that looks back or picks a person out, and no other date is."""
        days = around.span.found.when.days
        born = around.previous in ("born", "dob") or bool(days and abs(days[1] - self.context.now.date()) > FAR_OFF)
        if blank.role != "trait":
            return 0.8 if born == blank.field.looks_back else -1.5 * (born and blank.timed)
        on_the_books = bool(blank.owner and self.context.lexicon.schema.dimension[blank.owner].scopes)
        before = around.span.first - 1 - (around.previous in ("born", "dob"))
        after_the_name = before >= 0 and (name := around.message.tokens[before].span) and name.kind == "name"
        return (2.5 if after_the_name else 0.7) if born else -1.5 * (on_the_books and blank.key != self.asking)

    def _pointing(self, around: Surroundings, blank: Blank) -> float:
        if blank.timed and len(self.times) > 1:
            return 0.9 * (self._is_what_stands(around) == (blank is self.times[0]))
        if not blank.direction:
            return 0
        rivals = {
            b: b.distinct
            for b in self.blanks
            if b.direction and (b.field.type, b.role) == (blank.field.type, blank.role)
        }
        pointed = around.direction(rivals)
        return 0 if pointed is None else 1.2 if pointed == blank.direction else -0.6

    def _is_what_stands(self, around: Surroundings) -> bool:
        """Whether a time picks out what is to be moved ("my Friday one", "can't do Friday"), and not where to."""
        span = around.span
        if self.times[0].key in self.filled or span.kind != "when" or around.message.word(span.first) == "to":
            return span.kind != "when"
        refused = span.found.when.excluded and not span.found.when.has_day
        described = around.previous in CLASSES["determiner"] | {"on", "from"} or (
            around.previous.endswith("s") and not around.message.is_free(span.first - 1, span.first - 1)
        )
        others = (other.found.when for other in around.message.spans_of("when") if other.first > span.first)
        later = any(span.found.when.has_day or other.has_hour for other in others)
        leads_in = around.message.word(span.first - 2) if around.previous == "the" else around.previous
        return leads_in not in ("to", "for", "until") and bool(refused or described or later)

    def _circumstances(self, around: Surroundings, blank: Blank) -> float:
        score = _ROLE_BONUS[blank.role] + 0.1 * blank.field.required + 0.7 * (blank.key == self.asking)
        score += 0 if blank.timed else around.nearness(blank.distinct) + 2 * around.names(blank)
        score -= 0.25 * (blank.key in self.filled and not self.context.confirming)
        # Values go to like blanks in the order of both; of two for one blank, the later stands.
        alike = [
            b for b in self.blanks if (b.field.type, b.text, b.timed) == (blank.field.type, blank.text, blank.timed)
        ]
        place = around.span.first / 1e4
        order = {"from": -1, "to": len(alike), None: alike.index(blank)}[blank.direction]
        return score + place if len(alike) == 1 else score - order / 100 - place
