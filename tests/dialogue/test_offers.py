"""A hire shop, whose offers stand for the dates that they were found for."""

import json

import pytest

from sayso.business.folder import load_business
from sayso.operations.request import Answer
from sayso.providers.port import Provider
from sayso.runtime.harness import Harness
from tests.dialogue.school import NAME, NOW, READ, SETTINGS, field, outcome

DATES = field("collect", "date", label="pick-up date"), field("bring_back", "date", label="drop-off date")
SCHEMA = {
    "dimensions": [{"id": "CANOE", "fields": [NAME, field("price", "number", currency="USD")]}],
    "outcomes": [
        outcome("FREE", "See free canoes", *DATES, produces=["CANOE"], **READ),
        outcome("HIRE", "Hire a canoe", field("CANOE"), field("hirer", "text", label="your name"), type="book"),
    ],
}


class Boathouse(Provider):
    async def call(self, request):
        canoes = {"Heron": 90, "Otter": 70}
        found = [{"type": "CANOE", "id": n, "fields": {"name": n, "price": price}} for n, price in canoes.items()]
        return Answer(status="succeeded", data={} if request.key else {"entities": found})


@pytest.fixture
def chat(tmp_path):
    (tmp_path / "business.toml").write_text(SETTINGS)
    (tmp_path / "schema.json").write_text(json.dumps(SCHEMA))
    with Harness(load_business(str(tmp_path)), now=NOW, provider=lambda _: Boathouse()) as harness:
        yield harness.chat()


def test_the_summary_shows_the_dates_and_the_price_that_an_offer_stands_for(chat):
    offers = chat.say("hire a canoe from March 12 to March 15")["options"]
    assert [offer["description"] for offer in offers] == ["$90.00", "$70.00"]
    assert chat.say("the cheaper one")["text"] == "What is your name?"
    summary = chat.say("Lena Fox")["text"]
    assert all(part in summary for part in ("Otter", "Pick-up date: Friday, March 12", "Monday, March 15", "$70.00"))
    assert chat.say("yes")["results"][0]["status"] == "succeeded"
