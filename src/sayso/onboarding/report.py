"""What an owner is told, with what most needs their attention first."""

import re
from collections import defaultdict
from enum import Enum

LONGEST_QUOTATION = 120
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Part(Enum):
    NOT_APPLIED = "Not applied: customers can still book these times"
    ATTENTION = "Bookings that need attention: each stays booked, and nobody has been told"
    FOUND = "Found"
    CHANGED = "Changed"
    KEPT = "Kept, because it was edited elsewhere"
    ASSUMED = "Assumed"
    UNMATCHED = "Could not match"
    LEFT_OUT = "Left out"
    UNBOOKABLE = "Cannot be booked yet"
    PRIVATE = "Private: never shown to customers"
    SCHEMA = "Schema"


class Report:
    def __init__(self) -> None:
        self.lines: dict[Part, dict[str, None]] = defaultdict(dict)

    def add(self, part: Part, text: str, source: str = "", row: int | None = None) -> None:
        place = f"{source}, row {row}: " if row else f"{source}: " if source else ""
        self.lines[part][_CONTROLS.sub(" ", place + text)] = None

    def __str__(self) -> str:
        parts = (part for part in Part if self.lines.get(part))
        return "\n\n".join("\n  ".join([part.value, *self.lines[part]]) for part in parts)


def quoted(text: object) -> str:
    said = " ".join(str(text).split())
    return f'"{said}"' if len(said) <= LONGEST_QUOTATION else f'"{said[:LONGEST_QUOTATION]}…"'


def some(names: list[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
