"""What an outcome needs, worked out from the schema: a booking needs a slot, which a read produces, and so on."""

from dataclasses import dataclass

from sayso.operations.actor import Actor
from sayso.schema.models import Field, Outcome, Procedure, Schema


@dataclass(frozen=True)
class Plan:
    outcome: Outcome
    fields: dict[str, Field]
    """The outcome's own, then those of every read on the way to it."""
    reads: dict[str, Outcome]
    """The read that finds each key's entity, if one does."""
    product: str | None
    """For a read, the dimension that it lists. It is among the fields, since people say which one they want."""
    sequel: Outcome | None
    """For a read, the write that people go on to, if that is plain."""

    @property
    def first_key(self) -> str:
        return next(iter(self.fields), "")

    def is_standing(self, key: str) -> bool:
        """Whether it is the thing that a change or a cancellation acts on, which is the outcome's first field."""
        return self.outcome.type in ("change", "cancel") and key == self.first_key

    def is_timed(self, key: str, schema: Schema) -> bool:
        """Whether the key's entities may be times. A dimension that declares nothing is taken to be."""
        if key not in self.reads:
            return False
        declared = schema.dimension[self.fields[key].target or key].field
        return not declared or "start" in declared

    def leads_to_times(self, key: str, schema: Schema) -> bool:
        """Whether a read of times takes this key, so that each candidate for it can be tried."""
        return any(key in read.field and self.is_timed(product, schema) for product, read in self.reads.items())


def make_plan(outcome: Outcome, schema: Schema, actor: Actor) -> Plan:
    fields, reads = dict(outcome.field), dict[str, Outcome]()
    waiting = [field for field in outcome.fields if field.target]
    while waiting:
        field = waiting.pop(0)
        read = _producer(field, outcome, schema, actor) if field.required and field.key not in reads else None
        if read:
            reads[field.key] = read
            fields |= {needed.key: needed for needed in read.fields if needed.key not in fields}
            waiting += [needed for needed in read.fields if needed.target]
    lists = [] if outcome.write_operation else [id for id in outcome.produces if id not in fields]
    if lists:
        fields[lists[0]] = Field(key=lists[0], type="dimension")
        reads[lists[0]] = outcome
    product = lists[0] if lists else None
    return Plan(outcome, fields, reads, product, _sequel(outcome, product, schema, actor))


def _producer(field: Field, outcome: Outcome, schema: Schema, actor: Actor) -> Outcome | None:
    """A permitted read if there is one, and of those the one with most in common with the outcome."""
    reads = [r for r in schema.producers.get(field.target or "", ()) if actor.is_audience_of(r) and r is not outcome]
    return max(reads, key=lambda r: (actor.may(r, schema), len(r.field.keys() & outcome.field.keys())), default=None)


def consumers(dimension: str, schema: Schema, actor: Actor) -> list[Outcome]:
    """The writes that this actor could use an entity of that dimension in."""
    writes = (outcome for outcome in schema.outcomes if outcome.write_operation and actor.may(outcome, schema))
    return [write for write in writes if any(f.target == dimension and f.required and not f.many for f in write.fields)]


def _sequel(read: Outcome, product: str | None, schema: Schema, actor: Actor) -> Outcome | None:
    if read.write_operation or isinstance(read, Procedure) or read.type == "investigate":
        return None
    writes = [outcome for outcome in schema.outcomes if outcome.write_operation and actor.may(outcome, schema)]
    if product:
        following = consumers(product, schema, actor)
    else:
        following = [write for write in writes if len(writes) == 1 or write.field.keys() & read.field.keys()]
    fresh = [write for write in following if write.type not in ("change", "cancel")]
    return fresh[0] if len(fresh) == 1 else None
