"""A time that can be booked, and an id that says all there is to know about it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from functools import lru_cache
from hashlib import blake2b

from sayso.catalog.entity import Entity
from sayso.catalog.index import Catalog
from sayso.operations.refusals import Conflict, Failed

Choices = Mapping[str, str]
"""An entity's id for each dimension."""
_ID = re.compile(r"(\d{1,11})\+(\d{1,6})x(\d{1,6})((?:,[\w-]+=#?[\w-]+)*)", re.ASCII)
_PLAIN = re.compile(r"[\w-]{1,16}", re.ASCII)


@dataclass(frozen=True, slots=True)
class Slot:
    start: datetime
    choices: Choices = field(default_factory=dict)
    end: datetime | None = None
    """Left out, it follows from the catalog's durations."""
    party: int = 1

    @property
    def id(self) -> str:
        start = int(self.start.timestamp())
        minutes = int(self.end.timestamp() - start) // 60 if self.end else 0
        return f"{start}+{minutes}x{self.party}{_spelt(tuple(self.choices.items()))}"

    def entity(self, dimension: str = "SLOT") -> Entity:
        end = {"end": self.end.isoformat()} if self.end else {}
        return Entity(dimension, self.id, {"start": self.start.isoformat(), **end, **self.choices})

    def including(self, choices: Choices) -> "Slot":
        """With further choices, which may make it longer or shorter."""
        together = {**self.choices, **choices}
        return self if together == self.choices else Slot(self.start, together, party=self.party)


def parse_slot(id: str, catalog: Catalog, zone: tzinfo) -> Slot:
    if not (found := _ID.fullmatch(id)):
        raise Failed("unknown_slot")
    start, minutes, party = map(int, found.groups()[:3])
    choices = {}
    for dimension, short in (pair.split("=") for pair in found[4].split(",")[1:]):
        known = list(catalog.entities(dimension)) if short.startswith("#") else [short]
        if not (meant := next((id for id in known if _short(id) == short), None)):
            raise Conflict("not_offered")
        choices[dimension] = meant
    end = datetime.fromtimestamp(start + minutes * 60, zone) if minutes else None
    return Slot(datetime.fromtimestamp(start, zone), choices, end, party)


@lru_cache(maxsize=1024)
def _spelt(choices: tuple[tuple[str, str], ...]) -> str:
    return "".join(f",{dimension}={_short(id)}" for dimension, id in sorted(choices))


def _short(id: str) -> str:
    """A slot's id has to fit in 200 characters, whatever its entities' ids are."""
    return id if _PLAIN.fullmatch(id) else "#" + blake2b(id.encode(), digest_size=7).hexdigest()
