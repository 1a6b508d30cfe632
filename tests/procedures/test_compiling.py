import json
import shutil

import pytest
from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from sayso.business.folder import load_business, locate
from sayso.errors import FileError
from sayso.onboarding.procedures import propose_procedures
from sayso.runtime.checking import check_folder
from sayso.schema.procedures import FORMS, compile_procedure
from sayso.schema.steps import Ask, ForEach, HandOver, If, Run, Tell

SCHEMA = load_business("example:salon").schema
PROSE = "# Clear my diary\nScopes: desk\n\nLook up what they have booked, cancel each one, and be nice about it.\n"


@pytest.fixture
def salon(tmp_path):
    return shutil.copytree(locate("example:salon"), tmp_path / "salon")


def test_the_six_forms_compile_as_a_word_processor_saves_them():
    lines = [
        "# Tidy up",
        "Examples: sort me out; tidy my visits",
        "1. Ask for the stylist.",
        "2)  Ask “Keep them?” as keep (yes or no)",
        "3.\tRun See my appointments",
        '4. If keep is no, say "Going; gone."; for each booking, run CANCEL; run LIST_BOOKINGS',
        '5. If there is no booking, run BOOK with service "trim" and stylist "{stylist}" at least 2 days later',
        "6.Hand over",
    ]
    procedure = compile_procedure("tidy", "\r\n".join(lines), SCHEMA)
    assert (procedure.title, procedure.examples) == ("Tidy up", ("sort me out", "tidy my visits"))
    assert procedure.steps == (
        Ask("STAFF"),
        Ask("keep"),
        Run("LIST_BOOKINGS"),
        If("keep", False, False, 2),
        Tell("Going; gone."),
        ForEach("BOOKING", (Run("CANCEL"), Run("LIST_BOOKINGS"))),
        If("BOOKING", None, True, 1),
        Run("BOOK", (("SERVICE", "trim"), ("STAFF", "{STAFF}")), 2),
        HandOver(""),
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("2. Be nice about it", FORMS),
        ("and then be nice", FORMS),
        ("2. Run BOK", 'there is no outcome "BOK"; did you mean "BOOK"?'),
        ('2. Run BOOK with colour "red"', 'there is no field of BOOK "colour"'),
        ("2. Run BOOK with service trim", "quotation marks"),
        ("2. Ask for the shoe size", 'there is no field or dimension "shoe size"'),
        ('2. Ask "Why?" as why (essay)', "neither a list of answers"),
        ('2. Say "Hello {nmae}"', 'there is no earlier step that asks for "nmae"'),
        ("2. If keep is maybe, hand over", 'there is no answer "maybe"'),
        ("2. If it rains, hand over", "is not a condition"),
        ("2. For each booking, run CANCEL", 'there is no earlier step that finds a "booking"'),
        ("2. Say " + "a " * 2000, "at most 2,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_check_names_the_file_line_and_cause(salon, line, cause):
    (salon / "procedures/bad.md").write_text(f'# Bad\n1. Ask "Keep?" as keep (yes or no)\n{line}\n')
    with pytest.raises(FileError) as error:
        check_folder(salon)
    assert "procedures/bad.md: line 3: " in str(error.value)
    assert cause in str(error.value)


def model_that_proposes(*drafts):
    left = list(drafts)

    def answer(_, info):
        arguments = json.dumps({"steps": left.pop(0), "left_out": ["be nice about it"]})
        return ModelResponse([ToolCallPart(info.output_tools[0].name, arguments)])

    return FunctionModel(answer)


def test_proposed_steps_compile_and_wait_for_review(salon):
    file, steps = salon / "procedures/clear.md", ["Run LIST_BOOKINGS", "For each booking, run CANCEL"]
    file.write_text(PROSE)
    told = list(propose_procedures(salon, SCHEMA, model_that_proposes(["Run DELETE_ALL"], steps)))
    assert 'Left out: "be nice about it"' in told
    assert file.read_text() == PROSE
    assert "still waits for review" in next(propose_procedures(salon, SCHEMA, model_that_proposes()))
    (salon / "procedures/clear.md.proposed").replace(file)
    business = load_business(salon)
    procedure = business.compiled(business.schema)[0].outcome["clear"]
    assert (procedure.title, procedure.scopes, len(procedure.steps)) == ("Clear my diary", ("desk",), 2)


def test_nothing_is_written_without_steps_that_compile(salon):
    (salon / "procedures/clear.md").write_text(PROSE)
    assert "nothing is proposed" in next(propose_procedures(salon, SCHEMA, model_that_proposes(["x"], ["y"])))
    assert "SAYSO_MODEL" in next(propose_procedures(salon, SCHEMA, None))
    assert "1. Hand over" in next(propose_procedures(salon, SCHEMA, model_that_proposes(["Hand over"]), dry_run=True))
    assert not list(salon.glob("procedures/*.proposed"))
