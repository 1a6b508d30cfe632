"""Compiles procedures/NAME.md, a short numbered list, into typed steps."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import Any, TypeVar

from pydantic import ValidationError

from sayso.errors import FileError, Problem
from sayso.matching.words import spaced, words
from sayso.schema.models import NUMERIC, Field, Outcome, Procedure, Schema
from sayso.schema.problems import explain, suggestion
from sayso.schema.steps import Ask, ForEach, HandOver, If, Run, Step, Tell

FORMS = """A step takes one of these forms:
  Ask for the FIELD                      or  Ask "QUESTION" as NAME (yes or no | number | date | a, b or c)
  Run OUTCOME                            or  Run OUTCOME with FIELD "WORDS" and FIELD "WORDS" [at least N days later]
  Say "TEXT"
  If NAME is [not] VALUE, STEP; STEP     or  If there is a|no DIMENSION, STEP; STEP
  For each DIMENSION, run OUTCOME; run OUTCOME
  Hand over                              or  Hand over "REASON\""""
MOST_STEPS, MOST_RUNS, LONGEST_LINE = 50, 3, 2_000
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_NUMBERED = re.compile(r"\s*\d+[.)]\s*(\D.*?)\.?\s*")
_HEADER = re.compile(r"(examples|audience|scopes|agent):\s*(.*)", re.I)
_OUTSIDE_QUOTES = r'(?=(?:[^"]*"[^"]*")*[^"]*$)'
_TYPES = {"yes or no": "boolean", "number": "number", "whole number": "integer"}
_TYPES |= {name: name for name in ("text", "date", "time", "period", "phone", "email")}
T = TypeVar("T")


def compile_procedure(name: str, text: str, schema: Schema) -> Procedure:
    """`name` is the file's, without `.md`, and becomes the procedure's id."""
    file, compiler = f"procedures/{name}.md", _Compiler(schema)
    about: dict[str, Any] = {"id": name, "description": ""}
    problems = [Problem(file, "", f'an outcome is already called "{name}"')] if name in schema.outcome else []
    for number, line in enumerate(text.translate(str.maketrans("“”", '""')).splitlines(), start=1):
        try:
            if len(line) > LONGEST_LINE:
                raise ValueError(f"a line has at most {LONGEST_LINE:,} characters")
            if step := _NUMBERED.fullmatch(line):
                compiler.steps += compiler.step(step[1])
            elif line.strip() and (compiler.steps or problems):
                raise ValueError(f"only numbered steps may follow the first step. {FORMS}")
            else:
                _describe(about, line.strip())
        except ValueError as error:
            problems.append(Problem(file, f"line {number}", str(error)))
    if not problems and not 0 < len(compiler.steps) <= MOST_STEPS:
        problems.append(Problem(file, "", f"needs from 1 to {MOST_STEPS} numbered steps. {FORMS}"))
    if problems:
        raise FileError(problems)
    try:
        parts = {"fields": tuple(compiler.fields.values()), "steps": tuple(compiler.steps)}
        return Procedure.model_validate(compiler.access() | about | parts)
    except ValidationError as error:
        raise FileError(explain(error, file, Procedure)) from None


def preamble(text: str) -> str:
    """What comes before the steps. Where there are none, the prose is the procedure, and is left out."""
    lines = text.splitlines()
    before = list(takewhile(lambda line: not _NUMBERED.fullmatch(line), lines))
    if len(before) == len(lines):
        before = [line for line in lines if line.startswith("#") or _HEADER.fullmatch(line.strip())]
    return "\n".join(before).strip()


def _describe(about: dict[str, Any], line: str) -> None:
    if line.startswith("#"):
        about.setdefault("label", line.lstrip("# "))
    elif header := _HEADER.fullmatch(line):
        key, value = header[1].lower(), header[2]
        separator = {"examples": ";", "scopes": ","}.get(key)
        about[key] = [part.strip() for part in value.split(separator) if part.strip()] if separator else value
    else:
        about["description"] = f"{about['description']} {line}".strip()


def _named(what: str, said: str, known: Iterable[tuple[Iterable[str], T]]) -> T:
    """The first thing that goes by that name, whatever its case and punctuation."""
    names = [(name, thing) for spellings, thing in known for name in spellings]
    for name, thing in names:
        if spaced(name) == spaced(said):
            return thing
    raise ValueError(f'there is no {what} "{said}"{suggestion(said, (name for name, _ in names))}')


class _Compiler:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.steps: list[Step] = []
        self.fields: dict[str, Field] = {}
        self.runs: list[Outcome] = []

    def access(self) -> dict[str, Any]:
        """Unless it says otherwise, it is for whoever its outcomes are for, and needs what its first one needs."""
        audiences = {outcome.audience for outcome in self.runs} - {None}
        audience = audiences.pop() if len(audiences) == 1 else None
        return {"audience": audience, "scopes": self.runs[0].scopes if self.runs else ()}

    def step(self, line: str, within: bool = False) -> list[Step]:
        def form(pattern: str) -> re.Match[str] | None:
            return re.fullmatch(pattern, " ".join(line.split()), re.I)

        if found := form(r'ask "([^"]+)" as ([\w ]+?)(?: \((.+)\))?'):
            return [self._ask(self._new_field(*found.groups()))]
        if found := form(r"ask for (?:the |an? )?([\w .-]+)"):
            return [self._ask(self._known_field(found[1]))]
        if found := form(r'run "?([^"]+?)"?(?: with ([^"]+".*?))?(?:,? at least (\d{1,3}) days? later)?'):
            return [self._run(found[1], found[2] or "", int(found[3] or 0))]
        if found := form(r'say:? "([^"]+)"'):
            return [Tell(self._text(found[1]))]
        if found := form(r'hand over(?: to a person)?(?::? "([^"]+)")?'):
            return [HandOver(self._text(found[1] or ""))]
        if found := form(r"for each ([\w .-]+?)[,:] (.+)"):
            return [self._for_each(found[1], found[2])]
        if not within and (found := form(r"if (.+?)[,:] (?:then )?(.+)")):
            key, value, negated = self._condition(found[1])
            steps = self._several(found[2])
            return [If(key, value, negated, len(steps)), *steps]
        raise ValueError(f'"{line[:80]}" is not a step. {FORMS}')

    def _several(self, text: str) -> list[Step]:
        """A "For each" takes the rest of the line."""
        parts = re.split(rf";\s*(?:then )?{_OUTSIDE_QUOTES}", text)
        loop = next((at for at, part in enumerate(parts) if part.lower().startswith("for each ")), len(parts) - 1)
        parts[loop:] = ["; ".join(parts[loop:])]
        return [step for part in parts for step in self.step(part, within=True)]

    def _ask(self, field: Field) -> Ask:
        return Ask(self.fields.setdefault(field.key, field).key)

    def _new_field(self, question: str, name: str, kind: str | None) -> Field:
        field: dict[str, Any] = {"key": "_".join(words(name)), "question": question}
        if not field["key"][:1].isalpha():
            raise ValueError(f'the name "{name}" must begin with a letter')
        if kind is None or kind.lower() in _TYPES:
            return Field.model_validate(field | {"type": _TYPES[(kind or "text").lower()]})
        values = re.split(r",\s*(?:or )?| or ", kind)
        if len(values) < 2:
            raise ValueError(f'"{kind}" is neither a list of answers nor one of: {", ".join(_TYPES)}')
        return Field.model_validate(field | {"type": "enum", "values": values})

    def _known_field(self, said: str) -> Field:
        entities = [((d.id, d.title), Field(key=d.id, type="dimension")) for d in self.schema.dimension.values()]
        values = [((f.key, f.title), f) for outcome in self.schema.outcomes for f in outcome.fields]
        field = _named("field or dimension", said, [*entities, *values])
        return Field.model_validate(field.model_dump(exclude_unset=True) | {"required": True, "default": None})

    def _run(self, said: str, given: str, days_later: int) -> Run:
        if " with " in said and not any(spaced(said) == spaced(o.title) for o in self.schema.outcomes):
            said, _, given = said.partition(" with ")
        outcome = _named("outcome", said, (((o.id, o.title), o) for o in self.schema.outcomes))
        pairs = re.findall(r'(?:, | and |^)(?:and )?(?:the )?([^"]+?) "([^"]*)"', given)
        if re.sub(r'[^"]+? "[^"]*"', "", given).strip():
            raise ValueError(f'after "with", write each field and then its words in quotation marks. {FORMS}')
        reads = [read for field in outcome.fields for read in self.schema.producers.get(field.target or "", ())]
        fields = [field for holder in (outcome, *reads) for field in holder.fields]
        known = [
            ((f.key, f.title, self.schema.dimension[f.target].title if f.target else f.key), f.key) for f in fields
        ]
        self.runs.append(outcome)
        filled = tuple((_named(f"field of {outcome.id}", key, known), self._text(text)) for key, text in pairs)
        return Run(outcome.id, filled, days_later)

    def _for_each(self, said: str, text: str) -> ForEach:
        dimension = self._found(said)
        steps = self._several(text)
        if len(steps) > MOST_RUNS or not all(isinstance(step, Run) for step in steps):
            raise ValueError(f'only "run" may follow "For each", up to {MOST_RUNS} times')
        return ForEach(dimension, tuple(step for step in steps if isinstance(step, Run)))

    def _found(self, said: str) -> str:
        dimensions = [self.schema.dimension[id] for outcome in self.runs for id in outcome.produces]
        return _named("earlier step that finds a", said, (((d.id, d.title), d.id) for d in dimensions))

    def _asked(self, said: str) -> Field:
        titles = {key: self.schema.dimension[f.target].title if f.target else f.title for key, f in self.fields.items()}
        return _named("earlier step that asks for", said, (((key, titles[key]), f) for key, f in self.fields.items()))

    def _condition(self, text: str) -> tuple[str, bool | float | str | None, bool]:
        if found := re.fullmatch(r"there is (an?|no) (.+)", text, re.I):
            return self._found(found[2]), None, found[1].lower() == "no"
        if not (found := re.fullmatch(r'(?:the )?(.+?) is (not )?"?(.+?)"?', text, re.I)):
            raise ValueError(f'"{text}" is not a condition. {FORMS}')
        field, said = self._asked(found[1]), found[3]
        value: bool | float | str = said
        if field.type == "boolean":
            value = _named("answer", said, [(["yes"], True), (["no"], False)])
        elif field.values:
            value = _named("answer", said, (([value], value) for value in field.values))
        elif field.type in NUMERIC:
            if not re.fullmatch(r"-?\d+(\.\d+)?", said):
                raise ValueError(f'"{said}" is not a number')
            value = float(said)
        return field.key, value, bool(found[2])

    def _text(self, text: str) -> str:
        """With each `{placeholder}` naming its field by key."""
        return PLACEHOLDER.sub(lambda found: f"{{{self._asked(found[1]).key}}}", text)
