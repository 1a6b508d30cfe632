"""The requests that one call of a remote function makes, and whether any of them may have written."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import from_json, to_jsonable_python
from yarl import URL

from sayso.providers.client import HttpClient
from sayso.providers.port import NoAnswer, TurnedAway

SAFE_METHODS = ("GET", "HEAD")


class Web:
    def __init__(self, client: HttpClient) -> None:
        self._client = client
        self._writes = 0

    @property
    def may_have_written(self) -> bool:
        return self._writes > 0

    async def __call__(
        self,
        method: str,
        url: str,
        *,
        query: Mapping[str, Any] | None = None,
        json: Any = None,
        headers: Mapping[str, str] | None = None,
    ) -> Any:
        """The JSON of a 2xx answer, or None if it is empty. A 4xx raises Rejected."""
        given = {key: value for key, value in to_jsonable_python(query or {}).items() if value is not None}
        target = URL(url).extend_query({key: str(v).lower() if isinstance(v, bool) else v for key, v in given.items()})
        writes = method.upper() not in SAFE_METHODS
        self._writes += writes
        try:
            content = await self._client.send(method, target, to_jsonable_python(json), headers)
        except TurnedAway:
            self._writes -= writes
            raise
        try:
            return from_json(content) if content else None
        except ValueError:
            raise NoAnswer("bad_answer") from None
