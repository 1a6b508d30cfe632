"""A person's words as a typed value, for the fields that are neither entities nor times."""

from decimal import Decimal
from typing import Any

from msgspec import Struct

from sayso.catalog.view import View
from sayso.language.blanks import text_kind
from sayso.language.consent import judge
from sayso.language.lexicon import Lexicon
from sayso.language.numbers import find_numbers
from sayso.matching.names import stressed
from sayso.matching.words import words
from sayso.schema.models import NUMERIC, Field

LARGEST_NUMBER = 10**15


class Unfit(Struct, frozen=True):
    """Why the words will not do: the name of a template. An enum's may fit several values."""

    reason: str
    candidates: tuple[str, ...] = ()


def read_value(said: str, field: Field, lexicon: Lexicon, view: View) -> Any | Unfit:
    if field.type in NUMERIC:
        return _number(said, field)
    if field.type == "enum":
        return _listed(said, field, lexicon, view)
    if field.type == "boolean":
        answer = judge(said, lexicon.yes_words, lexicon.no_words).answer
        return answer == "yes" if answer else Unfit("unfit_value")
    if field.type == "phone":
        return _phone(said, lexicon.locale.territory)
    if field.type == "email":
        return _email(said)
    text = " ".join(said.split())
    if len(text) > field.max_length:
        return Unfit("too_long")
    return text.title() if text_kind(field) == "person" and text.islower() else text or Unfit("unfit_value")


def _number(said: str, field: Field) -> int | float | Unfit:
    numbers, weeks = find_numbers(said), {"week", "weeks"} & set(words(said))
    if len(numbers) != 1 and not (weeks and not numbers):
        return Unfit("unfit_value")
    value = (numbers[0].value if numbers else Decimal(1)) * (7 if weeks else 1)
    if abs(value) > LARGEST_NUMBER:
        return Unfit("unfit_value")
    if field.type == "integer" and value % 1:
        return Unfit("not_whole")
    if isinstance(field.min, int | float) and value < Decimal(str(field.min)):
        return Unfit("too_small")
    if isinstance(field.max, int | float) and value > Decimal(str(field.max)):
        return Unfit("too_large")
    return float(value) if value % 1 else int(value)


def _listed(said: str, field: Field, lexicon: Lexicon, view: View) -> str | Unfit:
    allowed = lexicon.choices(field, view)
    if said in allowed:
        return said
    if (numbers := find_numbers(said)) and (
        equal := [v for v in allowed if v.replace(".", "", 1).isdigit() and Decimal(v) == numbers[0].value]
    ):
        return equal[0]
    match = lexicon.values(field.key, view).find(said, of_things=True)
    fitting = [value for value in allowed if value in match.whole] or [value for value in allowed if value in match.ids]
    fitting = fitting or [value for value in allowed if set(stressed(value)) <= set(stressed(said))]
    if len(fitting) > 1:
        fitting = [value for value in fitting if stressed(value) == stressed(said)][:1] or fitting
    return (
        fitting[0] if len(fitting) == 1 else Unfit("unfit_value" if not fitting else "several_values", tuple(fitting))
    )


def _phone(said: str, country: str | None) -> str | Unfit:
    import phonenumbers

    try:
        number = phonenumbers.parse(said, country)
    except phonenumbers.NumberParseException:
        return Unfit("unfit_phone")
    # A number that is merely of a possible length is taken: ranges are assigned faster than libraries learn them.
    if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
        return Unfit("unfit_phone")
    dialled_at_home = phonenumbers.ndd_prefix_for_region(country or "", True) == "0" and "+" not in said
    if dialled_at_home and not said.lstrip("( ").startswith("0") and not phonenumbers.is_valid_number(number):
        return Unfit("unfit_phone")
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def _email(said: str) -> str | Unfit:
    from email_validator import EmailNotValidError, validate_email

    try:
        return validate_email(said.strip(), check_deliverability=False, test_environment=True).normalized
    except EmailNotValidError:
        return Unfit("unfit_email")
