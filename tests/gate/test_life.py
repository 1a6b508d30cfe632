from typing import get_args

import pytest

from sayso.gate.life import MOVES, OPEN, Phase, after, fingerprint, resend_pause
from sayso.gate.showing import Showing, weigh
from sayso.operations.actor import Actor


def test_only_a_yes_releases_and_nothing_leads_back():
    into_released = {move for move, phase in MOVES.items() if phase == "released"}
    assert into_released == {("frozen", "yes"), ("released", "resend")}
    assert {phase for phase, _ in MOVES} == {"frozen", *OPEN}
    assert set(MOVES.values()) == set(get_args(Phase)) - {"frozen"}
    with pytest.raises(RuntimeError):
        after("unknown", "resend")


def test_only_a_recent_idempotent_write_is_sent_again_and_only_a_few_times():
    assert [resend_pause(True, sends, 0) is not None for sends in range(1, 7)] == [True] * 4 + [False] * 2
    assert resend_pause(False, 1, 0) is resend_pause(True, 1, 7200) is None


def test_a_fingerprint_ignores_order_and_scopes_but_not_who_asks():
    same = fingerprint("b", Actor("staff", "x"), "O", {"a": 1, "b": 2})
    assert same == fingerprint("b", Actor("staff", "x", frozenset({"*"})), "O", {"b": 2, "a": 1})
    assert same != fingerprint("b", Actor("customer", "x"), "O", {"a": 1, "b": 2})


@pytest.mark.parametrize(
    ("showing", "sent_at", "arrived_at", "weight"),
    [
        (Showing(10, 11), 10, 11, "counts"),
        (Showing(10, 11), 9, 20, "unseen"),
        (Showing(10, 11), 10, 10.9, "unseen"),
        (Showing(10, None), 20, 20, "unseen"),
        (Showing(10, 11, answers_a_yes=True), 12, 12.9, "repeat"),
        (Showing(10, 11, answers_a_yes=True), 13, 13, "counts"),
    ],
)
def test_words_count_only_for_a_summary_that_can_have_been_seen(showing, sent_at, arrived_at, weight):
    assert weigh(showing, sent_at, arrived_at) == weight
