"""Operations outside a conversation. A form's submit is its yes, and it passes the same gate."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from sayso.catalog.events import canonical
from sayso.dialogue.acts import Proposal, Row
from sayso.dialogue.events import Read
from sayso.dialogue.portraits import portrait, shown
from sayso.operations.actor import Actor
from sayso.operations.registry import Rejected, Resolved
from sayso.operations.result import Result
from sayso.runtime.exchange import touched_by
from sayso.runtime.execute import execute_read
from sayso.runtime.review import redact
from sayso.runtime.sending import send_first
from sayso.runtime.tenant import Tenant
from sayso.runtime.writes import fetch, released, store_news, store_release, twin_of
from sayso.storage import audit
from sayso.storage.writes import Duplicate


async def look(
    tenant: Tenant, actor: Actor, outcome: str, parameters: dict[str, Any], produced: Resolved | None = None
) -> Result:
    """Run a read. Ids are looked up in the catalog; `produced` gives, by key, entities that came from a read."""
    read = Read(outcome, parameters, _resolved(tenant, actor, outcome, parameters, produced))
    view = actor.view(tenant.catalog, tenant.schema)
    result = redact(await execute_read(tenant, read, actor, tenant.now(), None), view)
    if concerns := [ref for ref in touched_by(read, result) if ref[0] in tenant.scoped]:
        entry = audit.Entry("read", outcome, result.status, None, concerns)
        await tenant.database.write(audit.record, tenant.id, actor, None, tenant.clock.now(), [entry])
    return result


async def submit(
    tenant: Tenant, actor: Actor, outcome: str, parameters: dict[str, Any], form: str, produced: Resolved | None = None
) -> Result:
    """Run a write. `form` is a token made when the form was shown: the same form, sent twice, writes once."""
    id = sha256(canonical([tenant.id, actor.kind, actor.id, form, outcome, parameters]).encode()).hexdigest()[:32]
    view, entities = actor.view(tenant.catalog, tenant.schema), _resolved(tenant, actor, outcome, parameters, produced)
    if earlier := await fetch(tenant, id):
        return redact(earlier.repeated, view)
    try:
        tenant.registry.admit(actor, outcome, parameters, entities, write=True)
    except Rejected as rejection:
        return rejection.result
    proposal = _proposal(tenant, actor, outcome, parameters, entities)
    write = released(tenant, id, None, proposal, actor, tenant.now())
    try:
        await tenant.database.write(store_release, tenant, write, None)
    except Duplicate:
        return redact((await twin_of(tenant, actor, proposal) or write).repeated, view)
    write = await tenant.database.write(store_news, tenant, *await send_first(tenant, write))
    return redact(write.result, view)


def _resolved(
    tenant: Tenant, actor: Actor, outcome: str, parameters: Mapping[str, Any], produced: Resolved | None
) -> dict[str, Any]:
    view, known = actor.view(tenant.catalog, tenant.schema), tenant.schema.outcome.get(outcome)
    entities = {}
    for field in known.fields if known else ():
        if field.target and (value := parameters.get(field.key)):
            found = (view.get(field.target, str(id)) for id in (value if isinstance(value, list) else [value]))
            entities[field.key] = tuple(filter(None, found))
    return entities | dict(produced or {})


def _proposal(tenant: Tenant, actor: Actor, id: str, parameters: dict[str, Any], entities: Resolved) -> Proposal:
    outcome, scene = tenant.schema.outcome[id], tenant.scene(actor, tenant.now())
    rows = tuple(
        Row(
            field.title,
            tuple(portrait(entity, scene, "name") for entity in entities[field.key])
            if field.target
            else (shown(field, parameters[field.key]),),
        )
        for field in outcome.fields
        if field.key in parameters
    )
    return Proposal(id, outcome.digest, outcome.title, outcome.type, parameters, rows, dict(entities))
