"""A business's own system, over HTTP."""

from pydantic import ValidationError

from sayso.business.provider_settings import HttpSettings
from sayso.operations.request import Answer, Request
from sayso.providers.client import HttpClient
from sayso.providers.port import NoAnswer, Provider


class HttpProvider(Provider):
    def __init__(self, settings: HttpSettings) -> None:
        self._settings, self._client = settings, HttpClient(settings.token, {})

    def is_idempotent(self, endpoint: str) -> bool:
        return self._settings.idempotent

    async def call(self, request: Request) -> Answer:
        body = {
            "business": request.business,
            "outcome": request.outcome,
            "parameters": request.parameters,
            "actor": {"id": request.actor.id, "kind": request.actor.kind},
        }
        url, key = f"{self._settings.url}/{request.endpoint}", {"Idempotency-Key": request.key} if request.key else None
        try:
            return Answer.model_validate_json(await self._client.send("POST", url, body, key))
        except ValidationError:
            raise NoAnswer("bad_answer") from None

    async def close(self) -> None:
        await self._client.close()
