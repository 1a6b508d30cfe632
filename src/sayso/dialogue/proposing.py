"""The summary of a write: every value that would be sent, and whatever else was chosen on the way."""

from collections.abc import Mapping
from typing import Any

from sayso.catalog.entity import Entity
from sayso.catalog.narrowing import narrow
from sayso.dialogue.acts import Proposal, Row, Say
from sayso.dialogue.portraits import Detail, portrait, shown
from sayso.dialogue.resolving import Pursuit
from sayso.dialogue.scene import Scene
from sayso.dialogue.state import Choice
from sayso.dialogue.turn import MOST_OPTIONS, Offer, signal
from sayso.operations.plan import Plan

Chosen = Mapping[str, tuple[Entity, ...]]


def propose(pursuit: Pursuit) -> Proposal:
    scene, plan = pursuit.turn.scene, pursuit.plan
    outcome, resolved = plan.outcome, pursuit.resolved()
    parameters = {key: resolved[key] for key in outcome.field if key in resolved}
    chosen = dict(pursuit.chosen)
    # Where it is, or with whom, may be known only from the links of the time that was chosen.
    for dimension, id in pursuit.implied.items():
        if (
            dimension not in plan.fields
            and (entity := scene.view.get(dimension, id))
            and not any(found[0].type == dimension for found in chosen.values())
        ):
            chosen[dimension] = (entity,)
    listed = tuple(
        (e.type, e.id)
        for key, found in chosen.items()
        for e in found
        if not pursuit.is_read(key) or scene.view.get(e.type, e.id) == e
    )
    rows = _rows(plan, parameters, chosen, scene)
    return Proposal(outcome.id, outcome.digest, outcome.title, outcome.type, parameters, rows, chosen, listed)


def _rows(plan: Plan, parameters: dict[str, Any], chosen: Chosen, scene: Scene) -> tuple[Row, ...]:
    outcome, rows = plan.outcome, []
    existing = {key for key, found in chosen.items() if found[0].name and "start" in found[0].fields}
    described = outcome.type == "cancel" and existing
    for key in dict.fromkeys([*existing, *(k for k in chosen if k not in parameters and not described), *parameters]):
        field = plan.fields.get(key)
        if key not in chosen:
            rows.append(Row(plan.fields[key].title, (shown(plan.fields[key], parameters[key]),)))
            continue
        first = chosen[key][0]
        dimension = scene.schema.dimension[first.type]
        label = field.title if field and (field.label or field.dimension) else dimension.title
        if "start" in first.fields and not first.name and not (field and field.label):
            label = "new time" if outcome.type == "change" else "when"
        detail: Detail = "all" if outcome.risk == "high" else "name"
        rows.append(
            Row(
                label,
                tuple(
                    portrait(e, scene, "telling" if detail == "name" and _has_namesake(e, scene) else detail)
                    for e in chosen[key]
                ),
            )
        )
    return tuple(rows)


def _has_namesake(entity: Entity, scene: Scene) -> bool:
    return bool(entity.name) and len(scene.view.names(entity.type).find(entity.name).whole) > 1


def still_stands(proposal: Proposal, scene: Scene) -> bool:
    """Whether today's schema and catalog would give the same summary."""
    outcome = scene.schema.outcome.get(proposal.outcome)
    if outcome is None or outcome.digest != proposal.digest:
        return False
    today = {ref: scene.view.get(*ref) for ref in map(tuple, proposal.listed)}
    if None in today.values() or any(
        e.type not in scene.schema.dimension for found in proposal.entities.values() for e in found
    ):
        return False
    chosen = {key: tuple(today.get((e.type, e.id)) or e for e in found) for key, found in proposal.entities.items()}
    plan = scene.lexicon.form(outcome.id, scene.actor).plan
    singles = [
        found[0]
        for key, found in chosen.items()
        if len(found) == 1 and key in plan.fields and (found[0].type, found[0].id) in today
    ]
    pools = {e.type: {e.id} for e in singles if sum(other.type == e.type for other in singles) == 1}
    return all(narrow(scene.view, dict(pools)).values()) and _plain(
        _rows(plan, proposal.parameters, chosen, scene)
    ) == _plain(proposal.rows)


def _plain(rows: tuple[Row, ...]) -> list[tuple[str, list[Any]]]:
    """What the rows say, whatever order a store has put their keys in."""
    return sorted(((row.label, list(row.values)) for row in rows), key=lambda row: row[0])


def offer_changes(pursuit: Pursuit) -> None:
    """After a no: nothing is proposed again until something changes."""
    turn = pursuit.turn
    turn.say("ask_change")
    turn.ask("none")
    keys = [key for key in pursuit.resolved() if key in pursuit.plan.outcome.field or key in pursuit.chosen]
    turn.offer(*(change_offer(pursuit, key) for key in keys[: MOST_OPTIONS - 1]), signal("drop", "option_drop"))


def change_offer(pursuit: Pursuit, key: str) -> Offer:
    is_time = key in pursuit.chosen and pursuit.chosen[key][0].is_free_time
    label = Say("option_change_time") if is_time else Say("option_change", {"label": pursuit.label(key)})
    return Offer(Choice(action="reopen", key=key), label)
