"""Finds the catalog's names, and the values of enums, in running text."""

from collections.abc import Iterator, Set

from msgspec import Struct

from sayso.language.addresses import claim_towns
from sayso.language.context import Context
from sayso.language.english import CALENDAR, CLASSES, EMPTY, GRAMMAR, is_common, senses
from sayso.language.message import Message, Token
from sayso.matching.names import NOBODY, SMALL, UNSTRESSED, NameIndex
from sayso.matching.words import TITLES, stem

LONGEST_NAME = 14
MOST_TO_COMPARE = 300
_STRUCTURE = GRAMMAR | CALENDAR
_NEVER_A_NAME = GRAMMAR - CLASSES["names_too"]
_ANY_OF_THEM = frozenset({"any", "another", "different", "other", "either"})
_BEFORE_A_NAME = CLASSES["before_name"] | TITLES


class Source(Struct, frozen=True):
    """A dimension's names, or an enum's values."""

    id: str
    names: NameIndex
    asked: bool
    familiar: bool
    """Its names are few, and not ones that people search for by other means."""
    searched: bool
    of_entities: bool
    of_things: bool = False
    """They are familiar, and made of ordinary words, as people's names are not."""
    of_people: bool = False


class Hit(Struct, frozen=True):
    """A run of words that some names all hold."""

    source: Source
    first: int
    last: int
    said: tuple[Token, ...]
    count: int
    whole: bool
    near: bool


def claim_names(message: Message, context: Context) -> None:
    sources = list(_sources(context))
    said = {token.plain for token in message.tokens if not token.span}
    listed = {word for source in sources if not source.searched for word in source.names.held(said)}
    hits = (hit for source in sources for hit in _hits(message, source, listed))
    scored = [(score, hit) for hit in hits if (score := _credit(message, hit, context))]
    for score, hit in sorted(scored, key=lambda pair: (-pair[0], pair[1].first - pair[1].last)):
        if message.is_free(hit.first, hit.last):
            alike = [(s, h) for s, h in scored if (h.first, h.last) == (hit.first, hit.last) and s > score - 0.6]
            fits = {h.source.id: s - score for s, h in alike if h.whole or not hit.whole or not h.source.searched}
            message.claim("name", *_with_neighbours(message, hit, context), fits).whole = hit.whole
    claim_towns(message, context)
    for at in message.whole:
        if message.word(at) in TITLES and message.word(at) != "miss" and message.is_free(at, at):
            _claim_stranger(message, at)


def is_listed(word: str, context: Context) -> bool:
    """Whether some name in the catalog holds it, so that it is no slip."""
    return any(word in context.view.names(dimension.id) for dimension in context.lexicon.schema.dimensions)


def _sources(context: Context) -> Iterator[Source]:
    view, lexicon = context.view, context.lexicon
    asked = context.asked.source if context.asked else None
    for dimension in lexicon.schema.dimensions:
        if names := view.names(dimension.id):
            searched = dimension.id in lexicon.schema.producers
            familiar = len(names) <= SMALL and not searched and not lexicon.is_on_the_books(dimension.id, view)
            kind = None if searched else context.kind_of(dimension.id)
            of_things, of_people = familiar and not kind, kind == "people"
            yield Source(dimension.id, names, asked == dimension.id, familiar, searched, True, of_things, of_people)
    for key in lexicon.enums:
        if names := lexicon.values(key, view):
            yield Source(f"={key}", names, asked == f"={key}", len(names) <= SMALL // 2, True, of_entities=False)


def _hits(message: Message, source: Source, listed: Set[str]) -> Iterator[Hit]:
    bearers = [_bearers(message, at, source, listed) for at in message.whole]
    for first in (at for at in message.whole if bearers[at][0]):
        ids, near = bearers[first]
        said: tuple[Token, ...] = ()
        for last in range(first, min(first + LONGEST_NAME, len(message.tokens))):
            token = message.tokens[last]
            if token.span or (token.sentence != message.tokens[first].sentence and token.word in EMPTY):
                break
            if last > first:
                if token.plain == "and" and source.of_people:
                    break  # "Emma Fischer and Noah Fischer" holds no Fischer Noah
                if token.plain in UNSTRESSED:
                    continue
                ids, near = ids & bearers[last][0], near or bearers[last][1]
            if not ids:
                break
            said += (token,)
            yield Hit(source, first, last, said, len(ids), _is_whole(said, ids, source.names, near), near)


def _bearers(message: Message, at: int, source: Source, listed: Set[str]) -> tuple[Set[str], bool]:
    """Whose names hold this word, and whether only by a guess. A `listed` word is in some other name as it is."""
    token, names, previous = message.tokens[at], source.names, message.word(at - 1)
    if token.span:
        return NOBODY, False
    if (found := names.bearers(token.plain)) or token.plain in _STRUCTURE:
        return found, False
    for joined in (token.plain + message.word(at + 1), previous + token.plain):
        if joined in names:
            return names.bearers(joined), False
    expected = (
        source.asked or source.of_things or (source.of_people and (previous in _BEFORE_A_NAME or not source.familiar))
    )
    if token.plain in listed and not expected:
        return NOBODY, False
    if not is_common(token.plain) and (halves := names.compound(token.plain)):
        return names.bearers(halves[0]) & names.bearers(halves[1]), False
    if source.of_things and token.is_content and (found := names.kindred(token.plain)):
        return found, False
    meant = token.is_proper or source.asked or previous in _BEFORE_A_NAME
    if source.of_entities and meant and (found := names.nicknamed(token.plain)):
        return found, True
    # A real word is a slip only where a name is plainly meant.
    if source.of_entities:
        return names.misspelt(token.plain) if token.is_rare or previous in TITLES else NOBODY, True
    return names.misspelt(token.plain) if token.is_rare and (source.asked or len(token.plain) > 4) else NOBODY, True


def _is_whole(said: tuple[Token, ...], ids: Set[str], names: NameIndex, near: bool) -> bool:
    if len(ids) > MOST_TO_COMPARE:
        return False
    heard = {form for token in said for form in (token.plain, token.plain + "s", token.plain.removesuffix("s"))}
    joined = "".join(token.plain for token in said)
    spellings = (spelling for id in ids for spelling in names.spellings(id))
    return any(heard.issuperset(s) or joined == "".join(s) or (near and len(s) == len(said)) for s in spellings)


def _weight(token: Token, context: Context) -> float:
    """How unlikely the word is to be there for any reason but a name."""
    word = token.plain
    if word in _STRUCTURE or word in CLASSES["counting"] or not word.isalpha():
        return 0.3 if token.capital and word[0] != "i" else 0.05
    if stem(word) in context.lexicon.own_stems:
        return 0.1
    if word in EMPTY:
        return 0.6 if token.capital else 0.1
    return 1 if token.capital or token.is_rare else 0.3 if is_common(word) else 0.6


def _credit(message: Message, hit: Hit, context: Context) -> float:
    """How sure it is that these words are meant as a name; 0 if they are not."""
    weight = sum(_weight(token, context) for token in hit.said)
    previous = message.word(hit.first - 1) if hit.source.of_entities else ""
    last = hit.said[-1]
    if not hit.source.of_entities and message.word(hit.first - 1) in _ANY_OF_THEM and _is_a_label(last, context):
        return 0  # "any coach", where coach is also one of the coaches' roles
    if previous in TITLES and (hit.whole or last.plain not in GRAMMAR or last.capital):
        return weight + 1 + hit.whole / 2
    answer = hit.source.asked and len(hit.said) >= len(message.loose(message.whole))
    bonus = 0.2 * hit.source.asked
    if hit.whole:
        return (weight + bonus + 0.5 - 0.6 * hit.near) * _whole_is_credible(
            message, hit, weight, previous, answer, context
        )
    if hit.said[0].plain in _STRUCTURE or last.plain in _STRUCTURE:
        return 0.5 * (len(hit.said) == 1 and last.plain in CLASSES["names_too"] and (previous == "with" or answer))
    if previous in ("i", "we") and len(hit.said) == 1 and not last.is_proper:
        return 0  # a verb: "where do I park" names no Oak Park
    return (weight + bonus - 0.25 * hit.near) * _part_is_credible(hit, weight, previous, answer)


def _is_a_label(token: Token, context: Context) -> bool:
    return any(token.weight_in(terms) >= 0.9 for terms in context.lexicon.dimensions.values())


def _whole_is_credible(
    message: Message, hit: Hit, weight: float, previous: str, answer: bool, context: Context
) -> bool:
    source, opener = hit.source, hit.said[0]
    if answer and (weight > 0.05 or len(hit.said) == len(message.tokens)):
        return True
    if all(token.plain in CALENDAR for token in hit.said):
        return previous == "with"
    if source.familiar:
        cued = previous in CLASSES["before_name"] and opener.plain not in _NEVER_A_NAME
        listed = (
            not source.of_entities
            and opener.is_content
            and (
                source.asked
                or opener.plain not in context.lexicon.actions
                or message.word(hit.first - 1) in ("by", "via", "as")
            )
        )
        return cued or weight >= (0.1 if listed else 0.15 if len(hit.said) > 1 else 0.3)
    return weight >= (0.3 if source.asked else 0.6) or len({token.plain for token in hit.said}) > 3


def _part_is_credible(hit: Hit, weight: float, previous: str, answer: bool) -> bool:
    source = hit.source
    if len(hit.said) == 1 and len(hit.said[0].plain) < 3:
        return False
    if answer:
        return weight >= 0.3 or (source.familiar and hit.count == 1 and hit.said[0].is_content)
    if source.familiar:
        return weight >= 0.3 if source.of_entities else weight >= 0.6 and hit.count == 1
    if source.searched and not source.asked:
        sure_start = hit.count <= 3 and not hit.near and hit.said[0].is_rare and not hit.said[0].pause
        return weight >= (
            1 if source.of_entities and (sure_start or previous in CLASSES["before_name"]) and not hit.near else 1.5
        )
    return weight >= 0.9


def _with_neighbours(message: Message, hit: Hit, context: Context) -> tuple[int, int]:
    """Take in a title, and the rest of a name that only partly matched: Maria Gomez is not the Maria we know."""
    first, last, name = hit.first, hit.last, hit.said[0]
    if not hit.source.of_entities:
        return first, last
    if hit.source.of_things and not hit.whole and first == last and _is_something_else(message, hit, context):
        return first, last + 1
    if hit.source.of_things and not hit.whole and first == last and _is_acted_on(message, hit, context):
        return first - 1, last
    if not hit.whole and first == last and name.is_proper:
        if message.joins(last + 1) and _continues(name, message.tokens[last + 1]):
            last += 1
        elif not name.pause and message.is_free(first - 1, first - 1) and _continues(name, message.tokens[first - 1]):
            first -= 1
    return first - (message.word(first - 1) in TITLES and message.is_free(first - 1, first - 1)), last


def _is_something_else(message: Message, hit: Hit, context: Context) -> bool:
    """ "Teeth cleaning" begins as "Teeth whitening" does, and is not it."""
    after = hit.last + 1
    return (
        message.joins(after)
        and message.word(after).endswith(("ing", "ed"))
        and _qualifies(message, after, hit, context)
    )


def _is_acted_on(message: Message, hit: Hit, context: Context) -> bool:
    """Nor is "clean teeth". But "learn violin" is a violin lesson, where lessons are what is booked."""
    before, names = hit.first - 1, hit.source.names
    if message.word(before - 1) not in ("to", "for") or not message.is_free(before, before) or hit.said[0].pause:
        return False
    endings = {stem(name[-1]) for id in names.bearers(hit.said[0].plain) for name in names.spellings(id)}
    return endings.isdisjoint(context.lexicon.own_stems) and _qualifies(message, before, hit, context)


def _qualifies(message: Message, at: int, hit: Hit, context: Context) -> bool:
    """Whether a word of unknown meaning stands beside the first of a name's two words, in place of its second."""
    names, word, other = hit.source.names, hit.said[0].plain, message.tokens[at]
    spellings = (spelling for id in names.bearers(word) for spelling in names.spellings(id))
    leads = hit.count == 1 and any(spelling[:1] == (word,) and len(spelling) == 2 for spelling in spellings)
    own_words = context.lexicon.own_stems
    known = stem(other.word) in own_words or other.word in CALENDAR or len(senses(other.word)) > 1
    return leads and other.is_content and other.word.isalpha() and not known and not names.kindred(other.plain)


def _continues(name: Token, other: Token) -> bool:
    return other.is_proper and (len(other.word) > 3 or other.capital) and (other.upper or not name.upper)


def _claim_stranger(message: Message, title: int) -> None:
    """A titled name that the catalog does not hold, so that the reply can say so."""
    last = title
    while last < title + 2 and message.joins(last + 1) and message.tokens[last + 1].is_proper:
        last += 1
    if last > title:
        message.claim("name", title, last)
