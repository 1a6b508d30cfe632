import os
import subprocess

import pytest

from tests.serving import SAYSO, Served, eventually

STAFF = "Name,Role,Mobile\nAnn Lee,Stylist,555 0101\nBea Cruz,Barber,555 0102\n"


def sayso(folder, *arguments):
    plain = {name: value for name, value in os.environ.items() if not name.startswith("SAYSO_")}
    command = [*SAYSO, *arguments]
    return subprocess.run(command, cwd=folder, env=plain, stdin=subprocess.DEVNULL, capture_output=True, text=True)


def test_duplicates_prints_pairs_as_text_and_names_a_wrong_column(tmp_path):
    (tmp_path / "p.csv").write_text("Ref;Name;DOB\n=1;Ann Lee;3 May 1980\nb;LEE, Ann;1980-05-03\nc;Bo Lee;1950-01-09\n")
    header, pair = sayso(tmp_path, "duplicates", "p.csv", "--id", "ref").stdout.splitlines()
    assert (header, pair.split(",")[:2]) == ("id_a,id_b,score", ["'=1", "b"])
    assert "its columns are Ref, Name, DOB" in sayso(tmp_path, "duplicates", "p.csv", "--id", "id").stderr


@pytest.mark.slow
def test_with_no_terminal_an_unsure_rename_stops_until_it_is_answered(onboard, tmp_path):
    business = onboard({"staff.csv": STAFF})
    business.write({"staff.csv": STAFF.replace("Bea Cruz", "Zoe Park")})
    before, command = business.contents(), ["import", "business", "files/staff.csv"]
    stopped = sayso(tmp_path, *command)
    assert stopped.returncode == 1 and "--renamed 'Bea Cruz=Zoe Park'" in stopped.stderr
    assert "Zoe Park" in sayso(tmp_path, *command, "--renamed", "Bea Cruz=Zoe Park", "--dry-run").stdout
    assert business.contents() == before
    sayso(tmp_path, *command, "--renamed", "Bea Cruz=Zoe Park")
    assert business.entity("Zoe Park").id == "bea-cruz"


@pytest.mark.slow
def test_a_running_server_takes_up_an_import_and_its_new_schema(onboard, tmp_path):
    business = onboard({"staff.csv": STAFF})
    (services,) = business.write({"services.csv": "Service,Price,Who\nPerm,90,Bea Cruz\n"})
    server, at = Served(tmp_path / "data", business.path), "/v1/businesses/business"
    try:
        server.sayso("import", business.path, services)
        eventually(lambda: len(server.api(f"{at}/schema")["dimensions"]) == 2)
        reply = server.api(f"{at}/conversations/c/messages", {"id": "1", "text": "I want to book a perm"})
    finally:
        server.stop()
    assert {"SERVICE": "perm", "STAFF": "bea-cruz"}.items() <= reply["entities"].items()
