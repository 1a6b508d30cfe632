"""Is this a yes? A small, closed grammar that must explain every word, and errs toward asking again."""

import re
import tomllib
from datetime import UTC, datetime
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal

from msgspec import Struct
from rapidfuzz.distance import OSA

from sayso.language.english import is_english
from sayso.language.numbers import find_numbers
from sayso.language.when import Calendar, find_whens
from sayso.matching.words import words

LONGEST = 400  # characters; nobody says a plain yes at greater length
_WORDS = tomllib.loads((files("sayso.language") / "words/consent.toml").read_text(encoding="utf-8"))
_SPELLINGS = {spelling: usual for usual, spellings in _WORDS["spellings"].items() for spelling in spellings.split()}
_MISTYPED: list[str] = _WORDS["often_mistyped"].split()
_HARMLESS = frozenset(_WORDS["harmless"].split())
_KNOWN = frozenset({"y", *re.findall("[a-z]+", str(_WORDS))})
_SIGNS = str.maketrans(
    dict.fromkeys(_WORDS["signs"]["harmless"] + "\ufe0f🏻🏼🏽🏾🏿", " ")
    | dict.fromkeys(_WORDS["signs"]["yes"], " yes, ")
    | dict.fromkeys(_WORDS["signs"]["no"], " no, ")
    | {"’": "'", "‘": "'", "\n": ","}
)
_TOKEN = re.compile(r"[^\W_]+(?:['-][^\W_]+)*|[:;]-?\)|\S")  # a hyphen inside a word is no pause
_PAUSES = frozenset({*",.!;-–—", ":)", ":-)", ";)"})
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")  # "yesssss"
_QUESTION_MARK = re.compile("[?¿？؟]")
_HALF_HEARTED = re.compile(r"\s*(?:\w+\s*\.{3,}|yeah\W+right\W*)\s*", re.IGNORECASE)  # "ok...", "yeah right"
_ANY_DAY = Calendar(datetime(2000, 1, 1, tzinfo=UTC), day_first=False)  # only whether a date is named matters


class Consent(Struct, frozen=True):
    answer: Literal["yes", "no"] | None
    question: str = ""  # asked after a yes, as it was typed


@lru_cache(maxsize=1)  # a turn asks more than once
def judge(
    text: str,
    extra_yes: frozenset[str] = frozenset(),
    extra_no: frozenset[str] = frozenset(),
    doing: str | None = "book",
) -> Consent:
    """`extra_yes` and `extra_no` are a business's own whole replies, in any language.

    `doing` is the type of the outcome being confirmed, so that "book it" agrees to a booking and to nothing else.
    """
    if len(text) > LONGEST:
        return Consent(None)
    text = text.translate(_SIGNS)
    if _is_listed(text, extra_no):
        return Consent("no")
    if _is_listed(text, extra_yes):
        return Consent("yes")
    doing = "book" if doing == "reserve" else doing
    reply = _Reply(text, doing if doing and doing in _WORDS["doing"] else "other")
    if not reply.may_be_an_answer():
        return Consent(None)
    whole = len(reply.words)
    agreed = reply.explained("assent", beside="courtesy", after="echo") | reply.loosely_agreed()
    if (whole in agreed and not _HALF_HEARTED.fullmatch(text)) or reply.words == ["y "]:
        return Consent(None if _rule("idiom").search("".join(reply.words)) else "yes")
    if whole in reply.explained("refusal", beside="regret"):
        return Consent("no")
    for place in sorted(agreed - {whole}, reverse=True):
        question = text[reply.tokens[place].start() :].strip()
        if reply.may_turn_to_a_question(place) and _only_asks(question):
            return Consent("yes", question)
    return Consent(None)


@lru_cache(maxsize=4096)
def _usual(word: str) -> str:
    word = _DRAWN_OUT.sub(r"\1", word.lower().replace("'", ""))
    if len(word) > 4 and word not in _MISTYPED and word not in _HARMLESS and not is_english(word):
        word = next((known for known in _MISTYPED if known[0] == word[0] and OSA.distance(word, known) == 1), word)
    return f"{_SPELLINGS.get(word, word)} "


def _is_listed(text: str, phrases: frozenset[str]) -> bool:
    if not phrases or _QUESTION_MARK.search(text):
        return False
    said = words(text)
    return bool(said) and any(said == words(phrase) for phrase in phrases)


def _source(name: str, doing: str) -> str:
    """A rule as a regular expression over words that each end in a space."""
    symbols = {"(": "(?:", "[": "(?:", "]": ")?", " ": "", "_": r"(?:\w+ )"}

    def translate(match: re.Match[str]) -> str:
        return _source(match[1], doing) if match[1] else symbols.get(match[0], f"{match[0]} ")

    lines = _WORDS["doing"][doing].get(name) or _WORDS["rules"][name]
    return "(?:" + "|".join(re.sub(r"<(\w+)>|[a-z]+|[(\[\]_ ]", translate, line) for line in lines) + ")"


@cache
def _rule(name: str, doing: str = "other", repeated: bool = False) -> re.Pattern[str]:
    return re.compile(rf"{_source(name, doing)}*" if repeated else rf"\b{_source(name, doing)}")


class _Reply:
    """A reply's words, and the ways of cutting them into clauses. No clause runs across punctuation."""

    LONGEST_CLAUSE = 12  # words

    def __init__(self, text: str, doing: str) -> None:
        self.doing = doing
        self.tokens = [token for token in _TOKEN.finditer(text) if token[0] not in _PAUSES]
        self.words = [_usual(token[0]) for token in self.tokens]
        gaps = enumerate(pairwise(self.tokens), start=1)
        self.pauses = {place for place, (one, next_one) in gaps if text[one.end() : next_one.start()].strip()}
        self.pauses.add(len(self.words))

    def may_be_an_answer(self) -> bool:
        """Most messages hold a word that no rule has, and no question that it could belong to."""
        said = "".join(self.words)
        return _KNOWN.issuperset(said.split()) or any(_rule(name).search(said) for name in ("asking", "requesting"))

    def explained(self, needed: str, beside: str, after: str | None = None) -> set[int]:
        """How many leading words can be read as one or more `needed` clauses, with others `beside` or `after` them."""
        reached = {0: False}  # a place between words, and whether a needed clause came before it
        for start in range(len(self.words)):
            if start not in reached:
                continue
            clause = ""
            for end, word in enumerate(self.words[start : start + self.LONGEST_CLAUSE], start=start + 1):
                clause += word
                if _rule(needed, self.doing).fullmatch(clause):
                    reached[end] = True
                elif _rule(beside).fullmatch(clause):
                    reached[end] = reached[start] or reached.get(end, False)
                elif after and reached[start] and end in self.pauses and _rule(after, self.doing).fullmatch(clause):
                    reached[end] = True
                if end in self.pauses:
                    break
        return {place for place, found in reached.items() if found}

    def loosely_agreed(self) -> set[int]:
        """How many leading words, up to a pause, hold an outright yes and otherwise only harmless words."""
        places, start, outright = set(), 0, False
        for end in sorted(self.pauses):
            clause = "".join(self.words[start:end])
            foreign = set(_rule("its_words", self.doing).sub("", clause).split()) - _HARMLESS
            if foreign or _rule("unsettled").search(_rule("wanted").sub("right ", clause)):
                break
            outright = outright or bool(_rule("outright").search(clause))
            places |= {end} if outright else set()
            start = end
        return places

    def may_turn_to_a_question(self, place: int) -> bool:
        """Is the yes complete here? It is not in "please confirm, what is the price?" or "exactly where is it?"."""
        so_far = "".join(self.words[:place])
        ended = place in self.pauses or bool(_rule("finished").search(so_far))
        return ended and not _rule("checking").search(so_far) and not _rule("idiom").search(so_far.removesuffix("and "))


def _only_asks(question: str) -> bool:
    """Is it all a request for information, which leaves the summary as it is?"""
    if re.search(r"[^\w\s,.!?'-]", question) or find_numbers(question) or find_whens(question, _ANY_DAY):
        return False
    parts = [_without_asides(part) for part in re.split(r"[.!?,]|\s-+\s|\b(?:and|then|plus)\b", question, flags=re.I)]
    parts = [part for part in parts if part]
    if not parts or any(_rule("wary").search(_rule("innocent").sub("", part)) for part in parts):
        return False
    rest_asks = all(_asks(part) or _rule("adding").match(part) for part in parts[1:])
    return rest_asks and _asks(parts[0]) and len(words(question)) > 2


def _without_asides(text: str) -> str:
    said = "".join(map(_usual, words(text)))
    return _rule("aside", repeated=True).sub("", said, count=1)


def _asks(said: str) -> bool:
    return bool(_rule("asking").match(said) or (_rule("requesting").match(said) and _rule("fact").search(said)))
