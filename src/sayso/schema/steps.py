"""The typed steps of a written procedure."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    line: int
