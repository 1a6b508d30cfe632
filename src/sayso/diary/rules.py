"""How a business runs its diary: keys of the [provider] table in business.toml."""

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from sayso.diary.hours import parse_closed, parse_hours

MANAGE_BOOKINGS, READ_BOOKINGS = "bookings:write", "bookings:read"


class Rules(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    resources: tuple[str, ...] = ()
    step_minutes: int = Field(30, gt=0, le=1440)
    notice_minutes: int = Field(60, ge=0, le=525_600)
    horizon_days: int = Field(60, gt=0, le=1100)
    buffer_minutes: int = Field(0, ge=0, le=1440)
    cancel_minutes: int = Field(0, ge=0, le=525_600)
    """A customer cannot cancel or move a booking that starts sooner than this."""
    hours: str | None = None
    closed: str | None = None
    party_field: str = "party_size"
    """The key of the outcomes' field that says how many people a booking is for."""

    @field_validator("hours", "closed")
    @classmethod
    def _readable(cls, text: str | None, about: ValidationInfo) -> str | None:
        if text:
            (parse_hours if about.field_name == "hours" else parse_closed)(text)
        return text
