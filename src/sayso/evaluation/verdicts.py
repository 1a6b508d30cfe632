"""How a run of scripts went. Its JSON form is what `--json` writes and `--compare` reads."""

from math import comb
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError, computed_field

from sayso.business.folder import read_text
from sayso.errors import SaysoError
from sayso.evaluation.exchange import Kind


class Spoken(BaseModel):
    speaker: str
    said: str
    reply: str


class Failure(BaseModel):
    kind: Kind
    place: str
    check: str
    cause: str
    conversation: list[Spoken]
    """Up to the first turn that went wrong."""
    trace: dict[str, Any]


class Verdict(BaseModel):
    suite: str
    name: str
    attempts: int
    passes: int
    seconds: float
    failure: Failure | None
    """That of the first attempt that failed."""

    @property
    def id(self) -> str:
        return f"{self.suite}: {self.name}"


class Run(BaseModel):
    business: str
    model: str | None
    verdicts: list[Verdict]
    notes: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def totals(self) -> dict[str, int]:
        kinds = [verdict.failure.kind if verdict.failure else "passed" for verdict in self.verdicts]
        return {kind: kinds.count(kind) for kind in ("passed", "interpretation", "engineering")}

    @computed_field  # type: ignore[prop-decorator]
    @property
    def pass_k(self) -> dict[int, float]:
        """For each k, the chance that k attempts at a script all pass, averaged over the scripts."""
        repeats = min((verdict.attempts for verdict in self.verdicts), default=0)
        return {
            k: sum(comb(v.passes, k) / comb(v.attempts, k) for v in self.verdicts) / len(self.verdicts)
            for k in range(1, repeats + 1)
        }

    @property
    def failed(self) -> int:
        return len(self.verdicts) - self.totals["passed"]


def read_run(path: Path) -> Run:
    try:
        return Run.model_validate_json(read_text(path))
    except ValidationError:
        raise SaysoError(f"{path} was not written by `sayso test --json`.") from None


def changes(earlier: Run, run: Run) -> dict[str, list[str]]:
    """The ids of the scripts that stand differently, by how."""
    before = {verdict.id: verdict.failure for verdict in earlier.verdicts}
    now = {verdict.id: verdict.failure for verdict in run.verdicts}
    both = [id for id in now if id in before]
    return {
        "Newly failing": [f"{id} ({failure.kind})" for id in both if (failure := now[id]) and not before[id]],
        "Newly passing": [id for id in both if before[id] and not now[id]],
        "Still failing": [id for id in both if before[id] and now[id]],
        "New": [id for id in now if id not in before],
        "Not run this time": [id for id in before if id not in now],
    }
