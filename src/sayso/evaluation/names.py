"""Checks the names in a step against the business, since a misspelt one would make some expectations pass unseen."""

from collections.abc import Collection, Iterable, Iterator

from sayso.business.folder import Business
from sayso.evaluation.script import Step
from sayso.schema.problems import suggestion


def unknown_names(step: Step, business: Business) -> Iterator[tuple[str, str]]:
    """The step's key and the cause, for each name that the business does not have."""
    schema = business.schema
    keys = {field.key for outcome in schema.outcome.values() for field in outcome.fields} | schema.dimension.keys()
    writes = [outcome.id for outcome in schema.outcomes if outcome.write_operation]
    reads = [outcome.id for outcome in schema.outcomes if not outcome.write_operation]
    named: list[tuple[str, str, Iterable[str | None], Collection[str]]] = [
        ("role", "role", [step.role], business.settings.roles),
        ("intent", "outcome", [step.intent], schema.outcome),
        ("denied", "outcome", [step.denied], schema.outcome),
        ("stub", "outcome", step.stub, [*reads, *writes]),
        ("fault", "outcome", step.fault, [*reads, *writes]),
        ("entities", "field", step.entities, keys),
        ("found", "dimension", step.found, schema.dimension),
        ("missing", "field", step.missing, keys),
        ("ambiguities", "field", step.ambiguities, keys),
    ]
    for key, what, calls, known in (
        ("reads", "read", step.reads, reads),
        ("writes", "write", step.writes, writes),
        ("pending", "write", step.pending or [], writes),
    ):
        named.append((key, what, [call.outcome for call in calls], known))
        for call in (call for call in calls if call.outcome in known):
            named.append((key, f"{call.outcome} field", call.parameters, schema.outcome[call.outcome].field))
    for key, what, names, among in named:
        for name in names:
            if name and name not in among:
                yield key, f'there is no {what} "{name}"{suggestion(name, among)}'
