import json
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.runtime.support import BOOKING, NOW, slots, write_business
from tests.serving import KEY, SAYSO, Served, eventually

STUDIO = "/v1/businesses/studio"


class System(BaseHTTPRequestHandler):
    """A write by a customer called `lost…` is dropped unanswered; one by `held…` waits to be let go."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        data = {"entities": slots("s1")} if self.path == "/list_slots" else {}
        if not data:
            self.server.writes.append((body, self.headers["Idempotency-Key"]))
            if body["actor"]["id"].startswith("lost"):
                return
            if body["actor"]["id"].startswith("held"):
                self.server.let_go.wait(30)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"status": "succeeded", "data": data}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    with ThreadingHTTPServer(("127.0.0.1", 0), System) as system:
        system.writes, system.let_go = [], threading.Event()
        system.folder = write_business(
            tmp_path_factory.mktemp("api") / "studio", f"http://127.0.0.1:{system.server_port}"
        )
        threading.Thread(target=system.serve_forever, daemon=True).start()
        yield system
        system.shutdown()


@pytest.fixture(scope="module")
def server(system):
    server = Served(system.folder.parent / "data", system.folder)
    yield server
    server.stop()


def say(server, conversation, id, text):
    message = {"id": id, "text": text, "sent_at": NOW.isoformat()}
    return server.api(f"{STUDIO}/conversations/{conversation}/messages", message)


def refusal(server, path, body=None, token=KEY):
    status, headers, content = server.fetch(path, body, {"Authorization": f"Bearer {token}"})
    assert headers["Content-Type"] == "application/problem+json" and json.loads(content)["status"] == status
    return status


def test_a_booking_reaches_the_provider_as_the_contract_says_and_is_traced(server, system):
    pending = say(server, "c1", "m1", BOOKING)["pending"]
    say(server, "c1", "m2", "yes")
    sent = {"business": "studio", "outcome": "BOOK", "parameters": pending["parameters"]}
    assert (sent | {"actor": {"id": "c1", "kind": "customer"}}, pending["id"]) in system.writes
    first, second = server.api(f"{STUDIO}/conversations/c1/trace")["turns"]
    assert first["reading"]["commands"] and first["calls"][0]["parameters"] == {"STAFF": "s1"}
    assert [move["phase"] for move in first["gate"] + second["gate"]] == ["frozen", "released", "succeeded"]


def test_bad_input_is_a_problem_document_and_not_a_turn(server):
    path = f"{STUDIO}/conversations/c2/messages"
    bodies = [b"{", b"[]", b'{"id": "m"}', b'{"id": "m", "text": "a", "choice": "b"}', b'{"id": "m", "txet": "a"}']
    bodies += [b'{"id": "m", "text": "\\u0000"}', b'{"id": "m", "text": "\\ud83d"}', b'{"id": ' + b"[" * 9000]
    bodies += [b'{"id": "m", "text": "a", "sent_at": "0001-01-01T00:00:00+10:00"}', b" " * 70_000]
    bodies += [b'{"id": "m", "choice": null}']
    assert {refusal(server, path, body) for body in bodies} == {400, 413, 422}
    good = b'{"id": "m", "text": "hello"}'
    assert refusal(server, path, good, "wrong") == 401
    assert refusal(server, path.replace("c2", "c%00"), good) == refusal(server, path.replace("c2", "c%00")) == 422
    assert refusal(server, path.replace("studio", "nobody"), good) == refusal(server, path) == 404
    assert refusal(server, f"{STUDIO}/inbox/{10**30}/take", b"") == 422


def test_events_are_all_or_nothing_and_a_lost_tie_is_reported(server):
    path = f"{STUDIO}/catalog/events"
    event = {"op": "upsert", "type": "STAFF", "id": "s5", "version": 0, "fields": {"name": "Zed"}}
    assert refusal(server, path, json.dumps([event, {"op": "explode"}]).encode()) == 422
    loser = event | {"fields": {"name": "Abe"}}
    assert server.api(path, [loser])["ties"] == []
    assert server.api(path, [event])["ties"] == [loser]


def test_staff_settle_and_reply_through_the_inbox_with_the_scope_and_no_further(server):
    say(server, "lost1", "m1", BOOKING)
    assert say(server, "lost1", "m2", "yes")["next_action"] == "wait_for_human"
    token = server.sayso("user", "add", "ada", "--business", "studio", "--scope", "inbox")
    (item,) = server.api(f"{STUDIO}/inbox", token=token)["items"]
    path, messages = f"{STUDIO}/inbox/{item['id']}", f"{STUDIO}/conversations/lost1/messages"
    seen = server.api(messages, token=token)["items"][-1]["id"]
    assert refusal(server, f"{path}/settle", b"", token) == 422
    assert server.api(f"{path}/take", {}, token)["taken_by"] == "ada"
    server.api(f"{path}/reply", {"text": "Checking."}, token)
    assert not server.api(f"{path}/settle", {"status": "succeeded"}, token)["open"]
    server.api(f"{path}/hand-back", {}, token)
    assert [said["role"] for said in server.api(f"{messages}?after={seen}")["items"]] == ["staff", *["assistant"] * 2]
    assert refusal(server, f"{STUDIO}/conversations/lost1/trace", token=token) == 404
    assert refusal(server, f"{STUDIO}/catalog/events", b"[]", token) == 403
    server.sayso("user", "revoke", "ada", "--business", "studio", "--scope", "inbox")
    assert refusal(server, f"{STUDIO}/inbox", token=token) == 403


def test_openapi_describes_the_message_route(server):
    document = json.loads(server.fetch("/openapi.json")[2])
    route = document["paths"]["/v1/businesses/{business}/conversations/{conversation}/messages"]["post"]
    assert "sent_at" in route["requestBody"]["content"]["application/json"]["schema"]["properties"]
    assert route["security"] and set(route["responses"]) == {"200", "4XX"}


@pytest.mark.slow
@pytest.mark.parametrize("workers", ["1", "2"])
def test_a_server_that_is_told_to_stop_first_finishes_its_writes(tmp_path, system, workers):
    server, name = Served(tmp_path, system.folder, "--workers", workers), f"held{workers}"
    try:
        system.let_go.clear()
        say(server, name, "m1", BOOKING)
        with ThreadPoolExecutor(1) as pool:
            reply = pool.submit(say, server, name, "m2", "yes")
            eventually(lambda: any(body["actor"]["id"] == name for body, _ in system.writes))
            server.process.send_signal(signal.SIGTERM)
            threading.Timer(1, system.let_go.set).start()
            assert reply.result()["results"][0]["status"] == "succeeded"
    finally:
        server.process.terminate()
        server.process.wait(40)


@pytest.mark.slow
def test_turns_go_on_while_redis_is_down(tmp_path, system):
    with ThreadingHTTPServer(("127.0.0.1", 0), System) as mute:  # it never answers
        server = Served(tmp_path, system.folder)
        server.stop()
        server.environment["SAYSO_REDIS_URL"] = f"redis://127.0.0.1:{mute.server_port}"
        server.start()
        try:
            say(server, "c3", "m1", BOOKING)
            assert say(server, "c3", "m2", "yes")["results"][0]["status"] == "succeeded"
        finally:
            server.stop()


@pytest.mark.slow
def test_commands_end_with_a_cause_and_no_traceback(tmp_path, server, system):
    for arguments, cause in [
        (["serve", system.folder, "--port", server.port], "Cannot listen"),
        (["serve", system.folder, system.folder, "--port", 0], "Two folders"),
        (["serve", tmp_path, "--port", 0], "business.toml"),
        (["check", tmp_path / "missing"], "is not a folder"),
        (["user", "revoke", "nobody", "--business", "studio"], "no user"),
    ]:
        done = subprocess.run([*SAYSO, *map(str, arguments)], capture_output=True, text=True, cwd=tmp_path)
        assert done.returncode == 1 and cause in done.stderr and "Traceback" not in done.stderr
