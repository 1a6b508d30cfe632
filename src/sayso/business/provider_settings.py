"""The [provider] table of business.toml, one class for each kind."""

from typing import Annotated, Any, Literal

from pydantic import Field, SecretStr, StrictBool

from sayso.business.table import Table, Url
from sayso.diary.rules import Rules


class _Provider(Table):
    timeout_s: float = Field(10, gt=0, le=300)


class HttpSettings(_Provider):
    kind: Literal["http"]
    url: Url
    token: SecretStr | None = None
    idempotent: StrictBool = False


class BuiltinSettings(_Provider, Rules):
    kind: Literal["builtin"]


class FhirSettings(_Provider):
    kind: Literal["fhir"]
    url: Url
    token: SecretStr | None = None
    idempotent: StrictBool | None = None
    """Whether it honours If-None-Exist. Left out, its /metadata is asked."""
    takes_slots: StrictBool = False
    """Whether the server itself marks a Slot busy when it is booked, and refuses a second Appointment for it."""
    horizon_days: int = Field(60, gt=0, le=1100)
    sync_minutes: float = Field(15, ge=0)
    """How often the catalog is read from the server. 0 leaves the catalog to catalog.jsonl and posted events."""


class PythonSettings(_Provider, Rules):
    kind: Literal["python"]
    module: str = Field("provider.py", pattern=r"^\w+(/\w+)*(\.py)?$")
    """A file or package in the business's folder."""
    options: dict[str, Any] = Field({}, repr=False)
    """The provider's own settings and secrets."""


ProviderSettings = Annotated[
    HttpSettings | BuiltinSettings | FhirSettings | PythonSettings, Field(discriminator="kind")
]
