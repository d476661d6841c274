"""Reads the default bundle's phrasebook: TOML files in which one entry may serve several predicates or types."""

import tomllib
from pathlib import Path

from cqg.graph import Schema

FOLDER = Path(__file__).parent / "phrases"


def read_phrasebook() -> Schema:
    schema = Schema()
    for path in sorted(FOLDER.glob("*.toml")):
        book = tomllib.loads(path.read_text(encoding="utf-8"))
        book["phrases"] = {key: own for keys, own in book["phrases"].items() for key in keys.split(", ")}
        schema = schema.extended(Schema(**book))
    return schema
