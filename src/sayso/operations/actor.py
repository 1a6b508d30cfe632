"""Who is speaking, and what they may do."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sayso.catalog.index import Catalog
from sayso.catalog.view import View
from sayso.schema.models import Outcome, Schema

EVERY_SCOPE = "*"
EXCEPT = "!"  # marks a scope that was taken from someone who holds every other


@dataclass(frozen=True, slots=True)
class Actor:
    kind: Literal["customer", "staff"]
    id: str
    scopes: frozenset[str] = frozenset()

    def holds(self, scopes: Iterable[str]) -> bool:
        if EVERY_SCOPE in self.scopes:
            return not any(EXCEPT + scope in self.scopes for scope in scopes)
        return self.scopes.issuperset(scopes)

    def is_audience_of(self, outcome: Outcome) -> bool:
        return outcome.audience in (None, self.kind)

    def may(self, outcome: Outcome, schema: Schema) -> bool:
        """An outcome takes its own scopes, and those of every dimension that it cannot do without."""
        needed = (schema.dimension[field.target] for field in outcome.fields if field.target and field.required)
        return self.is_audience_of(outcome) and self.holds(outcome.scopes) and all(self.holds(d.scopes) for d in needed)

    def view(self, catalog: Catalog, schema: Schema) -> View:
        hidden = frozenset(dimension.id for dimension in schema.dimensions if not self.holds(dimension.scopes))
        return View(catalog, schema, hidden, sees_private=self.kind == "staff")
