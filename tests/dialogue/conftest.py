import pytest

from sayso.operations.actor import Actor
from sayso.runtime.harness import Harness
from tests.dialogue.school import NOW, Office, write_business


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    office = Office()
    with Harness(
        write_business(tmp_path_factory.mktemp("b") / "school"), now=NOW, provider=lambda _: office
    ) as harness:
        harness.office = office
        yield harness


@pytest.fixture
def talk(school):
    """Say these things in a new conversation, and give the chat back."""
    school.clock.at = NOW.timestamp()
    school.office.writes.clear()

    def talk(*messages, staff=False):
        chat = school.chat(Actor("staff", "ada", frozenset({"*"})) if staff else None)
        for message in messages:
            chat.say(message)
        return chat

    return talk
