"""Reads phrasebooks: TOML files in which one entry may serve several predicates or types."""

import tomllib
from pathlib import Path

from cqg.graph import Schema

FREEBASE_PHRASES = Path(__file__).parent / "phrases"


def read_phrasebook(folder: Path = FREEBASE_PHRASES) -> Schema:
    schema = Schema()
    for path in sorted(folder.glob("*.toml")):
        book = tomllib.loads(path.read_text(encoding="utf-8"))
        phrases = {key: own for keys, own in book["phrases"].items() for key in keys.split(", ")}
        schema = schema.extended(Schema(**book | {"phrases": phrases}))
    return schema
