import gc
import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from sayso.cli.main import app
from sayso.errors import SaysoError
from sayso.models.connect import connect
from tests.models.scripted import OBSCURE, completion, said, write_business

COMMANDS = {"commands": [said("start", "HIRE", "that thing")]}
USAGE = {"input_tokens": 700, "output_tokens": 30}
# Refuses any address but loopback before a packet leaves, and prints all that were tried.
WATCHED = """
import sys, threading
tried = set()
def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect"):
        host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0]
        tried.add(host.decode() if isinstance(host, bytes) else host)
        if tried != {"127.0.0.1"}:
            raise OSError("refused")
sys.addaudithook(watch)
from sayso.runtime.harness import Harness
from sayso.server.environment import Environment
with Harness(sys.argv[1], understanding=Environment().understanding()) as harness:
    calls = harness.chat().say(sys.argv[2])["model_calls"]
print(calls, *tried)
"""


@pytest.mark.parametrize(
    ("name", "url", "cause"),
    [
        ("small", None, "provider:name"),
        ("nobody:small", None, "cannot be used"),
        ("anthropic:small", "http://127.0.0.1:1/v1", "starts with openai:"),
        ("openai:small", "127.0.0.1:1/v1", "must start with http"),
        ("anthropic:small", None, "ANTHROPIC_API_KEY"),
    ],
)
def test_a_mistaken_setting_is_named(monkeypatch, name, url, cause):
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    with pytest.raises(SaysoError, match=cause):
        connect(name, url)


def ask_vendor(vendor, answer, studio, model, monkeypatch):
    """Through the vendor's own client, pointed at the scripted server. Gives the first request."""
    monkeypatch.setenv(f"{vendor.upper()}_BASE_URL", model.origin)
    monkeypatch.setenv(f"{vendor.upper()}_API_KEY", "for-tests")
    assert str(connect(f"{vendor}:scripted").client.base_url).startswith(model.origin)
    harness = studio(name=f"{vendor}:scripted", url=None)
    model.answers.extend([(200, json.dumps(answer | {"id": "1", "model": "scripted"})), (500, "{}")])
    assert harness.chat().say(OBSCURE)["asking"] == "guests"
    harness.chat().say(OBSCURE)
    assert len(model.requests) == 2  # the failure was not retried
    return model.requests[0]


@pytest.mark.slow
def test_anthropic_is_asked_to_cache_the_instructions(studio, model, monkeypatch):
    call = {"type": "tool_use", "id": "t", "name": "final_result", "input": COMMANDS}
    answer = {"type": "message", "role": "assistant", "content": [call], "stop_reason": "tool_use", "usage": USAGE}
    assert "cache_control" in ask_vendor("anthropic", answer, studio, model, monkeypatch)["system"][-1]


@pytest.mark.slow
def test_openai_is_asked_not_to_store_the_exchange(studio, model, monkeypatch):
    call = {"type": "function_call", "id": "t", "call_id": "t", "name": "final_result"}
    output = [call | {"arguments": json.dumps(COMMANDS)}]
    answer = {"object": "response", "created_at": 1, "status": "completed", "output": output}
    assert ask_vendor("openai", answer, studio, model, monkeypatch)["store"] is False


@pytest.mark.slow
def test_nothing_but_the_models_host_is_contacted(model, tmp_path):
    """pydantic-ai looks for updates only from a terminal, outside tests, and from its second run on."""
    home = tmp_path / "home"
    environment = {"HOME": str(home), "SAYSO_MODEL": "openai:scripted", "SAYSO_MODEL_URL": model.url}
    command = [sys.executable, "-c", WATCHED, str(write_business(tmp_path / "studio")), OBSCURE]
    ours, terminal = os.openpty()
    runs = [subprocess.check_output(command, env=environment, stderr=terminal, text=True) for _ in range(2)]
    os.close(ours)
    os.close(terminal)
    assert runs == ["1 127.0.0.1\n"] * 2
    assert not home.exists()


def test_translating_asks_a_local_model_for_json_and_offers_it_no_tools(model, tmp_path, monkeypatch):
    monkeypatch.setenv("SAYSO_MODEL", "openai:scripted")
    monkeypatch.setenv("SAYSO_MODEL_URL", model.url)
    folder = write_business(tmp_path / "studio")
    (folder / "procedures").mkdir()
    (folder / "procedures/greet.md").write_text("# Greet\nBe nice to them.")
    proposals = {"dimensions": [{"id": "PARCEL", "description": "A box.", "aliases": []}]}
    model.answers.extend(completion(json.dumps(one)) for one in (proposals, {"steps": ['Say "Hi"'], "left_out": []}))
    told = CliRunner().invoke(app, ["translate", str(folder), "--data", str(tmp_path / "data")]).output
    gc.enable()
    assert "rules made every call" not in told and '1. Say "Hi"' in told
    assert [sent["response_format"]["type"] for sent in model.requests] == ["json_schema"] * 2
    assert not any({"tools", "store"} & sent.keys() for sent in model.requests)
