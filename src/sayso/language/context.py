"""What an interpreter is told about the conversation."""

from datetime import datetime
from functools import cached_property
from typing import Literal

from msgspec import Struct

from sayso.catalog.view import View
from sayso.language.blanks import Blank
from sayso.language.lexicon import Form, Lexicon
from sayso.language.profiles import Profiles
from sayso.operations.actor import Actor
from sayso.schema.models import WHY, Outcome


class Context(Struct, frozen=True, dict=True):
    lexicon: Lexicon
    view: View
    actor: Actor
    now: datetime
    outcome: str | None = None
    """The request under way."""
    previous: str | None = None
    """The request that was last finished."""
    asking: str | None = None
    """The key of the blank that the open question is about."""
    options: int = 0
    asks_for_a_day: bool = False
    filled: frozenset[str] = frozenset()
    inquired: tuple[str, ...] = ()
    """The entity fields that the last message asked about."""
    confirming: bool = False
    """A summary is open."""
    settled: bool = False
    """The message is known to be about `outcome`."""

    def form(self, outcome: str) -> Form:
        return self.lexicon.form(outcome, self.actor)

    @property
    def profiles(self) -> Profiles:
        return self.lexicon.profiles(self.actor.kind)

    @property
    def sees_the_books(self) -> bool:
        """Whether the speaker can see a dimension that has scopes."""
        return any(dimension.scopes and self.view.sees(dimension.id) for dimension in self.lexicon.schema.dimensions)

    @cached_property
    def asked(self) -> Blank | None:
        return self.form(self.outcome).blank(self.asking) if self.outcome and self.asking else None

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """Those meant for this kind of speaker, permitted or not: a denial is not a misunderstanding."""
        outcomes = self.lexicon.schema.outcome.values()
        return [o for o in outcomes if self.actor.is_audience_of(o) and (o.id != WHY or self.outcome == WHY)]

    @cached_property
    def listed(self) -> list[str]:
        """The dimensions whose entities are in the catalog, and that anyone may be told."""
        schema = self.lexicon.schema
        public = (dimension.id for dimension in schema.dimensions if not dimension.scopes)
        return [id for id in public if self.view.entities(id) and id not in schema.producers]

    def kind_of(self, dimension: str) -> Literal["people", "places"] | None:
        on_the_books = self.lexicon.is_on_the_books(dimension, self.view)
        return "people" if on_the_books else self.lexicon.kind_of(dimension, self.view)
