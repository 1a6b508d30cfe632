"""Who is calling the HTTP API, and what they have sent."""

from dataclasses import dataclass
from hmac import compare_digest
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Path, Request
from pydantic import BaseModel, TypeAdapter, ValidationError

from sayso.errors import Refused
from sayso.operations.actor import EVERY_SCOPE, Actor
from sayso.runtime.engine import Engine
from sayso.runtime.tenant import Tenant
from sayso.schema.problems import explain
from sayso.storage.users import holder_of, token_hash

OPERATOR = Actor("staff", "(operator)", frozenset({EVERY_SCOPE}))  # no user can have this name
BUSINESS = "/v1/businesses/{business}"
LARGEST_BODY, LARGEST_EVENTS = 65_536, 10_000_000
MOST_CAUSES = 5
PLAIN = r"^[^\x00-\x1f\x7f]+$"
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Caller:
    tenant: Tenant
    actor: Actor

    @property
    def is_operator(self) -> bool:
        return self.actor is OPERATOR

    def require(self, scope: str) -> None:
        if not self.actor.holds([scope]):
            raise Refused(403, f'This needs the scope "{scope}".')

    def require_operator(self) -> None:
        if not self.is_operator:
            raise Refused(403, "This needs the operator's key.")


def engine_of(request: Request) -> Engine:
    engine: Engine = request.app.state.engine
    return engine


def bearer(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def is_operator(request: Request) -> bool:
    return compare_digest(bearer(request).encode(), request.app.state.api_key.encode())


async def identify(request: Request, business: Annotated[str, Path()]) -> Caller:
    """A staff user and their scopes are read from the database each time."""
    engine = engine_of(request)
    if is_operator(request):
        return Caller(engine.tenant(business), OPERATOR)
    holder = await engine.database.peek(holder_of, token_hash(bearer(request)))
    if holder is None:
        raise Refused(401, "Send the operator's key or a staff token as `Authorization: Bearer …`.")
    if holder[0] != business:
        raise Refused(403, "This token is for another business.")
    return Caller(engine.tenant(business), holder[1])


Calling = Annotated[Caller, Depends(identify)]


async def read_body(request: Request, limit: int = LARGEST_BODY) -> bytes:
    too_large = f"The body is over the limit of {limit:,} bytes."
    if int(request.headers.get("content-length") or 0) > limit:
        raise Refused(413, too_large)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise Refused(413, too_large)
    return bytes(body)


def parsed(body: bytes, adapter: TypeAdapter[T], model: type[BaseModel]) -> T:
    """`model` gives the keys to suggest for a misspelt one."""
    try:
        return adapter.validate_json(body)
    except ValidationError as error:
        status = 400 if error.errors()[0]["type"] == "json_invalid" else 422
        raise Refused(status, "; ".join(map(str, explain(error, "", model)[:MOST_CAUSES]))) from None


def takes(adapter: TypeAdapter[Any], required: bool = True) -> dict[str, Any]:
    """The OpenAPI description of a body that a route reads for itself, once the caller is known."""
    schema = adapter.json_schema()
    parts = schema.pop("$defs", {})

    def inlined(node: Any) -> Any:
        if isinstance(node, dict):
            return (
                inlined(parts[node["$ref"].rpartition("/")[2]])
                if "$ref" in node
                else {k: inlined(v) for k, v in node.items()}
            )
        return [inlined(item) for item in node] if isinstance(node, list) else node

    return {"requestBody": {"required": required, "content": {"application/json": {"schema": inlined(schema)}}}}
