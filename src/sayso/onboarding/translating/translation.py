"""One translation of a business's catalog: rules, then a model's judgment, then the owner's edits."""

import json
from dataclasses import dataclass
from hashlib import sha256
from typing import TYPE_CHECKING

import tomlkit

from sayso.business.settings import Settings
from sayso.catalog.events import canonical
from sayso.catalog.index import Catalog
from sayso.errors import SaysoError
from sayso.onboarding.folder import TRANSLATED, Folder
from sayso.onboarding.plan import plan_of
from sayso.onboarding.report import Part, Report
from sayso.onboarding.spreadsheets.cells import Custom
from sayso.onboarding.translating.judgment import Judged, Proposals, ask, public_outline
from sayso.onboarding.translating.merge import differences, merged, remembered
from sayso.onboarding.translating.translator import Brief, Json, schema_for, undeclarable
from sayso.schema.checks import parse_schema, validate_schema
from sayso.schema.models import Schema

if TYPE_CHECKING:
    from pydantic_ai.models import Model


@dataclass(frozen=True, slots=True)
class Translation:
    schema: Schema
    text: str
    """Of schema.json. It is as it was, to the byte, if nothing changed."""
    baseline: Json
    new_resources: list[str]

    def save(self, folder: Folder) -> None:
        if self.new_resources:
            settings = tomlkit.parse(folder.read("business.toml"))
            provider = settings.setdefault("provider", {})
            provider["resources"] = [*provider.get("resources", ()), *self.new_resources]
            folder.write("business.toml", tomlkit.dumps(settings))
        folder.write("schema.json", self.text)
        folder.write(TRANSLATED, json.dumps(self.baseline) + "\n")


def translate(
    catalog: Catalog, settings: Settings, text: str, baseline: Json, report: Report, model: "Model | None" = None
) -> Translation:
    """`text` is schema.json as it stands, and `baseline` is what the last translation left."""
    declared = parse_schema(text)
    current, last = json.loads(text), baseline.get("schema", {})
    hidden = frozenset(dimension.id for dimension in declared.dimensions if dimension.scopes)
    currency = Custom.of(settings.locale, settings.currency).currency
    by_rules = schema_for(catalog, Brief(currency, settings.provider.kind in ("builtin", "fhir"), hidden))
    if current.get("outcomes") and not last.get("outcomes"):
        by_rules["outcomes"] = []  # they were all written by hand
    outline = public_outline(validate_schema(merged(last, current, by_rules)))
    proposals, asked = Proposals.model_validate(baseline.get("proposals", {})), baseline.get("asked")
    earlier = Judged(by_rules, proposals, outline, catalog)
    judged, digest = earlier, sha256(canonical(outline).encode()).hexdigest()
    if model and digest != asked:  # asked once for each shape of catalog, so that a second run changes nothing
        try:
            proposals, asked = ask(model, outline, catalog), digest
            judged = Judged(by_rules, proposals, outline, catalog)
        except SaysoError as error:
            report.add(Part.ASSUMED, f"rules made every call, as {error}")
    schema = merged(last, current, judged.schema)
    _show(current, merged(last, current, earlier.schema), schema, model.model_name if model else "", report)
    for refusal in judged.refused if judged is not earlier else ():
        report.add(Part.SCHEMA, f"refused the model's proposal: {refusal}")
    if names := undeclarable(catalog):
        report.add(Part.LEFT_OUT, f"{names}: a schema's names hold only letters, digits, - and _")
    resources = plan_of(catalog, hidden).resources if by_rules["outcomes"] else []
    seen = baseline.get("resources", [])
    listed = getattr(settings.provider, "resources", resources)
    remember = {"schema": remembered(last, current, judged.schema), "resources": sorted({*seen, *resources})}
    return Translation(
        validate_schema(schema),
        text if schema == {"relationships": []} | current else json.dumps(schema, indent=2, ensure_ascii=False) + "\n",
        baseline | remember | {"proposals": proposals.model_dump(exclude_defaults=True), "asked": asked},
        [id for id in resources if id not in (*seen, *listed)],
    )


def _show(current: Json, by_rules: Json, final: Json, model: str, report: Report) -> None:
    by_model = {place: (sign, said) for sign, place, said in differences(by_rules, final)}
    for sign, place, said in differences(current, by_rules):
        if place not in by_model:
            report.add(Part.SCHEMA, f"{sign} {place}{': ' * bool(said)}{said}  (rules)")
    for place, (sign, said) in by_model.items():
        report.add(Part.SCHEMA, f"{sign} {place}{': ' * bool(said)}{said}  (model {model})")
