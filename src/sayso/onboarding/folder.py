"""The files that onboarding writes in a business's folder. Each is replaced whole or not at all."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sayso.business.folder import read_text
from sayso.business.settings import Settings, parse_settings
from sayso.catalog.events import Event, parse_lines
from sayso.errors import FileError, Problem
from sayso.onboarding.importing.changes import Imported
from sayso.onboarding.spreadsheets.source import Source

IMPORTED, TRANSLATED = "baseline/imported.json", "baseline/translated.json"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self.business = path, path.resolve().name

    def settings(self) -> Settings:
        return parse_settings(self.read("business.toml"), str(self.path / "business.toml"))

    def read(self, name: str, absent: str | None = None) -> str:
        return absent if absent is not None and not (self.path / name).exists() else read_text(self.path / name)

    def write(self, name: str, text: str) -> None:
        path = self.path / name
        draft = path.with_name(f".{path.name}.new")
        try:
            if not path.exists() or path.read_bytes() != text.encode():
                path.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(text.encode())
                if path.exists():
                    draft.chmod(path.stat().st_mode)
                draft.replace(path)
        except OSError as error:
            raise FileError([Problem(str(path), "", f"cannot be written: {error.strerror}")]) from None

    def events(self) -> list[Event]:
        return list(parse_lines(self.read("catalog.jsonl", "").split("\n"), str(self.path / "catalog.jsonl")))

    def save_events(self, events: Iterable[Event]) -> None:
        ordered = sorted(
            events, key=lambda event: (event.relation or "", "" if event.relation else event.members[0][0])
        )
        encode = json.JSONEncoder(ensure_ascii=False).encode
        self.write("catalog.jsonl", "".join(encode(event.wire()) + "\n" for event in ordered))

    def baseline(self, name: str) -> dict[str, Any]:
        try:
            return dict(json.loads(self.read(name, "{}")))
        except (ValueError, TypeError):
            cause = "is damaged; restore it, or delete it to have everything count as edited by hand"
            raise FileError([Problem(str(self.path / name), "", cause)]) from None

    def imported(self) -> Imported:
        saved = self.baseline(IMPORTED)
        sources = {name: Source.restored(source) for name, source in saved.get("sources", {}).items()}
        return Imported(sources, Source.restored(saved["result"]).facts if saved else {})

    def save_imported(self, imported: Imported) -> None:
        sources = {name: source.saved() for name, source in imported.sources.items()}
        self.write(IMPORTED, json.dumps({"sources": sources, "result": Source(imported.facts).saved()}) + "\n")
