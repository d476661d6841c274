"""cqg audit"""

import argparse
import json

from cqg.records.splits import audit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN")
    parser.add_argument("test", metavar="TEST")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.epilog = "Exits with 1 if the files share a seed, a query or a question."


def run(arguments: argparse.Namespace) -> int:
    report = audit(arguments.train, arguments.test)
    print(
        json.dumps(report)
        if arguments.json
        else "\n".join(f"{name.replace('_', ' '):20} {count:>9}" for name, count in report.items())
    )
    return int(report["leaked_test_records"] > 0)
