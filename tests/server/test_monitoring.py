import json
import logging
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from prometheus_client.parser import text_string_to_metric_families

from sayso.server.logs import JsonLines
from tests.serving import KEY, Served, copy_example, eventually

TROUBLE = """
import pathlib, time
del endpoints.functions["check_stock"]

@endpoints.remote("check_stock")
def check_stock(request: Shelf, call: sayso.Call) -> sayso.Answer:
    if "slow" in call.actor.id:
        (call.business.folder / "begun").touch()
        time.sleep(1)
        return sayso.succeeded(in_stock=True)
    try:
        raise KeyError(call.actor.id)
    except KeyError as error:
        raise ValueError(f"no account for {call.actor.id}") from error
"""
IN_STOCK = {"id": "m1", "text": "is the house blend in stock at the roastery"}
SHOP = "/v1/businesses/shop/conversations"


@contextmanager
def shop(tmp_path, **options):
    folder = copy_example("shop", tmp_path)
    with (folder / "provider.py").open("a") as code, (tmp_path / "log").open("w") as log:
        print(TROUBLE, file=code, flush=True)
        server = Served(tmp_path / "data", folder, log=log, **options)
    try:
        yield server
    finally:
        server.process.terminate()
        server.process.wait(60)


def total(server, name, **labels):
    text = server.fetch("/metrics", headers={"Authorization": f"Bearer {KEY}"})[2].decode()
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    assert "lena" not in text.lower()
    return sum(sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items())


def test_a_server_is_watched_without_anyones_words_and_ends_its_turns_before_it_stops(tmp_path):
    with shop(tmp_path, settings={"SAYSO_LOG_LEVEL": "info"}) as server, ThreadPoolExecutor(1) as pool:
        assert (server.fetch("/readyz")[0], server.fetch("/metrics")[0]) == (200, 401)
        for _ in range(2):
            server.api(f"{SHOP}/Lena%20Fox/messages", IN_STOCK)
        server.api(f"{SHOP}/sms:+14155550100/messages", {"id": "m", "text": "I'm Lena Fox. Can I talk to a person?"})
        server.api(f"{SHOP}/Lena%20Fox/trace?who=Lena")
        assert server.fetch("/Lena")[0] == 404
        assert total(server, "sayso_turns_total", business="shop") == 2
        assert total(server, "sayso_result_seconds_count", status="failed") == 1
        assert total(server, "sayso_inbox_items", kind="handoff") == total(server, "sayso_logged_total") == 1
        route = "/v1/businesses/{business}/conversations/{conversation}/"
        assert total(server, "sayso_request_seconds_count", route=route + "messages") == 3
        assert total(server, "sayso_request_seconds_count", route=route + "trace") == 1

        under_way = pool.submit(server.api, f"{SHOP}/slow/messages", IN_STOCK)
        eventually((tmp_path / "shop/begun").exists)
        server.process.send_signal(signal.SIGTERM)
        assert under_way.result()["results"][0]["status"] == "succeeded"
        assert server.process.wait(30) == 0
    lines = (tmp_path / "log").read_text().splitlines()
    (failure,) = [line for line in map(json.loads, lines) if line["level"] == "error"]
    assert [error["type"] for error in failure["errors"]] == ["ValueError", "KeyError"]
    assert failure["errors"][0]["at"][-1].endswith(" check_stock")
    assert not any("Lena" in line or "5550100" in line for line in lines)


@pytest.mark.slow
def test_any_worker_reports_the_turns_of_all(tmp_path):
    with shop(tmp_path, flags=["--workers", "2"], settings={"SAYSO_LOG_LEVEL": "info"}) as server:
        sent = []

        def both_have_worked():
            with ThreadPoolExecutor(8) as pool:
                paths = [f"{SHOP}/c{len(sent) + number}/messages" for number in range(8)]
                sent.extend(pool.map(lambda path: server.api(path, {"id": "m", "text": "hello"}), paths))
            lines = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines() if "POST" in line]
            return len({line["pid"] for line in lines}) == 2

        eventually(both_have_worked, 90)
        assert [total(server, "sayso_turns_total") for _ in range(6)] == [len(sent)] * 6
    assert server.process.returncode == 0


@pytest.mark.parametrize(
    ("logger", "message", "values"),
    [
        ("asyncio", "Task exception was never retrieved\nfuture: <Task exception=ValueError('Lena')>", ()),
        ("asyncio", "Exception in callback send('Lena')", ()),
        ("aiohttp.client", "Bad answer %s", ("Lena",)),
        ("sayso_business_1.provider", "booked for %s", ("Lena",)),
        ("sayso.channels", "%s and %r", ("to +1 415 555 0100 or lena@example.com", ValueError("Lena"))),
    ],
)
def test_what_libraries_and_services_quote_is_left_out_of_the_log(logger, message, values):
    record = logging.LogRecord(logger, logging.ERROR, "", 0, message, values, None)
    logged = json.loads(JsonLines(revealing=False).format(record))["message"]
    assert logged and "lena" not in logged.lower() and "555" not in logged
    assert "lena" in JsonLines(revealing=True).format(record).lower()
