"""The same booking in other frameworks, each served as `sayso serve` would be. It runs in an environment of its own.

    langgraph       create_agent, the SQLite checkpointer and an interrupt before the write
    langgraph-exit  the same with durability="exit", its fastest setting: checkpoints only when a turn ends
    pydantic-ai     an agent whose write requires approval, with its history in one SQLite row
    floor           FastAPI, one commit a turn and the same provider calls; no framework, and not a peer

Their model is a script that answers at once and is never wrong, so only the framework is timed. Like Sayso, they call
the provider with aiohttp, and use SQLite in WAL mode with synchronous=FULL.
"""

import json
import os
import sqlite3
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

PRAGMAS = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
PROMPT = "You book appointments at a clinic."
CHAT: ContextVar[str] = ContextVar("chat")
Json = dict[str, Any]
Turn = Callable[[str, str], Awaitable[str]]  # conversation id and message, to reply


def script(said: list[str], seen: list[Any]) -> tuple[str, Json] | None:
    """The tool a perfect model would call, given the customer's messages and the tools' results. None: it replies."""
    match len(said), len(seen):
        case 1, 0:
            return "find_doctors", {"surname": said[0].split()[-1]}
        case 2, 1:
            return "list_slots", {"doctor": next(d["id"] for d in seen[0] if d["branch"] == said[1])}
        case 3, 2:
            when, name = said[2].split(", my name is ")
            clock = time.strftime("T%H:%M", time.strptime(when.split(" at ")[1], "%I:%M %p"))
            return "book", {"slot": next(s["id"] for s in seen[1] if clock in s["fields"]["start"]), "name": name}
    return None


class Desk:
    """What the peers and the floor share: the three tools, and storage."""

    def __init__(self, data: Path, provider: Any) -> None:
        self.provider, self.file = provider, data / "state.db"
        self.doctors = json.loads(os.environ["DOCTORS"])
        data.mkdir(exist_ok=True)
        self.db = sqlite3.connect(self.file)
        self.db.executescript(PRAGMAS + "CREATE TABLE IF NOT EXISTS chats (id TEXT PRIMARY KEY, state, pending)")

    def load(self, chat: str) -> tuple[Any, Any]:
        return self.db.execute("SELECT state, pending FROM chats WHERE id = ?", [chat]).fetchone() or (None, None)

    def save(self, chat: str, state: str | bytes, pending: str | None = None) -> None:
        with self.db:
            self.db.execute("INSERT OR REPLACE INTO chats VALUES (?, ?, ?)", [chat, state, pending])

    async def post(self, path: str, outcome: str, parameters: Json, headers: Json | None = None) -> Any:
        body = {"business": "clinic", "outcome": outcome, "parameters": parameters, "actor": {"id": CHAT.get()}}
        async with self.provider.post(path, json=body, headers=headers) as response:
            return (await response.json())["data"]

    async def find_doctors(self, surname: str) -> Any:
        """Find doctors by surname."""
        return [doctor for doctor in self.doctors if doctor["name"].endswith(surname)]

    async def list_slots(self, doctor: str) -> Any:
        """List a doctor's free times."""
        return (await self.post("/list_slots", "LIST_SLOTS", {"STAFF": doctor}))["entities"]

    async def book(self, slot: str, name: str) -> Any:
        """Book a time."""
        return await self.post("/create_booking", "BOOK", {"SLOT": slot, "name": name}, {"Idempotency-Key": CHAT.get()})


async def langgraph(desk: Desk, durability: Any = None) -> Turn:
    import aiosqlite
    from langchain.agents import create_agent
    from langchain.agents.middleware import HumanInTheLoopMiddleware
    from langchain_core.language_models import ParrotFakeChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, ChatResult
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
    from langgraph.types import Command

    class Scripted(ParrotFakeChatModel):
        def bind_tools(self, *_: Any, **__: Any) -> Any:
            return self

        async def _agenerate(self, messages: list[Any], *_: Any, **__: Any) -> ChatResult:
            seen = [json.loads(m.content) for m in messages if m.type == "tool"]
            move = script([m.content for m in messages if m.type == "human"], seen)
            calls = [{"name": move[0], "args": move[1], "id": f"call{len(seen)}"}] if move else []
            return ChatResult(generations=[ChatGeneration(message=AIMessage("" if move else "OK", tool_calls=calls))])

    saver = AsyncSqliteSaver(await aiosqlite.connect(desk.file))
    await saver.conn.executescript(PRAGMAS)
    gate: Any = HumanInTheLoopMiddleware(interrupt_on={"book": True})
    tools: Any = [desk.find_doctors, desk.list_slots, desk.book]
    agent: Any = create_agent(Scripted(), tools, system_prompt=PROMPT, middleware=[gate], checkpointer=saver)

    async def turn(chat: str, text: str) -> str:
        approval = {"decisions": [{"type": "approve"}]}
        given: Any = Command(resume=approval) if text == "yes" else {"messages": [{"role": "user", "content": text}]}
        state = await agent.ainvoke(given, {"configurable": {"thread_id": chat}}, durability=durability)
        return "Shall I book it?" if "__interrupt__" in state else str(state["messages"][-1].content)

    return turn


async def pydantic_ai(desk: Desk) -> Turn:
    from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, RequestUsage, Tool
    from pydantic_ai.messages import ModelMessagesTypeAdapter, ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    async def scripted(messages: list[Any], _: object) -> ModelResponse:
        parts = [part for message in messages for part in message.parts]
        move = script(*([p.content for p in parts if p.part_kind == kind] for kind in ("user-prompt", "tool-return")))
        usage = RequestUsage(input_tokens=1)  # or the test model spends time estimating it
        return ModelResponse([ToolCallPart(*move) if move else TextPart("OK")], usage=usage)

    tools: Any = [desk.find_doctors, desk.list_slots, Tool(desk.book, requires_approval=True)]
    agent = Agent(FunctionModel(scripted), tools=tools, instructions=PROMPT, output_type=[str, DeferredToolRequests])

    async def turn(chat: str, text: str) -> str:
        state, pending = desk.load(chat)
        history = ModelMessagesTypeAdapter.validate_json(state or "[]")
        yes = DeferredToolResults(approvals={pending: True}) if pending and text == "yes" else None
        result = await agent.run(None if yes else text, message_history=history, deferred_tool_results=yes)
        pending = result.output.approvals[0].tool_call_id if isinstance(result.output, DeferredToolRequests) else None
        desk.save(chat, result.all_messages_json(), pending)
        return "Shall I book it?" if pending else str(result.output)

    return turn


async def floor(desk: Desk) -> Turn:
    async def turn(chat: str, text: str) -> str:
        said, seen = json.loads(desk.load(chat)[0] or "[[], []]")
        said += [] if text == "yes" else [text]
        if (move := script(said, seen)) and (move[0] != "book" or text == "yes"):
            seen.append(await getattr(desk, move[0])(**move[1]))
        desk.save(chat, json.dumps([said, seen]))
        return "OK"

    return turn


def serve(system: str, port: int, data: Path) -> None:
    import aiohttp
    import uvicorn
    from fastapi import FastAPI

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with aiohttp.ClientSession(os.environ["PROVIDER_URL"]) as provider:
            desk = Desk(data, provider)
            builders: Json = {"langgraph": langgraph, "pydantic-ai": pydantic_ai, "floor": floor}
            app.state.turn = await (langgraph(desk, "exit") if system == "langgraph-exit" else builders[system](desk))
            yield

    app = FastAPI(lifespan=lifespan, telemetry={"tracing": False, "metrics": False, "logs": False})
    app.get("/healthz")(lambda: "ok")

    @app.post("/v1/businesses/{business}/conversations/{chat}/messages")
    async def message(chat: str, body: Json) -> Json:
        CHAT.set(chat)
        text = await app.state.turn(chat, body["text"])
        return {"text": text}

    uvicorn.run(app, host="127.0.0.1", port=port, log_level="warning")


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[-3]), Path(sys.argv[-1]))  # SYSTEM serve DIR --port N --data PATH
