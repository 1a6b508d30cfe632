"""How fast visitors may call. Each process counts for itself."""

from collections import Counter
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network
from time import monotonic

# A minute's worth. Many people may share an address, and anyone can begin a new session.
MESSAGES_OF_A_SESSION, MESSAGES_OF_AN_ADDRESS, CALLS_OF_AN_ADDRESS = 30, 120, 1200


class Limits:
    def __init__(self) -> None:
        self._minute, self._counts = 0, Counter[tuple[str, str]]()

    def allow_call(self, address: str) -> bool:
        return self._allow("calls", _network(address), CALLS_OF_AN_ADDRESS)

    def allow_message(self, address: str, session: str) -> bool:
        within = self._allow("session", session, MESSAGES_OF_A_SESSION)
        return within and self._allow("messages", _network(address), MESSAGES_OF_AN_ADDRESS)

    def _allow(self, what: str, whose: str, most: int) -> bool:
        if (minute := int(monotonic() // 60)) != self._minute:
            self._minute, self._counts = minute, Counter()
        self._counts[what, whose] += 1
        return self._counts[what, whose] <= most


def _network(address: str) -> str:
    """One IPv6 subscriber has a whole /64."""
    with suppress(ValueError):
        parsed = IPv6Address(address)
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address
