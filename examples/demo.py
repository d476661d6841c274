"""Prints a question for each query in queries.jsonl."""

from pathlib import Path

from cqg.records import read_records
from cqg.runtime import Generator

records = list(read_records(Path(__file__).with_name("queries.jsonl")))
for record, result in zip(records, Generator().generate(records)):
    print(f"{record['sparql']}\n  → {result.question or result.error}\n")
