import json
import re
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from sayso.business.folder import example_names, load_business
from sayso.dialogue.listening import Verdict
from sayso.evaluation.loading import load_scripts, script_files
from sayso.evaluation.running import run_script
from sayso.evaluation.stage import Theatre
from sayso.evaluation.verdicts import Run
from sayso.language.reading import Reading
from sayso.runtime.understanding import Understanding

ASK = "haircut with Priya tomorrow at 10am. I'm Lena Fox, 212 555 0142"
BOOK = f"""
Books:
  - {ASK}
  - say: yes
    writes: BOOK
"""
STUB = """
before:
  - stub: {LIST_SLOTS: {entities: [{type: SLOT, id: t1, fields: {start: 2027-03-09T10:00:00}}]}}
"""


def test_the_manuals_scripts_pass(example):
    salon = example("salon")
    manual = (Path(__file__).parents[2] / "docs/testing.md").read_text()
    assert list(salon.test(re.findall(r"```yaml\n(.*?)```", manual, re.S)[0]).values()) == [None, None]
    assert (salon.result.exit_code, salon.result.output.splitlines()[-1]) == (0, "2 passed, 0 failed")


def test_each_script_has_a_fresh_store_and_wording_does_not_count(example):
    salon = example("salon")
    salon.replace("business.toml", "[provider]", '[templates]\nreceipt_succeeded_book = "Grand."\n[provider]')
    assert salon.test(BOOK + BOOK.replace("Books", "Again")) == {"Books": None, "Again": None}


def test_a_misrouted_request_is_an_interpretation_failure(example):
    salon = example("salon")
    failure = salon.test("Cancels:\n  - hello\n  - say: I'd like a haircut\n    intent: CANCEL\n  - bye")["Cancels"]
    assert (failure["kind"], failure["check"]) == ("interpretation", "intent")
    assert failure["place"].endswith("scripts.yaml:3")
    assert [turn["said"] for turn in failure["conversation"]] == ["hello", "I'd like a haircut"]
    assert failure["trace"]["reading"]["commands"][0]["outcome"] == "BOOK"
    assert salon.run["totals"] == {"passed": 0, "interpretation": 1, "engineering": 0}
    assert salon.result.exit_code == 1


def test_a_misread_value_is_an_interpretation_failure_wherever_it_shows(example):
    failures = example("salon").test(f"""
        At once: [{{say: "{ASK}", entities: {{SLOT: 2027-03-09 11:00}}}}]
        In the write: ["{ASK}", {{tap: yes, writes: {{BOOK: {{name: Lena Foxe}}}}}}]
        In the record: ["{ASK}", {{tap: yes, records: {{bookings: {{start: 2027-03-09 11:00}}}}}}]
    """)
    assert [failure["kind"] for failure in failures.values()] == ["interpretation"] * 3


@pytest.mark.parametrize(
    ("broken", "cause"), [("1 / 0", "ZeroDivisionError"), ("return sayso.succeeded(in_stock=None)", "in_stock")]
)
def test_a_broken_adapter_is_an_engineering_failure(example, broken, cause):
    shop = example("shop")
    shop.replace("provider.py", "    product, store =", f"    {broken}\n    product, store =")
    script = "Stock: [{say: is the decaf in stock at the roastery, intent: STOCK, data: {in_stock: true}}]"
    failure = shop.test(script)["Stock"]
    assert failure["kind"] == "engineering"
    assert cause in failure["cause"]


def test_an_adapter_that_finds_no_times_is_not_blamed_on_the_reading(example):
    script = "Times: [{stub: {LIST_SLOTS: {}}, say: book an oil change tomorrow at 11, entities: {SLOT: t1}}]"
    assert example("garage").test(script)["Times"]["kind"] == "engineering"


@pytest.mark.parametrize(
    "expectation",
    [
        "category: billing", "next: none", "asking: name", "missing: phone", "ambiguities: STAFF", "options: yes",
        "offers: maybe", "withholds: no", "pending: CANCEL", "pending: null", "reads: []", "reads: LIST_SLOTS failed",
        "writes: BOOK", "denied: BOOK", "found: {SLOT: {start: 2027-03-10}}", "data: {total: 1}", "acts: greet",
        "shows: Marco Bellini", "hides: lena fox", "inbox: lead", "records: {bookings: {}}", "entities: {name: null}",
        "records: {bokings: {count: 0}}", "records: {STAFF: {name: Priya}}",
    ],
)  # fmt: skip
def test_every_expectation_can_fail(salon_theatre, expectation):
    (salon_theatre.business.folder / "tests/a.yaml").write_text(f"A:\n  - say: {ASK}\n    {expectation}")
    (script,) = load_scripts(salon_theatre.business)
    assert run_script(salon_theatre, script).failure.check == (
        "error" if "bokings" in expectation else expectation.partition(":")[0]
    )


@pytest.fixture(scope="module")
def salon_theatre(tmp_path_factory):
    folder = tmp_path_factory.mktemp("salon")
    (folder / "tests").mkdir()
    business = load_business("example:salon")
    (folder / "catalog.jsonl").write_text(business.catalog_file.read_text())
    with Theatre(replace(business, folder=folder)) as theatre:
        yield theatre


def test_a_write_without_a_yes_fails_a_script_that_never_asked(example, monkeypatch):
    monkeypatch.setattr("sayso.runtime.turn.consent_to", lambda *_: Verdict("yes"))
    failure = example("salon").test(f'Hedges: ["{ASK}", {{say: maybe, intent: BOOK}}]')["Hedges"]
    assert (failure["kind"], failure["check"]) == ("engineering", "invariant")
    assert "without a yes" in failure["cause"]


def test_scopes_roles_and_revoking_are_obeyed(example):
    salon = example("salon")
    salon.replace("schema.json", '"endpoint": "create_booking",', '"endpoint": "create_booking", "scopes": ["desk"],')
    salon.replace("business.toml", "[provider]", '[roles]\nfront = ["desk"]\n[provider]')
    failures = salon.test(f"""
        Given: [{{staff: sam, scopes: desk, say: "{ASK}"}}, {{say: yes, writes: BOOK}}]
        Revoked:
          - {{staff: rita, role: front, say: "{ASK}", next: confirm}}
          - {{revoke: desk, say: yes, denied: BOOK, writes: BOOK denied, records: {{bookings: {{count: 0}}}}}}
    """)
    assert failures == {"Given": None, "Revoked": None}


@pytest.fixture
def outside(example):
    """The salon on an http provider, and the paths that its system is called on."""
    paths = []

    class System(BaseHTTPRequestHandler):
        def do_POST(self):
            paths.append(self.path)
            self.rfile.read(int(self.headers["Content-Length"]))
            slot = {"type": "SLOT", "id": "t1", "fields": {"start": "2027-03-09T10:00:00-05:00"}}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"status": "succeeded", "data": {"entities": [slot]}}).encode())

    with HTTPServer(("127.0.0.1", 0), System) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        salon = example("salon")
        head = (salon.folder / "business.toml").read_text().partition("[provider]")[0]
        salon.write("business.toml", f'{head}[provider]\nkind = "http"\nurl = "http://127.0.0.1:{server.server_port}"')
        yield salon, paths
        server.shutdown()


def test_nothing_reaches_a_real_system_unless_that_is_asked_for(outside):
    salon, paths = outside
    assert "no stub" in salon.test(STUB + BOOK)["Books"]["cause"]
    assert salon.test(STUB + "  - stub: {BOOK: {}}\n" + BOOK) == {"Books": None}
    assert salon.test(None, "--generate")["BOOK"] is None
    assert paths == []
    assert "no stub" in salon.test(BOOK, "--live", "reads")["Books"]["cause"]
    assert paths == ["/list_slots"]
    assert salon.test(BOOK, "--live", "all") == {"Books": None}
    assert paths[-1] == "/create_booking"


def test_a_lost_answer_from_a_system_that_is_not_idempotent_goes_to_the_inbox(outside):
    script = f"""
Lost:
  - {ASK}
  - {{stub: {{BOOK: {{}}}}, fault: {{BOOK: lost}}, say: yes, writes: BOOK unknown, next: human}}
  - {{restart: true, wait: 1 hour, writes: [], inbox: unknown_write}}
"""
    assert outside[0].test(STUB + script) == {"Lost": None}


def test_runs_are_compared_and_written_as_junit(example, tmp_path):
    salon = example("salon")
    script = 'A <b>: [{say: "hi \\e", intent: %s}]\nB: [{say: hi, intent: %s}]'
    salon.test(script % ("null", "BOOK"))
    earlier = (tmp_path / "run.json").rename(tmp_path / "earlier.json")
    salon.test(script % ("BOOK", "null"), "--compare", earlier, "--junit", tmp_path / "out/junit.xml")
    assert "Newly failing: 1\n  scripts.yaml: A <b> (interpretation)" in salon.result.output
    assert "Newly passing: 1\n  scripts.yaml: B" in salon.result.output
    cases = ElementTree.parse(tmp_path / "out/junit.xml").findall("testsuite/testcase")
    kinds = {case.get("name"): [failure.get("type") for failure in case] for case in cases}
    assert kinds == {"A <b>": ["interpretation"], "B": []}


def test_repeats_give_pass_k_for_a_reader_that_varies(example):
    lapses = iter([False, True, False, False])

    class Wavering(Understanding):
        async def read(self, text, occasion):
            return Reading(text=text) if next(lapses) else await super().read(text, occasion)

    salon = example("salon")
    salon.write("tests/a.yaml", "A: [{say: I'd like a haircut, intent: BOOK}]")
    business = load_business(salon.folder)
    with Theatre(business, understanding=Wavering) as theatre:
        verdict = run_script(theatre, load_scripts(business)[0], repeats=4)
    assert verdict.failure.kind == "interpretation"
    assert Run(business="salon", model=None, verdicts=[verdict]).pass_k == {1: 0.75, 2: 0.5, 3: 0.25, 4: 0}


@pytest.mark.slow
def test_with_no_scripts_what_cannot_be_reached_is_reported(example):
    salon = example("salon")
    with (salon.folder / "catalog.jsonl").open("a") as catalog:
        catalog.write('{"op": "upsert", "type": "SERVICE", "id": "perm", "fields": {"name": "Perm", "duration": 60}}\n')
    failures = salon.test()
    assert not any(failures[name] for name in ("BOOK", "MOVE", "CANCEL", "first-color", "Priya Nair (priya-nair)"))
    assert [name for name, failure in failures.items() if failure and "(" in name] == ["Perm (perm)"]


@pytest.mark.parametrize("name", example_names())
def test_each_example_ships_scripts_that_say_who_wrote_them(name):
    business = load_business(f"example:{name}")
    assert len(load_scripts(business)) >= 15
    assert all("model-written" in file.read_text().partition("\n")[0].lower() for file in script_files(business))


def test_the_nightly_workflow_runs_every_example():
    workflow = yaml.safe_load((Path(__file__).parents[2] / ".github/workflows/nightly.yml").read_text())
    assert workflow["jobs"]["conversations"]["strategy"]["matrix"]["example"] == example_names()


def test_a_simulated_customer_gives_each_field_for_a_name_a_name(example):
    garage = example("garage")
    schema = json.loads((garage.folder / "schema.json").read_text())
    names = [{"key": key, "type": "text"} for key in ("driver_name", "owner_name")]
    schema["outcomes"] = [{"id": "LOAN", "label": "Borrow a car", "endpoint": "loan", "fields": names}]
    garage.write("schema.json", json.dumps(schema))
    garage.write(
        "business.toml", 'name = "G"\ntimezone = "UTC"\nprovider = {kind = "http", url = "http://127.0.0.1:1"}'
    )
    assert garage.test() == {"LOAN": None}
