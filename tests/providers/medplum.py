"""A real FHIR server implementation, with two practitioners' Slots in it."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from urllib.request import Request, urlopen
from uuid import uuid4


@contextmanager
def running(folder):
    shutil.copytree(Path(__file__).parent / "fhir_server", folder, dirs_exist_ok=True)
    subprocess.run(
        ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"], cwd=folder, check=True
    )
    with subprocess.Popen(["node", "server.mjs"], cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.kill()


class Practice:
    def __init__(self, origin, first_slot):
        self.url = f"{origin}/t{uuid4().hex}"
        self.put("Location", "north", name="North")
        for id in ("kim", "lee"):
            self.put("Practitioner", id, name=[{"prefix": ["Dr"], "family": id.title()}])
            self.put(
                "PractitionerRole",
                id,
                practitioner={"reference": f"Practitioner/{id}"},
                location=[{"reference": "Location/north"}],
            )
            self.put("Schedule", id, actor=[{"reference": f"PractitionerRole/{id}"}])
            self.add_slots(id, first_slot, 3)

    def send(self, method, path, body=None):
        with urlopen(Request(f"{self.url}/{path}", body and json.dumps(body).encode(), method=method)) as response:
            return json.load(response)

    def put(self, kind, id, **fields):
        return self.send("PUT", f"{kind}/{id}", {"resourceType": kind, "id": id, **fields})

    def add_slots(self, who, first, count):
        for start in (first + timedelta(minutes=30 * n) for n in range(count)):
            times = {"start": start.isoformat(), "end": (start + timedelta(minutes=30)).isoformat()}
            self.put(
                "Slot", f"{who}-{start:%d-%H%M}", schedule={"reference": f"Schedule/{who}"}, status="free", **times
            )

    def all(self, search):
        return [entry["resource"] for entry in self.send("GET", search).get("entry", [])]

    def busy(self):
        return sorted(slot["id"] for slot in self.all("Slot?status=busy"))
