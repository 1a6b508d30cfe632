"""The summary of a write: every value that would be sent, and whatever else was chosen on the way."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from sayso.catalog.entity import Entity
from sayso.catalog.narrowing import Pools, narrow
from sayso.dialogue.acts import Proposal, Row, Say
from sayso.dialogue.portraits import Detail, portrait, prices, shown
from sayso.dialogue.pursuit import Pursuit, links_of
from sayso.dialogue.scene import Scene
from sayso.dialogue.state import Choice
from sayso.dialogue.turn import MOST_OPTIONS, Offer, signal
from sayso.operations.plan import Plan
from sayso.schema.models import TEMPORAL

Chosen = Mapping[str, tuple[Entity, ...]]


def propose(pursuit: Pursuit) -> Proposal:
    scene, outcome, resolved = pursuit.turn.scene, pursuit.plan.outcome, pursuit.resolved()
    parameters = {key: resolved[key] for key in outcome.field if key in resolved}
    # Where it is, or with whom, may be known only from the links of the time that was chosen.
    known = {found[0].type for found in pursuit.chosen.values()}
    implied = (scene.view.get(dimension, id) for dimension, id in pursuit.implied.items() if dimension not in known)
    chosen = pursuit.chosen | {entity.type: (entity,) for entity in implied if entity}
    listed = tuple((e.type, e.id) for found in chosen.values() for e in found if scene.view.get(e.type, e.id) == e)
    terms = tuple(_terms(pursuit))
    rows = _rows(pursuit.plan, parameters, chosen, scene) + terms
    return Proposal(outcome.id, outcome.digest, outcome.title, outcome.type, parameters, rows, chosen, listed, terms)


def _terms(pursuit: Pursuit) -> Iterator[Row]:
    """The id of an offer stands for the dates that it was found for, and its price. A time says its own date."""
    plan = pursuit.plan
    offers = {
        key: found[0]
        for key, found in pursuit.chosen.items()
        if key in plan.reads and not pursuit.plan.is_standing(key) and not pursuit.view.get(found[0].type, found[0].id)
    }
    sought = {f.key: f for key, offer in offers.items() if "start" not in offer.fields for f in plan.reads[key].fields}
    for key, field in sought.items():
        if key in pursuit.wire and key not in plan.outcome.field and (field.required or field.type in TEMPORAL):
            yield Row(field.title, (shown(field, pursuit.wire[key]),))
    for offer in offers.values():
        yield from (Row(label, (price,)) for label, price in prices(offer, pursuit.scene))


def _rows(plan: Plan, parameters: dict[str, Any], chosen: Chosen, scene: Scene) -> tuple[Row, ...]:
    """What is being changed, then what it is for, then the outcome's own fields in their order."""
    existing = [
        key for key, found in chosen.items() if key in parameters and found[0].name and "start" in found[0].fields
    ]
    background = [key for key in sorted(chosen, key=_place(plan)) if key not in parameters]
    # What stays as it is stands in the row of the thing that is changed.
    staying = {ref for key in existing for ref in links_of(chosen[key][0], scene.schema).items()}
    background = [
        key
        for key in background
        if (chosen[key][0].type, chosen[key][0].id) not in staying or scene.schema.dimension[chosen[key][0].type].scopes
    ]
    rows = []
    for key in dict.fromkeys([*existing, *background, *(key for key in plan.outcome.field if key in parameters)]):
        if key in chosen:
            rows.append(_entity_row(plan, key, chosen[key], scene))
        else:
            rows.append(Row(plan.fields[key].title, (shown(plan.fields[key], parameters[key]),)))
    return tuple(rows)


def _place(plan: Plan) -> Callable[[str], tuple[int, str]]:
    keys = list(plan.fields)
    return lambda key: (keys.index(key) if key in keys else len(keys), key)


def _entity_row(plan: Plan, key: str, entities: tuple[Entity, ...], scene: Scene) -> Row:
    field = plan.fields.get(key)
    label = (
        field.title if field and (field.label or field.dimension) else scene.schema.dimension[entities[0].type].title
    )
    if entities[0].is_free_time:
        label = field.label if field and field.label else "time"
        label = f"new {label}" if plan.outcome.type == "change" and not label.startswith("new") else label

    def detail(entity: Entity) -> Detail:
        has_namesake = entity.name and len(scene.view.names(entity.type).find(entity.name).whole) > 1
        undated = plan.outcome.type == "cancel" and key in plan.reads and "start" not in entity.fields
        in_full = (plan.outcome.risk == "high" or undated) and len(entities) == 1
        return "all" if in_full else "telling" if has_namesake else "name"

    return Row(label, tuple(portrait(entity, scene, detail(entity)) for entity in entities))


def still_stands(proposal: Proposal, scene: Scene) -> bool:
    """Whether today's schema and catalog would give the same summary."""
    outcome = scene.schema.outcome.get(proposal.outcome)
    dimensions = {found[0].type for found in proposal.entities.values()}
    if outcome is None or outcome.digest != proposal.digest or not dimensions <= scene.schema.dimension.keys():
        return False
    today = {ref: scene.view.get(*ref) for ref in proposal.listed}
    if None in today.values():
        return False
    chosen = {key: tuple(today.get((e.type, e.id)) or e for e in found) for key, found in proposal.entities.items()}
    plan = scene.lexicon.form(outcome.id, scene.actor).plan
    refs = [(e.type, e.id) for key, found in chosen.items() for e in found if key in plan.fields]
    count = Counter(dimension for dimension, _ in refs)
    pools: Pools = {dimension: {id} for dimension, id in refs if count[dimension] == 1 and (dimension, id) in today}
    rows = _rows(plan, proposal.parameters, chosen, scene) + proposal.terms
    return all(narrow(scene.view, pools).values()) and rows == proposal.rows


def offer_changes(pursuit: Pursuit) -> None:
    """After a no: nothing is proposed again until something changes."""
    turn = pursuit.turn
    turn.say("ask_change")
    turn.ask("none")
    shown_too = {row.label for row in _terms(pursuit)}
    keys = [
        key
        for key in pursuit.resolved()
        if key in pursuit.plan.outcome.field or key in pursuit.chosen or pursuit.label(key) in shown_too
    ]
    turn.offer(*(change_offer(pursuit, key) for key in keys[: MOST_OPTIONS - 1]), signal("drop", "option_drop"))


def change_offer(pursuit: Pursuit, key: str) -> Offer:
    is_time = key in pursuit.chosen and pursuit.chosen[key][0].is_free_time
    label = Say("option_change_time") if is_time else Say("option_change", {"label": pursuit.label(key)})
    return Offer(Choice(action="reopen", key=key), label)
