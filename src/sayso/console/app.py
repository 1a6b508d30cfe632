"""All the console's routes."""

from fastapi import APIRouter

from sayso.console import assistant, business, changing, diary, entrance, hours, inbox, insights, talks, traces

MODULES = (entrance, talks, assistant, diary, changing, hours, inbox, insights, traces, business)
router = APIRouter()
for module in MODULES:
    router.include_router(module.router)
