"""How well a number suits a blank: by its unit, by a label before it, or by being the only thing it could count."""

from sayso.language.blanks import Blank
from sayso.language.english import CALENDAR, CLASSES, senses
from sayso.language.message import Token
from sayso.language.numbers import Number, find_numbers
from sayso.language.surroundings import Surroundings

CERTAIN = 3.0
LARGEST_PARTY = 200
MORE_OR_FEWER = CLASSES["more"] | CLASSES["fewer"]


def suits_number(around: Surroundings, blank: Blank, numeric: list[Blank], asked: bool, correcting: bool) -> float:
    """0 if it does not suit. `numeric` are all the blanks that take a number."""
    number: Number = around.span.found
    if number.ordinal and not asked:
        return 0
    if number.money:
        return CERTAIN if blank.counts("money") or blank.counts("price") else 0.6 * asked
    if blank.counts("people") and _is_relative(around):
        return 1
    unit = _unit(around)
    if counted := _counted(unit, blank):
        return counted
    labelled = around.nearness(blank.terms, after=False) >= 0.5
    if unit and unit[0] is around.after[0] and not _allows_unit(unit[0], blank, numeric, asked or labelled):
        return 0
    if around.span.words.lower() == "one" and _is_pronoun(around, asked or labelled, correcting):
        return 0
    if asked or labelled:
        return 0.8
    return _unprompted(around, number, blank, correcting)


def more_in(said: str) -> int:
    """How many "two more" adds, which is negative for "one less"; 0 for a plain number."""
    count, _, way = said.lower().rpartition(" ")
    numbers = find_numbers(count) if way in MORE_OR_FEWER else []
    return int(numbers[0].value) * (1 if way in CLASSES["more"] else -1) if numbers else 0


def _unit(around: Surroundings) -> list[Token]:
    """The words after it that may say what it counts, as in "two double rooms" and "four of us"."""
    return [token for token in around.after[:2] if token.is_content or token.word == "us"]


def _is_relative(around: Surroundings) -> bool:
    """ "One more", but not "one more thing"."""
    after = [token.word for token in around.after]
    return bool(after) and after[0] in MORE_OR_FEWER and after[1:2] in ([], ["please"], ["coming"])


def _counted(unit: list[Token], blank: Blank) -> float:
    if unit and unit[0].word in ("week", "weeks"):
        return CERTAIN * blank.counts("day")
    weights = [token.weight_in(blank.terms) * (0.7 if far else 1) for far, token in enumerate(unit)]
    if len(unit) > 1:  # "bed rooms"
        weights += [blank.terms.get(sense, 0) for sense in senses(unit[0].word + unit[1].word)]
    best = max(weights, default=0)
    return 1 + 2 * best if best > 0.25 else 0


def _allows_unit(unit: Token, blank: Blank, numeric: list[Blank], prompted: bool) -> bool:
    """Whether a number of something that the blank does not mention may still be meant for it."""
    if unit.word in CALENDAR or any(unit.weight_in(other.terms) > 0.3 for other in numeric):
        return False
    only_one = [other for other in numeric if other.role == "needed"] == [blank]
    return (
        prompted
        or unit.capital
        or (only_one and unit.word in CLASSES["container"])
        or (only_one and "#people" in senses(unit.word) and not blank.counts("day"))
    )


def _is_pronoun(around: Surroundings, prompted: bool, correcting: bool) -> bool:
    """ "That one", "the later one", "book one" and "one of them" count nothing."""
    described = (
        around.message.word(around.span.first - 2) in ("the", "that", "this")
        and not around.after
        and around.previous not in CLASSES["before_count"]
    )
    if described or around.previous in CLASSES["before_pronoun_one"] or [t.word for t in around.after[:1]] == ["of"]:
        return True
    return not (
        prompted or around.previous in CLASSES["before_count"] - {"need", "want"} or (correcting and not around.after)
    )


def _unprompted(around: Surroundings, number: Number, blank: Blank, correcting: bool) -> float:
    field = blank.field
    low, high = (bound if isinstance(bound, int) else None for bound in (field.min, field.max))
    if around.previous == "for" and blank.counts("people") and number.value < LARGEST_PARTY:
        return 1  # even if that is too many, so that the reply can say so
    if (low is not None and number.value < low) or (high is not None and number.value > high):
        return 0
    if blank.role == "trait" or (field.type == "integer" and number.value % 1):
        return 0
    if field.key.endswith("year"):
        return float(1000 < number.value < 3000)
    if not field.required and field.default is None and not blank.counts("people"):
        return 0
    if blank.counts("day") and not correcting and (around.previous != "for" or around.after):
        return 0
    bounded = low is not None and high is not None
    return 0.6 + 0.4 * (around.previous == "of" and blank.counts("people")) + 0.3 * bounded
