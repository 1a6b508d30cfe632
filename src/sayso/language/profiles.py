"""The words that ask for each outcome, taken from the schema alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from sayso.language.english import CALENDAR, EMPTY, OUTCOME_TYPES, Terms, terms
from sayso.language.learning import Learner, learner
from sayso.language.message import Message
from sayso.matching.words import TITLES, spaced, words
from sayso.schema.models import WHY, Outcome, Schema

TYPICAL_EXAMPLES = 12
_GETTING = "find book order call"


@dataclass(frozen=True)
class Profiles:
    words: dict[str, Terms]
    """By outcome."""
    labels: dict[str, set[str]]
    """The stems of each outcome's label."""
    sayings: dict[tuple[str, ...], str]
    """The outcome of each label and example, word for word."""
    rarity: Terms
    """A sense that few outcomes share says more about which is meant."""
    learner: Learner | None


def make_profiles(outcomes: Sequence[Outcome], schema: Schema) -> Profiles:
    by_words = {outcome.id: _words(outcome, schema) for outcome in outcomes}
    labels = {o.id: {sense for sense in terms((o.title, 1), ignoring=EMPTY) if sense[0] != "#"} for o in outcomes}
    examples = tuple((outcome.id, (outcome.title, *outcome.examples)) for outcome in outcomes if outcome.id != WHY)
    sayings = {tuple(words(text)): id for id, said in examples for text in said}
    sayings |= {tuple(words(outcome.title)): outcome.id for outcome in outcomes}
    return Profiles(by_words, labels, sayings, _rarity(by_words), learner(examples))


def _recurring(examples: Sequence[str]) -> Terms:
    """What several examples share is more surely of the outcome than what one of many happens to hold."""
    counts = Counter(word for example in examples for word in _general_words(example))
    shares = {word: count * min(1, TYPICAL_EXAMPLES / len(examples)) for word, count in counts.items()}
    return {word: min(0.65 + 0.12 * share, 1) if share >= 1 else 0.3 + 0.45 * share for word, share in shares.items()}


def _general_words(example: str) -> set[str]:
    """Without its made-up names, dates and numbers."""
    tokens = (token for token in Message(example).tokens if not (token.capital and token.is_proper))
    return {token.word for token in tokens if token.word.isalpha()} - CALENDAR - TITLES


def _words(outcome: Outcome, schema: Schema) -> Terms:
    things = [schema.dimension[id] for id in (*outcome.produces, *(f.target for f in outcome.fields if f.target))]
    generic = _GETTING if outcome.title.lower().startswith("get ") and outcome.write_operation else ""
    return terms(
        (outcome.title, 1),
        (spaced(outcome.id), 0.9),
        (OUTCOME_TYPES.get(outcome.type or "", ""), 0.9 if outcome.write_operation else 0.5),
        (generic, 0.6) if outcome.write_operation else ("show", 0.55),
        *_recurring(outcome.examples).items(),
        (outcome.description, 0.5),
        (outcome.guidance, 0.3),
        (" ".join(text for thing in things for text in (thing.title, *thing.aliases)), 0.5),
        (" ".join(field.title for field in outcome.fields), 0.3),
        (" ".join(field.description for field in outcome.fields), 0.15),
        ignoring=EMPTY,
    )


def _rarity(profiles: dict[str, Terms]) -> Terms:
    declared = [profile for id, profile in profiles.items() if id != WHY]
    shared: dict[str, float] = {}
    for profile in declared:
        for sense, weight in profile.items():
            shared[sense] = shared.get(sense, 0) + min(1, weight * 1.5) ** 2
    return {sense: min(1, log(1 + len(declared) / share) / log(1 + len(declared))) for sense, share in shared.items()}
