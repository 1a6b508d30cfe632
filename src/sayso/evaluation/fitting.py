"""Whether a value fits what a script wrote for it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo
from decimal import Decimal, InvalidOperation
from typing import Any

from sayso.catalog.entity import Entity
from sayso.catalog.index import Catalog

ANYTHING, COUNT = "*", "count"
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?")
_BOOLEANS = {"yes": True, "no": False, "true": True, "false": False}


@dataclass(slots=True)
class Fitter:
    zone: tzinfo
    catalog: Callable[[], Catalog]
    known: dict[str, list[Entity]] = field(default_factory=dict)
    """What providers have produced, by id, so that a script can give a name or a time where the engine has an id."""

    def learn(self, entities: Iterable[Entity]) -> None:
        for entity in entities:
            others = [other for other in self.known.get(entity.id, ()) if other.type != entity.type]
            self.known[entity.id] = [entity, *others]

    def fits(self, wanted: Any, got: Any) -> bool:
        if wanted is None or got is None:
            return wanted is got
        if wanted == ANYTHING:
            return True
        if isinstance(wanted, dict):
            return isinstance(got, Mapping) and all(self.fits(value, got.get(key)) for key, value in wanted.items())
        if isinstance(wanted, list):
            return isinstance(got, list | tuple) and self.pair_off(wanted, got)
        if isinstance(got, Mapping):  # a period is known by its start
            return "start" in got and self.fits(wanted, got["start"])
        if isinstance(got, bool) or isinstance(wanted, bool):
            return _BOOLEANS.get(str(wanted).lower()) is _BOOLEANS.get(str(got).lower(), got)
        if isinstance(wanted, int | float) or isinstance(got, int | float | Decimal):
            return _same_number(wanted, got)
        return any(self._same_text(str(wanted), text) for text in self._forms(got))

    def pair_off(self, wanted: Sequence[Any], got: Sequence[Any]) -> bool:
        """Whether each fits one of the others, in any order, with none left over."""
        partner: dict[int, int] = {}

        def place(index: int, tried: set[int]) -> bool:
            for other, value in enumerate(got):
                if other not in tried and self.fits(wanted[index], value):
                    tried.add(other)
                    if other not in partner or place(partner[other], tried):
                        partner[other] = index
                        return True
            return False

        return len(wanted) == len(got) and all(place(index, set()) for index in range(len(wanted)))

    def miscount(self, wanted: Mapping[str, Any], rows: Iterable[Mapping[str, Any]]) -> int | None:
        """How many rows fit, unless that is as many as are wanted."""
        columns = {key: value for key, value in wanted.items() if key != COUNT}
        count = sum(self.fits(columns, row) for row in rows)
        return None if count == wanted.get(COUNT, 1) else count

    def readable(self, value: Any) -> Any:
        """With each time in the business's zone, and in place of the id of an entity that has no name."""
        if isinstance(value, Mapping):
            return {key: self.readable(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.readable(item) for item in value]
        if not isinstance(value, str | date):
            return value
        entity = next((e for e in self.known.get(str(value), ()) if not e.name and "start" in e.fields), None)
        return self._local(str(entity.fields["start"] if entity else value))

    def _forms(self, got: Any) -> list[str]:
        catalog = self.catalog()
        listed = filter(None, (catalog.get(dimension, str(got)) for dimension in catalog.dimensions()))
        entities = [*self.known.get(str(got), ()), *listed]
        return [str(got), *(str(e.fields[key]) for e in entities for key in ("name", "start") if e.fields.get(key))]

    def _same_text(self, wanted: str, got: str) -> bool:
        if _MOMENT.fullmatch(wanted) and _MOMENT.fullmatch(got):
            return self._local(got).startswith(self._local(wanted))
        if ANYTHING in wanted:
            return bool(re.fullmatch(".*".join(map(re.escape, wanted.split(ANYTHING))), got, re.S | re.I))
        return wanted == got

    def _local(self, text: str) -> str:
        if not (found := _MOMENT.fullmatch(text)) or not found[1]:
            return text
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            return text
        return f"{moment.astimezone(self.zone) if moment.tzinfo else moment:%Y-%m-%d %H:%M}"


def _same_number(wanted: Any, got: Any) -> bool:
    try:
        return Decimal(str(wanted)) == Decimal(str(got))
    except InvalidOperation:
        return False
