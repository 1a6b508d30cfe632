"""Reads a business's folder."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from hashlib import file_digest
from pathlib import Path
from typing import TypeVar

from sayso.business.settings import Settings, parse_settings
from sayso.catalog.events import Event, parse_lines
from sayso.errors import FileError, Problem, SaysoError
from sayso.schema.checks import parse_schema
from sayso.schema.models import Schema
from sayso.schema.problems import suggestion
from sayso.schema.procedures import compile_procedure
from sayso.wording.templates import check_overrides

EXAMPLES = Path(__file__).parent.parent / "examples"
EXAMPLE_PREFIX = "example:"
BUSINESS_ID = re.compile(r"\w[\w.\- ]{0,99}")
_HEADING = re.compile(r"^#{1,6}[ \t]+(.+?)[ \t#]*$", re.MULTILINE)
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Business:
    id: str
    folder: Path
    settings: Settings
    schema: Schema
    """As schema.json has it. A running business follows the published one, which may be newer."""
    answers: Mapping[str, str]
    procedures: Mapping[str, str] = field(default_factory=dict)
    """The text of each procedures/NAME.md, by name."""

    def compiled(self, schema: Schema) -> tuple[Schema, list[Problem]]:
        """The schema with the procedures that compile against it, and what is wrong with the others."""
        procedures, problems = [], []
        for name, text in self.procedures.items():
            try:
                procedures.append(compile_procedure(name, text, schema))
            except FileError as error:
                problems += self.placed(error.problems)
        return schema.with_procedures(tuple(procedures)) if procedures else schema, problems

    def placed(self, problems: Iterable[Problem]) -> list[Problem]:
        """Problems that name a file within the folder, with the folder's path put before it."""
        return [replace(problem, file=str(self.folder / problem.file)) for problem in problems]

    @property
    def catalog_file(self) -> Path:
        return self.folder / "catalog.jsonl"

    def catalog_events(self) -> Iterator[Event]:
        if self.catalog_file.exists():
            with _reading(self.catalog_file), self.catalog_file.open(encoding="utf-8-sig") as lines:
                yield from parse_lines(lines, str(self.catalog_file))

    def catalog_digest(self) -> str:
        if not self.catalog_file.exists():
            return ""
        with _reading(self.catalog_file), self.catalog_file.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()


def example_names() -> list[str]:
    return sorted(file.parent.name for file in EXAMPLES.glob("*/business.toml"))


def locate(name: str | Path) -> Path:
    """The folder that a command line means: a path, or `example:NAME`."""
    if (example := str(name).removeprefix(EXAMPLE_PREFIX)) != str(name):
        if example not in (known := example_names()):
            raise SaysoError(f'There is no example "{example}"{suggestion(example, known) or "; try " + str(known)}')
        return EXAMPLES / example
    if not Path(name).is_dir():
        raise SaysoError(f"{name} is not a folder. A business is a folder with business.toml and schema.json in it.")
    return Path(name)


def load_business(name: str | Path) -> Business:
    """Raises FileError with the problems of all its files but the catalog, which is read when it is needed."""
    folder = locate(name)
    id = folder.resolve().name
    problems: list[Problem] = []

    def parsed(file: str, parse: Callable[[str, str], T]) -> T | None:
        try:
            return parse(read_text(folder / file), str(folder / file))
        except FileError as error:
            problems.extend(error.problems)
            return None

    if not BUSINESS_ID.fullmatch(id):
        problems.append(Problem(str(folder), "", "a folder's name is its business id: use letters, digits, - and _"))
    settings, schema = parsed("business.toml", parse_settings), parsed("schema.json", parse_schema)
    answers = parsed("answers.md", lambda text, _: parse_answers(text)) if (folder / "answers.md").exists() else {}
    if problems or settings is None or schema is None or answers is None:
        raise FileError(problems)
    procedures = {file.stem: read_text(file) for file in sorted(folder.glob("procedures/[!.]*.md"))}
    business = Business(id, folder, settings, schema, answers, procedures)
    if problems := business.compiled(schema)[1] + business.placed(check_overrides(settings.templates)):
        raise FileError(problems)
    return business


def parse_answers(text: str) -> dict[str, str]:
    """The text under each heading. A heading with nothing under it is only a title."""
    _, *parts = _HEADING.split(text)
    answers: dict[str, str] = {}
    for heading, body in zip(parts[::2], parts[1::2], strict=True):
        if body.strip():
            answers[heading] = f"{answers.get(heading, '')}\n\n{body.strip()}".strip()
    return answers


def read_text(path: Path) -> str:
    with _reading(path):
        return path.read_text(encoding="utf-8-sig")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise FileError([Problem(str(path), "", "is not UTF-8 text; save it as UTF-8")]) from None
    except OSError as error:
        raise FileError([Problem(str(path), "", f"cannot be read: {error.strerror}")]) from None
