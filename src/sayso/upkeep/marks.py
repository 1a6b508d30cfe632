"""Finds a person's names, numbers and email addresses in stored text, however they were typed."""

import re
from collections.abc import Iterable

import phonenumbers

from sayso.diary.bookings import folded

PHONE, EMAIL = re.compile(r"\+\d{7,15}"), re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|.)")
_NOTHING = "(?!)"


def searchable(*values: object) -> str:
    """Without case, accents or JSON's escapes."""
    text = "".join(f"|{value}" for value in values if value)
    if "\\" in text:
        text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else " ", text)
    return text.lower() if text.isascii() else folded(text)


def is_contact(value: str) -> bool:
    return bool(PHONE.fullmatch(value) or EMAIL.fullmatch(value))


def is_full_name(value: str) -> bool:
    """One word alone would be found in too much that is not about them."""
    return len(_words(value)) > 1


def pattern_of(marks: Iterable[str]) -> re.Pattern[str]:
    """For text that is `searchable`."""
    return re.compile("|".join(map(_expression, sorted(marks))) or _NOTHING)


def _expression(mark: str) -> str:
    """Each begins with a plain character, which the search can skip to; what may not come before is checked after."""
    if PHONE.fullmatch(mark):
        try:
            digits = phonenumbers.national_significant_number(phonenumbers.parse(mark))
        except phonenumbers.NumberParseException:
            digits = mark[1:]
        # Not the end of a fraction or of a random id, though a country code or a 0 may come first.
        alone = (rf"(?<=[^0-9a-z.]{before}.)" for before in ("", "0", mark[1:].removesuffix(digits)))
        return (
            rf"{digits[0]}(?:(?<=[^0-9]\..)|{'|'.join(alone)})"
            + "".join(rf"[ ().\-]{{0,2}}{digit}" for digit in digits[1:])
            + "(?![0-9])"
        )
    body = re.escape(folded(mark)) if EMAIL.fullmatch(mark) else "[ ,.'-]{0,2}".join(_words(mark))
    return rf"{body[0]}(?<![0-9a-z].){body[1:]}(?![0-9a-z])" if body[:1].isalnum() else body or _NOTHING


def _words(value: str) -> list[str]:
    return re.findall("[0-9a-z]+", searchable(value))
