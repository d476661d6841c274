"""Prints how fast a new process words a file of queries without a cache: the first time, and at best after that."""

import sys

import orjson

from benchmarks.common import seconds
from cqg.records import read_records
from cqg.runtime import Generator


def main() -> None:
    queries, names, n = sys.argv[1:]
    records, generator = list(read_records(queries)), Generator(names=names, cache=0, threads=1, device="cpu")
    counts = []

    def word() -> None:
        counts.append(sum([len(result.questions) for result in generator.generate(records, int(n))]))

    first, later = seconds(word, 1), seconds(word, 2)
    print(orjson.dumps({"first": first / counts[0], "later": later / counts[0]}).decode())


if __name__ == "__main__":
    main()
