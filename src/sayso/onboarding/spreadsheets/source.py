"""What one file said when it was imported, so that a change in it can be told from an edit made elsewhere."""

from dataclasses import dataclass, field
from typing import Any

from sayso.catalog.events import Fields, Members, Ref
from sayso.onboarding.spreadsheets.draft import Statement

Subject = tuple[str | None, Members]
Facts = dict[Subject, Fields]


@dataclass(slots=True)
class Source:
    facts: Facts
    header: list[str] = field(default_factory=list)
    defines: list[str] = field(default_factory=list)
    everything: list[tuple[str, Ref, str, str]] = field(default_factory=list)
    usual_hours: str = ""
    usual_closed: str = ""

    @classmethod
    def of(cls, said: Statement) -> "Source":
        facts: Facts = {}
        for (relation, things), fields in said.facts.items():
            facts.setdefault((relation, tuple((thing.dimension, thing.id) for thing in things)), {}).update(fields)
        everything = [
            (name, (one.dimension, one.id), other, category) for name, one, other, category in said.everything
        ]
        return cls(facts, said.header, said.defines, everything, said.usual_hours, said.usual_closed)

    def saved(self) -> dict[str, Any]:
        about = {key: getattr(self, key) for key in ("header", "defines", "everything", "usual_hours", "usual_closed")}
        return about | {"facts": [[*subject, fields] for subject, fields in self.facts.items()]}

    @classmethod
    def restored(cls, saved: dict[str, Any]) -> "Source":
        facts = {(name, tuple((kind, id) for kind, id in members)): fields for name, members, fields in saved["facts"]}
        everything = [(name, (kind, id), other, category) for name, (kind, id), other, category in saved["everything"]]
        return cls(facts, saved["header"], saved["defines"], everything, saved["usual_hours"], saved["usual_closed"])
