"""Turns the dialogue's acts into text."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, tzinfo
from functools import lru_cache, partial
from string import Formatter
from typing import Any, assert_never

from babel.lists import format_list
from msgspec.structs import replace

from sayso.dialogue.acts import Act, Portrait, Proposal, Receipt, Report, Row, Say, Shown, Summary, Value
from sayso.matching.words import spaced
from sayso.wording.templates import defaults
from sayso.wording.values import Phrasing

_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ENGINE_KEYS = frozenset({"entities", "events", "message", "missing", "table"})
_DETERMINERS = ("the ", "a ", "an ", "your ", "their ")
MOST_TABLE_ROWS = 30


@lru_cache(maxsize=2048)
def _parts(template: str) -> tuple[tuple[str, str | None, list[str]], ...]:
    return tuple((text, key, (manner or "").split(",")) for text, key, manner, _ in Formatter().parse(template))


def _plural(label: str) -> str:
    head, of, rest = label.partition(" of ")
    if of:
        return _plural(head) + of + rest
    if label.endswith(("staff", "people", "equipment")) or (label.endswith("s") and not label.endswith(("ss", "us"))):
        return label
    if label.endswith("y") and label[-2:-1] not in "aeou":
        return label[:-1] + "ies"
    return label + ("es" if label.endswith(("s", "x", "ch", "sh")) else "s")


def _repeats(piece: str, earlier: str) -> bool:
    """As the name or the day of something that has been given whole."""
    return earlier.startswith(f"{piece},") or f", {piece} " in earlier


def _is_a_move(proposal: Proposal) -> bool:
    return proposal.kind == "change" and any(found[0].is_free_time for found in proposal.entities.values())


class Speaker:
    def __init__(
        self,
        business: str,
        locale: str,
        zone: tzinfo,
        overrides: Mapping[str, str],
        currency: str | None = None,
        year: int = 0,
        to_staff: bool = False,
    ) -> None:
        """Dates in `year` are said without it."""
        self._to_staff = to_staff
        self._variant = lru_cache(maxsize=8)(partial(Speaker, business, locale, zone, overrides, currency))
        self._business, self._locale, self._overrides = business, locale.replace("-", "_"), overrides
        self._phrasing = Phrasing(locale, zone, currency, year, self._fill)

    def at(self, now: datetime, to_staff: bool = False) -> "Speaker":
        return self._variant(now.year, to_staff)

    def text(self, acts: Sequence[Act]) -> str:
        """Sentences run on; lists and summaries stand on lines of their own."""
        text, apart = "", False
        for piece in filter(None, map(self._act, acts)):
            text += ("\n" if apart or "\n" in piece else " ") + piece if text else piece
            apart = "\n" in piece
        return text

    def label(self, label: Say | Shown) -> str:
        text = self._act(label) if isinstance(label, Say) else self._phrasing.put(label)
        return text[:1].upper() + text[1:] if not isinstance(label, Portrait) else text

    def rows(self, proposal: Proposal) -> list[tuple[str, str]]:
        return [
            (row.label[:1].upper() + row.label[1:], "; ".join(map(self._phrasing.put, row.values)))
            for row in proposal.rows
        ]

    def summary(self, proposal: Proposal) -> str:
        rows = "\n".join(self._fill("row", label=label, values=values) for label, values in self.rows(proposal))
        return self._fill(self._specific("summary", proposal.kind), title=proposal.title, rows=rows).replace(
            "\n\n", "\n"
        )

    def _act(self, act: Act) -> str:
        match act:
            case Say(template, values):
                return self._fill(template, **values)
            case Summary(proposal):
                return self.summary(proposal)
            case Receipt():
                return self._receipt(act)
            case Report():
                return "\n".join(self._report(act))
            case _:
                assert_never(act)

    def _receipt(self, receipt: Receipt) -> str:
        proposal, result = receipt.proposal, receipt.result
        name, rows = self._specific(f"receipt_{result.status}", proposal.kind), proposal.rows
        if name == "receipt_succeeded" and name not in self._overrides and _is_a_move(proposal):
            name, rows = "receipt_moved", rows[1:]
        pieces = list(map(self._briefly, rows))
        details = ", ".join(
            piece for at, piece in enumerate(pieces) if not any(_repeats(piece, p) for p in pieces[:at])
        )
        sentences = [self._fill(name, title=proposal.title, details=details or proposal.title)]
        if result.status in ("failed", "conflict") and self._has(reason := f"failed_{result.error_code}"):
            sentences.append(self._fill(reason))
        if result.status not in ("unknown", "denied"):
            sentences.append(result.message)
        reference = result.data.get("reference")
        if reference and result.status in ("succeeded", "already_completed") and str(reference) not in result.message:
            sentences.append(self._fill("reference", reference=reference))
        return " ".join(filter(None, sentences))

    def _briefly(self, row: Row) -> str:
        """A number or a yes means nothing without its label."""
        bare = (replace(v, details=()) if isinstance(v, Portrait) and not v.start else v for v in row.values)
        text, first = "; ".join(map(self._phrasing.put, bare)), row.values[0]
        if isinstance(first, Portrait) or first.type not in ("integer", "number", "boolean") or first.currency:
            return text
        counted = row.label.removeprefix("number of ")
        return f"{text} {counted}" if counted != row.label and first.wire != 1 else f"{row.label}: {text}"

    def _report(self, report: Report) -> Iterator[str]:
        data = report.result.data
        items = [self._phrasing.put(portrait) for portrait in report.found]
        table = data.get("table")
        if (
            isinstance(table, dict)
            and isinstance(columns := table.get("columns"), list)
            and isinstance(rows := table.get("rows"), list)
        ):
            cells = (
                zip(columns[1:], row[1:], strict=False)
                for row in rows[:MOST_TABLE_ROWS]
                if isinstance(row, list) and row
            )
            heads = (row[0] for row in rows if isinstance(row, list) and row)
            items += [
                f"{head}: " + ", ".join(f"{name} {cell}" for name, cell in rest)
                for head, rest in zip(heads, cells, strict=False)
            ]
        if not report.result.message:
            items += [
                f"{spaced(key).capitalize()}: {value}"
                for key, value in data.items()
                if key not in _ENGINE_KEYS and isinstance(value, str | int | float)
            ]
        heading = ("report_of" if report.kind else "report") + ("" if items else "_empty")
        yield report.result.message or self._fill(heading, title=report.title, label=report.kind)
        yield from (self._fill("item", item=item) for item in items)

    def _has(self, name: str) -> bool:
        return name in self._overrides or name in defaults()

    def _specific(self, name: str, kind: str | None) -> str:
        """The template for this kind of outcome, unless the business has reworded only the general one."""
        specific = f"{name}_{kind}"
        return (
            specific
            if specific in self._overrides or (specific in defaults() and name not in self._overrides)
            else name
        )

    def _fill(self, name: str, /, **values: Any) -> str:
        name = f"{name}_staff" if self._to_staff and self._has(f"{name}_staff") else name
        template = self._overrides.get(name) or defaults()[name]
        values["business"] = self._business
        return "".join(
            text + (self._put(values[key], manners) if key else "") for text, key, manners in _parts(template)
        )

    def _put(self, value: Any, manners: list[str]) -> str:
        if isinstance(value, list | tuple):
            return str(
                format_list(
                    [self._put(item, manners) for item in value], "or" if "or" in manners else "standard", self._locale
                )
            )
        if (
            "words" in manners
            and isinstance(value, int)
            and value < len(_SMALL_NUMBERS)
            and self._locale.startswith("en")
        ):
            return _SMALL_NUMBERS[value]
        text = self._phrasing.put(value) if isinstance(value, Value | Portrait) else str(value)
        if "plural" in manners:
            text = _plural(text)
        if "the" in manners and not text.lower().startswith(_DETERMINERS):
            text = f"the {text}"
        if "lower" in manners:
            # An outcome's label is the customer's own words: "Move my booking".
            text = (text[:1].lower() + text[1:]).replace(" my ", " your ")
        return text[:1].upper() + text[1:] if "title" in manners else text
