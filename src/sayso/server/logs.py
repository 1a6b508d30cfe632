"""Logs as one JSON object a line. An exception's own words may quote a person, so only its type and place are given."""

import json
import logging
import re
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from sayso.errors import FileError, SaysoError
from sayso.providers.port import NoAnswer, TurnedAway

LEVELS = ("error", "warning", "info", "debug")
_CONTACT = re.compile(r"[^\s@]+@[^\s@]+\.\w+|\+\d[\d ().\-]{5,}\d|\b\d{7,}\b|\(?\d{3}\)?[ .\-]\d{3}[ .\-]\d{4}")
_QUOTING = re.compile(r"""[\n(\[{<'"].*""", re.DOTALL)


class JsonLines(logging.Formatter):
    def __init__(self, revealing: bool) -> None:
        super().__init__()
        self._revealing = revealing

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage() if self._revealing else _discreet(record),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[1]:
            line["errors"] = [self._described(error) for error in _chain(record.exc_info[1])]
        return json.dumps(line, default=str)

    def _described(self, error: BaseException) -> dict[str, Any]:
        frames = traceback.walk_tb(error.__traceback__)
        at = [f"{frame.f_code.co_filename}:{line} {frame.f_code.co_name}" for frame, line in frames]
        return {"type": type(error).__name__, "at": at} | ({"message": str(error)} if self._revealing else {})


def start_logging(level: str) -> None:
    """Libraries are heard from warnings up. `debug` keeps nothing back, and so may hold personal data."""
    if (level := level.lower()) not in LEVELS:
        raise SaysoError(f"SAYSO_LOG_LEVEL is one of {', '.join(LEVELS)}.")
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines(revealing=level == "debug"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("sayso").setLevel(level.upper())
    logging.captureWarnings(True)


def _discreet(record: logging.LogRecord) -> str:
    """Sayso's own messages are written to hold no one's words. Of anyone else's, the values are left out."""
    if record.name.startswith("sayso.") and isinstance(record.args, tuple):
        return str(record.msg) % tuple(map(_harmless, record.args)) if record.args else str(record.msg)
    return _CONTACT.sub("…", _QUOTING.sub("…", record.msg if isinstance(record.msg, str) else ""))


def _harmless(value: object) -> object:
    if isinstance(value, Exception) and not isinstance(value, FileError | NoAnswer | TurnedAway):
        return type(value).__name__
    return _CONTACT.sub("…", value) if isinstance(value, str) else value


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__
