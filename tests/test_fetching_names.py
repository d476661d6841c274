"""`cqg names`, against a real SPARQL server and against one that misbehaves. Both run on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import requests

from cqg.cli import main
from cqg.records import endpoint, read_names, web

WD, EX = "http://www.wikidata.org/entity/", "http://example.org/"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
GRAPH = f"""@prefix wd: <{WD}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
wd:Q1 rdfs:label "Rom"@enm, "Rome"@en, "Roma"@it, "Urbs"@mul .
wd:Q2 rdfs:label "=Ada \\"B\\""@mul .
wd:Q3 rdfs:label "nur deutsch"@de .
wd:P999999 rdfs:label "twin"@en .
<{EX}emp1042> <http://xmlns.com/foaf/0.1/name> "Zoë" .
""" + "".join(f'wd:Q{n} rdfs:label "Town {n}"@en .\n' for n in range(100, 400))


@pytest.fixture(scope="module")
def oxigraph():
    program = shutil.which("oxigraph", path=os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))
    if program is None:
        pytest.skip("the server `oxigraph` comes with the extra `dev`")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    with subprocess.Popen([program, "serve", "--bind", address], stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(400):
                try:
                    requests.post(
                        f"http://{address}/store?default", GRAPH.encode(), headers={"Content-Type": "text/turtle"}
                    )
                    break
                except requests.ConnectionError:
                    time.sleep(0.05)
            yield f"http://{address}/query"
        finally:
            server.kill()


def test_every_id_without_a_name_is_listed(write_lines, tmp_path, capsys):
    queries = write_lines(
        "in.jsonl",
        [
            {"sparql": "SELECT ?x { ?x wdt:P31 wd:Q1 ; p:P999999/ps:P999999 wd:Q2 ; dbo:owner dbr:Ada, wd:Q3 }"},
            {"sparql": f"ASK {{ <{EX}emp1042> wdt:P999999 wd:Q1, wd:Q4 }}", "names": {"Q4": "Four"}},
            {"sparql": "SELECT"},
        ],
    )
    known, output = write_lines("known.tsv", ["Q3\tThree"]), tmp_path / "names.tsv"
    assert main(["generate", queries]) == 1
    assert "cqg names" in capsys.readouterr().err
    assert main(["names", queries, "--names", known, "-o", str(output)]) == 0
    header, *lines = output.read_text().splitlines()
    assert header == "id\tname"
    assert sorted(lines) == sorted(f"{iri}\t" for iri in (WD + "Q1", WD + "Q2", WD + "P999999", EX + "emp1042"))
    assert "4 ids lacked a name, and 4 still do; 1 records" in capsys.readouterr().err

    output.write_text("\n".join(f"{line}thing {number}" for number, line in enumerate(lines)))
    typed = read_names(output)
    assert main(["names", queries, "--names", known, "-o", str(output)]) == 0
    assert read_names(output) == typed
    main(["generate", queries, "--names", known, "--names", str(output)])
    assert len(capsys.readouterr().out.splitlines()) == 2


def test_names_from_a_real_endpoint(oxigraph, write_lines, tmp_path, capsys):
    things = ["wd:Q1", "wd:Q2", "wd:Q3", f"<{EX}emp1042>", f"<{EX}%zz/emp7>", *(f"wd:Q{n}" for n in range(100, 400))]
    queries = write_lines("in.rq", [f"SELECT ?x {{ {thing} wdt:P999999 ?x }}" for thing in things])
    output = str(tmp_path / "names.tsv")
    assert main(["names", queries, "--endpoint", oxigraph, "-o", output]) == 1
    assert "306 ids lacked a name, and 2 still do" in capsys.readouterr().err
    wanted = {WD + "Q1": "Rome", WD + "Q2": '=Ada "B"', WD + "P999999": "twin", EX + "emp1042": "Zoë"}
    assert read_names(output) == wanted | {f"{WD}Q{n}": f"Town {n}" for n in range(100, 400)}
    main(["generate", queries, "--names", output])
    questions = [json.loads(line)["question"] for line in capsys.readouterr().out.splitlines()]
    assert len(questions) == 303
    assert "twin" in questions[0] and "Rome" in questions[0]


@pytest.mark.parametrize("extension", ["json", "tsv", "csv"])
def test_a_real_endpoints_own_results_are_names(oxigraph, tmp_path, extension):
    media = {"json": "application/sparql-results+json", "tsv": "text/tab-separated-values", "csv": "text/csv"}
    query = f'SELECT ?s ?label {{ ?s <{LABEL}> ?label FILTER (LANG(?label) = "en" || ?s = <{WD}Q2>) }}'
    path = tmp_path / f"results.{extension}"
    path.write_bytes(requests.get(oxigraph, {"query": query}, headers={"Accept": media[extension]}).content)
    assert read_names(path).items() >= {WD + "Q1": "Rome", WD + "Q2": '=Ada "B"'}.items()


def results_for(request):
    ids = [term.strip("<>") for term in parse_qs(urlsplit(request.path).query)["query"][0].split() if WD in term]
    rows = [{"id": {"value": iri}, "predicate": {"value": LABEL}, "name": {"value": "A" + iri[-1]}} for iri in ids]
    return 200, {}, {"results": {"bindings": rows}}


@pytest.fixture
def fetch(write_lines, tmp_path, monkeypatch):
    """Runs the command for two ids, each in a batch of its own."""
    monkeypatch.setattr(endpoint, "BATCH_CHARACTERS", 1)
    monkeypatch.setattr(web, "BACKOFF", 0)
    queries = write_lines("in.rq", ["ASK { wd:Q1 dbo:owner ?x }", "ASK { wd:Q2 dbo:owner ?x }"])
    return lambda url, *more: main(["names", queries, "--endpoint", url, "-o", str(tmp_path / "names.tsv"), *more])


def test_a_busy_endpoint_is_given_the_time_that_it_asks_for(stub_server, fetch, monkeypatch):
    waits = []
    monkeypatch.setattr("urllib3.util.retry.time", type("Clock", (), {"sleep": waits.append}))
    url, seen = stub_server([(429, {"Retry-After": "7"}, "slow down"), results_for, results_for])
    assert fetch(url) == 0
    assert (waits, len(seen)) == ([7], 3)
    assert seen[0].headers["User-Agent"].startswith("cqg ")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((403, {}, "banned"), "answered 403: 'banned'"),
        ((200, {}, "<html>"), "not JSON"),
        ((200, {}, {"boolean": True}), "not SPARQL results"),
        (lambda request: threading.Event().wait(1), "timed out"),
    ],
)
def test_a_failed_fetch_keeps_its_names_and_goes_on(stub_server, fetch, tmp_path, monkeypatch, capsys, fault, cause):
    monkeypatch.setattr(web, "RETRIES", 0)
    assert fetch(stub_server([results_for, fault])[0], "--timeout", "0.5" if cause == "timed out" else "60") == 2
    assert cause in capsys.readouterr().err
    assert read_names(tmp_path / "names.tsv") == {WD + "Q1": "A1"}
    url, seen = stub_server([results_for])
    assert fetch(url) == 0
    assert (len(seen), len(read_names(tmp_path / "names.tsv"))) == (1, 2)
