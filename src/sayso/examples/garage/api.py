"""A stand-in for a workshop's own system, which knows nothing of Sayso. It keeps its jobs in memory."""

from datetime import date, timedelta
from typing import Annotated

import uvicorn
from fastapi import FastAPI, HTTPException, Query

app = FastAPI()
jobs: dict[str, dict[str, str]] = {}


def is_taken(opening: str) -> bool:
    return any(job["opening"] == opening for job in jobs.values())


@app.get("/services/{service}/openings")
async def openings(service: str, first: Annotated[date, Query(alias="from")], days: int) -> list[dict[str, str]]:
    starts = [f"{first + timedelta(day)}T{hour:02}:00:00" for day in range(days) for hour in (8, 11, 14)]
    return [{"id": start, "starts_at": start} for start in starts if not is_taken(start)]


@app.post("/jobs", status_code=201)
async def create_job(job: dict[str, str]) -> dict[str, str]:
    if job["client_reference"] not in jobs and is_taken(job["opening"]):
        raise HTTPException(409, "That opening has gone.")
    return jobs.setdefault(job["client_reference"], job | {"number": f"J{1001 + len(jobs)}"})


if __name__ == "__main__":
    uvicorn.run(app, port=9000)
