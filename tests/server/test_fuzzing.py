"""Schemathesis sends what /openapi.json allows, and what it does not, to a server of the test's own."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.serving import KEY, Served

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth"


@pytest.mark.slow
def test_no_request_breaks_the_api_or_gets_an_answer_that_it_does_not_describe(tmp_path, database_url):
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.business" = "clinic"\n')
    with Served(tmp_path / "data", "example:clinic", database_url=database_url) as server:
        server.api("/v1/businesses/clinic/conversations/0/messages", {"id": "0", "text": "Can I talk to a person?"})
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{server.url}/openapi.json",
            "--checks",
            CHECKS,
        ]
        command += ["--header", f"Authorization: Bearer {KEY}", "--max-examples", "40", "--seed", "1"]
        command += ["--phases", "examples,coverage,fuzzing", "--suppress-health-check", "all", "--max-redirects", "0"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
