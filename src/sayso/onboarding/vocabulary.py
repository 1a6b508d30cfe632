"""What headings and file names mean, by the words in vocabulary.toml."""

import re
import tomllib
from collections.abc import Collection
from functools import lru_cache
from importlib.resources import files
from typing import Literal, cast

from sayso.matching.words import spaced

Kind = Literal["staff", "service", "location", "resource", "organization", "trait", "customers", "bookings", "other"]
MAIN_KINDS: tuple[Kind, ...] = ("service", "location", "staff")

_WORDS = tomllib.loads(files("sayso.onboarding").joinpath("vocabulary.toml").read_text(encoding="utf-8"))
_FILLER = frozenset(_WORDS["filler"].split())
_KINDS = {noun: cast(Kind, kind) for kind, nouns in _WORDS["kinds"].items() for noun in nouns.split()}
_HINTS = {word: cast(Kind, kind) for kind, hints in _WORDS["hints"].items() for word in hints.split()}
_HEADINGS = {meaning: re.compile(pattern) for meaning, pattern in _WORDS["headings"].items()}
CELLS: dict[str, frozenset[str]] = {name: frozenset(cells) for name, cells in _WORDS["cells"].items()}
PATTERNS = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in _WORDS["patterns"].items()}
MEANINGS = {name: frozenset(meanings.split()) for name, meanings in _WORDS["meanings"].items()}
ABBREVIATIONS: dict[str, str] = _WORDS["abbreviations"]
ALIASES: dict[str, list[str]] = _WORDS["aliases"]


def singular(noun: str) -> str:
    if noun in _KINDS or noun in _HINTS or noun.endswith(("ss", "us", "is")):
        return noun
    if noun.endswith("ies"):
        return noun[:-3] + "y"
    return noun[:-2] if noun.endswith(("ches", "shes", "sses", "xes")) else noun.removesuffix("s") or noun


def label_of(dimension: str) -> str:
    *first, last = spaced(dimension).split() or ["item"]
    noun = " ".join([*first, singular(last)])
    return str(_WORDS["labels"].get(noun, noun))


@lru_cache(maxsize=4096)
def meaning_of(heading: str) -> str | None:
    said = spaced(heading)
    if heading.endswith("#") and not re.search("phone|mobile|cell|tel", said):
        return "id"
    meaning = next((meaning for meaning, pattern in _HEADINGS.items() if pattern.search(said)), None)
    return meaning or ("price" if re.search("[$£€]", heading) else None)


@lru_cache(maxsize=4096)
def noun_in(text: str) -> tuple[Kind, str] | None:
    """The kind that some words name, and the noun that does so. In "treatment rooms" that is the last."""
    said = [singular(word) for word in spaced(text).split()]
    nouns = [word for word in said if word in _KINDS]
    telling = [noun for noun in nouns if _KINDS[noun] != "customers"]
    if telling and nouns[-1] in ("member", "contact"):  # "team members", "staff contacts"
        nouns = telling
    if hinted := next((_HINTS[word] for word in reversed(said) if word in _HINTS), None):
        fitting = [noun for noun in nouns if _KINDS[noun] == hinted]
        if fitting or not nouns or (said[-1] in _HINTS and _KINDS[nouns[-1]] == "location"):
            return hinted, fitting[-1] if fitting else hinted
    return (_KINDS[nouns[-1]], nouns[-1]) if nouns else None


def kind_in(text: str) -> Kind | None:
    found = noun_in(text)
    return found[0] if found else None


def own_noun(text: str) -> str:
    """The singular of whatever some words name, when the vocabulary does not know it."""
    said = [word for word in spaced(text).split() if word.isalpha() and word not in _FILLER]
    return " ".join([*said[-2:-1], singular(said[-1])]) if said else ""


def kind_by_fields(meanings: Collection[str | None]) -> Kind:
    if "duration" in meanings or ("price" in meanings and "role" not in meanings):
        return "service"
    if any(meaning in meanings for meaning in ("role", "given", "gender", "specialty", "mobile", "qualifications")):
        return "staff"
    if any(meaning in meanings for meaning in ("address", "city", "postcode")):
        return "location"
    return "other"


def key_of(text: str, separator: str = "_") -> str:
    """Some words as a key or an id."""
    return separator.join(spaced(text).split())[:60].rstrip(separator)
