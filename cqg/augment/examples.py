"""Sampled queries as records: with names and answers, their parts, and their questions."""

import zlib
from collections.abc import Iterable, Sequence
from typing import Any

from cqg.augment.knowledge import KnowledgeGraph
from cqg.augment.queries import Chain, Query, digest
from cqg.runtime import Generator

Example = dict[str, Any]
EARLIER = "<urn:cqg:earlier-answer>"  # in a part's question, "#1" stands for the first part's answers
WORDINGS = 3
MIN_RELATIVE_SCORE = 0.85  # of a wording that may be chosen in place of the best


def make_example(graph: KnowledgeGraph, query: Query, answers: Sequence[str], decompose: bool = False) -> Example:
    sparql = query.sparql
    example = {
        "id": digest(sparql),
        "sparql": sparql,
        "names": _names(graph, query),
        "answers": _answers(graph, answers),
        "kind": query.kind,
        "seed": query.seed,
    }
    return example | {"decomposition": _decomposition(graph, query)} if decompose else example


def _names(graph: KnowledgeGraph, query: Query) -> dict[str, str]:
    entities = [chain.entity for chain in query.chains] + ([query.value] if query.kind == "yes_no" else [])
    names = {entity[1:-1]: "#1" if entity == EARLIER else str(graph.name(entity)) for entity in entities}
    hops = [hop for chain in query.chains for hop in chain.hops] + list(query.attribute)
    return names | {predicate: label for predicate, _ in hops if (label := graph.label(predicate))}


def _answers(graph: KnowledgeGraph, answers: Iterable[str]) -> list[dict[str, str | None]]:
    named = [(node, graph.name(node) if node[0] in '<"' else node) for node in answers if not node.startswith("_:")]
    return [{"id": node[1:-1] if node[0] == "<" else name, "name": name} for node, name in named]


def _decomposition(graph: KnowledgeGraph, query: Query) -> dict[str, Any]:
    """`recompose` says how the parts' answers, #1 and on, give the whole's."""

    def reach(chains: Sequence[Chain]) -> list[str]:
        sets = []
        for chain in chains:
            nodes = frozenset([chain.entity])
            for step in chain.steps:
                nodes = graph.follow_all(nodes, step)
            sets.append(nodes)
        return sorted(frozenset.intersection(*sets))

    def part(chains: Sequence[Chain]) -> Example:
        own = Query("simple", tuple(chains))
        return {
            "sparql": own.sparql,
            "asked": own.sparql,
            "names": _names(graph, own),
            "answers": _answers(graph, reach(chains)),
        }

    def follow_up(first: Sequence[Chain], step: Any) -> Example:
        earlier = [node for node in reach(first) if node[0] == "<"]
        asked = Query("simple", (Chain(EARLIER, (step,)),))
        sparql = asked.sparql.replace(EARLIER, "?earlier").replace(
            "{", f"{{ VALUES ?earlier {{ {' '.join(earlier)} }}", 1
        )
        return {
            "sparql": sparql,
            "asked": asked.sparql,
            "names": _names(graph, asked),
            "answers": _answers(graph, sorted(graph.follow_all(earlier, step))),
        }

    if query.kind == "composition":
        (chain,) = query.chains
        first = [Chain(chain.entity, chain.steps[:-1])] if len(chain.steps) > 1 else []
        parts, recompose = ([part(first), follow_up(first, chain.steps[-1])], "#2") if first else ([], "")
    elif query.kind == "conjunction":
        parts, recompose = (
            [part([chain]) for chain in query.chains],
            f"intersect({', '.join(f'#{n + 1}' for n in range(len(query.chains)))})",
        )
    elif query.attribute:
        operation = {"DESC": "argmax(#1, #2)", "ASC": "argmin(#1, #2)"}.get(query.operator)
        parts = [part(query.chains), follow_up(query.chains, query.attribute)]
        recompose = operation or f"filter(#1, #2 {query.operator} {graph.name(query.value) or query.value})"
    else:
        recompose = {"count": "count(#1)", "yes_no": f"contains(#1, {query.value})"}.get(query.kind, "")
        parts = [part(query.chains)] if recompose else []
    return {"recompose": recompose, "parts": parts}


def add_questions(generator: Generator, examples: list[Example]) -> None:
    """Words each example and its parts. Queries of one shape get different wordings, each by its own hash."""
    worded = examples + [part for example in examples for part in example.get("decomposition", {}).get("parts", ())]
    records = [{"sparql": own.get("asked", own["sparql"]), "names": own["names"]} for own in worded]
    for own, result in zip(worded, generator.stream(records, WORDINGS)):
        if result.error:
            raise ValueError(f"a sampled query cannot be worded, {result.error}: {own['sparql']}")
        least = MIN_RELATIVE_SCORE * result.scored[0][1]
        good = [question for question, score in result.scored if score >= least or not score]  # the grammar's have none
        own["question"], own["method"] = good[zlib.crc32(own["sparql"].encode()) % len(good)], result.method


def in_cwq_layout(example: Example) -> Example:
    answers = [{"answer": answer["name"], "answer_id": answer["id"], "aliases": []} for answer in example["answers"]]
    renamed = {
        "ID": example["id"],
        "webqsp_ID": example["seed"],
        "compositionality_type": example["kind"],
        "answers": answers,
    }
    return renamed | {name: value for name, value in example.items() if name not in ("id", "seed", "kind", "answers")}
