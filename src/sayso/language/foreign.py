"""Whether words are in a language that the embedded interpreter does not know."""

import re

from sayso.language.context import Context
from sayso.language.english import is_english
from sayso.matching.words import fold, words

FOREIGN_SHARE = 0.4  # many short words of other languages are English too
_WORD = re.compile(r"[^\W\d_]+(?:'\w+)?")


def is_foreign(word: str) -> bool:
    return fold(word) != word.lower() or any(part.isalpha() and not is_english(part) for part in words(word))


def is_mostly_foreign(text: str, context: Context) -> bool:
    return _are_mostly_foreign(_telling_words(text, context))


def is_a_foreign_sentence(text: str, context: Context) -> bool:
    """It is mostly foreign, and too long to be just a name."""
    said = _telling_words(text, context)
    return len(text.split()) > 2 and len(said) > 1 and _are_mostly_foreign(said)


def _are_mostly_foreign(said: list[str]) -> bool:
    return bool(said) and sum(map(is_foreign, said)) >= FOREIGN_SHARE * len(said)


def _telling_words(text: str, context: Context) -> list[str]:
    """Names are not English either, so the catalog's are left out, and so are words with a capital after the first."""
    names = [context.view.names(dimension.id) for dimension in context.lexicon.schema.dimensions]
    found = enumerate(_WORD.findall(text.replace("’", "'")))
    return [word for at, word in found if not (at and word.istitle()) and not any(fold(word) in n for n in names)]
