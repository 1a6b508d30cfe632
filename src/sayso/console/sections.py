"""The console's sections, and the scopes that open them."""

from dataclasses import dataclass

from sayso.business.settings import Settings
from sayso.diary.rules import READ_BOOKINGS, Rules

TRACES = "traces:read"


@dataclass(frozen=True, slots=True)
class Section:
    path: str
    title: str
    scopes: tuple[str, ...]
    icon: str
    """An SVG path, on a square of 24."""


SECTIONS = (
    Section("assistant", "Assistant", (), "M4 20V8a4 4 0 0 1 4-4h8a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4H8zM9 9h6M9 12.500h4"),
    Section("diary", "Diary", (READ_BOOKINGS,), "M4 6h16v14H4zM4 11h16M8 3v4M16 3v4"),
    Section("inbox", "Inbox", ("inbox",), "M3 13l3-8h12l3 8v6H3zM3 13h5l2 3h4l2-3h5"),
    Section("insights", "Insights", ("reports:read",), "M4 4v16h16M9 16v-4M14 16V7M19 16v-6"),
    Section("traces", "Traces", (TRACES,), "M3 12h4l3-7 4 14 3-7h4"),
    Section("business", "Business", (), "M9 3h6v6H9zM3 15h6v6H3zM15 15h6v6h-6zM12 9v3M6 15v-3h12v3"),
    Section("audit", "Audit", ("audit:read",), "M12 3l8 3v6c0 4-3 7-8 9-5-2-8-5-8-9V6zM9 12l2 2 4-4"),
)


def keeps_diary(settings: Settings) -> bool:
    provider = settings.provider
    return isinstance(provider, Rules) and (provider.kind == "builtin" or bool(provider.resources))
