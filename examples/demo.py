"""Prints a question for each query in queries.jsonl, and then turns shop.ttl into a chat dataset."""

from pathlib import Path

from cqg.cli import main
from cqg.records import read_records
from cqg.runtime import Generator

HERE = Path(__file__).parent

records = list(read_records(HERE / "queries.jsonl"))
for record, result in zip(records, Generator().generate(records)):
    print(f"{record['sparql']}\n  → {result.question or result.error}\n")

print("$ cqg augment examples/shop.ttl --format chat -o build/demo")
raise SystemExit(main(["augment", str(HERE / "shop.ttl"), "--format", "chat", "-o", "build/demo"]))
