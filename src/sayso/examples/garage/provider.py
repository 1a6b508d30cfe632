"""Wraps a workshop's ordinary REST API. `python -m sayso.examples.garage.api` runs a stand-in for it."""

from datetime import date
from urllib.parse import quote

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


@endpoints.remote("list_slots")
async def list_slots(request: Search, call: sayso.Call) -> sayso.Answer:
    url = f"{call.options['url']}/services/{quote(request.SERVICE, safe='')}/openings"
    days = {"from": request.day or call.now.date(), "days": 1 if request.day else 14}
    openings = await call.http("GET", url, query=days)
    return sayso.succeeded(*(sayso.Entity("SLOT", o["id"], {"start": o["starts_at"]}) for o in openings))


@endpoints.remote("create_job", idempotent=True)  # the API makes one job for each client_reference
async def create_job(request: Job, call: sayso.Call) -> sayso.Answer:
    job = {"service": request.SERVICE, "opening": request.SLOT, "owner": request.name, "plate": request.registration}
    try:
        made = await call.http("POST", f"{call.options['url']}/jobs", json=job | {"client_reference": call.key})
    except sayso.Rejected as refusal:
        if refusal.status == 409:
            raise sayso.Conflict("time_taken") from None
        raise
    return sayso.succeeded(reference=made["number"], message="Leave the keys at the front desk.")
