"""Puts placeholders where a message holds what must not reach a language model."""

from collections.abc import Iterator
from dataclasses import dataclass

from sayso.language import quantities
from sayso.language.context import Context
from sayso.language.message import Message, Span
from sayso.language.names import claim_names
from sayso.language.proper import proper_runs
from sayso.language.reading import Give, Reading, Start
from sayso.language.when import find_whens

LONG_AGO = 2  # years; a date before that is taken for a birth date
FEWEST_DIGITS = 6  # in a number that might identify someone


@dataclass(frozen=True, slots=True)
class Masked:
    text: str
    originals: dict[str, str]
    """By placeholder."""

    def restore(self, words: str) -> str:
        for placeholder, original in self.originals.items():
            words = words.replace(placeholder, original)
        return words


def mask(text: str, reading: Reading, context: Context) -> Masked:
    """`reading` is the embedded interpreter's, which knows the words that were meant for a private field."""
    secrets: list[tuple[int, int, str]] = []
    for start, end, kind in sorted(_secrets(text, reading, context)):
        if secrets and start <= secrets[-1][1]:
            secrets[-1] = (secrets[-1][0], max(end, secrets[-1][1]), secrets[-1][2])
        else:
            secrets.append((start, end, kind))
    originals = {}
    for count, (start, end, kind) in reversed(list(enumerate(secrets, start=1))):
        originals[f"[{kind}{count}]"] = text[start:end]
        text = f"{text[:start]}[{kind}{count}]{text[end:]}"
    return Masked(text, originals)


def _secrets(text: str, reading: Reading, context: Context) -> Iterator[tuple[int, int, str]]:
    yield from ((*match.span(), "EMAIL") for match in quantities.EMAIL.finditer(text))
    for mention in find_whens(text, context.lexicon.calendar(context.now, backward=True)):
        if mention.when.days and mention.when.days[1].year <= context.now.year - LONG_AGO:
            yield mention.start, mention.end, "DATE"
    for match in quantities.PHONE.finditer(text):
        if sum(map(str.isdigit, match[0])) >= FEWEST_DIGITS and not find_whens(
            match[0], context.lexicon.calendar(context.now)
        ):
            yield *match.span(), "NUMBER"
    for words in _private_words(reading, context):
        if (start := text.find(words)) >= 0:
            yield start, start + len(words), "PRIVATE"
    if context.sees_the_books:
        yield from _people(Message(text), context)


def _private_words(reading: Reading, context: Context) -> Iterator[str]:
    outcome = context.outcome
    for command in reading.commands:
        outcome = command.outcome if isinstance(command, Start) else outcome
        blank = context.form(outcome).blank(command.key) if isinstance(command, Give) and outcome else None
        if blank and isinstance(command, Give):
            on_the_books = blank.owner and context.lexicon.schema.dimension[blank.owner].scopes
            if blank.field.private or on_the_books or (blank.field.looks_back and blank.field.type == "date"):
                yield command.words


def _people(message: Message, context: Context) -> Iterator[tuple[int, int, str]]:
    """Those on the books, and any other name, since it may be one of them misspelt."""

    def is_secret(span: Span) -> bool:
        dimensions = context.lexicon.schema.dimension
        return not span.fits or any(source in dimensions and dimensions[source].scopes for source in span.fits)

    claim_names(message, context)
    stretches = [(span.first, span.last) for span in message.spans if is_secret(span)]
    coded = [(at, at) for at in message.whole if message.word(at)[0].isalpha() and message.word(at)[-1].isdigit()]
    for first, last in (*stretches, *coded, *proper_runs(message, message.whole, context)):
        yield message.tokens[first].start, message.tokens[last].end, "NAME"
