"""Finds a place that is named by a word of its address."""

from sayso.catalog.view import View
from sayso.language.context import Context
from sayso.language.english import CALENDAR, CLASSES, EMPTY
from sayso.language.message import Message, Token
from sayso.matching.names import SMALL
from sayso.matching.words import fold, words

_BEFORE_A_TOWN = frozenset({"in", "at", "near", "your"})


_NO_TOWN = EMPTY | CALENDAR | CLASSES["street"]


def claim_towns(message: Message, context: Context) -> None:
    for at in message.whole:
        if context.asked or message.word(at - 1) in _BEFORE_A_TOWN or _is_odd(message.tokens[at]):
            _claim_town(message, at, context)


def _is_odd(token: Token) -> bool:
    """With a capital it could as well be the speaker's name."""
    return not token.span and not token.upper and token.is_rare


def _claim_town(message: Message, at: int, context: Context) -> None:
    """A place may be called after a word of its address: "in Leeds" or, when one is asked for, "the Mill Road one"."""
    token, asked = message.tokens[at], context.asked
    if token.span or (asked and asked.text):
        return
    if (message.word(at - 1) in _BEFORE_A_TOWN or len(message.tokens) == 1 or _is_odd(token)) and token.is_proper:
        dimensions = [dimension.id for dimension in context.lexicon.schema.dimensions]
    elif asked and asked.field.target and not message.spans and token.plain.isalpha() and token.plain not in _NO_TOWN:
        dimensions = [asked.field.target]
    else:
        return
    if fits := {id: 0.0 for id in dimensions if at_address(context.view, id, token.plain)}:
        message.claim("name", at, at, fits)


def at_address(view: View, dimension: str, word: str) -> set[str]:
    """Of a short list of public places, those whose address holds the word."""
    entities, declared = view.entities(dimension), view.schema.dimension[dimension]
    if len(entities) > SMALL or declared.scopes or all(field.key != "address" for field in view.fields(dimension)):
        return set()
    return {id for id, entity in entities.items() if fold(word) in words(str(entity.fields.get("address", "")))}
