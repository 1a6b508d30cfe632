"""The typed form of schema.json."""

from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any, Literal

import pydantic
from pydantic import BaseModel, ConfigDict, StrictBool, StringConstraints
from pydantic.alias_generators import to_camel

from sayso.matching.words import spaced
from sayso.schema.steps import Step

Key = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_\-]*$", max_length=100)]
OutcomeId = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_.\-]*$", max_length=100)]
Endpoint = Annotated[str, StringConstraints(pattern=r"^[\w\-]+([./][\w\-]+)*$", max_length=200)]
FieldType = Literal[
    "text", "enum", "email", "integer", "number", "boolean", "phone", "date", "time", "datetime", "period", "dimension"
]
OutcomeType = Literal["list", "book", "reserve", "purchase", "lead", "change", "cancel", "investigate"]
TEMPORAL = frozenset({"date", "time", "datetime", "period"})
NUMERIC = frozenset({"integer", "number"})
DEFAULT_MAX_LENGTH = 500
WHY = "?"  # no declared outcome can have this id


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", alias_generator=to_camel, serialize_by_alias=True)


class Field(Part):
    key: Key
    type: FieldType
    label: str | None = None
    description: str = ""
    disambiguator: StrictBool = False
    required: StrictBool = True
    default: bool | int | float | str | None = None
    values: tuple[str, ...] = ()
    aliases: dict[str, tuple[str, ...]] = {}
    min: int | float | str | None = None
    max: int | float | str | None = None
    max_length: int = pydantic.Field(DEFAULT_MAX_LENGTH, gt=0)
    dimension: Key | None = None
    many: StrictBool = False
    private: StrictBool = False
    question: str | None = None
    """How to ask for it, where the template's wording will not do."""
    currency: str | None = pydantic.Field(None, pattern="^[A-Z]{3}$")
    """Makes a number an amount of money."""

    @cached_property
    def target(self) -> str | None:
        """The dimension that the field's value is an entity of."""
        return (self.dimension or self.key) if self.type == "dimension" else None

    @cached_property
    def title(self) -> str:
        return self.label or spaced(self.key)

    @property
    def looks_back(self) -> bool:
        return self.max == "today"


class Dimension(Part):
    id: Key
    fields: tuple[Field, ...] = ()
    label: str | None = None
    aliases: tuple[str, ...] = ()
    description: str = ""
    scopes: frozenset[str] = frozenset()
    confused_with: tuple[Key, ...] = ()

    @cached_property
    def field(self) -> dict[str, Field]:
        return {field.key: field for field in self.fields}

    @cached_property
    def title(self) -> str:
        return self.label or spaced(self.id)

    @pydantic.field_serializer("scopes")
    def _in_order(self, scopes: frozenset[str]) -> list[str]:
        return sorted(scopes)


class Relationship(Part):
    source: Key = pydantic.Field(alias="from")
    target: Key = pydantic.Field(alias="to")
    name: Key
    inverse: Key | None = None
    kind: Literal["descriptive", "operational"] = "operational"
    label: str | None = None

    def seen_from(self, dimension: str) -> str:
        return self.inverse if dimension == self.target != self.source and self.inverse else self.name


class Outcome(Part):
    id: OutcomeId
    endpoint: Endpoint | None = None
    fields: tuple[Field, ...] = ()
    type: OutcomeType | None = None
    label: str | None = None
    description: str = ""
    examples: tuple[str, ...] = ()
    guidance: str = ""
    agent: str | None = None
    audience: Literal["customer", "staff"] | None = None
    scopes: tuple[str, ...] = ()
    risk: Literal["low", "high"] = "low"
    produces: tuple[Key, ...] = ()
    write_operation: StrictBool = True
    any_of: tuple[Key, ...] = ()
    """Optional fields, of which at least one must be given."""
    reads: tuple[OutcomeId, ...] = ()
    """For an investigation: the only reads that it may make, best first."""

    @cached_property
    def field(self) -> dict[str, Field]:
        return {field.key: field for field in self.fields}

    @cached_property
    def title(self) -> str:
        return self.label or spaced(self.id).capitalize()

    @cached_property
    def digest(self) -> str:
        """Changes whenever the outcome does, so that a write frozen under the old one is not released."""
        return sha256(self.model_dump_json().encode()).hexdigest()[:16]


class Procedure(Outcome):
    """Written steps, routed to like any outcome. Its fields are what its steps ask for."""

    steps: tuple[Step, ...]


class Schema(Part):
    dimensions: tuple[Dimension, ...] = ()
    relationships: tuple[Relationship, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    procedures: tuple[Procedure, ...] = pydantic.Field((), exclude=True)
    """Compiled from procedures/*.md, and added to a valid schema with `with_procedures`."""

    @pydantic.model_validator(mode="before")
    @classmethod
    def _drop_editor_hint(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if key != "$schema"} if isinstance(data, dict) else data

    def with_procedures(self, procedures: tuple[Procedure, ...]) -> "Schema":
        return Schema.model_construct(
            dimensions=self.dimensions, relationships=self.relationships, outcomes=self.outcomes, procedures=procedures
        )

    def published(self) -> dict[str, Any]:
        """As schema.json holds it."""
        return self.model_dump(mode="json", exclude_unset=True)

    @cached_property
    def outcome(self) -> dict[str, Outcome]:
        """Everything that can be on the agenda, by id."""
        return {outcome.id: outcome for outcome in (*self.outcomes, *self.procedures, self._why())}

    def _why(self) -> Outcome:
        """The investigation that every business has. Its subject may be whatever any read requires."""
        required = (
            field for read in self.outcomes if not read.write_operation for field in read.fields if field.required
        )
        fields = {f.key: Field.model_validate(f.model_dump(exclude_unset=True) | {"required": False}) for f in required}
        return Outcome.model_construct(
            id=WHY, type="investigate", label="Look into it", fields=tuple(fields.values()), write_operation=False
        )

    @cached_property
    def dimension(self) -> dict[str, Dimension]:
        """Every dimension, including those that are only produced."""
        produced = {id: Dimension(id=id) for outcome in self.outcomes for id in outcome.produces}
        return produced | {dimension.id: dimension for dimension in self.dimensions}

    @cached_property
    def producers(self) -> dict[str, tuple[Outcome, ...]]:
        """The reads that can find each dimension's entities."""
        reads = [outcome for outcome in self.outcomes if not outcome.write_operation]
        found = {id: tuple(read for read in reads if id in read.produces) for id in self.dimension}
        return {id: producers for id, producers in found.items() if producers}
