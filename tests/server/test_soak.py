import pytest

from bench.services import are_installed
from bench.soak.audit import faults
from bench.soak.customers import Visit
from bench.soak.run import soak


@pytest.mark.slow
@pytest.mark.skipif(not are_installed(), reason="needs PostgreSQL's and Redis's programs")
def test_every_yes_writes_once_or_is_in_the_inbox_while_everything_fails():
    counts, findings = soak(bookings=300, pause_s=2, minutes=5, seed=1)
    assert findings == []
    assert counts["replica killed"] and counts["Redis killed"] and counts["PostgreSQL crashed"]


@pytest.mark.parametrize(
    ("confirmed", "written", "phases", "in_inbox"),
    [
        (True, 2, ["succeeded"], 0),
        (True, 0, ["succeeded"], 0),
        (True, 0, [], 0),
        (True, 1, ["unknown"], 0),
        (False, 1, [], 0),
    ],
)
def test_the_soak_would_notice_a_write_that_is_doubled_lost_untold_or_unasked(confirmed, written, phases, in_inbox):
    assert list(faults(Visit("b", "c", "Lena", confirmed), [{"name": "Lena"}] * written, phases, in_inbox))
