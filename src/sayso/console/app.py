"""All the console's routes."""

from fastapi import APIRouter

from sayso.console import assistant, business, changing, diary, entrance, hours, inbox, insights, talks, traces

router = APIRouter()
for section in (entrance, talks, assistant, diary, changing, hours, inbox, insights, traces, business):
    router.include_router(section.router)
