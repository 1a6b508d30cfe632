"""The words and turns of phrase that ask for each outcome, taken from the schema alone."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log

from sayso.language.english import CALENDAR, CLASSES, EMPTY, OUTCOME_TYPES, Terms, terms
from sayso.language.message import Message, Token
from sayso.matching.words import TITLES, spaced, stem
from sayso.schema.models import WHY, Outcome, Schema

_SKIPPED = CLASSES["determiner"] | CLASSES["third_person"] | CLASSES["politeness"] | CALENDAR | TITLES
_GETTING = "find book order call"


@dataclass(frozen=True)
class Profiles:
    words: dict[str, Terms]
    """By outcome."""
    phrasings: dict[str, Terms]
    """By turn of phrase: how strongly it points to each outcome that has it."""
    rarity: Terms
    """A sense that few outcomes share says more about which is meant."""


def make_profiles(outcomes: Sequence[Outcome], schema: Schema) -> Profiles:
    examples = {o.id: [_general(example) for example in (o.title, *o.examples)] for o in outcomes}
    words = {outcome.id: _words(outcome, examples[outcome.id][1:], schema) for outcome in outcomes}
    turns = {id: _recurring(set(phrasings(said)) for said in texts) for id, texts in examples.items()}
    rarity, turn_rarity = _rarity(words), _rarity(turns)
    pointing: dict[str, Terms] = {}
    for id, found in turns.items():
        for turn, weight in found.items():
            pointing.setdefault(turn, {})[id] = weight * turn_rarity.get(turn, 0) ** 2
    return Profiles(words, pointing, rarity)


def phrasings(said: Sequence[Token]) -> Iterator[str]:
    """Small words and pairs of words, which tell "check in" from "check", and "did we send" from "send"."""
    kept = [token.word for token in said if token.word not in _SKIPPED and not token.word[0].isdigit()]
    yield from (f"{stem(first)} {stem(second)}" for first, second in pairwise(kept))
    yield from (word for word in kept if word in EMPTY)


def _general(example: str) -> list[Token]:
    """An example without its made-up names and dates."""
    return [
        token
        for token in Message(example).tokens
        if not token.is_proper
        or not token.upper
        or example[token.start : token.end].isupper()
        or (token.pause and not token.is_rare)
    ]


def _recurring(found: Iterable[set[str]]) -> Terms:
    """What several examples share is more surely of the outcome than what one happens to hold."""
    counts = Counter(item for items in found for item in items)
    return {item: min(0.65 + 0.12 * count, 1) for item, count in counts.items()}


def _words(outcome: Outcome, examples: list[list[Token]], schema: Schema) -> Terms:
    things = [schema.dimension[id] for id in (*outcome.produces, *(f.target for f in outcome.fields if f.target))]
    said = _recurring(
        {t.word for t in example if t.word not in CALENDAR | TITLES and not t.word[0].isdigit()} for example in examples
    )
    generic = _GETTING if outcome.title.lower().startswith("get ") and outcome.write_operation else ""
    return terms(
        (outcome.title, 1),
        (spaced(outcome.id), 0.9),
        (OUTCOME_TYPES.get(outcome.type or "", ""), 0.9 if outcome.write_operation else 0.5),
        (generic if outcome.write_operation else "show", 0.6),
        *said.items(),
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
