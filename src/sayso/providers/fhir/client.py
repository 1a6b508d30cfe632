"""FHIR's RESTful API: read, search, and conditional create and update."""

import json
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from yarl import URL

from sayso.business.provider_settings import FhirSettings
from sayso.providers.client import HttpClient, Rejected
from sayso.providers.fhir.mapping import Resource
from sayso.providers.port import NoAnswer, TurnedAway

PAGE, MOST_PAGES = 200, 500
FHIR_JSON = "application/fhir+json"
Query = Sequence[tuple[str, str]]


class Client:
    def __init__(self, settings: FhirSettings) -> None:
        headers = {"Accept": FHIR_JSON, "Content-Type": FHIR_JSON, "Prefer": "return=representation"}
        self._base, self._http = URL(settings.url), HttpClient(settings.token, headers, settings.timeout_s)

    async def read(self, kind: str, id: str) -> Resource | None:
        try:
            return await self._send("GET", self._address(kind, id), kind)
        except Rejected as error:
            if error.status in (404, 410):
                return None
            raise

    async def search(self, kind: str, query: Query = ()) -> AsyncIterator[Resource]:
        """A server may ignore a parameter, so the caller checks each match again."""
        url = (self._base / kind).with_query([*query, ("_count", str(PAGE))])
        for _ in range(MOST_PAGES):
            bundle = await self._send("GET", url, "Bundle", headers={"Prefer": "handling=strict"})
            for entry in bundle.get("entry", ()):
                if entry.get("resource", {}).get("resourceType") == kind:
                    yield entry["resource"]
            following = [link["url"] for link in bundle.get("link", ()) if link.get("relation") == "next"]
            if not following:
                return
            url = url.join(URL(following[0], encoded=True))
            if url.origin() != self._base.origin():  # the token goes nowhere else
                raise NoAnswer("foreign_link")
        raise NoAnswer("answer_too_large")

    async def create(self, resource: Resource, unless: str) -> Resource:
        kind = resource["resourceType"]
        return await self._send("POST", self._base / kind, kind, resource, {"If-None-Exist": unless})

    async def update(self, resource: Resource) -> Resource:
        """Rejected with 409 or 412 if it has changed since it was read."""
        kind, version = resource["resourceType"], resource.get("meta", {}).get("versionId")
        if not version:
            raise TurnedAway("no_version")
        return await self._send(
            "PUT", self._address(kind, resource["id"]), kind, resource, {"If-Match": f'W/"{version}"'}
        )

    async def creates_conditionally(self, kind: str) -> bool:
        try:
            statement = await self._send("GET", self._base / "metadata", "CapabilityStatement")
        except (Rejected, NoAnswer):
            return False
        described = (resource for rest in statement.get("rest", ()) for resource in rest.get("resource", ()))
        return any(resource.get("type") == kind and resource.get("conditionalCreate") for resource in described)

    async def close(self) -> None:
        await self._http.close()

    def _address(self, kind: str, id: str) -> URL:
        if not id.strip("."):
            raise Rejected(404)
        return self._base.joinpath(kind, quote(id, safe=""), encoded=True)

    async def _send(
        self, method: str, url: URL, expected: str, body: Any = None, headers: Mapping[str, str] | None = None
    ) -> Resource:
        try:
            resource = json.loads(await self._http.send(method, url, body, headers))
        except ValueError:
            raise NoAnswer("bad_answer") from None
        if not isinstance(resource, dict) or resource.get("resourceType") != expected:
            raise NoAnswer("bad_answer")
        return resource
