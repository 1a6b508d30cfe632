"""What a model may answer, and how much of that is believed."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Literal, cast

from msgspec.structs import replace
from pydantic import BaseModel

from sayso.language import reading
from sayso.language.blanks import Blank
from sayso.language.context import Context
from sayso.language.foreign import is_foreign, is_mostly_foreign
from sayso.language.interpreter import interpret
from sayso.language.masking import PLACEHOLDER, Masked
from sayso.language.numbers import find_numbers
from sayso.language.reading import Command, Confused, Control, Give, Inquire, Pick, Reading, RuleOut, Start, Unsure
from sayso.matching.words import fold, words
from sayso.schema.models import WHY

CONFIDENCE, UNSURE, MOST_COMMANDS = 0.85, 0.45, 20
_SIGNALS = ("drop", "restart", "back", "repeat", "more", "person", "greet", "thanks")
_COURTESIES = (Control("greet"), Control("thanks"))
_AboutAField = Give | RuleOut | reading.Anyone | reading.Same | reading.Reopen


class Said(BaseModel):
    # Flat, with nothing optional, since that is what every vendor's strict mode accepts.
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
    if context.actor.kind == "customer" and any(said.kind == "urgent" for said in output.commands):
        return Reading((Control("urgent"),), CONFIDENCE, text=embedded.text)  # an alarm needs no quotation
    grounding = _Grounding(masked, embedded, context)
    found = list(grounding.commands(output.commands[:MOST_COMMANDS]))
    if Control("person") in found:
        return Reading((Control("person"),), CONFIDENCE, text=embedded.text)
    maybes = tuple(dict.fromkeys(id for command in found if isinstance(command, Unsure) for id in command.outcomes))
    commands = [command for command in found if not isinstance(command, Unsure) and command not in _COURTESIES]
    if maybes and not any(isinstance(command, Start | Control) for command in commands):
        return Reading((Unsure(maybes),), UNSURE, text=embedded.text)
    if not commands:
        stands = not found or (embedded.commands and not grounding.foreign)
        return embedded if stands else Reading((found[0],), CONFIDENCE, text=embedded.text)
    return replace(embedded, commands=tuple(grounding.completed(commands)), confidence=CONFIDENCE)


class _Grounding:
    def __init__(self, masked: Masked, embedded: Reading, context: Context) -> None:
        self.masked, self.embedded, self.context = masked, embedded, context
        self.known = {outcome.id.lower(): outcome.id for outcome in context.outcomes if outcome.id != WHY}
        self.starts = {command.outcome: command for command in embedded.commands if isinstance(command, Start)}
        self.foreign = is_mostly_foreign(PLACEHOLDER.sub(" ", masked.text), context)
        self.spent: list[str] = []
        """The quotations that the model has accounted for."""

    def commands(self, output: list[Said]) -> Iterator[Command]:
        outcome = self.context.outcome
        for said in output:
            quote, named = _quotation(said.quote, self.masked), self.known.get(said.name.lower())
            if said.kind == "start":
                outcome = named if quote or named in self.starts else None
                yield from [self.starts.get(outcome, Start(outcome))] if outcome else []
            elif not quote:
                continue
            elif said.kind == "maybe":
                yield from [Unsure((named,))] if named else []
            elif said.kind in _SIGNALS:
                yield Control(cast(reading.Signal, said.kind))
            elif command := self._content(said, quote, outcome):
                self.spent.append(self.masked.restore(quote))
                yield command

    def _content(self, said: Said, quote: str, outcome: str | None) -> Command | None:
        quoted, english = self.masked.restore(quote), self.masked.restore(said.english)
        if said.kind == "question":
            asked = interpret(english, self.context).commands
            return next((command for command in asked if isinstance(command, Inquire)), Inquire(quoted))
        if said.kind == "pick":
            places = {str(place): place for place in range(1, self.context.options + 1)}
            return Pick(places[said.name]) if said.name in places else None
        blanks = self.context.form(outcome).blanks if outcome else ()
        blank = next((blank for blank in blanks if blank.key.lower() == said.name.lower()), None)
        if not blank or "[PRIVATE" in quote or said.kind == "urgent":
            return None
        if said.kind == "any":
            return reading.Anyone(blank.key)
        value = self._value(quoted, english, blank)
        return None if not value else Give(blank.key, value) if said.kind == "give" else RuleOut(blank.key, value)

    def _value(self, quoted: str, english: str, blank: Blank) -> str | None:
        """The quotation; or its English, where that is a translation and not a change."""
        field = blank.field
        if field.type == "boolean":
            return english if words(english) in (["yes"], ["no"]) else None
        if field.type in ("text", "phone", "email") or self.masked.hides(quoted):
            return quoted
        if blank.is_numeric and find_numbers(quoted):
            return quoted
        if field.target and not blank.timed and self._is_a_name(quoted, field.target):
            return quoted
        foreign = self.foreign or any(map(is_foreign, quoted.split()))
        return english if foreign and english and _keeps_figures(quoted, english) else quoted

    def _is_a_name(self, quoted: str, dimension: str) -> bool:
        """A person's name has no translation, though one in another script has a spelling."""
        context = self.context
        if context.view.names(dimension).find(quoted).ids or context.lexicon.schema.dimension[dimension].scopes:
            return True
        latin = all("LATIN" in unicodedata.name(letter, "") for letter in quoted if letter.isalpha())
        return latin and context.kind_of(dimension) == "people"

    def completed(self, commands: Sequence[Command]) -> Iterator[Command]:
        """Each request, followed by what only the embedded reading found for it."""
        mine, theirs = _by_request(commands), dict(_by_request(self.embedded.commands))
        if len(mine) == 1 and not any(isinstance(command, Control) for command in commands):
            # The model began nothing, so a request that was plainly made in English still stands.
            mine += [
                (id, [start]) for id, start in self.starts.items() if not self.foreign and not self.context.outcome
            ]
        for outcome, said in mine:
            own = [*theirs.get(outcome, ()), *(theirs[None] if outcome and outcome == self.context.outcome else ())]
            yield from said
            yield from (command for command in own if self._was_missed(command, said, commands))

    def _was_missed(self, command: Command, said: list[Command], everything: Sequence[Command]) -> bool:
        if isinstance(command, Inquire | Pick):
            agreed = {c.outcome for c in everything if isinstance(c, Start)} == self.starts.keys()
            return agreed and not self.foreign and not any(isinstance(c, Inquire | Pick | Control) for c in everything)
        if not isinstance(command, _AboutAField | Confused) or any(isinstance(c, Control) for c in everything):
            return False
        if isinstance(command, _AboutAField) and any(
            isinstance(c, _AboutAField) and c.key == command.key for c in said
        ):
            return False
        if not isinstance(command, Give | RuleOut | Confused) or not command.words:
            return not self.foreign
        if any(command.words in quote or quote in command.words for quote in self.spent):
            return False
        # What English rules make of another language is not to be trusted, but the model never saw what was withheld.
        return not self.foreign or self.masked.hides(command.words)


def _by_request(commands: Sequence[Command]) -> list[tuple[str | None, list[Command]]]:
    """The first is for what comes before any Start."""
    requests: list[tuple[str | None, list[Command]]] = [(None, [])]
    for command in commands:
        if isinstance(command, Start):
            requests.append((command.outcome, []))
        requests[-1][1].append(command)
    return requests


def _quotation(quote: str, masked: Masked) -> str | None:
    """The words as the message has them, if it does. Half of a word, a number or a placeholder is no quotation."""
    quote = re.sub(r"\[?\b([A-Z]+\d+)\b\]?", lambda m: f"[{m[1]}]" if f"[{m[1]}]" in masked.originals else m[0], quote)
    if not any(map(str.isalnum, quote)):
        return None
    pattern = r"\s+".join(map(re.escape, quote.split()))
    hidden = [found.span() for found in PLACEHOLDER.finditer(masked.text)]
    for found in re.finditer(pattern, masked.text, re.IGNORECASE):
        if not any(_splits(masked.text, at) or any(start < at < end for start, end in hidden) for at in found.span()):
            return found[0]
    return None


def _splits(text: str, at: int) -> bool:
    """Scripts that have no case mostly have no spaces either, so they may be cut anywhere."""
    before, after = text[max(0, at - 2) : at], text[at : at + 2]
    if re.search(r"\d[.,:]?\0[.,:]?\d", f"{before}\0{after}"):
        return True
    return all(side.lower() != side.upper() for side in (before[-1:], after[:1]))


def _keeps_figures(quoted: str, english: str) -> bool:
    """Each figure is still there, though 15h may have become 3pm and 12 noon."""
    kept = {int(digits) for digits in re.findall(r"\d{1,9}", english)} | {0}
    kept |= {hour + 12 for hour in kept if hour < 12 and (not hour or re.search(r"(?i)p\.?m\b", english))}
    kept |= {hour - 12 for hour in kept if 12 < hour < 24 and f"{hour}:" in english}
    return {int(digits) for digits in re.findall(r"\d{1,9}", fold(quoted))} <= kept
