"""Finds the catalog's names, and the values of enums, in running text."""

from collections.abc import Iterator, Set
from dataclasses import dataclass

from sayso.language.context import Context
from sayso.language.english import CALENDAR, CLASSES, EMPTY, GRAMMAR, is_common
from sayso.language.message import Message, Token
from sayso.matching.names import UNSTRESSED, NameIndex
from sayso.matching.words import TITLES, stem

SMALL = 60  # in a list this short, an everyday word that is part of a name probably means it
LONGEST_NAME = 14
MOST_TO_COMPARE = 300
_NAMING = frozenset({"with", "see", "at", "called", "named", "by"})


@dataclass(frozen=True, slots=True)
class Source:
    id: str
    names: NameIndex
    asked: bool
    familiar: bool
    """Its names are few, and not ones that people search for by other means."""
    of_entities: bool


@dataclass(frozen=True, slots=True)
class Hit:
    source: Source
    first: int
    last: int
    score: float
    whole: bool


def claim_names(message: Message, context: Context) -> None:
    hits = [hit for source in _sources(context) for hit in _hits(message, source, context)]
    for hit in sorted(hits, key=lambda hit: (-hit.score, hit.first - hit.last)):
        if message.is_free(hit.first, hit.last):
            alike = [h for h in hits if (h.first, h.last) == (hit.first, hit.last) and h.score > hit.score - 0.6]
            first, last = _with_neighbours(message, hit)
            span = message.claim("name", first, last, {h.source.id: h.score - hit.score for h in alike})
            span.found = hit.whole
    for at in message.whole:
        if message.word(at) in TITLES - {"miss", "doc", "sir"} and not message.tokens[at].span:
            _claim_stranger(message, at)


def _sources(context: Context) -> Iterator[Source]:
    view, lexicon = context.view, context.lexicon
    asked = blank.source if (blank := context.asked) else None
    for dimension in lexicon.schema.dimensions:
        if names := view.names(dimension.id):
            familiar = len(names) <= SMALL and dimension.id not in lexicon.schema.producers and not dimension.scopes
            yield Source(dimension.id, names, asked == dimension.id, familiar, of_entities=True)
    for key in lexicon.enums:
        if names := lexicon.values(key, view):
            yield Source(f"={key}", names, asked == f"={key}", len(names) <= SMALL // 2, of_entities=False)


def _hits(message: Message, source: Source, context: Context) -> Iterator[Hit]:
    bearers = [_bearers(message, at, source) for at in message.whole]
    for first in message.whole:
        ids, near = bearers[first]
        said: list[Token] = []
        for last in range(first, min(first + LONGEST_NAME, len(message.tokens))) if ids else ():
            token = message.tokens[last]
            if token.span or (token.sentence != message.tokens[first].sentence and token.word in EMPTY):
                break
            if token.plain in UNSTRESSED and last > first:
                continue
            ids, near = ids & bearers[last][0] if last > first else ids, near or bearers[last][1]
            if not ids:
                break
            said.append(token)
            whole = _is_whole(said, ids, source.names, near)
            if score := _credit(message, first, said, whole, near, source, context):
                yield Hit(source, first, last, score, whole)


def _bearers(message: Message, at: int, source: Source) -> tuple[Set[str], bool]:
    """Whose names hold this word, and whether only by a guess."""
    token, names = message.tokens[at], source.names
    if token.span:
        return frozenset(), False
    if found := names.bearers(token.plain):
        return found, False
    if token.plain in GRAMMAR or token.plain in CALENDAR:
        return found, False
    for pair in (token.plain + message.word(at + 1), message.word(at - 1) + token.plain):
        if pair in names:
            return names.bearers(pair), False
    if not is_common(token.plain) and (halves := names.compound(token.plain)):
        return names.bearers(halves[0]) & names.bearers(halves[1]), False
    cued = message.word(at - 1) in _NAMING | TITLES
    if source.of_entities and (token.is_proper or cued or source.asked) and (found := names.nicknamed(token.plain)):
        return found, True
    # A real word is a slip only where a name is plainly meant.
    if token.is_rare or (source.of_entities and message.word(at - 1) in TITLES):
        return names.misspelt(token.plain), True
    return found, False


def _is_whole(said: list[Token], ids: Set[str], names: NameIndex, near: bool) -> bool:
    if len(ids) > MOST_TO_COMPARE:
        return False
    heard = {form for token in said for form in (token.plain, token.plain + "s", token.plain.removesuffix("s"))}
    joined = "".join(token.plain for token in said)
    spellings = (spelling for id in ids for spelling in names.spellings(id))
    return any(heard.issuperset(s) or joined == "".join(s) or (near and len(s) == len(said)) for s in spellings)


def _weight(token: Token, context: Context) -> float:
    """How unlikely the word is to be there for any reason but a name."""
    word = token.plain
    if word in GRAMMAR or word in CALENDAR or word in CLASSES["counting"] or not word.isalpha():
        return 0.3 if token.capital and word not in CALENDAR and word[0] != "i" else 0.05
    if stem(word) in context.lexicon.own_stems:
        return 0.1
    if word in EMPTY:
        return 0.6 if token.capital else 0.1
    return 1 if token.capital or token.is_rare else 0.3 if is_common(word) else 0.6


def _credit(
    message: Message, first: int, said: list[Token], whole: bool, near: bool, source: Source, context: Context
) -> float:
    """How sure it is that these words are meant as a name; 0 if they are not."""
    weight = sum(_weight(token, context) for token in said)
    titled = source.of_entities and message.word(first - 1) in TITLES
    cued = source.of_entities and message.word(first - 1) in _NAMING
    alone = len(said) >= len(message.loose(message.whole))
    if titled and (whole or said[-1].plain not in GRAMMAR or said[-1].capital):
        return weight + 1 + whole / 2
    if whole:
        answer = source.asked and alone and (weight > 0.05 or len(said) == len(message.tokens))
        least = 0.15 if source.familiar and len(said) > 1 else 0.3 if source.familiar or source.asked else 0.6
        listed = source.familiar and not source.of_entities and weight >= 0.1 and said[0].is_content
        credible = (
            answer
            or listed
            or weight >= least
            or (cued and source.familiar and said[0].plain not in GRAMMAR - {"may", "will"})
        )
        return (weight + 0.5 - 0.6 * near + 0.2 * source.asked) * credible
    if said[0].plain in GRAMMAR | CALENDAR or said[-1].plain in GRAMMAR | CALENDAR:
        given_name = (
            len(said) == 1 and message.word(first - 1) == "with" and said[0].plain not in GRAMMAR - {"may", "will"}
        )
        return 0.5 * (given_name and source.of_entities)
    searched = source.id in context.lexicon.schema.producers or not source.of_entities
    if source.familiar or (source.asked and alone):
        least = 0.3
    elif searched and not source.asked:
        least = 1 if cued and not near else 1.5
    else:
        least = 0.9
    return (weight - 0.25 * near + 0.2 * source.asked) * (weight >= least and len(said[0].plain) + len(said) > 3)


def _with_neighbours(message: Message, hit: Hit) -> tuple[int, int]:
    """Take in a title, and the rest of a name that only partly matched: Maria Gomez is not the Maria we know."""
    first, last = hit.first, hit.last
    if hit.source.of_entities and not hit.whole and first == last and message.tokens[first].is_proper:
        if message.joins(last + 1) and _continues(message.tokens[last], message.tokens[last + 1]):
            last += 1
        elif not message.tokens[first].pause and message.is_free(first - 1, first - 1):
            first -= _continues(message.tokens[first], message.tokens[first - 1])
    titled = hit.source.of_entities and message.word(first - 1) in TITLES and message.is_free(first - 1, first - 1)
    return first - titled, last


def _continues(name: Token, other: Token) -> bool:
    return other.is_proper and len(other.word) > 3 and (other.capital or not name.capital) and other.word == other.plain


def _claim_stranger(message: Message, title: int) -> None:
    """A titled name that the catalog does not hold, so that the reply can say so."""
    last = title
    while last < title + 2 and message.joins(last + 1) and message.tokens[last + 1].is_proper:
        last += 1
    if last > title:
        message.claim("name", title, last)
