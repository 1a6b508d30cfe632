"""Learns from the schema's examples, where there are enough of them, which outcome a sentence asks for.

It is a softmax regression blended with naive Bayes, over stems, synonyms, pairs of words and pieces of words.
The two err on different sentences. It is trained when first needed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import exp, log, sqrt
from random import Random
from statistics import fmean

from sayso.language.english import CALENDAR, CLASSES, SMALL_TALK, senses
from sayso.language.message import Message
from sayso.matching.words import stem

NOTHING = ""  # the class of small talk
FEWEST_EXAMPLES = 200
RATES = (4.0, 3.0, 2.0, 1.0)  # of each pass over the examples
NEGLIGIBLE = 0.03  # a class this unlikely is not corrected, which keeps the weights sparse
PIECE, PIECE_WEIGHT = 4, 0.6
REGRESSION_SHARE, BAYES_SHARE, SMOOTHING = 0.55, 0.4, 0.04
_NAME, _WHEN, _NUMBER, _MONEY = "<name>", "<when>", "<number>", "<money>"
_HONORIFICS = frozenset({"mr", "mrs", "ms"})
_DAYS = CALENDAR - {"next", "last", "week", "month", "year", "quarter", "day", "yesterday", "past", "earliest", "asap"}

Vector = list[tuple[str, float]]


class Learner:
    def __init__(self, examples: Mapping[str, Sequence[str]]) -> None:
        self._classes = [NOTHING, *examples]
        texts = [(Message(text), place) for place, said in enumerate((SMALL_TALK, *examples.values())) for text in said]
        self._known = {stem(token.word) for message, _ in texts for token in message.tokens if not token.upper}
        samples = [(dict(self._features(message, message.whole)), place) for message, place in texts]
        counts = Counter(feature for features, _ in samples for feature in features)
        self._rarity = {feature: log(len(samples) / count) + 1 for feature, count in counts.items()}
        self._weights: dict[str, dict[int, float]] = {feature: {} for feature in counts}
        vectors = [(self._vector(features), place) for features, place in samples]
        self._train(vectors)
        self._blend_with_bayes(vectors)

    def beliefs(self, message: Message, part: range) -> dict[str, float]:
        """The probability of each outcome, and of NOTHING."""
        vector = self._vector(dict(self._features(message, part)))
        return dict(zip(self._classes, self._probabilities(vector), strict=True))

    def _train(self, samples: list[tuple[Vector, int]]) -> None:
        order = Random(0)  # seeded, so that every replica learns the same
        for rate in RATES:
            order.shuffle(samples)
            for vector, right in samples:
                errors = [((place == right) - p, place) for place, p in enumerate(self._probabilities(vector))]
                for error, place in (pair for pair in errors if abs(pair[0]) > NEGLIGIBLE):
                    for feature, value in vector:
                        weights = self._weights[feature]
                        weights[place] = weights.get(place, 0) + rate * error * value

    def _blend_with_bayes(self, samples: list[tuple[Vector, int]]) -> None:
        seen, sizes = defaultdict[tuple[str, int], float](float), defaultdict[int, float](float)
        for vector, place in samples:
            for feature, value in vector:
                seen[feature, place] += value
                sizes[place] += value
        for weights in self._weights.values():
            for place in weights:
                weights[place] *= REGRESSION_SHARE
        usual = fmean(sizes.values())
        for (feature, place), amount in seen.items():
            weights = self._weights[feature]
            weights[place] = weights.get(place, 0) + BAYES_SHARE * log(1 + amount * usual / sizes[place] / SMOOTHING)

    def _probabilities(self, vector: Vector) -> list[float]:
        scores = [0.0] * len(self._classes)
        for feature, value in vector:
            for place, weight in self._weights[feature].items():
                scores[place] += weight * value
        odds = list(map(exp, scores))
        total = sum(odds)
        return [each / total for each in odds]

    def _vector(self, features: dict[str, float]) -> Vector:
        vector = [(f, weight * self._rarity[f]) for f, weight in features.items() if f in self._rarity]
        length = sqrt(sum(value * value for _, value in vector)) or 1
        return [(feature, value / length) for feature, value in vector]

    def _features(self, message: Message, part: range) -> Iterator[tuple[str, float]]:
        said = ["^"]
        for at in part:
            word = self._general(message, at)
            said += [word] if word and word != said[-1] else []
        for word in said[1:]:
            yield from ((sense, 1) for sense in senses(word))
            edged = f"^{word}$" if len(word) > PIECE and word.isalpha() else ""
            yield from ((f"~{edged[at : at + PIECE]}", PIECE_WEIGHT) for at in range(len(edged) - PIECE + 1))
        yield from ((f"{first} {second}", 0.8) for first, second in pairwise(map(stem, said)))
        if (
            "?" in message.ending(part)
            or message.word(part.start) in CLASSES["question"] | CLASSES["auxiliary"] - CLASSES["modal"]
        ):
            yield "?", 1.5

    def _general(self, message: Message, at: int) -> str:
        """Who, when and how many matter only as kinds."""
        token, previous = message.tokens[at], message.word(at - 1)
        if token.word[0].isdigit():
            marks = message.text[max(token.start - 1, 0) : token.end + 1]
            if not set(marks).isdisjoint("$£€"):
                return _MONEY
            return _NUMBER if token.word.isdigit() and set(marks).isdisjoint(":/") else _WHEN
        if previous == "dr":
            return ""
        unknown = stem(token.word) not in self._known and token.word not in CALENDAR
        beside_a_name = previous in _HONORIFICS or any(near.is_rare for near in message.tokens[max(at - 1, 0) : at + 2])
        if token.word in _HONORIFICS or (unknown and (token.upper or beside_a_name)):
            return _NAME
        return _WHEN if token.word in _DAYS else token.word


@lru_cache(maxsize=64)
def learner(examples: tuple[tuple[str, tuple[str, ...]], ...]) -> Learner | None:
    """None if there are too few examples to learn from."""
    return Learner(dict(examples)) if sum(len(said) for _, said in examples) >= FEWEST_EXAMPLES else None
