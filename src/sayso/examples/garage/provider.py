"""Wraps a workshop's ordinary REST API. `python -m sayso.examples.garage.api` runs a stand-in for it."""

from datetime import date
from typing import Any
from urllib.parse import quote

import aiohttp
from pydantic import BaseModel

import sayso

endpoints = sayso.Endpoints()


class Search(BaseModel):
    SERVICE: str
    day: date | None = None


class Job(BaseModel):
    SERVICE: str
    SLOT: str
    name: str
    registration: str


async def ask(call: sayso.Call, method: str, path: str, **more: Any) -> Any:
    """Any exception but a refusal leaves a write unknown, which is the truth: it may have happened."""
    async with aiohttp.request(method, call.options["url"] + path, **more) as response:
        if response.status == 409:
            raise sayso.Conflict("time_taken")
        response.raise_for_status()
        return await response.json()


@endpoints.remote("list_slots")
async def list_slots(request: Search, call: sayso.Call) -> sayso.Answer:
    query = {"from": str(request.day or call.now.date()), "days": 1 if request.day else 14}
    openings = await ask(call, "GET", f"/services/{quote(request.SERVICE, safe='')}/openings", params=query)
    return sayso.succeeded(*(sayso.Entity("SLOT", o["id"], {"start": o["starts_at"]}) for o in openings))


@endpoints.remote("create_job", idempotent=True)  # the API makes one job for each client_reference
async def create_job(request: Job, call: sayso.Call) -> sayso.Answer:
    job = {"service": request.SERVICE, "opening": request.SLOT, "owner": request.name, "plate": request.registration}
    made = await ask(call, "POST", "/jobs", json=job | {"client_reference": call.key})
    return sayso.succeeded(reference=made["number"], message="Leave the keys at the front desk.")
