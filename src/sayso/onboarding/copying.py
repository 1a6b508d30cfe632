"""`sayso copy`: an example's outcomes, procedures and provider, with a business's own files in place of its samples."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit

from sayso.business.settings import Settings, parse_settings
from sayso.errors import FileError, Problem, SaysoError
from sayso.onboarding.create import check_place
from sayso.onboarding.folder import Folder
from sayso.onboarding.importing.renames import Owner
from sayso.onboarding.report import Report
from sayso.onboarding.spreadsheets.cells import Custom, locale_of
from sayso.onboarding.update import Update

STARTER = "starter.jsonl"  # the catalog that a copy begins with
LEFT_BEHIND = shutil.ignore_patterns("catalog.jsonl", STARTER, "answers.md", "tests", "samples.*", "__pycache__", ".*")


def copy_business(
    source: Path, path: Path, files: list[Path], zone: str, name: str | None, locale: str | None
) -> Report:
    """It is put together elsewhere, so nothing is written unless all of it can be."""
    example, folder = Folder(source), Folder(path)
    check_place(folder)
    with TemporaryDirectory() as scratch:
        draft = Folder(Path(shutil.copytree(source, Path(scratch, folder.business), ignore=LEFT_BEHIND)))
        settings = _write_settings(draft, name or folder.business.replace("-", " ").title(), zone, locale)
        schema = json.loads(draft.read("schema.json"), object_hook=lambda part: _priced(part, settings))
        # Which things go together follows from the business's own files.
        draft.write("schema.json", json.dumps(schema | {"relationships": []}, indent=2, ensure_ascii=False) + "\n")
        draft.write("catalog.jsonl", example.read(STARTER, ""))
        update = Update(draft.path, None)
        update.bring_in(files, Owner(lambda *_: False))
        if lacking := [id for id in getattr(settings.provider, "resources", ()) if not update.catalog.entities(id)]:
            titles = " or ".join(update.schema.dimension[id].title for id in lacking)
            raise SaysoError(f"{update.report}\n\nThese files name no {titles}, so nothing was written.".strip())
        update.save()
        _place(draft.path, path)
    return update.report


def _write_settings(folder: Folder, name: str, zone: str, locale: str | None) -> Settings:
    document = tomlkit.parse(folder.read("business.toml"))
    document.update(name=name, timezone=zone, locale=locale or locale_of(zone))
    document["currency"] = Custom.of(parse_settings(tomlkit.dumps(document), "sayso copy").locale).currency
    document.setdefault("provider", {}).pop("closed", None)
    folder.write("business.toml", tomlkit.dumps(document))
    return folder.settings()


def _priced(part: dict[str, Any], settings: Settings) -> dict[str, Any]:
    return part | {"currency": settings.currency} if "currency" in part else part


def _place(draft: Path, path: Path) -> None:
    if taken := sorted(made.name for made in draft.iterdir() if (path / made.name).exists()):
        raise SaysoError(f"{path} already holds {taken[0]}, so nothing was written.")
    try:
        shutil.copytree(draft, path, dirs_exist_ok=True)
    except OSError as error:
        raise FileError([Problem(str(path), "", f"cannot be written: {error.strerror}")]) from None
