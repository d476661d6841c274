"""Which words of a question say which constraint of its query, and where the model looked as it wrote each."""

from dataclasses import dataclass

import numpy as np

from cqg import _core
from cqg.graph import QueryError, Relation, Slot
from cqg.graph.shape import children_of
from cqg.runtime.features import JOINT, START
from cqg.runtime.generator import Generator
from cqg.runtime.result import Result
from cqg.runtime.search import LIVE
from cqg.runtime.sessions import HostModel
from cqg.runtime.writer import Attempt, Request
from cqg.wording.lexicon import Lexicon, content_words, label_words
from cqg.wording.operators import directed, operator_words
from cqg.wording.template import MARKS, Tokens


@dataclass
class Line:
    branches: str  # the drawing to the left of the row
    text: str
    said_by: list[int]  # places in `Explanation.words`
    attention: list[float]  # for each word; empty for a literal wording


@dataclass
class Explanation:
    result: Result
    words: list[str]
    lines: list[Line]  # depth first


def explain(generator: Generator, sparql: str) -> Explanation:
    (result,) = generator.generate([sparql])
    if result.error:
        raise QueryError(result.error)
    shape, slots = generator.reader.read(sparql)
    relations, children = generator.reader.relations(shape), children_of(shape)
    attempt = generator.writer.prepare(Request(shape, (), 1))
    as_seen = attempt.relations if attempt else relations  # the model may know a relation only by its label
    lexicon = generator.writer.assets.lexicon or Lexicon()
    shown = [at for at, token in enumerate(result.tokens) if token not in MARKS]
    tokens = [result.tokens[at] for at in shown]
    attention = (
        _attention(generator, attempt, result.tokens)[shown]
        if attempt and result.method == "model"
        else np.zeros((0, len(shape)))
    )

    lines: list[Line] = []
    pending = [(0, "", "")]
    while pending:
        row, own, below = pending.pop()
        relation = relations[row]
        saying = {
            shape[row][4],
            *operator_words(relation, relations[shape[row][0]]),
            *content_words(label_words(relation)),
        }
        saying |= lexicon.own_cues(as_seen[row]) | ({relation.operator} & {"not", "either", "or"})
        said_by = [at for at, token in enumerate(tokens) if token in saying]
        lines.append(
            Line(own, _describe(relation, shape[row][4], shape[row][5], slots), said_by, attention[:, row].tolist())
        )
        for child in reversed(children[row]):
            is_last = child == children[row][-1]
            pending.append((child, below + ("└─ " if is_last else "├─ "), below + ("   " if is_last else "│  ")))
    return Explanation(result, [slots[token].text if isinstance(token, int) else token for token in tokens], lines)


def _describe(relation: Relation, slot: int, same_as: int, slots: list[Slot]) -> str:
    if relation.operator == "root":
        return "answer"
    node = (
        slots[slot].text
        if slot >= 0
        else relation.words or relation.kind or ("(the same again)" if same_as >= 0 else "?")
    )
    if not relation.labels:
        return f"{directed(relation)} {node if node != '?' else ''}".rstrip()
    label = " | ".join(relation.labels) + (f" ({relation.operator})" if relation.operator else "")
    return f"←{label}─ {node}" if relation.inverted else f"─{label}→ {node}"


def _attention(generator: Generator, attempt: Attempt, tokens: Tokens) -> np.ndarray:
    """Replays the question through the decoder: [tokens, rows]."""
    model, featurizer = generator.writer.model, generator.writer.searcher.featurizer
    if not isinstance(model, HostModel):
        raise ValueError("an explanation needs device='cpu'")
    shape, tree, vocabulary = attempt.shape, attempt.problem.tree, featurizer.vocabulary
    arrays = _core.Batch([tree], vocabulary.writable).arrays()
    ids = featurizer.token_ids(tokens, shape, tree, arrays["tokens"][0].tolist(), len(shape), arrays["words"].shape[2])
    memory, first, steps = model.encode(arrays), np.zeros(1, np.int64), []
    for previous, token in zip((START, *ids), ids):
        feed = {name: memory[name] for name in model.step_inputs} | dict(zip(LIVE, (first, first, first + previous)))
        out = dict(zip((output.name for output in model.step.get_outputs()), model.step.run(None, feed)))
        # A model with coverage adds each step's attention to it.
        attention = out["attention"] if "attention" in out else out["next_coverage"] - memory["coverage"]
        steps += [attention[0]] * (vocabulary.words[token].count(JOINT) + 1 if token < vocabulary.writable else 1)
        memory |= {name: out["next_" + name] for name in model.state}
    return np.array(steps)
