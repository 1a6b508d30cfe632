"""Opt in with SAYSO_TEST_MODEL_URL, the base URL of a Chat Completions server. It tests the wiring, not accuracy."""

import os

import pytest

from tests.models.scripted import ALWAYS, OBSCURE
from tests.runtime.support import BOOKING

URL, NAME = os.environ.get("SAYSO_TEST_MODEL_URL"), os.environ.get("SAYSO_TEST_MODEL", "openai:local")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not URL, reason="SAYSO_TEST_MODEL_URL is not set")]


def test_a_real_server_answers_in_the_shape_asked_for_and_nothing_is_written(studio, ledger):
    harness, calls = studio(ALWAYS + "timeout_s = 60", name=NAME, url=URL), []
    for text in (BOOKING, OBSCURE, "Quiero una cita con Ingrid el 9 de marzo"):
        chat = harness.chat()
        assert chat.say(text)["model_calls"] == 1
        (turn,) = chat.trace()
        calls += turn["model"]
        print(text, turn["model"], turn["reading"]["commands"], chat.reply["text"], sep="\n  ")
    assert any(call["input_tokens"] and call["output_tokens"] and not call["error"] for call in calls)
    assert not ledger.sent


def test_a_booking_is_made_when_a_real_server_is_too_slow(studio, ledger):
    chat = studio(ALWAYS + "timeout_s = 0.02", name=NAME, url=URL).chat()
    chat.say(BOOKING)
    chat.say("yes")
    assert [call["error"] for turn in chat.trace() for call in turn["model"]] == ["TimeoutError"]
    assert len(ledger.made) == 1
