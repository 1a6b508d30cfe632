"""What each column of a table of people holds, and its values in the form in which they are compared."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from sayso.matching.words import TITLES, fold, spaced, words

Role = Literal["given", "family", "name", "birth", "sex", "identifier", "phone", "email", "other"]
"""`name` is a whole name. `other` is anything that housemates may share, such as a line of an address."""

HEADINGS: tuple[tuple[Role, str], ...] = (
    ("other", r"\b(kin|emergency|guardian|parent|spouse|partner|employer|company|street|place|middle|user ?name)\b"),
    ("email", r"\be ?mail"),
    ("phone", r"phone|\b(tel|mob|mobile|cell|whatsapp|telefono?)\b"),
    ("birth", r"birth|\b(dob|d o b|born|bday|naissance|nacimiento|geburtsdatum)\b"),
    ("given", r"\b(given|first|fore|christian|f) ?names?\b|^(given|first|prenom|vorname|nombre)$"),
    ("family", r"\b(family|last|sur|second|l) ?name\b|^(family|last|nom|nachname|apellidos?)$"),
    ("name", r"^(full ?)?name$"),
    ("sex", r"\b(sex|gender)\b"),
    ("other", r"\b(house|flat|unit|apt|zip|post|postal|postcode|address|policy|insurance|account|household|family)\b"),
    ("identifier", r"\b(id|ssn|nhs|mrn|record|nino|passport|licen[cs]e|number|no|identifier)\b"),
)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
BLANKS = frozenset({"", "na", "none", "null", "nil", "unknown", "tbc", "nan"})
SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "md", "phd"})
SAMPLE, PHONE_DIGITS = 500, 9  # a number's last nine digits are the same with and without its country code
_DATE = re.compile(r"(19|20)\d{6}|\d{1,4}([-/. ])\w{1,9}\2\d{2,4}( .*)?|[A-Za-z]{3,9} \d\d?,? \d{4}")
_CONTENTS: tuple[tuple[Role, Callable[[str], object]], ...] = (
    ("email", re.compile(r"\S+@\S+").fullmatch),
    ("phone", re.compile(r"(?=.*[ (+])[\d ()+.-]{10,20}").fullmatch),
)


def roles_of(columns: Mapping[str, Sequence[str]]) -> dict[str, Role]:
    """Each column's role, from its heading or, where that says nothing, from its values."""
    samples = {heading: [value for value in values[:SAMPLE] if value] for heading, values in columns.items()}
    headed = {heading: by_heading(heading) for heading in columns}
    roles: dict[str, Role] = {heading: role for heading, role in headed.items() if role}
    if "given" in roles.values() and "family" not in roles.values():
        roles |= {heading: "family" for heading, role in roles.items() if role == "name"}
    elif "family" in roles.values() and "given" not in roles.values():
        roles |= {heading: "given" for heading, role in roles.items() if role == "name"}
    for heading in sorted(columns, key=lambda heading: "name" not in heading.lower()):
        if heading not in roles:
            roles[heading] = _by_contents(samples[heading], set(roles.values()))
    return {heading: roles[heading] for heading in columns}


def by_heading(heading: str) -> Role | None:
    return next((role for role, pattern in HEADINGS if re.search(pattern, spaced(heading))), None)


def _by_contents(values: list[str], taken: set[Role]) -> Role:
    def mostly(test: Callable[[str], object]) -> bool:
        return sum(bool(test(value)) for value in values) > 0.8 * len(values)

    if mostly(_DATE.fullmatch):
        decades = {_birth(value)[:1] for value in values}  # dates of visits span a few years, and births a lifetime
        return "birth" if "birth" not in taken and len(decades) > 3 else "other"
    if role := next((role for role, test in _CONTENTS if mostly(test)), None):
        return role
    varied = len(set(values)) > len(values) / 4
    if varied and mostly(lambda value: "".join(words(value)).isalpha()) and not taken & {"name", "family"}:
        return "family" if "given" in taken else "name" if mostly(lambda value: " " in value) else "given"
    return "other"


def split_name(whole: str) -> tuple[str, str]:
    """The given and the family name, from "Ana M. Ruiz" or "Ruiz, Ana"."""
    before, comma, after = whole.partition(",")
    if comma and not SUFFIXES.issuperset(words(after)):
        return after, before
    parts = [part for part in before.split() if "".join(words(part)) not in TITLES | SUFFIXES]
    if len(parts) < 2:
        return "", "".join(parts)
    return parts[0], " ".join(part for part in parts[1:] if len(part.rstrip(".")) > 1) or parts[-1]


def comparable(role: Role, value: str) -> str:
    """Empty when the value says nothing."""
    if role == "birth":
        return _birth(value)
    if role == "phone":
        return re.sub(r"\D", "", value)[-PHONE_DIGITS:]
    if role == "email":
        return fold(value).strip() if "@" in value else ""
    parts = words(value)
    if role == "given":
        parts = [part for part in parts if part not in TITLES] or parts
    text = " ".join(parts) if role in ("given", "family") else "".join(parts)
    return "" if text.replace(" ", "") in BLANKS and value != "Na" else text[:1] if role == "sex" else text


def _birth(value: str) -> str:
    """As YYMMDD. Where day and month cannot be told apart they stay as written, and a swap counts as a slip."""
    parts: list[str] = re.findall(r"\d+|[a-z]{3,}", fold(value))[:3]
    if len(parts) == 1 and len(digits := parts[0]) == 8 and digits.isdigit():
        year_first = digits[4:6] not in ("19", "20") or digits[:2] in ("19", "20")
        return digits[2:] if year_first else digits[6:] + digits[:4]
    if len(parts) < 3:
        return "".join(part for part in parts if part.isdigit())
    year = parts.pop(0 if len(parts[0]) == 4 and parts[0].isdigit() else 2)
    month, day = sorted(parts, key=lambda part: (part.isdigit(), part.isdigit() and int(part[:4]) > 12))
    month = str(MONTHS.index(month[:3]) + 1) if month[:3] in MONTHS else month
    return f"{year[-2:]}{month:0>2}{day:0>2}" if (year + month + day).isdigit() else ""
