"""The typed form of business.toml."""

import os
import tomllib
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, Literal
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale, UnknownLocaleError
from pydantic import Field, ValidationError, field_validator

from sayso.business.channel_settings import Inbox, Reminders, Sms, Web, WhatsApp
from sayso.business.provider_settings import ProviderSettings
from sayso.business.table import Table, Url
from sayso.errors import FileError, Problem
from sayso.schema.problems import explain, suggestion

FROM_ENVIRONMENT = "env:"
_zones = cache(available_timezones)


class PubSub(Table):
    audience: str
    service_account: str
    keys_url: Url = "https://www.googleapis.com/oauth2/v3/certs"


class Urgent(Table):
    phrases: tuple[str, ...] = ()
    reply: str | None = None


class Language(Table):
    yes: frozenset[str] = frozenset()
    no: frozenset[str] = frozenset()
    min_confidence: float = Field(0.7, ge=0, le=1)


class Model(Table):
    reads: Literal["unsure", "always", "never"] = "unsure"
    timeout_s: float = Field(5, gt=0, le=120)
    scoped_speakers: bool = False
    """Whether those who can see a dimension with scopes reach a model at all."""


class Investigation(Table):
    calls: int = Field(6, gt=0, le=50)
    questions: int = Field(1, ge=0, le=5)


class Settings(Table):
    name: str = Field(min_length=1, max_length=200)
    timezone: str
    locale: str = "en-US"
    currency: str | None = Field(None, pattern="^[A-Z]{3}$")
    summary_minutes: float = Field(30, gt=0, le=10_080)
    """How long a summary waits for its yes."""
    provider: ProviderSettings
    pubsub: PubSub | None = None
    whatsapp: WhatsApp | None = None
    sms: Sms | None = None
    web: Web = Web()
    reminders: Reminders = Reminders()
    inbox: Inbox = Inbox()
    urgent: Urgent = Urgent()
    language: Language = Language()
    model: Model = Model()
    investigation: Investigation = Investigation()
    templates: dict[str, str] = Field(default_factory=dict)
    roles: dict[str, frozenset[str]] = Field(default_factory=dict)
    """Named sets of scopes, for `sayso user add --role`."""

    @cached_property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def phone_channel(self) -> str:
        """For a message to a number whose owner has not written first."""
        return "whatsapp" if self.whatsapp and not self.sms else "sms"

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        if name not in _zones():
            raise ValueError(f'"{name}" is not a time zone like "Europe/London"{suggestion(name, _zones())}')
        return name

    @field_validator("locale")
    @classmethod
    def _known_locale(cls, name: str) -> str:
        tag = name.replace("_", "-")
        try:
            Locale.parse(tag, sep="-")
        except (ValueError, UnknownLocaleError):
            raise ValueError(f'"{name}" is not a locale like "en-US"') from None
        return tag


def parse_settings(text: str, file: str = "business.toml") -> Settings:
    unset: list[Problem] = []
    try:
        data = _with_environment(tomllib.loads(text), Problem(file, "", ""), unset)
    except tomllib.TOMLDecodeError as error:
        raise FileError([Problem(file, "", str(error))]) from None
    except RecursionError:
        raise FileError([Problem(file, "", "is nested too deeply")]) from None
    if unset:
        raise FileError(unset)
    try:
        return Settings.model_validate(data)
    except ValidationError as error:
        raise FileError(map(_plainer, explain(error, file, Settings, data))) from None


def _with_environment(value: Any, at: Problem, unset: list[Problem]) -> Any:
    if isinstance(value, dict):
        places = {key: replace(at, place=f"{at.place}.{key}".removeprefix(".")) for key in value}
        return {key: _with_environment(item, places[key], unset) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_environment(item, at, unset) for item in value]
    if isinstance(value, str) and value.startswith(FROM_ENVIRONMENT):
        name = value.removeprefix(FROM_ENVIRONMENT)
        if not os.environ.get(name):
            unset.append(replace(at, cause=f"the environment variable {name} is not set"))
        return os.environ.get(name)
    return value


def _plainer(problem: Problem) -> Problem:
    """pydantic speaks of the provider's kind as a tag, and puts it in the place."""
    table, _, within = problem.place.partition(".")
    if table != "provider":
        return problem
    if within:
        return replace(problem, place=f"provider.{within.partition('.')[2]}".removesuffix("."))
    if "'kind'" in problem.cause:
        return replace(problem, place="provider.kind", cause='must be "builtin", "http", "fhir" or "python"')
    return problem
