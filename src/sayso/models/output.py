"""What a model may answer, and how much of that is believed."""

import re
from collections.abc import Iterator
from typing import Literal, cast

from pydantic import BaseModel

from sayso.language import reading
from sayso.language.blanks import Blank
from sayso.language.context import Context
from sayso.language.english import is_english
from sayso.language.interpreter import interpret
from sayso.language.masking import Masked
from sayso.language.reading import Command, Control, Give, Inquire, Reading, Signal, Start, Unsure
from sayso.matching.words import fold, words
from sayso.schema.models import WHY

CONFIDENCE, UNSURE, MOST_COMMANDS = 0.85, 0.45, 20
_SIGNALS = ("drop", "restart", "back", "repeat", "more", "person", "urgent", "greet", "thanks")


class Said(BaseModel):
    """Flat, with nothing optional, since that is what every vendor's strict mode accepts."""

    kind: Literal[
        "start", "maybe", "give", "rule_out", "any", "pick", "question",
        "drop", "restart", "back", "repeat", "more", "person", "urgent", "greet", "thanks",
    ]  # fmt: skip
    name: str
    quote: str
    english: str


class Output(BaseModel):
    commands: list[Said]


def ground(output: Output, masked: Masked, embedded: Reading, context: Context) -> Reading:
    """The model's commands that the message bears out, with whatever else the embedded reading found."""
    known = {outcome.id.lower(): outcome.id for outcome in context.outcomes if outcome.id != WHY}
    maybes = [
        known[said.name.lower()] for said in output.commands if said.kind == "maybe" and said.name.lower() in known
    ]
    commands = list(_commands(output.commands[:MOST_COMMANDS], known, masked, context))
    if maybes and not any(isinstance(command, Start | Control) for command in commands):
        return Reading((Unsure(tuple(dict.fromkeys(maybes))),), UNSURE, text=embedded.text)
    if not commands:
        return embedded
    starts = [
        [c.outcome for c in found if isinstance(c, Start)] or [context.outcome]
        for found in (commands, embedded.commands)
    ]
    if starts[0] == starts[1] and len(starts[0]) == 1 and not any(isinstance(c, Control) for c in commands):
        given = [command for command in commands if isinstance(command, Give | reading.RuleOut)]
        commands += [
            command
            for command in embedded.commands
            if isinstance(command, Give) and not any(command.key == g.key or command.words == g.words for g in given)
        ]
    return Reading(tuple(commands), CONFIDENCE, embedded.unexplained, embedded.text)


def _commands(output: list[Said], known: dict[str, str], masked: Masked, context: Context) -> Iterator[Command]:
    outcome = context.outcome
    for said in output:
        quoted = _quoted(said.quote, masked)
        blank = (
            next((b for b in context.form(outcome).blanks if b.key.lower() == said.name.lower()), None)
            if outcome
            else None
        )
        if said.kind == "start":
            outcome = known.get(said.name.lower())
            yield from [Start(outcome)] if outcome else []
        elif said.kind in _SIGNALS:
            yield Control(cast(Signal, said.kind))
        elif not quoted:
            continue
        elif said.kind == "question":
            asked = interpret(masked.restore(said.english), context).commands
            yield next((command for command in asked if isinstance(command, Inquire)), Inquire(quoted))
        elif said.kind == "pick" and said.name.isdecimal() and len(said.name) < 3:
            yield reading.Pick(int(said.name))
        elif blank and said.kind == "any":
            yield reading.Anyone(blank.key)
        elif blank and (value := _value(quoted, masked.restore(said.english), blank, context)):
            yield Give(blank.key, value) if said.kind == "give" else reading.RuleOut(blank.key, value)


def _quoted(quote: str, masked: Masked) -> str | None:
    """The person's own words, as they typed them, if the quotation is there."""
    edge = r"\b" if quote.isascii() and quote.strip()[:1].isalnum() else ""
    found = re.search(edge + re.escape(quote.strip()), masked.text, re.IGNORECASE) if quote.strip() else None
    return masked.restore(found[0]) if found else None


def _value(quoted: str, english: str, blank: Blank, context: Context) -> str | None:
    """The quotation; or its English, where that is a translation and not a change."""
    field = blank.field
    if field.type in ("text", "phone", "email"):
        return quoted
    if field.type == "boolean":
        return english if words(english) in (["yes"], ["no"]) else None
    if field.target and not blank.timed and context.view.names(field.target).find(quoted).ids:
        return quoted
    foreign = any(word.isalpha() and not is_english(word) for word in words(quoted)) or fold(quoted) != quoted.lower()
    figures = {int(digits) % 12 for digits in re.findall(r"\d{1,9}", fold(quoted))}
    faithful = figures <= {int(digits) % 12 for digits in re.findall(r"\d{1,9}", english)} | {0}
    on_the_books = field.target and context.lexicon.schema.dimension[field.target].scopes
    return english if foreign and faithful and english and not on_the_books else quoted
