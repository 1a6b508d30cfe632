"""What every table of business.toml has in common."""

from typing import Annotated

from pydantic import AfterValidator, AnyHttpUrl, BaseModel, ConfigDict, ValidationError


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


def _url(text: str) -> str:
    try:
        AnyHttpUrl(text)
    except ValidationError:
        raise ValueError("must be an address that starts with http:// or https://") from None
    return text.rstrip("/")


Url = Annotated[str, AfterValidator(_url)]
"""With no trailing slash."""
