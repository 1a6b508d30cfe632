import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest

from sayso.business.folder import load_business
from sayso.errors import SaysoError
from sayso.onboarding.create import create_business
from sayso.onboarding.spreadsheets.cells import Custom, locale_of, minutes, price

BUSINESSES = Path(__file__).parent / "businesses"
SERVICES = "Service,Price\nCut,30\nColour,80\n"


@pytest.mark.parametrize("name", sorted(path.name for path in BUSINESSES.iterdir()))
def test_each_business_loads_and_the_same_files_again_change_nothing(onboard, name):
    business = onboard(name)
    loaded, before = load_business(business.path), business.contents()
    assert loaded.settings.provider.resources
    assert [field.key for field in loaded.schema.outcome["BOOK"].fields][-3:] == ["SLOT", "name", "phone"]
    business.translate()
    for path in sorted(business.files.iterdir()):
        business.bring_in({path.name: path.read_bytes()})
        assert business.contents() == before, path.name


def test_a_price_list_with_titles_sections_and_a_total_gives_only_its_jobs(onboard):
    garage = onboard("garage")
    assert len(garage.names("JOB")) == 5
    expected = {"name": "Full service", "category": "Servicing", "duration": 150, "price_from": 219, "our_cost": "104"}
    assert garage.entity("Full service").fields == expected
    assert garage.schema.dimension["JOB"].field["price"].currency == "GBP"
    assert garage.schema.dimension["JOB"].field["our_cost"].private


def test_a_grid_of_ticks_links_short_names_and_reports_a_row_that_names_nothing(onboard):
    garage = onboard("garage")
    assert set(garage.links("Tom Baker", "provides")) == {"Brakes, tyres and exhaust check"}
    assert set(garage.links("MOT", "provides")) == {"Sandra Osei"}
    assert 'who does what.csv, row 6: no job is called "Wheel alignment"' in garage.report
    assert "Clutch replacement: linked to no mechanic" in garage.report


def test_what_speaks_of_days_and_was_not_applied_comes_first(onboard):
    staff = "Name,Role,Notes\nAnn,Stylist,speaks Polish\nBea,Stylist,not Saturdays\n"
    first = onboard({"staff.csv": staff, "services.csv": SERVICES}).report.split("\n\n")[0]
    assert first.startswith("Not applied") and 'staff.csv, row 3: Bea, "not Saturdays"' in first
    assert "Ann" not in first


def test_ids_link_tables_and_leavers_are_understood(onboard):
    dental = onboard("dental")
    assert dental.names("CLINICIAN") == ["Dr Amira Haddad", "Dr Peter Lund", "Ms Joy Eze"]
    assert dental.links("Dr Amira Haddad", "provides") == {"Check-up": {}, "Root canal": {"duration": 75}}
    assert set(dental.links("Dr Peter Lund", "works_at")) == {"High Street", "Riverside"}
    assert dental.entity("Riverside").fields["hours"] == "Tue, Thu 9am-1pm"
    assert 'clinicians.csv, row 5: "4, Dr, Colin" has Status "Left"' in dental.report


def test_customers_stay_out_of_the_folder_and_secrets_are_private(onboard):
    dental = onboard("dental")
    assert not any(b"Ivy" in content for content in dental.contents().values())
    assert {f.key for f in dental.schema.dimension["SITE"].fields if f.private} == {"alarm_code", "practice_manager"}


def test_whatever_is_unfamiliar_about_staff_is_private(onboard):
    business = onboard({"team.csv": "Name,Role,Mobile,Appraisal,Hourly rate\nAnn,Stylist,0770 1,poor,14\n"})
    assert [field.key for field in business.schema.dimensions[0].fields if not field.private] == [
        "name",
        "hours",
        "role",
    ]


def test_a_timetable_alone_gives_classes_teachers_places_and_times(onboard):
    yoga = onboard("yoga", "America/Chicago")
    assert yoga.links("Yin", "scheduled") == {
        "Harbor at Bruno": {"capacity": 10, "duration": 75, "hours": "Monday 18:15-19:30", "price": 25}
    }
    assert yoga.schema.outcome["BOOK"].label == "Book a class"


def test_a_workbook_with_a_rota_and_a_grid_of_prices_is_read_like_its_sheets(onboard):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for path in (BUSINESSES / "vet").iterdir():
        sheet = book.create_sheet(path.stem)
        sheet["B1"] = "Northside Animal Care"
        sheet.append([])
        for row in csv.reader(path.read_text().splitlines()):
            sheet.append([None, *(int(cell) if cell.isdigit() else cell or None for cell in row)])
    book.save(saved)
    vet = onboard({"Book1.xlsx": saved.getvalue()}, "Australia/Melbourne")
    assert vet.links("Dr. Hana Sato", "works_at") == {
        "Fitzroy": {"hours": "Mon 9-5; Wed 9-5"},
        "Brunswick": {"hours": "Tue 9-1"},
    }
    assert vet.entity("Desexing").fields == {"name": "Desexing", "duration": 120, "price_from": 380}
    assert vet.schema.dimension["SERVICE"].field["price"].currency == "AUD"


def test_headings_of_ticks_become_services_when_nothing_else_lists_them(onboard):
    barber = onboard("barber")
    assert set(barber.links("Deji", "provides")) == {"Skin fade", "Hot towel shave"}
    assert barber.entity("Deji").fields["closed"] == "Mon, Tue, Wed, Sat, Sun"
    assert barber.entity("Deji").fields["hours"].endswith("Saturday 9:00-16:00")


def test_nested_json_and_shared_specialties_say_who_does_what_where(onboard):
    physio = onboard("physio")
    assert set(physio.links("Ola Berg", "provides")) == {"Gait analysis"}
    assert set(physio.links("Ravi Nair", "works_at")) == {"Southside"}
    assert {link.name for link in physio.schema.relationships if link.kind == "operational"} == {"provides", "works_at"}


def test_tables_stacked_in_one_file_are_told_apart_and_rooms_are_taken_without_asking(onboard):
    spa = onboard("spa")
    assert set(spa.links("Lin", "provides")) == {"Swedish massage", "Deep tissue"}
    assert load_business(spa.path).settings.provider.resources == ("THERAPIST", "ROOM")
    assert "ROOM" not in spa.schema.outcome["BOOK"].field


def test_lists_may_say_everyone_except_and_leave_adds_to_days_off(onboard):
    tutors = onboard("tutors")
    assert set(tutors.links("Chemistry", "provides")) == {"Leo Chan", "Mia Stone"}
    assert tutors.entity("Nadia Popov").fields["closed"] == "2027-03-15 to 2027-03-19, Dec 24-26"


def test_lists_under_peoples_names_and_a_table_with_no_header_are_understood(onboard):
    files = {"team.csv": "Name\nAnna\nBen\n", "prices.csv": "Cut,30 min,£30\nPerm,2h,£90\nShave,15 min,£10\n"}
    business = onboard(files | {"skills.csv": "Anna,Ben\nCut,Shave\nPerm,\n"})
    assert set(business.links("Anna", "provides")) == {"Cut", "Perm"}
    assert business.entity("Cut").fields == {"name": "Cut", "duration": 30, "price": 30}


def test_one_flat_table_gives_hours_and_fees_by_place(onboard):
    table = "Doctor,Hospital,Fee,Sees people\nDr Khan,City,20,Mon-Wed 5pm-8pm\nDr Khan,Lake,25,Thu 10am-1pm\n"
    assert onboard({"data.csv": table}).links("Dr Khan", "works_at") == {
        "City": {"hours": "Mon-Wed 5pm-8pm", "price": 20},
        "Lake": {"hours": "Thu 10am-1pm", "price": 25},
    }


def test_assumed_hours_never_cut_into_stated_ones(onboard):
    business = onboard({"staff.csv": "Name,Branch,Hours\nAnn,North,Sat 9-1\nBea,North,\n"})
    assert [business.entity(name).fields.get("hours") for name in ("North", "Bea")] == [None, "Mon-Fri 9am-5pm"]


def test_a_name_that_fits_two_people_or_nearly_fits_one_links_nobody(onboard):
    files = {"staff.csv": "Name,Role\nDana Ruiz,A\nDana Cole,B\nMira Holt,B\n"}
    business = onboard(files | {"services.csv": "Service,Price,Who\nCut,30,Dana\nWax,9,Mina Holt\nDye,9,Dana Cole\n"})
    assert business.links("Cut", "provides") == business.links("Wax", "provides") == {}
    assert "did you mean Dana Cole or Dana Ruiz?" in business.report


def test_rows_with_one_name_and_different_prices_are_different_services(onboard):
    business = onboard({"prices.csv": "Category,Service,Price\nMen,Cut,20\nWomen,Cut,45\nWomen,Cut,45\n"})
    assert sorted(entity.fields["price"] for entity in business.catalog.entities("SERVICE").values()) == [20, 45]
    assert 'row 4: "Cut" is the same service as in row 3' in business.report


def test_a_fhir_bundle_and_catalog_events_are_taken_as_they_are(onboard):
    role = {"practitioner": {"reference": "Practitioner/p"}, "location": [{"reference": "Location/l"}]}
    resources = [
        {"resourceType": "Practitioner", "id": "p", "name": [{"text": "Ola Berg"}]},
        {"resourceType": "Location", "id": "l", "name": "North"},
        {"resourceType": "PractitionerRole", "id": "r"} | role,
    ]
    bundle = {"resourceType": "Bundle", "entry": [{"resource": resource} for resource in resources]}
    event = {"op": "upsert", "type": "SERVICE", "id": "s", "version": 7, "fields": {"name": "Check"}}
    business = onboard({"bundle.json": json.dumps(bundle), "events.jsonl": json.dumps(event)})
    assert set(business.links("Ola Berg", "works_at")) == {"North"}
    assert json.dumps(event) in (business.path / "catalog.jsonl").read_text()


def test_init_never_overwrites_a_folder(onboard):
    business = onboard("courts")
    before = business.contents()
    with pytest.raises(SaysoError, match="sayso import"):
        create_business(business.path, list((BUSINESSES / "yoga").iterdir()), "UTC", None, None)
    assert business.contents() == before


@pytest.mark.parametrize(
    ("files", "zone", "cause"),
    [
        ({"a.csv": SERVICES}, "London", "Europe/London"),
        ({"a.json": "[{]"}, "UTC", "a.json: line 1: is not JSON"),
        ({"a.json": '{"resourceType": "Bundle", "entry": 3}'}, "UTC", "not valid FHIR"),
        ({"a.pdf": "%PDF"}, "UTC", "a.pdf: is not a table"),
        ({"a.xlsx": "text"}, "UTC", "cannot be opened as a workbook"),
        ({"a.csv": "1,2\n3,4\n"}, "UTC", "no column holds names"),
    ],
)
def test_what_cannot_be_used_is_named_and_nothing_is_written(onboard, tmp_path, files, zone, cause):
    with pytest.raises(SaysoError, match=cause):
        onboard(files, zone)
    assert not (tmp_path / "business").exists()


@pytest.mark.parametrize(
    "cell", ["90", "90 mins", "1h 30", "1h30m", "1:30", "1.5 hrs", "1,5 h", "1 hour 30 minutes", "60-90"]
)
def test_a_length_is_read_however_it_is_written(cell):
    assert minutes(cell) == 90


@pytest.mark.parametrize(
    ("cell", "fields"),
    [
        ("$1,200", {"price": 1200}),
        ("1.200,50 €", {"price": 1200.5, "currency": "EUR"}),
        ("from $40", {"price_from": 40}),
        ("$40+", {"price_from": 40}),
        ("$40-60", {"price_from": 40, "price_to": 60}),
        ("$5 per nail", {"price_text": "$5 per nail"}),
    ],
)
def test_a_price_claims_no_more_than_its_cell(cell, fields):
    assert price(cell, Custom.of("en-US")) == fields


def test_a_price_that_could_be_two_numbers_is_refused():
    with pytest.raises(ValueError, match="could be 1250"):
        price("1.250", Custom.of("en-US"))


def test_the_locale_is_that_of_the_zones_country():
    zones = ["Europe/London", "Australia/Brisbane", "Europe/Berlin", "US/Pacific", "UTC"]
    assert list(map(locale_of, zones)) == ["en-GB", "en-AU", "de-DE", "en-US", "en-US"]


@pytest.mark.parametrize(
    "below",
    [",,\nGift vouchers available,,", ",,\nCash only,,\nNo refunds,,\n,,\nThank you,,", "Prices include VAT,,"],
)
def test_a_short_footnote_under_a_price_list_is_no_service(onboard, below):
    business = onboard({"prices.csv": f"Service,Minutes,Price\nCut,30,20\nFringe,,\nShave,15,9\n{below}\n"})
    assert business.names("SERVICE") == ["Cut", "Fringe", "Shave"]
    assert "a remark" in business.report


def test_a_place_is_known_by_its_usual_abbreviation(onboard):
    staff = "Name,Branch\nAnn Lee,High St / Mill Road\nBo Yu,Saint Annes Sq.\n"
    business = onboard({"staff.csv": staff, "branches.csv": "Branch\nHigh Street\nMill Rd\nSt Annes Square\n"})
    assert set(business.links("Ann Lee", "works_at")) == {"High Street", "Mill Rd"}
    assert set(business.links("Bo Yu", "works_at")) == {"St Annes Square"}
