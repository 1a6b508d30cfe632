"""Puts placeholders where a message holds what must not reach a language model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from sayso.language.blanks import Blank
from sayso.language.context import Context
from sayso.language.english import CALENDAR, EMPTY, GRAMMAR, is_common
from sayso.language.foreign import is_a_foreign_sentence, is_mostly_foreign
from sayso.language.message import Message, Span, Token
from sayso.language.names import claim_names
from sayso.language.people import LONGEST_NAME
from sayso.language.personal import Secret, personal_details
from sayso.language.proper import proper_runs
from sayso.language.reading import Give, Reading, RuleOut, Start
from sayso.matching.names import other_forms
from sayso.matching.words import stem, words

PLACEHOLDER = re.compile(r"\[[A-Z]+\d+\]")


@dataclass(frozen=True, slots=True)
class Masked:
    text: str
    originals: dict[str, str]
    """By placeholder."""

    def restore(self, words: str) -> str:
        return PLACEHOLDER.sub(lambda found: self.originals.get(found[0], found[0]), words)

    def hides(self, words: str) -> bool:
        return any(words in original for original in self.originals.values())


def mask(reading: Reading, context: Context) -> Masked:
    """`reading` is the embedded interpreter's, which knows the words that were meant for a private field."""
    text = reading.text
    secrets: list[Secret] = []
    for start, end, kind in sorted(_secrets(reading, context)):
        if secrets and start < secrets[-1][1]:
            first, last, earlier = secrets[-1]
            secrets[-1] = (first, max(end, last), kind if kind == "PRIVATE" else earlier)
        else:
            secrets.append((start, end, kind))
    originals = {}
    for count, (start, end, kind) in reversed(list(enumerate(secrets, start=1))):
        originals[f"[{kind}{count}]"] = text[start:end]
        text = f"{text[:start]}[{kind}{count}]{text[end:]}"
    return Masked(text, originals)


def is_confidential(blank: Blank, context: Context) -> bool:
    """A private field, or text of the kind that a scoped record keeps. A name is dealt with apart."""
    field = blank.field
    if field.private or field.type != "text" or field.key == "name":
        return field.private
    return any(dimension.scopes and field.key in dimension.field for dimension in context.lexicon.schema.dimensions)


def _secrets(reading: Reading, context: Context) -> Iterator[Secret]:
    message = Message(reading.text)
    yield from personal_details(message, context)
    yield from _labelled(message, context)
    for said, kind in _given(reading, context):
        found = re.finditer(rf"(?<![a-z\d]){re.escape(said)}(?![a-z\d])", reading.text, re.IGNORECASE)
        yield from ((*match.span(), kind) for match in found)
    if context.sees_the_books:
        yield from (*_on_the_books(message, context), *_any_name(message, context))
    elif _keeps_books(context):
        yield from _likely_names(message, context)


def _keeps_books(context: Context) -> bool:
    return any(dimension.scopes for dimension in context.lexicon.schema.dimensions)


def _given(reading: Reading, context: Context) -> Iterator[tuple[str, str]]:
    outcome = context.outcome
    for command in reading.commands:
        outcome = command.outcome if isinstance(command, Start) else outcome
        if not (isinstance(command, Give | RuleOut) and command.words and outcome):
            continue
        if blank := context.form(outcome).blank(command.key):
            if blank.field.type == "date" and blank.field.looks_back and not blank.field.private:
                yield command.words, "DATE"
            elif is_confidential(blank, context) or (
                blank.owner and context.lexicon.schema.dimension[blank.owner].scopes
            ):
                yield command.words, "PRIVATE"
            elif blank.text == "person" and _keeps_books(context) and not is_a_foreign_sentence(reading.text, context):
                yield command.words, "NAME"


def _labelled(message: Message, context: Context) -> Iterator[Secret]:
    """The rest of a sentence that names a private field, since the interpreter may have missed the value."""
    schema = context.lexicon.schema
    fields = [field for dimension in schema.dimensions for field in context.view.fields(dimension.id)]
    fields += [field for outcome in context.outcomes for field in outcome.fields]
    stems = [stem(token.plain) for token in message.tokens]
    for title in {field.title for field in fields if field.private}:
        label = [stem(word) for word in words(title)]
        for at in (at for at in message.whole if label and stems[at : at + len(label)] == label):
            if rest := message.tokens[at + len(label) : message.sentence_of(at).stop]:
                yield rest[0].start, rest[-1].end, "PRIVATE"


def _is_unexplained(token: Token, context: Context) -> bool:
    """It is neither grammar, nor a word of the schema, nor part of a public name."""
    public = (context.view.names(d.id) for d in context.lexicon.schema.dimensions if not d.scopes)
    ordinary = token.word in EMPTY or token.word in CALENDAR or stem(token.word) in context.lexicon.own_stems
    return token.word.isalpha() and not ordinary and not any(token.plain in names for names in public)


def _likely_names(message: Message, context: Context) -> Iterator[Secret]:
    """By their look alone. Were the books consulted, the model's next move could tell a customer who is on them."""
    foreign = is_mostly_foreign(message.text, context)
    only_a_name = all(token.upper for token in message.tokens) and len(message.tokens) <= LONGEST_NAME
    runs: list[list[Token]] = []
    for at, token in enumerate(message.tokens):
        given = not is_common(token.word) and bool(other_forms(token.word)) and (token.upper or not foreign)
        follows = bool(runs) and runs[-1][-1] is message.tokens[at - 1] and not token.pause
        capital = (token.capital or only_a_name) and token.word not in GRAMMAR | CALENDAR
        if follows and (capital or (token.is_rare and not runs[-1][0].upper)):
            runs[-1].append(token)
        elif (given or capital) and _is_unexplained(token, context):
            runs.append([token])
    for run in runs:
        # Some languages give every noun a capital.
        if len(run) > 1 or not foreign or only_a_name or other_forms(run[0].word):
            yield run[0].start, run[-1].end, "NAME"


def _on_the_books(message: Message, context: Context) -> Iterator[Secret]:
    """The words of scoped names, even those that are everyday words too."""
    for names in (context.view.names(d.id) for d in context.lexicon.schema.dimensions if d.scopes):
        known = [token for token in message.tokens if token.plain in names]
        yield from ((token.start, token.end, "NAME") for token in known if _is_unexplained(token, context))
        for one, other in pairwise(known):
            together = not any(map(str.isalnum, message.text[one.end : other.start]))
            grammar = one.word in GRAMMAR and other.word in GRAMMAR
            if together and not grammar and not names.bearers(one.plain).isdisjoint(names.bearers(other.plain)):
                yield one.start, other.end, "NAME"


def _any_name(message: Message, context: Context) -> Iterator[Secret]:
    """Any name that is not a public one, since it may be a scoped one misspelt, or one that only a provider holds."""

    def is_secret(span: Span) -> bool:
        dimensions = context.lexicon.schema.dimension
        return not span.fits or any(source in dimensions and dimensions[source].scopes for source in span.fits)

    claim_names(message, context)
    stretches = [(span.first, span.last) for span in message.spans if is_secret(span)]
    coded = [(at, at) for at in message.whole if message.word(at)[0].isalpha() and message.word(at)[-1].isdigit()]
    for first, last in (*stretches, *coded, *proper_runs(message, message.whole, context)):
        yield message.tokens[first].start, message.tokens[last].end, "NAME"
