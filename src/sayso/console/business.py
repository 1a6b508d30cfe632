"""The business as the engine sees it: its schema and its catalog."""

from itertools import islice

from fastapi import Response

from sayso.catalog.entity import Entity
from sayso.console.desk import Desk, Signed
from sayso.console.finding import find
from sayso.console.picture import draw_schema
from sayso.console.routing import pages
from sayso.errors import Refused
from sayso.schema.models import Dimension

MOST_COLUMNS, MOST_RELATIONS = 4, 100
router = pages("business")


@router.get("")
async def show_schema(desk: Signed) -> Response:
    schema = desk.view.schema
    outcomes = [
        outcome
        for outcome in (*schema.outcomes, *schema.procedures)
        if desk.actor.may(outcome, schema) or outcome.audience == "customer"
    ]
    return await desk.page("schema", picture=draw_schema(desk.view), outcomes=outcomes)


@router.get("/catalog")
async def show_catalog(desk: Signed) -> Response:
    view = desk.view
    listed = [dimension for dimension in view.schema.dimensions if view.entities(dimension.id)]
    dimension = _dimension(desk) if desk.text("of") else next(iter(listed), None)
    found = await find(desk, dimension.id, desk.text("q")) if dimension else []
    page = desk.paged(len(found))
    entities = list(filter(None, map(view.redact, found[page.start : page.end])))
    declared = view.fields(dimension.id) if dimension else []
    fields = [field for field in declared if field.key != "name" and view.sees(field.target or "")][:MOST_COLUMNS]
    return await desk.page("catalog", listed=listed, dimension=dimension, entities=entities, fields=fields, page=page)


@router.get("/entity")
async def show_entity(desk: Signed) -> Response:
    view, dimension, entity = desk.view, _dimension(desk), chosen_entity(desk)
    ref = entity.type, entity.id
    relations = [
        (link.seen_from(entity.type), [[member for member in members if member != ref] for members in visible])
        for link in view.schema.relationships
        if (visible := list(islice(filter(desk.may_show, view.relations(link, ref)), MOST_RELATIONS)))
    ]
    fields = [(field.title, desk.say.field(field, entity.fields)) for field in view.fields(entity.type)]
    fields += [(key, desk.say.plain(value)) for key, value in entity.fields.items() if key not in dimension.field]
    about = {"dimension": dimension, "entity": entity, "fields": fields, "relations": relations}
    return await desk.page("entity", most=MOST_RELATIONS, **about)


def chosen_entity(desk: Desk) -> Entity:
    if entity := desk.view.get(_dimension(desk).id, desk.text("id")):
        return entity
    raise Refused(404, "There is no such entry in the catalog.")


def _dimension(desk: Desk) -> Dimension:
    """One that is hidden is refused exactly as one that does not exist."""
    dimension = desk.view.schema.dimension.get(desk.text("of"))
    if dimension is None or not desk.view.sees(dimension.id):
        raise Refused(404, "There is no such entry in the catalog.")
    return dimension
