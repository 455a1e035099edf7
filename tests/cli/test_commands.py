import csv
import io
import json
import logging
import socket
import subprocess
import sys

import pytest
import rdflib
from click.testing import CliRunner

import ontodex
from ontodex.cli.main import COMMANDS, main
from servers import serving
from thesauri import stories


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging, "basicConfig", lambda **_: None)  # It would outlive the runner.
    (tmp_path / "stories.json").write_text(json.dumps(stories()))
    monkeypatch.setattr(logging.getLogger("ontodex"), "setLevel", lambda _: None)

    def invoke(line, status=0, **options):
        result = CliRunner().invoke(main, line, catch_exceptions=False, **options)
        assert result.exit_code == status, result.output
        return result

    return invoke


def test_each_format_has_the_clusters_that_python_gives(run):
    expected = ontodex.cluster(stories(), 5, "places", preset="breaux", depth=1)
    labels = [expected.clusters[at].label for at in expected.labels]
    command = "cluster stories.json --ontology places -k 5 --preset breaux --depth 1 --format"
    assert [
        one["label"] for one in json.loads(run(f"{command} json").stdout)["documents"]
    ] == labels
    rows = csv.DictReader(io.StringIO(run(f"{command} csv").stdout))
    assert [row["label"] for row in rows] == labels
    query = "SELECT ?l { ?d dcterms:identifier ?id ; odx:inCluster/rdfs:label ?l } ORDER BY ?id"
    graph = rdflib.Graph().parse(data=run(f"{command} turtle").stdout)
    assert [str(row.l) for row in graph.query(query)] == labels
    table = run(f"{command} table --evaluate place")
    assert len(table.stdout.splitlines()) == 6
    assert "NMI" in table.stderr


def test_each_format_has_the_subjects_that_python_gives(run):
    ranked = ontodex.subjects(stories(), "vehicles", limit=2)
    expected = [[one.concept for one in subjects] for subjects in ranked]
    command = "subjects stories.json --ontology vehicles -k 2 --format"
    listed = json.loads(run(f"{command} json").stdout)
    assert [[one["concept"] for one in document["subjects"]] for document in listed] == expected
    flat = [concept for own in expected for concept in own]
    rows = csv.DictReader(io.StringIO(run(f"{command} csv").stdout))
    assert [row["concept"] for row in rows] == flat
    graph = rdflib.Graph().parse(data=run(f"{command} turtle").stdout)
    assert sorted(map(str, graph.objects(None, rdflib.DCTERMS.subject))) == sorted(flat)


def test_text_stays_text_in_a_spreadsheet_and_a_terminal(run):
    document = json.dumps({"id": "\x1b[2Jwiped", "title": "=SUM(A1)", "text": "Kenya"})
    assert ",'=SUM(A1)," in run("subjects - --ontology places --format csv", input=document).stdout
    assert "\x1b" not in run("subjects - --ontology places", input=document, color=True).stdout


def test_ontology_settings_are_flags(run):
    flags = "--ontology places --ontology commodities --exclude Kenya --follow broader,1,0.5"
    found = run(f"subjects - {flags}", input="Coffee from Kenya and Ghana").stdout
    assert ("Ghana" in found, "coffee" in found, "Kenya" in found) == (True, True, False)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("cluster missing.csv", "Cannot read"),
        ("cluster stories.json -k 0", "Bad setting 'k'"),
        ("cluster stories.json --ontology plaecs", "places"),
        ("ontology check stories.json", "stories.json"),
        ("ontology export nowhere", "nowhere"),
        ("backup copy --data nowhere", "not a data folder"),
        ("serve --token short", "at least 8"),
        ("cluster stories.json --evaluate plaec", "place"),
        ("subjects stories.json --ontology places -o nowhere/out", "Cannot write nowhere/out"),
        ("post missing.csv -c a/b", "cannot name a collection"),
        ("post missing.csv --token pass€word", "ASCII"),
        ("post missing.csv --url http://[", "not a URL"),
    ],
)
def test_a_fault_is_one_message(run, line, words):
    result = run(line, status=1)
    assert (result.stdout, len(result.stderr.splitlines())) == ("", 1)
    assert words in result.stderr


def test_a_failed_run_leaves_its_output_file_alone(run, tmp_path):
    (tmp_path / "out").write_text("earlier")
    run("cluster missing.csv -o out", status=1)
    assert (tmp_path / "out").read_text() == "earlier"


def test_check_prints_the_load_report(run):
    report = ontodex.load_ontology("vehicles").report
    assert json.loads(run("ontology check vehicles --format json").stdout) == report.as_dict()
    assert f" {report.concepts}\n" in run("ontology check vehicles").stdout


def test_post_sends_what_was_read_in_as_many_requests_as_it_takes(run, tmp_path, monkeypatch):
    monkeypatch.setattr("ontodex.cli.posting._REQUEST_BYTES", 20_000)
    with serving(tmp_path / "data", token="the-token") as api:
        command = f"post stories.json -c news --ontology places --url {api.url}"
        assert "token" in run(command, status=1).stderr
        assert run(f"{command} --token the-token").stdout == "news: 90 created, 0 replaced\n"
        stored = api.index.collection("news").get("story-90")
        assert {
            "id": stored.id,
            "title": stored.title,
            "text": stored.text,
        } | stored.metadata == stories()[-1]


def test_a_port_that_is_taken_or_silent_is_explained(run):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        port = held.getsockname()[1]
        assert "ontodex serve" in run(f"post stories.json --url 127.0.0.1:{port}", status=1).stderr
        held.listen()
        served = subprocess.run(
            [sys.executable, "-m", "ontodex", "serve", "--port", str(port)], capture_output=True
        )
        assert (served.returncode, b"--port" in served.stderr) == (1, True)


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from ontodex.cli.main import main, COMMANDS\n"
        "for name in COMMANDS: main([name, '--help'], standalone_mode=False)\n"
        "sys.exit(bool({'numpy', 'flask', 'rdflib'} & sys.modules.keys()))"
    )
    shown = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (shown.returncode, shown.stdout.count("Usage:")) == (0, len(COMMANDS))


def test_the_output_takes_its_format_from_its_name_and_is_never_an_input(run, tmp_path):
    run("subjects stories.json --ontology places -o out.json")
    assert len(json.loads((tmp_path / "out.json").read_text())) == 90
    for files in ("stories.json", "."):
        assert "would be lost" in run(f"cluster {files} -o ./stories.json", status=2).stderr


@pytest.mark.parametrize(
    ("table", "flags", "said"),
    [
        ("id,body,desk\n{0},Kenya,Trade", "", 1),
        ("id,body,desk\n{0},Kenya,Trade", "--format parquet -o out", 1),
        ("id,body,desk\n{0},Kenya,Trade", "--text-field body", 0),
        ("id,Text,desk\n{0},Kenya,Trade", "", 0),
        ("id,title,body,year\n{0},Trade,Kenya,1987", "", 0),
    ],
)
def test_a_guess_at_the_text_is_said_once_if_there_was_a_choice(run, tmp_path, table, flags, said):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(table.format(name))
    notes = run(f"subjects a.csv b.csv --ontology places {flags}").stderr
    assert [notes.count(words) for words in ("Took", "'body'", "--text-field")] == [said] * 3
