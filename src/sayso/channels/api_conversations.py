"""Conversations over the HTTP API."""

import re
from datetime import datetime
from typing import Annotated, Any, Self

from fastapi import APIRouter, Path, Query, Request, Response
from msgspec.json import encode
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, TypeAdapter, model_validator

from sayso.channels.api_access import BUSINESS, PLAIN, Calling, engine_of, identify, parsed, read_body, takes
from sayso.errors import Refused
from sayso.operations.actor import Actor
from sayso.runtime import records
from sayso.runtime.messages import LONGEST_ID, LONGEST_TEXT, Message, Reply

router = APIRouter(prefix=BUSINESS + "/conversations/{conversation}", tags=["conversations"])
Id = Annotated[str, Field(min_length=1, max_length=LONGEST_ID, pattern=PLAIN)]
Conversation = Annotated[str, Path(max_length=LONGEST_ID, pattern=PLAIN)]
_PLAIN = re.compile(PLAIN)


class Spoken(BaseModel):
    """One message: `text`, or the `choice` of an option."""

    model_config = ConfigDict(extra="forbid", strict=True)
    id: Id
    text: str | None = Field(None, max_length=LONGEST_TEXT, pattern=r"^[^\x00]*$")
    choice: Id | None = None

    @model_validator(mode="after")
    def _has_one_content(self) -> Self:
        if (self.text is None) == (self.choice is None):
            raise ValueError('a message has either "text" or "choice"')
        return self


class Sent(Spoken):
    """One message, from a caller that may say who sent it and when."""

    customer: Id | None = None
    sent_at: AwareDatetime | None = None

    @model_validator(mode="after")
    def _is_of_this_era(self) -> Self:
        if isinstance(self.sent_at, datetime) and not 1971 <= self.sent_at.year < 3000:
            raise ValueError('"sent_at" must be between 1971 and 2999')
        return self


_SENT = TypeAdapter(Sent)
_IN_PATH = [
    {"name": name, "in": "path", "required": True, "schema": {"type": "string", "maxLength": LONGEST_ID}}
    for name in ("business", "conversation")
]


@router.post("/messages", response_model=Reply, openapi_extra=takes(_SENT) | {"parameters": _IN_PATH})
async def send_message(request: Request) -> Response:
    """One turn. The conversation is created on first use, and the same `id` again returns the first reply."""
    # Every turn comes this way, so it reads its own arguments.
    business, conversation = request.path_params["business"], request.path_params["conversation"]
    caller = await identify(request, business)
    if len(conversation) > LONGEST_ID or not _PLAIN.fullmatch(conversation):
        raise Refused(422, f"A conversation's id is at most {LONGEST_ID} characters, none of them a control character.")
    sent = parsed(await read_body(request), _SENT, Sent)
    if sent.customer and not caller.is_operator:
        raise Refused(403, 'With a staff token the speaker is that user, so "customer" cannot be given.')
    actor = Actor("customer", sent.customer or conversation) if caller.is_operator else caller.actor
    message = Message(sent.id, sent.text, sent.choice, sent.sent_at)
    return _json(await engine_of(request).turn(business, conversation, actor, message))


@router.get("/messages", response_model=records.Transcript)
async def list_messages(
    caller: Calling,
    conversation: Conversation,
    after: Annotated[str, Query(max_length=LONGEST_ID, pattern=PLAIN)] = "0",
) -> Response:
    """What was said, including what was sent outside a turn. `after` is an item's `id`, or a message's own."""
    start = int(after) if re.fullmatch("[0-9]{1,9}", after) else after
    tenant = caller.tenant
    return _json(await tenant.database.read(records.transcript, tenant, caller.actor, conversation, start))


@router.get("/trace", response_model=records.Trace)
async def get_trace(caller: Calling, conversation: Conversation) -> Response:
    """Every turn and step. Another's conversation needs the scope `traces:read`."""
    return _json(await caller.tenant.database.read(records.trace, caller.tenant, caller.actor, conversation))


def _json(content: Any) -> Response:
    return Response(encode(content), media_type="application/json")
