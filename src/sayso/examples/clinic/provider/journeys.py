"""A patient's way along a care pathway. It keeps the stages that the pathway had when it began."""

from datetime import date, timedelta

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from sayso import Answer, Context, Entity, Failed, succeeded

from .common import AnyPatient, OnePatient, counted, day_text, listing, patient
from .stages import Kind, Record
from .tables import endpoints

COMPLETED = "completed"
JOURNEY = Kind("JOURNEY", "J", endings=(COMPLETED,))


class Stage(BaseModel):
    name: str
    days: int = Field(ge=0, le=3660)
    """How long it may take."""


class Start(OnePatient):
    PATHWAY: str


class Listing(AnyPatient):
    PATHWAY: str | None = None


class Advance(AnyPatient):
    JOURNEY: str
    note: str | None = None


_STAGES = TypeAdapter(list[Stage])


@endpoints.local("start_journey", writes=True)
def start_journey(request: Start, context: Context) -> Answer:
    person, pathway = patient(context, request.PATIENT), context.catalog.get("PATHWAY", request.PATHWAY)
    if pathway is None or not (stages := _stages(pathway)):
        raise Failed("pathway_unreadable", "That pathway needs stages in the catalog, each with a name and days.")
    if any(record.details["pathway"] == pathway.id for record in JOURNEY.find(context, person.id)):
        raise Failed("already_started", "They are already on that pathway.")
    plan, due = _STAGES.dump_python(stages), _due(context, stages[0])
    record = JOURNEY.begin(context, pathway.name, stages[0].name, person.id, due=due, pathway=pathway.id, plan=plan)
    return _receipt(context, record)


@endpoints.local("list_journeys")
def list_journeys(request: Listing, context: Context) -> Answer:
    """Those under way, the soonest due first. A patient with none under way is shown the completed ones."""
    found = sorted(JOURNEY.find(context, request.PATIENT), key=lambda record: record.due or date.max)
    if request.PATIENT and not found:
        found = JOURNEY.find(context, request.PATIENT, closed_too=True)
    found = [record for record in found if request.PATHWAY in (None, record.details["pathway"])]
    return listing("Journeys", (_shown(context, record) for record in found))


@endpoints.local("advance_journey", writes=True)
def advance_journey(request: Advance, context: Context) -> Answer:
    record = JOURNEY.chosen(context, request.PATIENT)
    ahead = _STAGES.validate_python(record.details["plan"][len(record.history) :])
    stage, due = (ahead[0].name, _due(context, ahead[0])) if ahead else (COMPLETED, None)
    return _receipt(context, JOURNEY.move(context, record, stage, due=due, note=request.note))


def _stages(pathway: Entity) -> list[Stage]:
    try:
        return _STAGES.validate_python(pathway.fields.get("stages"))
    except ValidationError:
        return []


def _due(context: Context, stage: Stage) -> date:
    return context.now.date() + timedelta(stage.days)


def _receipt(context: Context, record: Record) -> Answer:
    ahead = record.due and f"Next is “{record.stage}”, due {day_text(context, record.due)}."
    return succeeded(_shown(context, record), message=ahead or "That completes the journey.")


def _shown(context: Context, record: Record) -> Entity:
    late = (context.now.date() - record.due).days if record.due else 0
    standing = f"stage {len(record.history)} of {len(record.details['plan'])}" if record.open else ""
    standing += f", {counted(late, 'day')} overdue" * (late > 0)
    return JOURNEY.entity(record, standing=standing, note=record.history[-1].get("note"))
