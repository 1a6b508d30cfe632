import re
from pathlib import Path

import pytest

from sayso.business.folder import load_business
from sayso.operations.actor import Actor

CLINIC = load_business("example:clinic")
OUTCOMES = CLINIC.schema.outcomes


def permitted(actor):
    return {outcome.id for outcome in OUTCOMES if actor.may(outcome, CLINIC.schema)}


def test_patients_have_only_their_own_outcomes_and_staff_need_scopes_for_all():
    assert permitted(Actor("customer", "ann")) == {outcome.id for outcome in OUTCOMES if outcome.agent == "self"}
    assert permitted(Actor("staff", "new")) == set()


@pytest.mark.parametrize(
    ("role", "may", "may_not"),
    [
        (
            "reception",
            "patient.register appointment.book billing.balance",
            "patient.merge billing.invoice report.revenue",
        ),
        ("nurse", "journey.advance intake.record", "patient.update billing.balance"),
        ("billing", "billing.void report.revenue", "appointment.book intake.status journey.status"),
        ("manager", "patient.merge patient.unmerge report.no_shows", "self.book"),
    ],
)
def test_a_role_reaches_its_own_work(role, may, may_not):
    reached = permitted(Actor("staff", "someone", CLINIC.settings.roles[role]))
    assert reached.issuperset(may.split()) and reached.isdisjoint(may_not.split())


def test_every_outcome_has_a_script_and_every_endpoint_a_contract_test():
    def named_in(files):
        return set(re.findall(r"\w+\.\w+", " ".join(file.read_text() for file in files)))

    assert {o.id for o in OUTCOMES} - named_in(CLINIC.folder.glob("tests/*.yaml")) == set()
    contracts = set(Path(__file__).parent.glob("*.py")) - {Path(__file__)}
    assert {o.id for o in OUTCOMES if o.endpoint} - named_in(contracts) == set()
