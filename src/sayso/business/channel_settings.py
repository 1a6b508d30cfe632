"""The tables of business.toml that say how customers and staff are reached."""

import re
from datetime import time
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, model_validator

from sayso.business.table import Table, Url
from sayso.diary.hours import parse_hours

E164 = re.compile(r"\+[1-9]\d{6,14}")


def _number(text: str) -> str:
    if not E164.fullmatch(number := re.sub(r"[\s().-]", "", text)):
        raise ValueError("must be a phone number with its country code, like +14155550100")
    return number


def _origin(text: str) -> str:
    if not re.fullmatch(r"https?://(\*\.)?[a-z0-9.-]+(:\d{1,5})?/?", text, re.IGNORECASE):
        raise ValueError("must be a site's address with no path, like https://www.example.com")
    return f"{urlsplit(text).scheme}://{urlsplit(text).netloc.lower()}"


def _hours(text: str) -> str:
    parse_hours(text)
    return text


Secret = Annotated[SecretStr, Field(min_length=1)]


class WhatsApp(Table):
    phone_number_id: str
    token: Secret
    app_secret: Secret
    verify_token: Secret
    api_url: Url = "https://graph.facebook.com/v23.0"
    reminder_template: str | None = None
    """The names of approved templates, which alone go through 24 hours after the customer last wrote."""
    message_template: str | None = None
    template_language: str | None = None


class Sms(Table):
    account_sid: str
    auth_token: Secret
    number: str
    public_url: Url
    api_url: Url = "https://api.twilio.com"


class Web(Table):
    origins: tuple[Annotated[str, AfterValidator(_origin)], ...] = ()
    """The sites that may show the chat."""
    public_url: Url | None = None
    """Where customers reach this server, for links in messages."""


class Reminders(Table):
    hours_before: tuple[Annotated[float, Field(gt=0, le=720)], ...] = (24,)
    earliest: time = time(9)
    latest: time = time(20)

    @model_validator(mode="after")
    def _a_stretch_of_one_day(self) -> Self:
        if self.earliest.tzinfo or self.latest.tzinfo or self.earliest >= self.latest:
            raise ValueError("earliest and latest are times of one day on the business's clock, like 09:00 and 20:00")
        return self


class Inbox(Table):
    hours: Annotated[str, AfterValidator(_hours)] | None = None
    """When someone reads it."""
    text: tuple[Annotated[str, AfterValidator(_number)], ...] = ()
    webhook: Url | None = None
    webhook_secret: Secret | None = None
    kinds: frozenset[str] | None = None
    """Of the items that staff are told about; by default, all."""
