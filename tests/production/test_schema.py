"""Schemathesis sends what the OpenAPI document allows, and much that it does not."""

import os
import subprocess
import sys
from pathlib import Path

from servers import serving
from thesauri import stories

EXAMPLES = os.environ.get("ONTODEX_TEST_EXAMPLES", "4")
CHECKS = "not_a_server_error,status_code_conformance,"
CHECKS += "content_type_conformance,response_schema_conformance"
# Without these, nearly every request would end at a 404.
KNOWN = """
[parameters]
"path.c" = "news"
"path.name" = "places"
"path.clustering" = "current"
"path.other" = "1"
"path.document" = "story-01"
"path.old" = 1
"path.new" = 1
"""


def test_no_reply_is_a_server_error_or_departs_from_the_document(tmp_path):
    (tmp_path / "schemathesis.toml").write_text(KNOWN)
    with serving(tmp_path / "data") as api:
        api.ok("PUT", "/collections/news", json={"ontology": "places"})
        api.ok("POST", "/collections/news/documents", json=stories())
        api.ok("POST", "/collections/news/clusterings", json={"k": 4, "name": "kept"})
        command = [Path(sys.executable).with_name("schemathesis"), "run"]
        command += [f"{api.url}/api/openapi.json", "--checks", CHECKS, "--max-examples", EXAMPLES]
        command += ["--seed", "0", "--phases", "examples,fuzzing", "--suppress-health-check", "all"]
        for chosen in ("--exclude-method", "--include-method"):  # Deleting comes last.
            run = subprocess.run(
                [*command, chosen, "DELETE"], cwd=tmp_path, capture_output=True, text=True
            )
            assert run.returncode == 0, run.stdout
