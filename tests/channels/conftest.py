import json
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest

from sayso.runtime.harness import Harness
from tests.channels.switchboard import SMS, WHATSAPP, Services, Switchboard

CENTRES = [f"Riverside Family Medicine Centre {side}" for side in ("North", "South")]
SETTINGS = 'name = "Riverside"\ntimezone = "UTC"\n[provider]\nkind = "builtin"\nresources = ["LOCATION"]\n'


def outcome(id, type, label, endpoint, *fields, **more):
    typed = [field if isinstance(field, dict) else {"key": field, "type": "dimension"} for field in fields]
    return {"id": id, "type": type, "label": label, "endpoint": endpoint, "fields": typed, **more}


NAME, PHONE = {"key": "name", "type": "text"}, {"key": "phone", "type": "phone", "required": False}
DAY, MOVED = (
    {"key": "day", "type": "date", "required": False},
    {"key": "BOOKING", "type": "dimension", "required": False},
)
SCHEMA = {
    "dimensions": [
        {"id": "LOCATION", "label": "branch", "fields": [NAME]},
        {"id": "MEMBER", "scopes": ["members"], "fields": [NAME, PHONE]},
    ],
    "outcomes": [
        outcome("SLOTS", "list", "See free times", "list_slots", "LOCATION", DAY, MOVED, produces=["SLOT"]),
        outcome("MINE", "list", "See my bookings", "list_bookings", produces=["BOOKING"]),
        outcome("BOOK", "book", "Book a visit", "create_booking", "LOCATION", "SLOT", NAME, PHONE),
        outcome("MOVE", "change", "Move a booking", "move_booking", "BOOKING", "SLOT"),
        outcome("CANCEL", "cancel", "Cancel a booking", "cancel_booking", "BOOKING"),
    ],
}
for read in SCHEMA["outcomes"][:2]:
    read["writeOperation"] = False


@pytest.fixture
def open_board(tmp_path, database):
    """Its clock starts at the real time, by which the channels date what arrives, and then moves only when told."""

    def open_board(settings=WHATSAPP + SMS):
        services, folder = cleanup.enter_context(Services()), tmp_path / "riverside"
        cleanup.callback(services.shutdown)
        folder.mkdir(exist_ok=True)
        (folder / "business.toml").write_text(SETTINGS + settings.format(api=services.url))
        (folder / "schema.json").write_text(json.dumps(SCHEMA))
        events = [{"op": "upsert", "type": "LOCATION", "id": n[-5:], "fields": {"name": n}} for n in CENTRES]
        (folder / "catalog.jsonl").write_text("\n".join(map(json.dumps, events)))
        harness = cleanup.enter_context(Harness(folder, now=datetime.now(UTC), database=database))
        board = Switchboard(harness, services)
        cleanup.callback(lambda: harness.run(board.courier.close()))
        return board

    with ExitStack() as cleanup:
        yield open_board


@pytest.fixture
def board(open_board):
    return open_board()
