"""The intake questions: sent to a patient, and answered by them or at the desk."""

from datetime import timedelta

from pydantic import BaseModel

from sayso import Answer, Context, Entity, succeeded

from .common import AnyPatient, OnePatient, listing, patient
from .messages import delivery_note, send
from .stages import Kind, Record
from .tables import endpoints

INTAKE = Kind("INTAKE", "F", endings=("completed",))
TITLE, ALLOWED = "Intake form", timedelta(days=7)
INVITATION = "Before your visit, please reply INTAKE to tell us about any allergies, medications and conditions."


class Answers(BaseModel):
    allergies: str
    medications: str
    conditions: str

    def answers(self) -> dict[str, str]:
        return self.model_dump(include=set(Answers.model_fields))


class DeskAnswers(Answers, OnePatient):
    pass


@endpoints.local("send_intake", writes=True)
def send_intake(request: OnePatient, context: Context) -> Answer:
    person, due = patient(context, request.PATIENT), context.now.date() + ALLOWED
    send(context, person, INVITATION)
    if waiting := INTAKE.find(context, person.id):
        record = INTAKE.move(context, waiting[0], "requested again", due=due)
    else:
        record = INTAKE.begin(context, TITLE, "requested", person.id, due=due)
    return succeeded(_shown(record), message=delivery_note(context))


@endpoints.local("list_intakes")
def list_intakes(request: AnyPatient, context: Context) -> Answer:
    """A patient's forms, the latest first; or else all that have not come back."""
    found = INTAKE.find(context, request.PATIENT, closed_too=bool(request.PATIENT))
    heading = "Intake forms" if request.PATIENT else "Intake forms that have not come back"
    return listing(heading, map(_shown, found[::-1] if request.PATIENT else found))


@endpoints.local("record_intake", writes=True)
def record_intake(request: DeskAnswers, context: Context) -> Answer:
    return succeeded(_shown(complete(context, patient(context, request.PATIENT).id, request)))


def complete(context: Context, id: str, given: Answers) -> Record:
    waiting = INTAKE.find(context, id) or [INTAKE.begin(context, TITLE, "begun", id)]
    return [INTAKE.move(context, record, "completed", answers=given.answers()) for record in waiting][-1]


def _shown(record: Record) -> Entity:
    answers = record.details.get("answers", {})
    return INTAKE.entity(record, **{question: f"{question}: {answer}" for question, answer in answers.items()})
