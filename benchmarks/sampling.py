"""Samples a million records from FB15k-237 on one core, and has a SPARQL engine run 10,000 of them again."""

import random
import time
from collections import Counter

from benchmarks.common import fb15k, parser_for, save
from cqg.augment.engine import execute
from cqg.records.json_text import json_lines

COUNT, CHECKED = 1_000_000, 10_000


def main() -> None:
    sampling = fb15k(parser_for(__doc__).parse_args().data, COUNT)
    chosen = set(random.Random(0).sample(range(COUNT), CHECKED))
    start = time.process_time()
    graph, kept, ids, kinds, entities = sampling.load(), [], set[str](), Counter[str](), Counter[str]()
    for batch in sampling.batches(graph):
        json_lines(batch)
        kept += [record for at, record in enumerate(batch, kinds.total()) if at in chosen]
        ids.update(record["id"] for record in batch)
        kinds.update(record["kind"] for record in batch)
        entities.update(id_ for record in batch for id_ in record["names"])
    seconds = time.process_time() - start
    same = sum(
        execute(graph.store, record["sparql"]) == sorted(answer["id"] for answer in record["answers"])
        for record in kept
    )
    save(
        "sampling",
        {
            "distinct_records": len(ids),
            "records_per_cpu_second": round(len(ids) / seconds),
            "kinds": dict(kinds),
            "top_entity_percent": round(100 * max(entities.values()) / len(ids), 2),
            "run_again": len(kept),
            "same_answers": same,
        },
    )


if __name__ == "__main__":
    main()
