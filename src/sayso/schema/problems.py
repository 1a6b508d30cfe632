"""A failed validation, told as a place and a cause."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from sayso.errors import Problem

LONGEST_QUOTATION = 60
_NAMING_KEYS = ("id", "key", "name")


def suggestion(word: str, known: Iterable[str]) -> str:
    by_lower = {name.lower(): name for name in known}
    close = get_close_matches(word.lower(), by_lower, n=1)
    return f'; did you mean "{by_lower[close[0]]}"?' if close else ""


def explain(error: ValidationError, file: str, model: type[BaseModel], data: Any = None) -> list[Problem]:
    """With the `data` that was validated, a place names list items by their ids and not by position."""
    keys = set(_keys(model))
    return [Problem(file, _place(detail["loc"], data), _cause(detail, keys)) for detail in error.errors()]


def _keys(annotation: Any, seen: frozenset[type] = frozenset()) -> Iterator[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel) and annotation not in seen:
        for name, field in annotation.model_fields.items():
            yield field.alias or name
            yield from _keys(field.annotation, seen | {annotation})
    for argument in get_args(annotation):
        yield from _keys(argument, seen)


def _place(location: tuple[int | str, ...], data: Any) -> str:
    place = ""
    for part in location:
        if isinstance(part, int):
            data = data[part] if isinstance(data, list) and part < len(data) else None
            names = [data[key] for key in _NAMING_KEYS if key in data] if isinstance(data, dict) else []
            place += f"[{_brief(str(names[0])) if names else part}]"
        else:
            data = data.get(part) if isinstance(data, dict) else None
            place += f".{_brief(part)}"
    return place.removeprefix(".")


def _cause(detail: ErrorDetails, keys: set[str]) -> str:
    message, given = detail["msg"].removeprefix("Value error, "), detail["input"]
    if detail["type"] == "extra_forbidden":
        key = _brief(str(detail["loc"][-1]))
        return f'unknown key "{key}"{suggestion(key, keys - {key})}'
    if detail["type"] == "missing":
        return "is required"
    if detail["type"] == "literal_error":
        allowed, word = detail["ctx"]["expected"], _brief(str(given))
        return f'"{word}" is not one of {allowed}{suggestion(word, allowed.split(chr(39))[1::2])}'
    quotable = isinstance(given, str | int | float) and detail["type"] not in ("json_invalid", "value_error")
    return f"{message}, not {_brief(ascii(given))}" if quotable else message


def _brief(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTATION else text[:LONGEST_QUOTATION] + "…"
