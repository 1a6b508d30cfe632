"""Reads tests/**/*.yaml into scripts. Every mistake is told with its file, line and cause."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from sayso.business.folder import Business, read_text
from sayso.errors import FileError, Problem
from sayso.evaluation.names import unknown_names
from sayso.evaluation.script import Line, Script, Step
from sayso.schema.problems import explain, suggestion

BEFORE, FRAGMENT = "before", "."
MOST_STEPS, DEEPEST = 1_000, 20
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})(\.\d+)?")
_WORDS = {"true": True, "false": False, "null": None, "": None}
_TEXT_KEYS = ("say", "tap")
_STORED = {"inbox", "records"}


class Mistake(Exception):
    def __init__(self, node: yaml.Node, cause: str) -> None:
        self.line, self.cause = node.start_mark.line + 1, cause


def script_files(business: Business) -> list[Path]:
    return sorted(file for file in (business.folder / "tests").rglob("*") if file.suffix in (".yaml", ".yml"))


def load_scripts(business: Business) -> list[Script]:
    """Raises FileError with the mistakes of all the files."""
    loader = _Loader(replace(business, schema=business.compiled(business.schema)[0]))
    files = {file: loader.read(file) for file in script_files(business)}
    scripts = []
    for file, blocks in files.items():
        suite, before = file.relative_to(business.folder / "tests").as_posix(), blocks.pop(BEFORE, [])
        for name, lines in blocks.items():
            scripts.append(Script(name, suite, tuple(loader.expand([*before, *lines]))))
    if not loader.problems:
        loader.problems += [problem for script in scripts for problem in _out_of_order(script)]
    if loader.problems:
        raise FileError(dict.fromkeys(loader.problems))
    return scripts


@dataclass(slots=True)
class _Loader:
    business: Business
    fragments: dict[str, list[Line]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def read(self, file: Path) -> dict[str, list[Line]]:
        blocks: dict[str, list[Line]] = {}
        try:
            for key, node in _entries(_compose(file)):
                name = key.value.removeprefix(FRAGMENT)
                if name != key.value and name in self.fragments:
                    raise Mistake(key, f'another file has a fragment called "{name}"')
                if not isinstance(node, yaml.SequenceNode) or not node.value:
                    raise Mistake(key, f'"{name}" must be a list of steps, each beginning with "- "')
                lines = [line for item in node.value if (line := self._line(str(file), item))]
                (blocks if name == key.value else self.fragments)[name] = lines
        except Mistake as mistake:
            self._note(str(file), mistake.line, mistake.cause)
        except FileError as error:
            self.problems += error.problems
        return blocks

    def expand(self, lines: list[Line], within: tuple[str, ...] = ()) -> list[Line]:
        expanded: list[Line] = []
        for line in lines:
            if (name := line.step.do) in within:
                self._note(line.file, line.number, f'the fragment "{name}" runs itself')
            elif name in self.fragments:
                expanded += self.expand(self.fragments[name], (*within, name))
            elif name:
                self._note(line.file, line.number, f'there is no fragment "{name}"{suggestion(name, self.fragments)}')
            if len(expanded) >= MOST_STEPS:
                raise FileError([Problem(line.file, f"line {line.number}", f"a script has at most {MOST_STEPS} steps")])
            expanded.append(line)
        return expanded

    def _line(self, file: str, node: yaml.Node) -> Line | None:
        number = node.start_mark.line + 1
        if isinstance(node, yaml.ScalarNode):
            data, numbers = {"say": _message(node)}, {}
        else:
            entries = _entries(node)
            data = {k.value: _message(v) if k.value in _TEXT_KEYS and _is_text(v) else _value(v) for k, v in entries}
            numbers = {key.value: key.start_mark.line + 1 for key, _ in entries}
        try:
            step = Step.model_validate(data)
        except ValidationError as error:
            for problem in explain(error, file, Step):
                key = re.split(r"[.\[]", problem.place)[0]
                cause = (
                    problem.cause if problem.cause.startswith("unknown key") else f"{problem.place}: {problem.cause}"
                )
                self._note(file, numbers.get(key, number), cause.removeprefix(": "))
            return None
        for key, cause in unknown_names(step, self.business):
            self._note(file, numbers.get(key, number), f"{key}: {cause}")
        return Line(file, number, step)

    def _note(self, file: str, line: int, cause: str) -> None:
        self.problems.append(Problem(file, f"line {line}", cause))


def _compose(file: Path) -> yaml.Node | None:
    """The base loader leaves every scalar as text, so that `no` is not false and `10:30` is not 630."""
    try:
        node: yaml.Node | None = yaml.compose(read_text(file), yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        hint = '; put quotation marks round a message that holds ": "' * ("mapping values" in str(error.problem))
        place = f"line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise FileError([Problem(str(file), place, f"{error.problem}{hint}")]) from None
    except RecursionError:
        raise FileError([Problem(str(file), "", "is nested too deeply")]) from None
    except yaml.YAMLError as error:
        raise FileError([Problem(str(file), "", str(error).partition("\n")[0])]) from None
    _refuse_aliases(node, set())
    return node


def _refuse_aliases(node: yaml.Node | None, seen: set[int]) -> None:
    """An alias has no line of its own to report, and can make a small file endless."""
    if isinstance(node, yaml.CollectionNode):
        if id(node) in seen:
            raise Mistake(node, 'this is used again through an alias; share steps with a fragment and "do"')
        seen.add(id(node))
        for item in node.value:
            for child in item if isinstance(item, tuple) else [item]:
                _refuse_aliases(child, seen)


def _message(node: yaml.Node) -> str:
    """As it was typed. YAML would cut "order #4" short without a word."""
    after = (node.end_mark.buffer or "")[node.end_mark.pointer :][:3]
    if re.match(r" #\S", after):
        raise Mistake(node, '" #" begins a comment; put quotation marks round this message')
    return str(node.value)


def _is_text(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode)


def _entries(node: yaml.Node | None) -> list[tuple[yaml.Node, yaml.Node]]:
    if node is None:
        return []
    if not isinstance(node, yaml.MappingNode):
        raise Mistake(node, 'expected a name, a colon and what goes with it, like "Books a visit:" or "say: hello"')
    seen = set()
    for key, _ in node.value:
        if not _is_text(key):
            raise Mistake(key, "a key must be text")
        if key.value in seen:
            raise Mistake(key, f'"{key.value}" comes twice')
        seen.add(key.value)
    return list(node.value)


def _value(node: yaml.Node, depth: int = 0) -> Any:
    if depth > DEEPEST:
        raise Mistake(node, "this is nested too deeply")
    if isinstance(node, yaml.ScalarNode):
        if not node.style and (number := _NUMBER.fullmatch(node.value)):
            return float(node.value) if number[2] else int(node.value)
        return node.value if node.style else _WORDS.get(node.value, node.value)
    if isinstance(node, yaml.SequenceNode):
        return [_value(item, depth + 1) for item in node.value]
    return {key.value: _value(item, depth + 1) for key, item in _entries(node)}


def _out_of_order(script: Script) -> Iterator[Problem]:
    staff: set[str] = set()
    speaker, spoken = None, False
    for line in script.lines:
        step = line.step
        speaker, spoken = step.staff or (None if step.customer else speaker), spoken or bool(step.say or step.tap)
        causes: Iterable[tuple[object, str]] = (
            (step.staff and step.staff not in staff and step.scopes is None and not step.role,
             f'give {step.staff} "scopes" or a "role" the first time'),
            (step.revoke and not speaker, '"revoke" needs a staff user to be speaking'),
            (not spoken and (step.again or set(step.expected) - _STORED), "nothing has been said yet"),
        )  # fmt: skip
        yield from (Problem(line.file, f"line {line.number}", cause) for wrong, cause in causes if wrong)
        staff.add(step.staff or "")
    if script.lines and not any(line.step.expected for line in script.lines):
        last = script.lines[-1]
        yield Problem(
            last.file, f"line {last.number}", f'"{script.name}" expects nothing; add "intent", "writes" or the like'
        )
