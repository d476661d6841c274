import json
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
