"""Reads a column that describes its rows, with one type and one spelling of each value."""

import re
import unicodedata
from collections import Counter

from sayso.catalog.events import Fields
from sayso.matching.words import spaced
from sayso.onboarding.spreadsheets.cells import Custom, minutes, number, price, tick
from sayso.onboarding.spreadsheets.groups import pieces_of
from sayso.onboarding.spreadsheets.sheets import Column, Sheet
from sayso.onboarding.vocabulary import CELLS, MEANINGS, key_of, meaning_of

RESERVED = frozenset({"name", "aliases", "hours", "closed", "start", "end", "currency", "id", "buffer"})
LISTS = frozenset({"category", "specialty", "language"})
_QUALIFIED = re.compile(r"(^|_)(per|hourly|rate|from|to)(_|$)")
LONGEST_BARE_HOURS, LONGEST_CELL = 8, 2000


class Attribute:
    def __init__(self, sheet: Sheet, column: Column, meaning: str | None, key: str, custom: Custom) -> None:
        self.column, self.meaning, self.key, self._custom = column, meaning, key, custom
        self._spelling: dict[str, str] = {}
        cells = sheet.table.column(column.at)
        pieces = (piece for cell in cells for piece in pieces_of(cell)) if meaning in LISTS else cells
        for cell, _ in Counter(pieces).most_common():
            self._spelling.setdefault(_plain(cell), cell)
        self._is_number = meaning is None and all(
            re.fullmatch(r"-?(0|[1-9]\d{0,8})(\.\d\d?|\.\d{4,})?|", c) for c in cells
        )
        self._is_flag = meaning is None and column.is_ticks and not self._is_number
        bare = [float(cell.replace(",", ".")) for cell in column.sample if re.fullmatch(r"\d*[.,]?\d+", cell)]
        unit = re.search(r"\b(?:(hours?|hrs?|h)|mins?|minutes)\b", spaced(column.heading))
        self.assumes_hours = meaning == "duration" and not unit and 0 < max(bare, default=0) <= LONGEST_BARE_HOURS
        self._bare_hours = self.assumes_hours or bool(unit and unit[1])

    def read(self, cell: str) -> Fields:
        """ValueError says what is wrong with the cell."""
        if not cell or cell.lower() in CELLS["nothing"]:
            return {}
        if len(cell) > LONGEST_CELL:
            raise ValueError(f"is over {LONGEST_CELL:,} characters long")
        if re.fullmatch(r"#[A-Z/0]+[!?]|\d(\.\d+)?E\+\d+", cell):
            raise ValueError("was spoilt by the spreadsheet; type it again")
        if self.meaning == "price":
            if cell.isdigit() and re.search(r"\b(cents|pence)\b", spaced(self.column.heading)):
                cell = f"{int(cell[:15]) / 100:.2f}"
            return price(cell, self._custom, self.key)
        return {self.key: self._value(cell)}

    def _value(self, cell: str) -> object:
        if self.meaning == "duration":
            return minutes(cell, self._bare_hours)
        if self.meaning in ("capacity", "seats"):
            found = re.fullmatch(r"(?:max\.? |up to )?([1-9]\d{0,5})(?:\.0+)?(?: [a-z]+)?", cell.lower())
            if not found:
                raise ValueError("is not a number of places")
            return int(found[1])
        if self._is_number:
            return number(cell, self._custom)
        if self._is_flag:
            return bool(tick(cell))
        if self.meaning in LISTS and (values := [self._spelling[_plain(piece)] for piece in pieces_of(cell)]):
            return values if len(values) > 1 else values[0]
        return self._spelling.get(_plain(cell), cell)


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).casefold().rstrip(".")


def attributes(sheet: Sheet, columns: list[tuple[Column, str | None]], custom: Custom) -> list[Attribute]:
    """Of several columns with one meaning, the plainest has it as its key. The others' keys are their headings."""
    keys: dict[int, str] = {}
    prices = [spaced(column.heading) for column, meaning in columns if meaning == "price"]
    for column, meaning in sorted(columns, key=lambda pair: len(spaced(pair[0].heading).split())):
        key = key_of(column.heading) or f"notes_{column.at + 1}"
        if meaning == "price" and not meaning_of(column.heading) and any(map(meaning_of, prices)):
            key = f"internal_{key}"  # an amount under an unfamiliar heading, beside the price, may be anything
        elif meaning == "price" and key.startswith("cost") and any("cost" not in other for other in prices):
            key = f"internal_{key}"  # beside a price, a cost is the business's own
        elif meaning == "price" and (_QUALIFIED.search(key) or (len(prices) > 1 and "price" not in prices)):
            key = key if meaning_of(key) == "price" and key[0].isalpha() else f"price_{key}"
        elif meaning in MEANINGS["keys"] and meaning not in keys.values():
            key = str(meaning)
        elif key in RESERVED or key in keys.values() or not key[0].isalpha():
            key = f"{meaning if meaning in MEANINGS['keys'] else 'notes'}_{column.at + 1}"
        keys[column.at] = key
    return [Attribute(sheet, column, meaning, keys[column.at], custom) for column, meaning in columns]
