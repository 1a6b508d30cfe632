"""Numbers in a message, written in digits or in words."""

import re
import tomllib
from collections.abc import Iterator
from decimal import Decimal
from importlib.resources import files

from msgspec import Struct

_WORDS = tomllib.loads((files("sayso.language") / "words/numbers.toml").read_text(encoding="utf-8"))


def _values(small: str, tens: str) -> dict[str, int]:
    values = {word: value for value, word in enumerate(small.split())}
    values |= {word: 20 + 10 * place for place, word in enumerate(tens.split())}
    return values | {wrong: values[right] for wrong, right in _WORDS["misspelt"].items() if right in values}


_ORDINALS = _values(_WORDS["small_ordinals"], _WORDS["tens_ordinals"])
_SMALL = _values(_WORDS["small"], _WORDS["tens"]) | _ORDINALS
_SCALES: dict[str, int] = _WORDS["scales"]
_MONEY = frozenset(_WORDS["money"].split())
_CENTS = frozenset(_WORDS["cents"].split())
_GROUPS = {"couple": 2, "pair": 2}
NUMBER_WORDS = frozenset({*_SMALL, *_GROUPS, "dozen", "hundred", "thousand", "grand", "million", "billion"})

_SIGNS = "$£€₹"
_DIGITS = r"[0-9]{1,3}(?:(?:,[0-9]{2})*,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+"
_MINUS = rf"(?<![^\s{_SIGNS}])(?<![0-9] )-"  # not the dash of "2-3"
_TOKEN = re.compile(rf"[a-z][a-z0-9]*|(?:{_MINUS})?(?:{_DIGITS})|{_MINUS}(?=[{_SIGNS}])|[^\s-]", re.I | re.A)


class Number(Struct, frozen=True):
    start: int
    end: int
    value: Decimal
    money: bool = False
    ordinal: bool = False


def find_numbers(text: str) -> list[Number]:
    """Every number, in order. Words that cannot be one number are several: "seven thirty" is 7 and 30."""
    if not any(word in NUMBER_WORDS or _is_digits(word) for word in _TOKEN.findall(text.lower())):
        return []
    return list(_Reader(text).numbers())


def _is_digits(word: str) -> bool:
    return "0" <= word[-1:] <= "9" and not word[0].isalpha()


class _Reader:
    """A cursor over the tokens of a text. Each method reads one part of a number, or leaves the cursor alone."""

    def __init__(self, text: str) -> None:
        self.tokens = list(_TOKEN.finditer(text))
        self.words = [token[0].lower() for token in self.tokens]
        self.at = 0

    def numbers(self) -> Iterator[Number]:
        while self.at < len(self.words):
            first = self.at
            number = self.number()
            if number:
                yield number
            self.at = max(self.at, first + 1) if number else first + 1

    def peek(self, ahead: int = 0) -> str:
        return self.words[self.at + ahead] if self.at + ahead < len(self.words) else ""

    def take(self, *words: str) -> bool:
        found = tuple(self.words[self.at : self.at + len(words)]) == words
        self.at += len(words) * found
        return found

    @property
    def after_ordinal(self) -> bool:
        return self.words[self.at - 1] in _ORDINALS

    def number(self) -> Number | None:
        start = self.tokens[self.at].start()
        sign = -1 if self.take("-") else 1
        money = self.peek() in _SIGNS
        self.at += money
        value = self.amount()
        if value is None:
            return None
        ordinal = self.after_ordinal or self.ordinal_suffix()
        if not ordinal:
            money |= self.words[self.at - 1] == "grand"
            if self.peek() in _CENTS:
                value, money, self.at = value / 100, True, self.at + 1
            elif self.peek() in _MONEY or (self.peek() and self.peek() in _SIGNS and not _is_digits(self.peek(1))):
                self.at += 1
                value, money = value + self.cents(), True
        return Number(start, self.tokens[self.at - 1].end(), sign * value, money, ordinal)

    def ordinal_suffix(self) -> bool:
        found = (
            self.peek() in ("st", "nd", "rd", "th") and self.tokens[self.at].start() == self.tokens[self.at - 1].end()
        )
        self.at += found
        return found

    def cents(self) -> Decimal:
        before = self.at
        self.take("and")
        count = self.plain()
        if count is not None and self.peek() in _CENTS:
            self.at += 1
            return count / 100
        self.at = before
        return Decimal(0)

    def amount(self) -> Decimal | None:
        if self.take("half", "a", "dozen"):
            return Decimal(6)
        if self.peek() == "a" and self.peek(1) in _GROUPS:
            self.at += 2
            return self.scaled(Decimal(2))
        if self.take("couple", "of"):
            self.at -= 1
            return Decimal(2)
        if self.peek() in ("dozen", "hundred", "thousand"):
            return self.scaled(Decimal(1))
        if self.peek() == "a" and self.peek(1) in _SCALES and self.peek(1) not in ("k", "grand"):
            self.at += 1
            return self.scaled(Decimal(1))
        value = self.plain()
        return value if value is None or self.after_ordinal else self.scaled(value + self.fraction())

    def plain(self) -> Decimal | None:
        """Digits, or words up to ninety-nine."""
        word = self.peek()
        if _is_digits(word):
            self.at += 1
            return Decimal(word.replace(",", ""))
        if word not in _SMALL:
            return None
        self.at += 1
        value = _SMALL[word]
        if value >= 20 and word not in _ORDINALS and 0 < _SMALL.get(self.peek(), 0) < 10:
            value += _SMALL[self.peek()]
            self.at += 1
        return Decimal(value)

    def fraction(self) -> Decimal:
        if self.take("and", "a", "half") or self.take("and", "an", "half"):
            return Decimal("0.5")
        digits = ""
        if self.peek() == "point":
            while _SMALL.get(word := self.peek(len(digits) + 1), 10) < 10 and word not in _ORDINALS:
                digits += str(_SMALL[word])
            self.at += len(digits) + bool(digits)
        return Decimal(f"0.{digits}")

    def scaled(self, value: Decimal, below: int = 10**12) -> Decimal:
        """`value` times the scales that follow it, plus what comes after each: "two | hundred and five thousand"."""
        reached = 1
        while reached < (scale := _SCALES.get(self.peek(), 0)) < below:
            self.at += 1
            value, reached = value * scale, scale
            if scale >= 100 and self.words[self.at - 1] != "k":
                value += self.remainder(scale)
                if self.after_ordinal:
                    break
        return value

    def remainder(self, scale: int) -> Decimal:
        before = self.at
        self.take("and")
        if self.peek() in _SMALL and (value := self.plain()) is not None:
            value = value if self.after_ordinal else self.scaled(value, below=scale)
            if _SCALES.get(self.peek()) != scale:  # "two hundred and three hundred" is two numbers
                return value
        self.at = before
        return Decimal(0)
