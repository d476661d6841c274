"""Training pairs for what the datasets lack: rare operators, and predicates that the model has never seen."""

import random
from collections.abc import Callable, Iterator

from cqg.data.labels import Labels
from cqg.data.pairs import Pair
from cqg.data.shapes import ShapeMaker
from cqg.graph import Relation, Schema, Shape, ShapeReader
from cqg.graph.shape import SEPARATOR, Row, children_of, foreign_edge
from cqg.wording import english
from cqg.wording.english import PREPOSITIONS
from cqg.wording.lexicon import GENERAL, label_words
from cqg.wording.literal import literal_wording
from cqg.wording.operators import RESERVED, holds_time, operator_words
from cqg.wording.phrasebook import Phrasebook
from cqg.wording.template import QUOTE, Tokens

Edited = tuple[Shape, Tokens] | None
Edit = Callable[[Shape, Tokens, list[Relation], random.Random], Edited]
MAX_ROWS = 7
NEUTRAL_WORDS = (GENERAL - {"who", "whom", "where", "when", "his", "her"}) | RESERVED  # they fit any label


def _rows(relations: list[Relation], *operators: str) -> list[int]:
    return [row for row, relation in enumerate(relations) if relation.operator in operators]


def _with_row(shape: Shape, row: int, edge: str, node: str, slot: int) -> Shape:
    return *shape[:row], (shape[row][0], edge, shape[row][2], node, slot, -1), *shape[row + 1 :]


def _next_slot(shape: Shape) -> int:
    return max(row[4] for row in shape) + 1


def _widen_comparison(shape: Shape, tokens: Tokens, relations: list[Relation], rng: random.Random) -> Edited:
    """ "More than" becomes "at least" or "between"."""
    for row in _rows(relations, "<", ">"):
        _, operator, _, kind, slot, _ = shape[row]
        if slot < 0:
            continue
        at, parent = tokens.index(slot), relations[shape[row][0]]
        start = at - 1 - (tokens[at - 1] in ("than", "to"))
        if tokens[start] in operator_words(relations[row], parent):
            if rng.random() < 0.35:
                node = "range" if kind == "number" else "dates"
                return _with_row(shape, row, "within", node, slot), (*tokens[:start], "between", *tokens[at:])
            words = {
                "<": ("at most", "on or before", "no later than"),
                ">": ("at least", "on or after", "in or after"),
            }[operator]
            word = words[("number", "date", "year").index(kind) if kind != "text" else 0]
            link = (
                ("of",)
                if kind == "number"
                and tokens[start - 1] in label_words(parent)
                and english.analyze(parent.labels[0])[0] == "noun"
                else ()
            )
            return _with_row(shape, row, operator + "=", kind, slot), (*tokens[:start], *link, word, *tokens[at:])
    return None


def _rank_superlative(shape: Shape, tokens: Tokens, relations: list[Relation], rng: random.Random) -> Edited:
    """ "The largest" becomes "the second largest" or "one of the 3 largest"."""
    for row in _rows(relations, "max", "min"):
        words = set(operator_words(relations[row], relations[shape[row][0]])) - {
            "most",
            "first",
            "least",
            "maximum",
            "minimum",
        }
        for at in range(1, len(tokens)):
            if tokens[at] in words and tokens[at - 1] == "the" and not relations[row].kind:
                slot, kind = _next_slot(shape), rng.choice(("rank", "count"))
                label = label_words(relations[shape[row][0]])
                if kind == "count" and (not label or tokens[at + 1 :][-len(label) :] != label):
                    continue
                edited = _with_row(shape, row, shape[row][1], kind, slot)
                if kind == "rank":
                    return edited, (*tokens[:at], slot, *tokens[at:])
                return edited, (
                    *tokens[: at - 1],
                    "one",
                    "of",
                    "the",
                    slot,
                    *tokens[at : -len(label)],
                    *english.inflect(label, True),
                )
    return None


def _exclude_entity(shape: Shape, tokens: Tokens, relations: list[Relation], rng: random.Random) -> Edited:
    slot = _next_slot(shape)
    if _rows(relations, "ask", "count", "!="):
        return None
    return (*shape, (0, "!=", False, "entity", slot, -1)), ("other than", slot, ",", *tokens)


def _offer_alternative(shape: Shape, tokens: Tokens, relations: list[Relation], rng: random.Random) -> Edited:
    children = children_of(shape)
    leaves = [row for row, r in enumerate(relations) if r.kind == "entity" and r.labels and not children[row]]
    if not leaves:
        return None
    row, new = rng.choice(leaves), _next_slot(shape)
    slot = shape[row][4]
    at = tokens.index(slot) + 1
    if sum(other[4] == slot for other in shape) > 1 or not (at == len(tokens) or tokens[at] in GENERAL - {"'s"}):
        return None
    values: Shape = ((row, "one of", False, "entity", slot, -1), (row, "one of", False, "entity", new, -1))
    quote = (QUOTE,) if tokens[at - 2 : at - 1] == (QUOTE,) else ()
    return (*_with_row(shape, row, shape[row][1], "", -1), *values), (*tokens[:at], "or", *quote, new, *tokens[at:])


def _counted(shape: Shape) -> Shape:
    rows: list[Row] = [
        (parent + 1, edge, inverted, node, slot, -1) for parent, edge, inverted, node, slot, _ in shape[1:]
    ]
    return shape[0], (0, "count", True, "", -1, -1), *rows


def _count_answers(shape: Shape, tokens: Tokens, relations: list[Relation], rng: random.Random) -> Edited:
    """ "Which countries" becomes "how many countries"."""
    noun = tokens[1] if len(tokens) > 2 else 0
    if (
        _rows(relations, "ask", "count", "max", "min")
        or tokens[0] not in ("what", "which")
        or not isinstance(noun, str)
    ):
        return None
    if noun in GENERAL or english.singular(noun) == noun or tokens[2] in ("is", "was", "has"):
        return None
    return _counted(shape), ("how many", *tokens[1:])


EDITS: tuple[Edit, ...] = (_widen_comparison, _rank_superlative, _exclude_entity, _offer_alternative, _count_answers)


def edited_pairs(pairs: list[Pair], reader: ShapeReader, each: int, rng: random.Random) -> Iterator[Pair]:
    """Up to `each` pairs for each edit: a human question and its shape, changed together."""
    for edit in EDITS:
        made = 0
        for pair in rng.sample(pairs, len(pairs)):
            if made < each and (edited := edit(pair.shape, pair.tokens, reader.relations(pair.shape), rng)):
                made += 1
                yield Pair(*edited, pair.example)


def _class_row(parent: int, words: str) -> Row:
    return parent, foreign_edge("type"), False, f"class{SEPARATOR}{words}", -1, -1


def relabelled_pairs(pairs: list[Pair], reader: ShapeReader, labels: Labels, count: int) -> Iterator[Pair]:
    """Human questions that hold their labels word for word and little else, with other labels put in."""
    plain = []
    for pair in pairs:
        relations = reader.relations(pair.shape)
        spans = [label_words(relation) for relation in relations]
        own = {word for span in spans for word in span} | NEUTRAL_WORDS
        is_bare = all(isinstance(token, int) or token in own for token in pair.tokens)
        is_whole = all(not span or _count(pair.tokens, span) == 1 for span in spans)
        if is_bare and is_whole and not any(relation.is_mediator for relation in relations):
            plain.append(pair)
    for pair in labels.rng.choices(plain, k=min(count, 4 * len(plain))):
        shape, tokens = pair.shape, pair.tokens
        for row, relation in enumerate(reader.relations(pair.shape)):
            old = label_words(relation)
            if not old or relation.kind == "wording":
                continue
            if relation.kind == "class":
                new = labels.pick_class()
                shape = (*shape[:row], _class_row(shape[row][0], new), *shape[row + 1 :])
            else:
                new = labels.pick(english.analyze(relation.labels[0])[0], holds_time(relation))
                shape = _with_row(shape, row, foreign_edge(new), *shape[row][3:5])
            words = tuple(new.split()) if relation.kind == "class" else english.analyze(new)[1]
            at = next((at for at in range(len(tokens)) if tokens[at : at + len(old)] == old), len(tokens))
            tokens = (*tokens[:at], *words, *tokens[at + len(old) :])
        yield Pair(shape, tokens, pair.example)


def _count(tokens: Tokens, span: tuple[str, ...]) -> int:
    return sum(tokens[at : at + len(span)] == span for at in range(len(tokens)))


def literal_pairs(example_of: Pair, reader: ShapeReader, labels: Labels, count: int) -> Iterator[Pair]:
    """Random shapes over unknown predicates, with their literal wordings: a safe grammar to fall back on."""
    maker, phrasebook = ShapeMaker(ShapeReader(Schema()), labels), Phrasebook(Schema())
    while count:
        shape = maker.walk(is_foreign=True)
        tokens = literal_wording(shape, reader.relations(shape), phrasebook)
        if len(shape) <= MAX_ROWS and "(" not in tokens and (tokens[-1] not in PREPOSITIONS or len(shape) <= 4):
            count -= 1
            yield Pair(shape, tokens, example_of.example._replace(source="constructed"))
