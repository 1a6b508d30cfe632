import subprocess
import sys
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from sayso.business.folder import locate
from sayso.errors import SaysoError
from sayso.onboarding.copying import copy_business
from sayso.runtime.harness import Harness
from sayso.storage.database import Database
from sayso.storage.users import find_user
from tests.clinic.desk import MANAGER

MONDAY = datetime(2027, 3, 8, 8, tzinfo=ZoneInfo("Europe/London"))
STAFF = (
    "Doctor,Specialty,Hours\nDr. Anita Rao,General practice,Mon-Fri 9am-5pm\nDr. Ben Hughes,Paediatrics,Tue 9am-1pm\n"
)
PATIENTS = "MRN,First name,Surname,DOB,Mobile\nA100,Owen,Pryce,23/04/1971,07700 900123\n"


def sayso(*arguments, cwd):
    command = [Path(sys.executable).with_name("sayso"), *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def test_a_copy_has_its_own_staff_and_money_and_no_sample_records(tmp_path):
    (tmp_path / "staff.csv").write_text(STAFF)
    folder = tmp_path / "elm"
    copy_business(locate("example:clinic"), folder, [tmp_path / "staff.csv"], "Europe/London", None, None)
    assert not (folder / "tests").exists() and not (folder / "provider" / "samples.py").exists()
    with Harness(folder, now=MONDAY) as clinic:
        assert sorted(clinic.tenant.catalog.dimensions()) == ["PATHWAY", "STAFF", "TEAM"]
        chat = clinic.chat(MANAGER)
        for request in (
            "register Owen Pryce dob 23/4/1971 phone 020 7946 0123",
            "book him with Dr. Rao tomorrow at 10",
        ):
            chat.say(request)
            assert chat.tap("yes")["results"][0]["status"] == "succeeded"
        assert "£60.00" in chat.say("invoice him £60")["text"]


def test_files_that_name_no_doctor_leave_nothing_behind(tmp_path):
    (tmp_path / "services.csv").write_text("Service,Minutes\nConsultation,20\n")
    with pytest.raises(SaysoError, match="name no doctor"):
        copy_business(locate("example:clinic"), tmp_path / "elm", [tmp_path / "services.csv"], "UTC", None, None)
    assert not (tmp_path / "elm").exists()


@pytest.mark.slow
def test_the_documented_commands_set_up_a_clinic(tmp_path):
    (tmp_path / "staff.csv").write_text(STAFF)
    (tmp_path / "patients.csv").write_text(PATIENTS)
    for command in (
        "copy example:clinic elm --timezone Europe/London staff.csv",
        "import elm patients.csv --data data",
        "user add rita --business elm --role reception --data data",
    ):
        assert (ran := sayso(*command.split(), cwd=tmp_path)).returncode == 0, ran.stderr
    assert "reception, nurse" in sayso("user", "add", "x", "--business", "elm", "--role", "boss", cwd=tmp_path).stderr
    database = Database.open(tmp_path / "data")
    with database.reading() as connection:
        rita = find_user(connection, "elm", "rita")
    with Harness(tmp_path / "elm", now=MONDAY, database=database) as clinic:
        assert "23 April 1971" in clinic.chat(rita).say("pull up A100")["text"]
        assert clinic.chat(rita).say("invoice Owen Pryce £5")["results"][0]["status"] == "denied"
    database.close()


@pytest.mark.slow
def test_every_script_passes(tmp_path):
    ran = sayso("test", "example:clinic", cwd=tmp_path)
    assert ran.returncode == 0, ran.stdout
    assert int(ran.stdout.splitlines()[-1].split()[0]) >= 120
