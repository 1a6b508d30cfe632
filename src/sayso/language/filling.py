"""Gives each value found to a blank: by type, by the words around it, and by what was asked."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from sayso.language.blanks import Blank, Direction
from sayso.language.context import Context
from sayso.language.english import CALENDAR, CLASSES, DIRECTION, PHRASES, Terms, senses
from sayso.language.message import Message, Span, Token
from sayso.language.reading import Command, Confused, Give, RuleOut
from sayso.language.when import Mention
from sayso.schema.models import TEMPORAL

BEFORE, AFTER = 6, 3  # words on each side of a value that can say what it is for
_ROLE_BONUS = {"needed": 0.0, "later": -0.15, "trait": -0.3, "filter": -0.3}
_PRONOUN_ONE = frozenset(
    {"the", "that", "this", "which", "another", "other", "any", "no", "some", "a", "each", "new", "good"}
)
_ONLY = frozenset({"for", "just", "only", "be", "is", "to", "of", "am"})


@dataclass(frozen=True, slots=True)
class Claim:
    score: float
    span: Span
    blank: Blank
    aspect: str = ""
    """One span may fill a blank for each of its aspects: its day and its hour, or each end of a range."""
    end: Direction | None = None


def fill(
    message: Message, part: range, blanks: list[Blank], context: Context, fresh: bool
) -> tuple[list[Command], list[Span]]:
    """The commands for this part's values, and the values that found no blank."""
    filler = _Filler(message, part, blanks, context, fresh)
    spans = [span for span in message.spans_in(part) if not _is_replaced(message, span)]
    claims = [claim for span in spans for blank in blanks for claim in filler.claims(span, blank) if claim.score > 0]
    taken: list[Claim] = []
    for claim in sorted(claims, key=lambda claim: -claim.score):
        if not any(_compete(claim, other, message) for other in taken):
            taken.append(claim)
    taken.sort(key=lambda claim: claim.span.first)
    commands = [_command(claim, claims, message, context) for claim in taken]
    return commands, [span for span in spans if not any(claim.span is span for claim in taken)]


def _is_replaced(message: Message, span: Span) -> bool:
    """The old value in "instead of three", or in "not three, four"."""
    if message.phrase_before(span.first, PHRASES["replaced"]):
        return True
    return span.kind in ("number", "text") and message.word(span.first - 1) == "not"


def _rules_out(message: Message, span: Span) -> bool:
    first = span.first - (message.word(span.first - 1) == "the")
    return span.kind == "name" and not message.tokens[first].pause and message.phrase_before(first, PHRASES["rule_out"])


def _compete(one: Claim, other: Claim, message: Message) -> bool:
    if one.span is other.span:
        apart = (
            one.aspect
            and other.aspect
            and (one.aspect != other.aspect or (one.end and other.end and one.end != other.end))
        )
        return one.blank is other.blank or not apart
    if (
        one.blank is not other.blank
        or one.blank.field.many
        or _rules_out(message, one.span)
        or _rules_out(message, other.span)
    ):
        return False
    # A day and an hour said apart add up, as do two pieces of one name.
    if one.span.kind == other.span.kind == "when" and (
        one.blank.timed or one.blank.field.type in ("datetime", "period")
    ):
        return (
            one.span.found.when.has_day == other.span.found.when.has_day
            and one.span.found.when.has_hour == other.span.found.when.has_hour
        )
    return not (
        one.span.kind == other.span.kind == "name"
        and one.blank.field.target
        and not one.span.found
        and not other.span.found
    )


def _command(claim: Claim, claims: list[Claim], message: Message, context: Context) -> Command:
    span, blank = claim.span, claim.blank
    if _rules_out(message, span):
        return RuleOut(blank.key, span.words)
    if span.kind == "name" and (target := blank.field.target):
        dimensions = context.lexicon.schema.dimension
        rivals = [
            other.blank.key
            for other in claims
            if other.span is span and other.score > claim.score - 0.6 and (mixed := other.blank.field.target)
            if mixed in dimensions[target].confused_with or target in dimensions[mixed].confused_with
        ]
        if rivals:
            return Confused(span.words, (blank.key, *rivals))
    if span.kind == "number" and message.word(span.last + 1) in ("week", "weeks") and "#day" in blank.terms:
        return Give(blank.key, message.quote(span.first, span.last + 1))
    return Give(blank.key, span.words, claim.end)


class _Filler:
    def __init__(self, message: Message, part: range, blanks: list[Blank], context: Context, fresh: bool) -> None:
        self.message, self.part, self.blanks, self.context = message, part, blanks, context
        self.asking = None if fresh else context.asking
        self.filled = frozenset[str]() if fresh else context.filled

    def claims(self, span: Span, blank: Blank) -> Iterator[Claim]:
        if span.kind == "when":
            for suit, aspect, end in self._when(span, blank):
                yield Claim(suit + self._circumstances(span, blank, end), span, blank, aspect, end)
        elif suit := self._suit(span, blank):
            yield Claim(suit + self._circumstances(span, blank), span, blank)

    def _suit(self, span: Span, blank: Blank) -> float:
        """How well the value suits the blank's type; 0 if it does not."""
        if span.kind == "number":
            return self._number(span, blank)
        if span.kind == "name":
            if blank.source in span.fits and not blank.is_numeric:
                return 2 + span.fits[blank.source] + 0.1 * bool(blank.field.target)
            if blank.source in span.fits:
                return self._number(span, blank)
            if blank.text == "person" and self._may_be_a_person(span):
                return 1
            return 1 if not span.fits and blank.field.target and self._holds_people(blank) else 0
        if span.kind == "text":
            if blank.key in span.fits:
                return 2 + span.fits[blank.key]
            return 0.5 + span.fits[blank.text] if blank.text in span.fits and blank.role != "trait" else 0
        if span.kind == "phone" and blank.text == "code":
            return 0.5
        return 2 if span.kind == blank.field.type else 0

    def _may_be_a_person(self, span: Span) -> bool:
        """A newcomer may share a name with someone on the books."""
        dimensions = self.context.lexicon.schema.dimension
        has_a_blank = any(blank.source in span.fits and blank.role == "needed" for blank in self.blanks)
        scoped = any(id in dimensions and dimensions[id].scopes for id in span.fits)
        return not has_a_blank and (
            scoped or (span.last > span.first and not span.found and self.context.actor.kind == "staff")
        )

    def _holds_people(self, blank: Blank) -> bool:
        return not blank.timed and blank.role == "needed" and self.context.kind_of(str(blank.field.target)) == "people"

    def _when(self, span: Span, blank: Blank) -> Iterator[tuple[float, str, Direction | None]]:
        mention: Mention = span.found
        when, kind = mention.when, blank.field.type
        if not blank.timed and kind not in TEMPORAL:
            return
        born = self.message.word(span.first - 1) in ("born", "dob") or self._is_long_ago(span)
        suit = (
            1.5
            + (0.8 if born == (blank.field.looks_back or blank.role == "trait") else 0)
            - 1.2 * (born and blank.timed)
        )
        if blank.role == "trait" and not born and self.context.lexicon.schema.dimension[self._owner(blank)].scopes:
            suit -= 1.3
        if blank.timed or kind in ("period", "datetime"):
            aspect = "" if blank.timed or kind == "period" else "moment"
        elif (kind == "date" and (when.has_day or when.impossible)) or (kind == "time" and when.has_hour):
            aspect = kind
            suit -= 1 * (kind == "time" and not when.times and not when.rough)
        else:
            return
        ranged = mention.ends and (mention.ends[0].when.has_day if kind == "date" else mention.ends[0].when.has_hour)
        if blank.direction and aspect and ranged:
            yield suit + 1, aspect, blank.direction
        elif blank.timed and mention.ends and self._amends():
            yield suit, "moment", "from" if self._is_existing(blank) else "to"
        elif ranged and kind in ("date", "time") and self.context.confirming:
            yield suit, aspect, "to"
        else:
            yield suit, aspect, None

    def _owner(self, blank: Blank) -> str:
        key = blank.key.partition(".")[0]
        return next((str(other.field.target) for other in self.blanks if other.key == key), key)

    def _is_long_ago(self, span: Span) -> bool:
        days = span.found.when.days
        return bool(days and abs(days[1] - self.context.now.date()) > timedelta(days=400))

    def _amends(self) -> bool:
        return sum(blank.timed for blank in self.blanks) > 1

    def _is_existing(self, blank: Blank) -> bool:
        """Of two times, the first declared is the one that stands, and the second the one that is wanted."""
        return blank is next(other for other in self.blanks if other.timed)

    def _number(self, span: Span, blank: Blank) -> float:
        message, field = self.message, blank.field
        asked = blank.key == self.asking
        if blank.text == "code":
            return 0.6 if asked or self._nearness(span, blank.terms) else 0
        if not blank.is_numeric:
            return 0
        if span.kind == "name":
            return 1
        number = span.found
        if number.ordinal and not asked:
            return 0
        if number.money:
            return 3 if {"#money", "#price"} & blank.terms.keys() else 0.6 * asked
        unit = [t for t in self._after(span, 2) if t.is_content]
        unit = (
            unit if unit and message.tokens[span.last + 1] is unit[0] else [t for t in unit if t.weight_in(blank.terms)]
        )
        if unit and unit[0].word in ("week", "weeks"):
            return 3 * ("#day" in blank.terms)
        counted = max((t.weight_in(blank.terms) * (1 if t is unit[0] else 0.7) for t in unit), default=0)
        compound = "".join(token.word for token in unit)
        counted = (
            max(counted, *(blank.terms.get(sense, 0) for sense in senses(compound))) if len(unit) == 2 else counted
        )
        labelled = self._nearness(span, blank.terms, after=False) >= 0.5
        if counted > 0.25:
            return 1 + 2 * counted
        if unit and (
            unit[0].word in CALENDAR
            or any(unit[0].weight_in(other.terms) > 0.3 for other in self.blanks if other.is_numeric)
        ):
            return 0
        if unit and not (asked or labelled) and (unit[0].word.endswith("s") or "#people" in senses(unit[0].word)):
            return 0.5 * (
                self._is_only_number(blank) and "#people" in senses(unit[0].word) and "#day" not in blank.terms
            )
        before = message.word(span.first - 1)
        if span.words.lower() == "one" and not (labelled and before in _ONLY):
            ends = not message.joins(span.last + 1)
            if before in _PRONOUN_ONE or not (asked or before in _ONLY or (ends and self.context.confirming)):
                return 0
            if not asked and message.tokens[span.first - 1].span:
                return 0
        bounds = [(field.min, number.value.__ge__), (field.max, number.value.__le__)]
        if not asked and not labelled and any(isinstance(bound, int) and not holds(bound) for bound, holds in bounds):
            return 0
        if field.type == "integer" and number.value % 1 and not asked:
            return 0
        if blank.role == "trait" or (
            not asked
            and not labelled
            and not field.required
            and field.default is None
            and "#people" not in blank.terms
            and blank.field.key != "year"
        ):
            return 0.5 * labelled
        return (
            0.6
            + 0.4 * (before in ("for", "of") and "#people" in blank.terms)
            + 0.3 * (field.min is not None and field.max is not None)
        )

    def _is_only_number(self, blank: Blank) -> bool:
        return not any(other.is_numeric and other is not blank and other.role == "needed" for other in self.blanks)

    def _circumstances(self, span: Span, blank: Blank, end: Direction | None = None) -> float:
        score = _ROLE_BONUS[blank.role] + 0.7 * (blank.key == self.asking) + self._nearness(span, self._distinct(blank))
        score += 0.1 * blank.field.required - 0.25 * (blank.key in self.filled and not self.context.confirming)
        if blank.timed and self._amends() and not end:
            wanted = self.message.word(span.first - 1) in ("to", "for", "until") or any(
                key in self.filled for key in (self.blanks[0].key,)
            )
            score += 0.9 if wanted != self._is_existing(blank) else 0
        elif blank.direction and not end and (pointed := self._direction(span, blank)):
            score += 1.2 if pointed == blank.direction else -0.6
        # Values go to like blanks in the order of both; of two for one blank, the later stands.
        alike = [other for other in self.blanks if other.field.type == blank.field.type and other.text == blank.text]
        if len(alike) == 1:
            return score + span.first / 1e4
        order = -1 if blank.direction == "from" else len(alike) if blank.direction == "to" else alike.index(blank)
        return score - order / 100 - span.first / 1e4

    def _distinct(self, blank: Blank) -> Terms:
        """Its terms, less what it shares with the other blanks of its type."""
        rivals = [
            o.terms for o in self.blanks if o is not blank and o.field.type == blank.field.type and o.role != "filter"
        ]
        return {
            sense: weight - 0.9 * min(weight, max((r.get(sense, 0) for r in rivals), default=0))
            for sense, weight in blank.terms.items()
        }

    def _before(self, span: Span) -> list[Token]:
        """Nearest first, within the clause, and not past another value of its kind."""
        found: list[Token] = []
        for at in range(span.first - 1, max(span.first - BEFORE, self.part.start) - 1, -1):
            token = self.message.tokens[at]
            if token.sentence != self.message.tokens[span.first].sentence or (
                token.span and token.span.kind == span.kind
            ):
                break
            if token.word == "and" and found:
                break
            found += [token] if not token.span else []
        return found

    def _after(self, span: Span, count: int = AFTER) -> list[Token]:
        found: list[Token] = []
        for at in range(span.last + 1, min(span.last + 1 + count, self.part.stop)):
            if not self.message.joins(at) or self.message.word(at) in (
                "and",
                "to",
                "from",
                "on",
                "at",
                "with",
                "in",
                "for",
            ):
                break
            found.append(self.message.tokens[at])
        return found

    def _nearness(self, span: Span, terms: Terms, after: bool = True) -> float:
        sides = [self._before(span), self._after(span) if after else []]
        return max((t.weight_in(terms) * (1 - 0.1 * far) for side in sides for far, t in enumerate(side)), default=0)

    def _direction(self, span: Span, blank: Blank) -> Direction | None:
        kind: Literal["time", "place"] = "time" if span.kind == "when" else "place"
        before = self._before(span)
        said = [token.word for token in before]
        rivals = [other for other in self.blanks if other.direction and other.field.type == blank.field.type]
        for far, token in enumerate(before):
            earlier = said[far + 1] if far + 1 < len(said) else ""
            if token.word == "to" and far and before[far - 1].is_content:
                continue  # "to leave" marks a verb
            if token.word == "to" and far and said[far - 1] in ("be", "go", "get", "make", "do", "have"):
                continue
            if (
                kind == "time"
                and token.word == "to"
                and not far
                and (
                    earlier in ("it", "that")
                    or "#day" in senses(earlier or "x")
                    or "#time" in senses(earlier or "x")
                    or earlier in ("in", "out", "checkin", "checkout")
                )
            ):
                continue  # "change the start date to"
            if kind == "place" and token.word == "to" and not far and any("#change" in senses(word) for word in said):
                continue
            if token.word == "in" and kind == "time" and earlier.startswith("check"):
                return "from"
            if (
                token.word == "for"
                and kind == "place"
                and not far
                and earlier in DIRECTION["place_from"] | {"heading", "headed", "bound"}
            ):
                return "to"
            named = [
                r for r in rivals if token.weight_in(self._distinct(r)) >= 0.7 and token.word not in CLASSES["grammar"]
            ]
            if len(named) == 1 and kind == "time":
                return named[0].direction
            if token.word in DIRECTION[f"{kind}_from"]:
                return "from"
            if token.word in DIRECTION[f"{kind}_to"]:
                return "to"
        return None
