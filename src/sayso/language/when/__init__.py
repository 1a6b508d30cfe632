"""Dates, times and periods as people type them."""

from sayso.language.when.reader import find_whens, read_when
from sayso.language.when.value import Calendar, Mention, When
from sayso.language.when.wire import Doubt, to_wire

__all__ = ["Calendar", "Doubt", "Mention", "When", "find_whens", "read_when", "to_wire"]
