import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from cqg.records import read_names, read_records
from cqg.runtime import Generator

ROOT = Path(__file__).parents[1]
DATA = ROOT.parent / "shared" / "data"

settings.register_profile(
    "cqg", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("cqg")


def pytest_sessionstart():
    """A compiled module hides its source, so a test would never see an edit."""
    for compiled in (ROOT / "cqg").rglob("*.so"):
        source = compiled.with_name(compiled.name.partition(".")[0] + ".py")
        if source.exists() and source.stat().st_mtime > compiled.stat().st_mtime:
            pytest.exit(f"{source} has changed since it was compiled: `make test` builds it again", returncode=2)


@pytest.fixture(scope="session")
def generator():
    return Generator(device="cpu")


@pytest.fixture(scope="session")
def examples():
    return list(read_records(ROOT / "examples" / "queries.jsonl"))


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("the public datasets are not beside the checkout")
    return DATA


@pytest.fixture(scope="session")
def entity_names(data):
    return read_names(data / "freebase" / "entity_names.tsv.gz")


@pytest.fixture(scope="session")
def cwq_dev(data):
    return list(read_records(data / "cwq" / "ComplexWebQuestions_dev.json.gz"))


@pytest.fixture
def write_lines(tmp_path):
    def write(name, rows):
        path = tmp_path / name
        path.write_text(
            "".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows), encoding="utf-8"
        )
        return str(path)

    return write


@pytest.fixture
def stub_server():
    """Starts a server on loopback that gives these answers in turn. Returns its address, and the requests it gets.

    An answer is a status, headers and a body; or a function from the request to those, or to nothing.
    """
    servers = []

    def start(answers):
        remaining, seen = iter(answers), []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                seen.append(self)
                answer = next(remaining)
                if answer := answer(self) if callable(answer) else answer:
                    status, headers, body = answer
                    self.send_response_only(status)
                    for name, value in headers.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

            do_POST = do_GET

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,)).start()
        return f"http://127.0.0.1:{servers[-1].server_port}", seen

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
