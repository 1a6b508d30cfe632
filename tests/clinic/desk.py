"""The clinic's provider on a real database, called with no dialogue in between."""

from sayso.operations.actor import Actor
from tests.providers.bench import Bench, at

MANAGER = Actor("staff", "morgan", frozenset({"*"}))
MARIA, ROBERT, WALTER, DOCTOR = "maria-lopez", "robert-kim", "walter-finch", "grace-okafor"
MARIAS_PHONE = Actor("customer", "sms:+19165550101")
AS_MARIA = {"name": "Maria Lopez", "born": "1984-03-12"}


def day(number):
    return {"start": at(number).isoformat(), "end": at(number + 1).isoformat()}


def fields(data, key):
    return [entity["fields"].get(key) for entity in data["entities"]]


def only(data):
    (entity,) = data["entities"]
    return entity["id"]


class Desk(Bench):
    """Its clock stands at 08:00 on Monday 1 March 2027."""

    def do(self, outcome, actor=MANAGER, **parameters):
        answer = self.call(outcome, actor, **parameters)
        assert answer.status == "succeeded", answer
        return answer.data

    def refusal(self, outcome, actor=MANAGER, **parameters):
        answer = self.call(outcome, actor, **parameters)
        assert answer.status != "succeeded", answer
        return answer.error_code

    def free(self, number, doctor=DOCTOR):
        found = self.do("appointment.availability", STAFF=doctor, when=day(number))["entities"]
        return {slot["fields"]["start"][11:16]: slot["id"] for slot in found}

    def visit(self, patient=MARIA, number=2, clock="10:00", doctor=DOCTOR):
        return only(self.do("appointment.book", PATIENT=patient, SLOT=self.free(number, doctor)[clock]))

    def booked(self, **parameters):
        return [start[8:16] for start in fields(self.do("appointment.list", **parameters), "start")]

    def texts(self, patient):
        return [row[1] for row in self.do("communication.history", PATIENT=patient)["table"]["rows"]]
