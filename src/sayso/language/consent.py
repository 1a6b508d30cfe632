"""Is this a yes? A small, closed grammar that must explain every word, and errs toward asking again."""

import re
import tomllib
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files
from typing import Literal

from sayso.language.numbers import find_numbers
from sayso.language.when import Calendar, find_whens
from sayso.matching.words import words

LONGEST = 400  # characters; nobody says a plain yes at greater length
_WORDS = tomllib.loads((files("sayso.language") / "words/consent.toml").read_text(encoding="utf-8"))
_SPELLINGS = {spelling: usual for usual, spellings in _WORDS["spellings"].items() for spelling in spellings.split()}
_SIGNS = str.maketrans(
    dict.fromkeys(_WORDS["signs"]["harmless"] + "\ufe0f🏻🏼🏽🏾🏿", " ")
    | dict.fromkeys(_WORDS["signs"]["yes"], " yes, ")
    | dict.fromkeys(_WORDS["signs"]["no"], " no, ")
    | {"’": "'", "‘": "'", "\n": ","}
)
_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*|[:;]-?\)|\S")
_PAUSES = frozenset({*",.!;-–—", ":)", ":-)", ";)"})
_ANY_DAY = Calendar(datetime(2000, 1, 1, tzinfo=UTC), day_first=False)  # only whether a date is named matters


@dataclass(frozen=True, slots=True)
class Consent:
    answer: Literal["yes", "no"] | None
    question: str = ""  # asked after a yes, as it was typed


def judge(text: str, extra_yes: frozenset[str] = frozenset(), extra_no: frozenset[str] = frozenset()) -> Consent:
    """`extra_yes` and `extra_no` are a business's own whole replies, in any language."""
    if len(text) > LONGEST:
        return Consent(None)
    text = text.translate(_SIGNS)
    tokens = [token for token in _TOKEN.finditer(text) if token[0] not in _PAUSES]
    if _is_listed(text, extra_no):
        return Consent("no")
    if _is_listed(text, extra_yes):
        return Consent("yes")
    said = [_usual(token[0]) for token in tokens]
    clauses = _Clauses(text, tokens, said)
    agreed = clauses.explained("assent", beside=("courtesy", "unopposed"), after=("echo",))
    if len(said) in agreed or said == ["y "]:
        return Consent("yes")
    if len(said) in clauses.explained("refusal", beside=("regret",)):
        return Consent("no")
    for place in sorted(agreed, reverse=True):
        question = text[tokens[place].start() :].strip()
        if _only_asks(question):
            return Consent("yes", question)
    return Consent(None)


def _usual(word: str) -> str:
    word = word.lower().replace("'", "")
    return f"{_SPELLINGS.get(word, word)} "


def _is_listed(text: str, phrases: frozenset[str]) -> bool:
    if not phrases:
        return False
    marks = {mark for mark in re.findall(r"[^\w\s]", text) if mark in "?¿？؟"}
    return not marks and bool(said := words(text)) and any(said == words(phrase) for phrase in phrases)


def _source(name: str) -> str:
    """A rule as a regular expression over words that each end in a space."""
    symbols = {"(": "(?:", "[": "(?:", "]": ")?", " ": ""}

    def translate(match: re.Match[str]) -> str:
        return _source(match[1]) if match[1] else symbols.get(match[0], f"{match[0]} ")

    return "(?:" + "|".join(re.sub(r"<(\w+)>|[a-z]+|[(\[\] ]", translate, line) for line in _WORDS["rules"][name]) + ")"


@cache
def _rule(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b{_source(name)}")


class _Clauses:
    """The ways of cutting a reply into clauses of the grammar. No clause runs across punctuation."""

    LONGEST = 12  # words

    def __init__(self, text: str, tokens: list[re.Match[str]], said: list[str]) -> None:
        self.said = said
        self.pauses = {at for at in range(1, len(tokens)) if text[tokens[at - 1].end() : tokens[at].start()].strip()}

    def explained(self, needed: str, beside: tuple[str, ...], after: tuple[str, ...] = ()) -> set[int]:
        """How many leading words can be read as one or more `needed` clauses, with others `beside` or `after` them."""
        reached = {0: False}  # a place between words, and whether a needed clause came before it
        for start in range(len(self.said)):
            if start not in reached:
                continue
            others = (*beside, *after) if reached[start] else beside
            clause = ""
            for end in range(start + 1, min(start + self.LONGEST, len(self.said)) + 1):
                clause += self.said[end - 1]
                if _rule(needed).fullmatch(clause):
                    reached[end] = True
                elif any(_rule(name).fullmatch(clause) for name in others):
                    reached[end] = reached[start] or reached.get(end, False)
                if end in self.pauses:
                    break
        return {place for place, found in reached.items() if found}


def _only_asks(question: str) -> bool:
    """Is every sentence a request for information that leaves the summary as it is?"""
    if re.search(r"[^\w\s,.!?'/&-]", question) or find_numbers(question) or find_whens(question, _ANY_DAY):
        return False
    sentences = ["".join(map(_usual, words(part))) for part in re.split(r"[.!?,]", question)]
    asks = re.compile(f"{_rule('aside').pattern}*{_source('asking')}")
    polite = re.compile(f"(?:{_source('courtesy')}|{_source('aside')})*")
    asking = [sentence for sentence in sentences if not polite.fullmatch(sentence)]
    return bool(asking) and all(
        asks.match(sentence) and sentence.count(" ") > 2 and not _rule("wary").search(_rule("innocent").sub("", sentence))
        for sentence in asking
    )
