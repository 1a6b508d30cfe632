"""A small business, and a Chat Completions server on loopback that answers from a script."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.runtime.support import CATALOG, NAME, SCHEMA, SETTINGS

ALWAYS, STAFF_TOO = '[model]\nreads = "always"\n', '[model]\nreads = "always"\nscoped_speakers = true\n'
OBSCURE = "My cousin mentioned that thing from before, could we perhaps sort it out somehow?"
SILENCE = object()


def outcome(id, label, *fields, **more):
    return {"id": id, "endpoint": id, "label": label, "fields": fields} | more


PARCEL = {"key": "PARCEL", "type": "dimension"}
DIMENSIONS = [
    {"id": "PARCEL", "fields": [NAME]},
    {"id": "FILE", "scopes": ["members:read"], "fields": [NAME, {"key": "injuries", "type": "text"}]},
]
OUTCOMES = [
    outcome(
        "HIRE",
        "Hire the hall",
        {"key": "guests", "type": "integer"},
        {"key": "code", "label": "door code", "type": "text", "private": True},
        {"key": "occasion", "type": "text", "required": False},
    ),
    outcome(
        "JOIN",
        "Join the club",
        {"key": "born", "label": "date of birth", "type": "date", "max": "today"},
        {"key": "injuries", "label": "injury note", "type": "text"},
    ),
    outcome("TRACK", "Track a parcel", PARCEL, writeOperation=False, examples=["Is my parcel held up?"]),
    outcome("DUTY", "Show the duty owed", PARCEL, writeOperation=False),
]
ENTITIES = [("PARCEL", "Oslo"), ("PARCEL", "Lima"), ("MEMBER", "Will Brown")]


def write_business(folder, settings="", entities=()):
    folder.mkdir()
    schema = {"dimensions": SCHEMA["dimensions"] + DIMENSIONS, "outcomes": SCHEMA["outcomes"] + OUTCOMES}
    more = [{"op": "upsert", "type": type, "id": n, "fields": {"name": n}} for type, n in (*ENTITIES, *entities)]
    (folder / "business.toml").write_text(SETTINGS.format(url="http://127.0.0.1:1") + settings, encoding="utf-8")
    (folder / "schema.json").write_text(json.dumps(schema))
    (folder / "catalog.jsonl").write_text("\n".join(map(json.dumps, CATALOG + more)))
    return folder


def said(kind, name="", quote="", english=""):
    return {"kind": kind, "name": name, "quote": quote, "english": english}


def completion(content):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content}}
    usage = {"prompt_tokens": 700, "completion_tokens": 30, "total_tokens": 730}
    body = {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], "usage": usage}
    return 200, json.dumps(body)


class Scripted(ThreadingHTTPServer):
    """Each of `answers` is a status and a body, or SILENCE. When they run out it finds no commands."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/v1"
        self.answers, self.requests, self.closing = deque(), [], threading.Event()

    def will_read(self, *commands):
        self.answers.append(completion(json.dumps({"commands": commands})))

    @property
    def heard(self):
        """The person's words in the last request."""
        return self.requests[-1]["messages"][-1]["content"].partition("Message: ")[2]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        answer = self.server.answers.popleft() if self.server.answers else completion('{"commands": []}')
        if answer is SILENCE:
            self.server.closing.wait()
            return
        self.send_response(answer[0])
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(answer[1].encode())

    def log_message(self, *_):
        pass
