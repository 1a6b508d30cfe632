"""What the benchmarks share: a business, its own system on loopback, and a customer. Linux only."""

import json
import os
import re
import socket
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from pathlib import Path
from threading import Thread, local
from uuid import uuid4

from tests.serving import KEY

DAY = (datetime.now(UTC) + timedelta(days=9)).date()
HOURS = (9, 11, 14)
_GIVEN = """Adele Bruno Carmen Dario Esther Felix Greta Hugo Imani Jonah Keiko Lionel Marta Nestor Odile Pablo Quentin
Rosa Stefan Talia Umar Vera Walter Ximena Yusuf Zelda Anders Bianca Cyrus Delia Emeka Fiona Gustav Hana Idris Jolene"""
_SYLLABLES = (
    "Ash Bal Bren Cor Dun Eck Fal Gar Hol Ing Jor Kel Lor Mun Nor Ost Pell Quin Rad Sten Thor Ulm Var Wen Zan",
    "a e i o u am ar el en et ik im is ob od om op ot ub ul um ut av ev ax ez af ef ig og",
    "by dal feld gren holm ini kov lund mark nen oglu quez ridge ssen tti vich worth zaki berg ley",
)
GIVEN, SURNAMES = _GIVEN.split(), ["".join(parts) for parts in product(*map(str.split, _SYLLABLES))]
NAMED = [{"key": "name", "type": "text"}]
SCHEMA = {
    "dimensions": [
        {"id": "LOCATION", "fields": [*NAMED, {"key": "city", "type": "enum"}]},
        {"id": "STAFF", "fields": NAMED},
    ],
    "relationships": [{"from": "STAFF", "to": "LOCATION", "name": "works_at", "inverse": "staffed_by"}],
    "outcomes": [
        {
            "id": "LIST_SLOTS",
            "fields": [{"key": "STAFF", "type": "dimension"}],
            "endpoint": "list_slots",
            "produces": ["SLOT"],
            "writeOperation": False,
        },
        {
            "id": "BOOK",
            "type": "book",
            "fields": [{"key": "SLOT", "type": "dimension"}, *NAMED],
            "endpoint": "create_booking",
        },
    ],
}
_connections = local()


def entity(kind, id, name, **fields):
    return {"op": "upsert", "type": kind, "id": id, "fields": {"name": name, **fields}}


def link(name, *members):
    return {"op": "upsert", "relation": name, "participants": [{"type": m["type"], "id": m["id"]} for m in members]}


def name_of(thing):
    return thing["fields"]["name"]


def when(hour):
    return f"{DAY:%B} {DAY.day} at {hour % 12}:00 {'AM' if hour < 12 else 'PM'}"


def write_business(folder, catalog, settings, schema=SCHEMA):
    """`settings` follows the [provider] heading."""
    folder.mkdir(parents=True)
    (folder / "schema.json").write_text(json.dumps(schema))
    with (folder / "catalog.jsonl").open("w") as lines:
        lines.writelines(json.dumps(event) + "\n" for event in catalog)
    (folder / "business.toml").write_text(f'name = "{folder.name}"\ntimezone = "UTC"\n[provider]\n{settings}\n')
    return folder


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def usage(server):
    """Its CPU seconds so far, and the most memory that it has held, in MB."""
    process = Path(f"/proc/{server.process.pid}")
    ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
    peak = re.search(r"VmHWM:\s+(\d+)", (process / "status").read_text())[1]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(peak) / 1024


def table(*rows):
    for label, *cells in rows:
        print(
            f"{label:52}",
            *(f"{cell:>12,.2f}" if isinstance(cell, float) else f"{cell:>12}" for cell in cells),
            flush=True,
        )


class OwnSystem(ThreadingHTTPServer):
    """It offers three times with anyone, takes every booking, and keeps a ledger of (customer, parameters)."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.ledger = f"http://127.0.0.1:{self.server_port}", []
        self.settings = f'kind = "http"\nurl = "{self.url}"\n'
        Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, path, body, key):
        """A status and a body, or None to hang up."""
        if path == "/create_booking":
            self.ledger.append((body["actor"]["id"], body["parameters"]))
            return 200, {"status": "succeeded", "data": {}}
        starts = {f"{body['parameters']['STAFF']}-{hour}": f"{DAY}T{hour:02}:00:00+00:00" for hour in HOURS}
        slots = [{"type": "SLOT", "id": id, "fields": {"start": start}} for id, start in starts.items()]
        return 200, {"status": "succeeded", "data": {"entities": slots}}


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def handle(self):
        with suppress(ConnectionError, json.JSONDecodeError):  # a server that is killed hangs up
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not (answer := self.server.answer(self.path, body, self.headers.get("Idempotency-Key"))):
            self.close_connection = True
            return
        content = json.dumps(answer[1])
        head = f"HTTP/1.1 {answer[0]} -\r\nContent-Type: application/json\r\nContent-Length: {len(content)}"
        self.wfile.write(f"{head}\r\n\r\n{content}".encode())


def post(server, path, body, headers=None):
    """The status and the answer, over a connection that this thread keeps open."""
    connection, used = vars(_connections).pop(str(server.port), (None, 0))
    if time.monotonic() - used > 2:  # servers drop idle connections
        connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    headers = {"Authorization": f"Bearer {KEY}", "Content-Type": "application/json", **(headers or {})}
    connection.request("POST", path, json.dumps(body).encode(), headers)
    response = connection.getresponse()
    content = response.read()
    vars(_connections)[str(server.port)] = connection, time.monotonic()
    return response.status, json.loads(content or "null")


class Chat:
    """One customer's conversation, with the milliseconds that each turn took."""

    def __init__(self, server, business):
        self.server, self.id, self.ms, self.reply = server, uuid4().hex, [], {}
        self.path = f"/v1/businesses/{business}/conversations/{self.id}/messages"

    def deliver(self, message):
        status, reply = post(self.server, self.path, message)
        assert status == 200, reply
        return reply

    def send(self, **content):
        began = time.perf_counter()
        self.reply = self.deliver({"id": uuid4().hex, **content})
        self.ms.append(1000 * (time.perf_counter() - began))
        return self.reply

    def reach_summary(self, opening, wanted, words):
        """Taps an option whose value is `wanted`, or else types the `words` for what is asked. None: gave up."""
        reply = self.send(text=opening)
        for _ in range(12):
            if reply["pending"]:
                break
            options, asked = reply["options"], reply["asking"] or ""
            moves = [
                *({"choice": option["id"]} for option in options if option["value"] in wanted),
                *({"text": words[key]} for key in (asked, asked.partition(".")[0]) if key in words),
                *({"choice": option["id"]} for option in options if option["value"] == "yes"),
            ]
            if not moves:
                break
            reply = self.send(**moves[0])
        return reply["pending"]

    def statuses(self):
        return [result["status"] for result in self.reply["results"] if result["outcome"] == "BOOK"]
