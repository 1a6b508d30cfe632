"""Words as they are compared: without case, accents, punctuation or titles."""

import re
from functools import lru_cache

from anyascii import anyascii
from snowballstemmer.english_stemmer import EnglishStemmer

TITLES = frozenset({"dr", "doc", "prof", "professor", "mr", "mrs", "ms", "miss", "mx", "sir", "rev"})
_WORD = re.compile(r"[a-z0-9]+")


def fold(text: str) -> str:
    return (text if text.isascii() else anyascii(text)).lower()


def words(text: str) -> list[str]:
    """Apostrophes join and all else divides: O'Neil-Núñez is `oneil` and `nunez`."""
    return _WORD.findall(fold(text).replace("'", "").replace("`", ""))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return str(EnglishStemmer().stemWord(word))  # a stemmer holds state, so threads cannot share one


def spaced(key: str) -> str:
    """A key as people would say it: `checkIn` and `CHECK_IN` are "check in"."""
    return " ".join(words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key)))
