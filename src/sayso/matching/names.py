"""An index of names. It compares a word with the distinct words it holds, so its speed does not follow its size."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from functools import cache

from jellyfish import metaphone
from msgspec import Struct
from nicknames import NickNamer
from rapidfuzz import process
from rapidfuzz.distance import OSA

from sayso.matching.words import TITLES, fold, stem, words

UNSTRESSED = TITLES | {"the", "a", "an", "and", "of", "n"}
SHORTEST_TYPO, SHORTEST_WITH_TWO_SLIPS = 4, 8
SHORTEST_KINDRED, MOST_TO_SCAN = 5, 400
SMALL = 60  # in a list this short, an everyday word that is part of a name probably means it
NOBODY: frozenset[str] = frozenset()

_FOR_WHOM = {
    word: group.split()
    for group in ("men mens gents gentlemen", "women womens ladies", "kids children childrens childs")
    for word in group.split()
}


class Match(Struct, frozen=True):
    ids: Set[str] = NOBODY
    whole: Set[str] = NOBODY
    """Those whose entire name was said."""
    near: bool = False
    """A word was misspelt, so the ids are only candidates."""
    nickname: bool = False


def stressed(text: str) -> tuple[str, ...]:
    """The words that tell one name from another."""
    every = words(text)
    return tuple(word for word in every if word not in UNSTRESSED) or tuple(every)


@cache
def _nicknamer() -> NickNamer:
    return NickNamer()


def other_forms(given_name: str) -> set[str]:
    return _nicknamer().canonicals_of(given_name) | _nicknamer().nicknames_of(given_name)


class NameIndex:
    def __init__(self) -> None:
        self._spellings: dict[str, tuple[tuple[str, ...], ...]] = {}
        self._bearers: dict[str, set[str]] = {}
        self._by_length: dict[int, list[str]] = defaultdict(list)
        self._by_sound: dict[str, list[str]] = defaultdict(list)

    def __len__(self) -> int:
        return len(self._spellings)

    def __contains__(self, word: str) -> bool:
        return word in self._bearers

    def put(self, id: str, spellings: Iterable[str]) -> None:
        self.remove(id)
        self._spellings[id] = tuple(map(stressed, spellings))
        for word in self._words_of(id):
            if word not in self._bearers:
                self._bearers[word] = set()
                self._by_length[len(word)].append(word)
                self._by_sound[metaphone(word)].append(word)
            self._bearers[word].add(id)

    def remove(self, id: str) -> None:
        for word in self._words_of(id):
            self._bearers[word].remove(id)
            if not self._bearers[word]:
                del self._bearers[word]
                self._by_length[len(word)].remove(word)
                self._by_sound[metaphone(word)].remove(word)
        self._spellings.pop(id, None)

    def _words_of(self, id: str) -> set[str]:
        return {word for spelling in self._spellings.get(id, ()) for word in spelling}

    def held(self, some_words: Set[str]) -> Set[str]:
        return {word for word in some_words if word in self._bearers}

    def spellings(self, id: str) -> tuple[tuple[str, ...], ...]:
        return self._spellings[id]

    def bearers(self, word: str) -> Set[str]:
        """Whose names hold this word, give or take a plural or a possessive."""
        get = self._bearers.get
        return get(word) or (len(word) > 2 and (get(word.removesuffix("s")) or get(word + "s"))) or NOBODY

    def nicknamed(self, word: str) -> Set[str]:
        return self._any_of(other_forms(word))

    def kindred(self, word: str) -> Set[str]:
        """In a short list, whose names hold another form of the word ("rotated"), or its last part ("sailboat")."""
        if word in _FOR_WHOM:
            return self._any_of(_FOR_WHOM[word])
        if len(self._bearers) > MOST_TO_SCAN or len(word) < SHORTEST_KINDRED:
            return NOBODY
        forms = [other for other in self._bearers if stem(other) == stem(word)]
        return self._any_of(forms or (word[cut:] for cut in range(4, len(word) - 2)))

    def ending_in(self, text: str) -> Set[str]:
        """In a short list, whose names hold a longer word that ends in this one."""
        word = fold(text)
        scanned = self._bearers if len(self._bearers) <= MOST_TO_SCAN and len(word) > 2 else ()
        return self._any_of(other for other in scanned if other.endswith(word) and len(other) > len(word) + 2)

    def misspelt(self, word: str) -> Set[str]:
        """Whose names hold a word that is a slip away from this one, or sounds the same."""
        if len(word) < SHORTEST_TYPO or not word.isalpha():
            return NOBODY
        for slips in range(1, 3 if len(word) >= SHORTEST_WITH_TWO_SLIPS else 2):
            close = [
                found
                for length in range(len(word) - slips, len(word) + slips + 1)
                for found, *_ in process.extract(
                    word, self._by_length.get(length, ()), scorer=OSA.distance, score_cutoff=slips, limit=None
                )
            ]
            if close:
                return self._any_of(close)
        return self._any_of(other for other in self._by_sound.get(metaphone(word), ()) if OSA.distance(word, other) < 3)

    def compound(self, word: str) -> Sequence[str]:
        """The two known words that were run together to make this one, if any."""
        halves = ((word[:cut], word[cut:]) for cut in range(2, len(word) - 1))
        return next(((a, b) for a, b in halves if a in self and not self.bearers(a).isdisjoint(self.bearers(b))), ())

    def _any_of(self, some_words: Iterable[str]) -> Set[str]:
        return NOBODY.union(*(self._bearers.get(word, NOBODY) for word in some_words))

    def find(self, text: str, of_things: bool = False) -> Match:
        """Those whose names hold every word, in any order."""
        said = self._respaced(stressed(text))
        if not said:
            return Match()
        exact = [self.bearers(word) or (self.kindred(word) if of_things else NOBODY) for word in said]
        if ids := _common(exact):
            return Match(ids, self._whole(ids, said))
        familiar = [found | self.nicknamed(word) for word, found in zip(said, exact, strict=True)]
        if ids := _common(familiar):
            return Match(ids, nickname=True)
        # A word that nobody bears is the likeliest slip, but a slip can also land on someone else's name.
        ids = _common([found or self.misspelt(word) for word, found in zip(said, familiar, strict=True)]) or _common(
            [found | self.misspelt(word) for word, found in zip(said, familiar, strict=True)]
        )
        return Match(ids, near=bool(ids))

    def _respaced(self, said: Sequence[str]) -> list[str]:
        spaced: list[str] = []
        for word in said:
            if spaced and spaced[-1] + word in self and self.bearers(spaced[-1]).isdisjoint(self.bearers(word)):
                spaced[-1] += word
            else:
                spaced += [word] if self.bearers(word) else self.compound(word) or [word]
        return spaced

    def _whole(self, ids: Set[str], said: Sequence[str]) -> Set[str]:
        heard = {form for word in said for form in (word, word + "s", word.removesuffix("s"))}
        return {id for id in ids if any(heard.issuperset(spelling) for spelling in self._spellings[id])}


def _common(groups: list[Set[str]]) -> Set[str]:
    smallest, *others = sorted(groups, key=len)
    return frozenset(smallest).intersection(*others)
