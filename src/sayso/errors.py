"""Errors that say whose mistake it was. Their messages are shown as they are, with no traceback."""

from collections.abc import Iterable
from dataclasses import dataclass


class SaysoError(Exception):
    """Something that the person running Sayso can put right."""


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    place: str
    cause: str

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.place, self.cause) if part)


class FileError(SaysoError):
    """A business's files are wrong."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__("\n".join(map(str, self.problems)))


class Refused(SaysoError):
    """A caller's request is turned away, and nothing has changed."""

    def __init__(self, status: int, cause: str) -> None:
        self.status = status
        super().__init__(cause)
