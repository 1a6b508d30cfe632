"""A message as words, and the stretches of it that have been accounted for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import starmap
from typing import Any, Literal

from msgspec import Struct

from sayso.language.english import CALENDAR, CLASSES, EMPTY, SHORTHAND, Phrases, Terms, is_english, senses
from sayso.matching.words import TITLES, words

_TOKEN = re.compile(r"[^\W_]+(?:['’`][^\W_]+)*")
_FULL_STOP = re.compile(r"[?!\n;]|\.(?=\s|\.)")
_PAUSE = re.compile(r"[,.?!;:\n()]|\s[-–—]|[–—]")
_DATE_WORDS = CALENDAR - {"day"}  # with a capital, that is a surname

SURE, LIKELY, POSSIBLE = 2.0, 1.0, 0.3  # how well a stretch of text fits a kind of blank

Kind = Literal["name", "when", "number", "phone", "email", "text", "talk"]
Scanned = tuple[int, int, str, str, int, bool, bool, bool]  # a Token as it begins


class Span(Struct):
    kind: Kind
    first: int
    last: int
    words: str
    fits: dict[str, float] = {}
    """For a name, how well it fits each dimension or list of values; for text, each kind of text field."""
    found: Any = None
    """The Mention of a `when`, or the Number of a `number`."""
    whole: bool = False
    """It is all of a name, not just a part."""


class Token(Struct):
    start: int
    end: int
    plain: str
    word: str
    """With shorthand written out and slips mended."""
    sentence: int
    pause: bool
    """Punctuation comes before it."""
    capital: bool
    """It has a capital that neither its place nor the writer's habit explains."""
    upper: bool
    """It has a capital, for whatever reason."""
    span: Span | None = None

    @property
    def is_content(self) -> bool:
        return self.word not in EMPTY

    @property
    def is_rare(self) -> bool:
        return self.word.isalpha() and not is_english(self.word) and self.word not in TITLES

    @property
    def is_proper(self) -> bool:
        """It looks like part of a name."""
        ordinary = self.word in _DATE_WORDS or self.word in EMPTY or self.is_code
        return (self.capital and not ordinary) or self.is_rare

    @property
    def is_code(self) -> bool:
        """Letters and digits together, as in a reference."""
        return not self.word.isalpha() and not self.word.isdigit()

    def weight_in(self, terms: Terms) -> float:
        return max([terms.get(sense, 0.0) for sense in senses(self.word)])


class Message:
    def __init__(self, text: str, most_words: int | None = None) -> None:
        self.text = text
        self.tokens = list(starmap(Token, _scanned(text)[:most_words]))
        self.spans: list[Span] = []
        self.whole = range(len(self.tokens))
        self._words = defaultdict(str, enumerate(token.word for token in self.tokens))
        self._said = set(self._words.values())
        self.word: Callable[[int], str] = self._words.__getitem__
        """The word at a place, or nothing beyond either end. It is called too often to be a method."""

    def mend(self, at: int, word: str) -> None:
        self.tokens[at].word = self._words[at] = word
        self._said.add(word)

    def said(self, part: range) -> set[str]:
        return set(map(self.word, part))

    def gap(self, at: int) -> str:
        """What stands between this word and the one before."""
        return self.text[self.tokens[at - 1].end : self.tokens[at].start] if 0 < at < len(self.tokens) else ""

    def sentence_of(self, at: int) -> range:
        return next(sentence for sentence in self.sentences() if at in sentence)

    def quote(self, first: int, last: int) -> str:
        return self.text[self.tokens[first].start : self.tokens[last].end]

    def is_free(self, first: int, last: int) -> bool:
        if not 0 <= first <= last < len(self.tokens):
            return False
        return not (self.tokens[first].span if first == last else any(t.span for t in self.tokens[first : last + 1]))

    def joins(self, at: int) -> bool:
        """Whether this word is unclaimed and runs straight on from the one before."""
        return 0 < at < len(self.tokens) and not self.tokens[at].span and not self.tokens[at].pause

    def claim(self, kind: Kind, first: int, last: int, fits: dict[str, float] | None = None) -> Span:
        span = Span(kind, first, last, self.quote(first, last), fits or {})
        for token in self.tokens[first : last + 1]:
            token.span = span
        self.spans.append(span)
        return span

    def take(self, kind: Kind, first: int, last: int, fits: dict[str, float] | None = None) -> Span:
        """Claim these words, whatever had claimed them before."""
        for span in [span for span in self.spans if span.first <= last and span.last >= first]:
            self.release(span)
        return self.claim(kind, first, last, fits)

    def claim_characters(self, kind: Kind, start: int, end: int, found: Any = None) -> Span | None:
        inside = [at for at, token in enumerate(self.tokens) if token.start < end and token.end > start]
        if not inside or not self.is_free(inside[0], inside[-1]):
            return None
        span = self.claim(kind, inside[0], inside[-1])
        span.words, span.found = self.text[start:end], found
        return span

    def release(self, span: Span) -> None:
        self.spans.remove(span)
        for token in self.tokens[span.first : span.last + 1]:
            token.span = None

    def masked(self) -> str:
        """The text with what is claimed blanked out, so that a name is not also read as a month or a number."""
        text = self.text
        for span in self.spans:
            start, end = self.tokens[span.first].start, self.tokens[span.last].end
            text = text[:start] + "\0" * (end - start) + text[end:]
        return text

    def spans_in(self, part: range) -> list[Span]:
        return sorted((s for s in self.spans if s.first in part and s.kind != "talk"), key=lambda span: span.first)

    def spans_of(self, kind: Kind) -> list[Span]:
        return [span for span in self.spans if span.kind == kind]

    def sentences(self) -> list[range]:
        starts = [at for at, t in enumerate(self.tokens) if not at or t.sentence != self.tokens[at - 1].sentence]
        return [range(start, stop) for start, stop in zip(starts, [*starts[1:], len(self.tokens)], strict=False)]

    def ending(self, part: range) -> str:
        """The punctuation after these words."""
        stop = self.tokens[part.stop].start if part.stop < len(self.tokens) else len(self.text)
        return self.text[self.tokens[part.stop - 1].end : stop]

    def phrase_at(self, at: int, phrases: Phrases) -> int:
        """The length of the longest of these phrases that begins here; 0 for none."""
        for phrase in phrases.starting.get(self.word(at), ()):
            if len(phrase) > 1 and phrase[1] != self.word(at + 1):
                continue
            if all(self.word(at + n) == phrase[n] and not self.tokens[at + n].pause for n in range(1, len(phrase))):
                return len(phrase)
        return 0

    def phrase_before(self, at: int, phrases: Phrases) -> bool:
        return any(self.phrase_at(at - length, phrases) == length for length in range(1, min(at, 4) + 1))

    def find(self, phrases: Phrases, part: range | None = None) -> Iterator[range]:
        """Each unclaimed occurrence of these phrases."""
        if phrases.openers.isdisjoint(self._said):
            return
        for at in self.whole if part is None else part:
            if self.tokens[at].word in phrases.starting:
                length = self.phrase_at(at, phrases)
                if length and self.is_free(at, at + length - 1):
                    yield range(at, at + length)

    def has(self, phrases: Phrases, part: range | None = None) -> bool:
        return not phrases.openers.isdisjoint(self._said) and next(self.find(phrases, part), None) is not None

    def loose(self, part: range) -> list[Token]:
        """The words that carry meaning and are not yet claimed."""
        return [token for token in self.tokens[part.start : part.stop] if not token.span and token.is_content]


@lru_cache(maxsize=1)  # the guard, consent and the interpreter read one message in turn
def _scanned(text: str) -> tuple[Scanned, ...]:
    return tuple(_tokens(text))


def _tokens(text: str) -> Iterator[Scanned]:
    shouted = text.isupper() and text.count(" ") > 2
    sentence, end, previous = 0, 0, ""
    for match in _TOKEN.finditer(text):
        raw, gap = match[0], text[end : match.start()]
        gap = gap[1:] if gap.startswith(".") and _is_abbreviation(previous) else gap
        begins = pause = not end
        if end and gap != " ":
            begins = bool(_FULL_STOP.search(gap)) or (gap == "." and raw[0].isupper())
            within_number = previous.isdigit() and raw[0].isdigit() and len(gap) == 1
            pause = begins or (bool(_PAUSE.search(gap)) and not within_number)
        sentence += begins
        plain = raw.lower() if raw.isascii() and raw.isalnum() else "".join(words(raw)) or raw
        word = "we" if plain in ("were", "well", "wed") and len(raw) > len(plain) else SHORTHAND.get(plain, plain)
        upper = raw[0].isupper() and not shouted
        yield *match.span(), plain, word, sentence, pause, upper and not begins, upper
        end, previous = match.end(), plain


def _is_abbreviation(word: str) -> bool:
    initial = len(word) == 1 and word.isalpha() and word != "m"  # "p.m." may well end a sentence
    return initial or word in TITLES or word in CLASSES["abbreviated"]
