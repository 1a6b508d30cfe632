import pytest

from sayso.business.folder import load_business
from sayso.errors import FileError
from sayso.evaluation.loading import load_scripts


@pytest.fixture
def load(example):
    salon = example("salon")
    (salon.folder / "tests").mkdir()

    def loaded(content):
        (salon.folder / "tests/a.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_scripts(load_business(salon.folder))

    return loaded


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("A:\n  - say: hi\n    intnet: BOOK", 'line 3: unknown key "intnet"; did you mean "intent"?'),
        ("A:\n  - say: hi\n    intent: BOK", 'line 3: intent: there is no outcome "BOK"; did you mean "BOOK"?'),
        ("A:\n  - say: hi\n    entities: {STAF: null}", 'line 3: entities: there is no field "STAF"'),
        ("A:\n  - say: hi\n    writes: LIST_SLOTS", 'line 3: writes: there is no write "LIST_SLOTS"'),
        ("A:\n  - say: hi\n    writes: BOOK done", 'line 3: writes: "done" is not a status'),
        ("A:\n  - say: note: hi", "line 2: mapping values are not allowed here; put quotation marks"),
        ("A:\n  - say: order #4 please\n    next: none", 'line 2: " #" begins a comment'),
        ("A:\n  - say: hi\n    say: bye", 'line 3: "say" comes twice'),
        ("A: [hi]\nA: [bye]", 'line 2: "A" comes twice'),
        ("A:\n  - say: hi\n    tap: yes", 'line 2: a step has only one of "say", "tap"'),
        ("A:\n  - wait: a while", "line 2: wait: write a number and a unit"),
        ("A:\n  - fault: {BOOK: broken}", '"broken" is not one of'),
        ("A:\n  - {staff: rita, role: boss}", 'line 2: role: there is no role "boss"'),
        ("A:\n  - {staff: rita, say: hi, next: none}", 'line 2: give rita "scopes" or a "role"'),
        ("A:\n  - intent: null", "line 2: nothing has been said yet"),
        ("A:\n  - hello", 'line 2: "A" expects nothing'),
        ("A:\n  - do: bok\n.book: [hi]", 'line 2: there is no fragment "bok"; did you mean "book"?'),
        ("A:\n  - do: b\n.b:\n  - do: b", 'line 4: the fragment "b" runs itself'),
        ("A: &a [*a]", "line 1: this is used again through an alias"),
        ("A: hello", 'line 1: "A" must be a list of steps'),
        ("- hello", "line 1: expected a name"),
        ("A: " + "[" * 600, "is nested too deeply"),
        ("A: [hi]".encode("utf-16"), "is not UTF-8"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_mistake_is_told_with_its_file_line_and_cause(load, text, told):
    with pytest.raises(FileError) as error:
        load(text)
    assert "tests/a.yaml: " in str(error.value)
    assert told in str(error.value)


def test_messages_stay_as_they_were_typed_in_a_file_saved_on_windows(load):
    said = ["no", "10:30", "007", "2.30", "null", "2027-03-09", "+12125550142"]
    text = "\ufeffA:\r\n" + "".join(f"  - say: {words}\r\n" for words in said) + "  - inbox: []  # none\r\n"
    assert [line.step.say for line in load(text)[0].lines] == [*said, None]
