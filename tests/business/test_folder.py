import pytest

from sayso.business.folder import example_names, load_business, parse_answers
from sayso.errors import SaysoError
from sayso.runtime.checking import check_folder
from tests.runtime.support import write_business


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        (
            "business.toml",
            "timeout_s",
            "timout_s",
            'provider.timout_s: unknown key "timout_s"; did you mean "timeout_s"',
        ),
        ("business.toml", '"http"', '"htp"', 'provider.kind: must be "builtin"'),
        ("business.toml", "Los_Angeles", "Los Angeles", 'did you mean "America/Los_Angeles"'),
        ("business.toml", "http://127.0.0.1:1", "env:NO_SUCH_THING", "provider.url: the environment variable NO_SUCH"),
        ("business.toml", "http://127", "127", "provider.url: must be an address"),
        ("business.toml", '"The Studio"', "The Studio", "line 2"),
        ("business.toml", "[urgent]", '[templates]\ngreet = "{nope}"\n[urgent]', "templates.greet"),
        ("schema.json", "writeOperation", "writeOperaton", 'did you mean "writeOperation"'),
        ("catalog.jsonl", '"id": "s2"', '"ident": "s2"', "line 2"),
        ("catalog.jsonl", '"id": "s2"', '"id": "s1"', "STAFF s1 has two contents"),
    ],
)
def test_a_mistake_is_named_with_its_file_place_and_cause(tmp_path, file, old, new, complaint):
    path = write_business(tmp_path / "studio") / file
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(SaysoError) as raised:
        check_folder(path.parent)
    assert str(path) in str(raised.value) and complaint in str(raised.value)


def test_files_as_windows_saves_them_load_and_other_encodings_are_named(tmp_path, monkeypatch):
    monkeypatch.setenv("STUDIO_URL", "http://127.0.0.1:9/")
    folder = write_business(tmp_path / "studio", url="env:STUDIO_URL")
    for path in folder.iterdir():
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert "5 entities" in check_folder(folder).summary
    assert load_business(folder).settings.provider.url == "http://127.0.0.1:9"
    (folder / "answers.md").write_text("# Café", encoding="utf-16")
    with pytest.raises(SaysoError, match="save it as UTF-8"):
        load_business(folder)


def test_a_relation_to_nothing_is_a_warning(tmp_path):
    folder = write_business(tmp_path / "studio")
    members = '[{"type": "STAFF", "id": "s1"}, {"type": "STAFF", "id": "s7"}]'
    (folder / "catalog.jsonl").write_text(f'{{"op": "upsert", "relation": "covers", "participants": {members}}}')
    warnings = "\n".join(map(str, check_folder(folder).warnings))
    assert 'no relationship "covers"' in warnings and 'no STAFF "s7"' in warnings


def test_answers_are_the_text_under_each_heading():
    assert parse_answers("# Title\n\n## Parking ##\nBehind.\n\n## Pets\nYes.\n") == {
        "Parking": "Behind.",
        "Pets": "Yes.",
    }


def test_an_example_is_found_by_name():
    assert load_business("example:salon").id == "salon" and "salon" in example_names()
    with pytest.raises(SaysoError, match='did you mean "salon"'):
        load_business("example:saloon")
