"""Which words of a question say which constraint of its query, and where the model looked as it wrote each."""

import re
from dataclasses import dataclass

import numpy as np

from cqg import _core, english
from cqg.check.lexicon import Lexicon, content_words
from cqg.grammar.notation import NOUN
from cqg.grammar.operators import operator_words
from cqg.grammar.phrasebook import label_words
from cqg.grammar.template import SILENT, Tokens
from cqg.graph import Node, QueryError, Slot
from cqg.runtime.features import JOINT, START
from cqg.runtime.generator import Generator
from cqg.runtime.result import Result
from cqg.runtime.search import LIVE, Problem
from cqg.runtime.sessions import HostModel
from cqg.runtime.writer import Request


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
    attempt = generator.writer.prepare(Request(shape, (), 1))
    shown = [at for at, token in enumerate(result.tokens) if token not in SILENT]
    tokens = [result.tokens[at] for at in shown]
    attention = np.zeros((0, len(shape)))
    if attempt.problem and result.method == "model":
        attention = _attention(generator, attempt.tree, attempt.problem, result.tokens)[shown]

    lines: list[Line] = []
    pending = [(attempt.tree[0], "", "")]
    while pending:
        node, own, below = pending.pop()
        saying = _saying(node, generator)
        said_by = [at for at, token in enumerate(tokens) if token in saying]
        lines.append(Line(own, _describe(node, slots), said_by, attention[:, node.index].tolist()))
        for child in reversed(node.children):
            is_last = child is node.children[-1]
            pending.append((child, below + ("└─ " if is_last else "├─ "), below + ("   " if is_last else "│  ")))
    return Explanation(result, [slots[token].text if isinstance(token, int) else token for token in tokens], lines)


def _saying(node: Node, generator: Generator) -> set[str | int]:
    """The tokens that may say a node."""
    relation, phrasebook = node.relation, generator.writer.phrasebook
    words = [*operator_words(relation, node.parent.is_time), *content_words(label_words(relation))]
    if relation.label:
        patterns = phrasebook.of_class(relation.words) if relation.words else phrasebook.of_relation(relation).patterns
        phrased = [word for own in patterns if own.mark != NOUN or relation.words for word in own.words]
        words += content_words(form for word in phrased if isinstance(word, str) for form in word.split("/"))
    cues = (generator.writer.assets.lexicon or Lexicon()).own_cues(relation)
    forms = [form for word in words for form in (word, english.singular(word), english.plural(word))]
    return {node.slot, *forms, *cues, *({node.operator} & {"not", "either", "or"})}


def _describe(node: Node, slots: list[Slot]) -> str:
    relation = node.relation
    if relation.operator == "root":
        return "answer"
    end = slots[node.slot].text if node.slot >= 0 else relation.words or relation.kind
    end = end or ("(the same again)" if node.original else "?")
    if not relation.label:
        operator = re.sub(r" (\d{3})", lambda place: f" {int(place[1]) + 1}", relation.directed)
        return f"{operator} {end if end != '?' else ''}".rstrip()
    label = relation.label + (f" ({relation.operator})" if relation.operator else "")
    return f"←{label}─ {end}" if relation.inverted else f"─{label}→ {end}"


def _attention(generator: Generator, nodes: list[Node], problem: Problem, tokens: Tokens) -> np.ndarray:
    """Replays the question through the decoder: [tokens, rows]."""
    model, featurizer = generator.devices.usual, generator.writer.searcher.featurizer
    if not isinstance(model, HostModel):
        raise ValueError("an explanation needs device='cpu'")
    tree, vocabulary = problem.tree, featurizer.vocabulary
    arrays = _core.Batch([tree], vocabulary.writable).arrays()
    ids = featurizer.token_ids(tokens, nodes, tree, arrays["tokens"][0].tolist(), len(nodes), arrays["words"].shape[2])
    memory, first, steps = model.encode(arrays), np.zeros(1, np.int64), []
    for previous, token in zip((START, *ids), ids):
        feed = {name: memory[name] for name in model.step_inputs} | dict(zip(LIVE, (first, first, first + previous)))
        out = dict(zip((output.name for output in model.step.get_outputs()), model.step.run(None, feed)))
        # A model with coverage adds each step's attention to it.
        attention = out["attention"] if "attention" in out else out["next_coverage"] - memory["coverage"]
        steps += [attention[0]] * (vocabulary.words[token].count(JOINT) + 1 if token < vocabulary.writable else 1)
        memory |= {name: out["next_" + name] for name in model.state}
    return np.array(steps)
