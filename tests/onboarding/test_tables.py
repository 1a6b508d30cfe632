import pytest

from sayso.errors import FileError
from sayso.tables import read_tables

ROWS = [["José", "1, 2"], ["Ann", "007"]]


def read(tmp_path, content):
    (path := tmp_path / "t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    (table,) = read_tables(path)
    return table


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffName,Code\r\nJosé,"1, 2"\r\nAnn,007\r\n',
        "sep=;\nName;Code\nJosé;1, 2\nAnn;007",
        "Name\tCode\rJose\u0301\t1, 2\rAnn\t'007\r",
        'Our people,,\n,,\n,Name,Code\n,José\u00a0, "1,  2"\n,,\n\n,Name,Code\n,Ann,"=""007"""\n',
        '```csv\nName,Code\nJosé,"1, 2"\nAnn,007\n```\n',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    table = read(tmp_path, text)
    assert (table.header, [row.cells for row in table.rows]) == (["Name", "Code"], ROWS)


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    table = read(tmp_path, 'Title\n\nName,Does\nAnn,"a\nb"\n\nBea,c\n')
    assert [row.number for row in table.rows] == [4, 6]


def test_headings_under_a_spanning_heading_are_the_header(tmp_path):
    assert read(tmp_path, "Name,Services,,\n,Cut,Dye,Wax\nAnn,x,,x\n").header == ["Name", "Cut", "Dye", "Wax"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Name\nJosé".encode("cp1252"), "is not UTF-8 text; save it again"),
        ("Name\nAnn".encode("utf-16-le"), "is not UTF-8 text"),
        ('Name,Does\nAnn,"a\nBea,b\n', "row 2: a quotation mark is out of place"),
        ("Name,Does\nAnn,a\nBea,b,c\nCal,d\n", "row 3: has more cells than the header"),
        (",,\n", "is empty"),
    ],
)
def test_a_file_that_could_be_misread_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(FileError, match=cause):
        read(tmp_path, content)
