"""Where the model can be trusted with its own words.

It words a relation well in the places where its training has shown it how. Anywhere else it borrows the wording of
another relation, fluently and wrongly. So there it sees only the label, and the check holds it to that label.
"""

from functools import lru_cache

from cqg.graph import Relation, Shape
from cqg.graph.query_graph import ORDERINGS
from cqg.graph.shape import foreign_edge
from cqg.wording.lexicon import RELATIONS_KEPT, Lexicon, entry_key

MAX_MODEL_ROWS = 10
MAX_MODEL_LABEL = 60  # characters
VALUE_OPERATORS = (*ORDERINGS, "within", "!=", "one of")


@lru_cache(RELATIONS_KEPT)
def _is_plain_row(relation: Relation, parent: Relation) -> bool:
    if parent.kind and (parent.operator != "ask" or relation.kind == "class"):
        return False
    if relation.labels:
        is_short = len(relation.labels[0] + relation.words) <= MAX_MODEL_LABEL
        return not relation.operator and len(relation.labels) == 1 and is_short
    if relation.operator in VALUE_OPERATORS:
        return relation.kind not in ("", "now") and (relation.operator, parent.operator) != ("one of", "root")
    is_opening = relation.operator == "ask" or (relation.operator == "count" and relation.inverted)
    return relation.operator in ("max", "min", "during") or (is_opening and parent.operator == "root")


def is_plain(shape: Shape, relations: list[Relation]) -> bool:
    """Whether a shape has only what models are trained on and the check can vouch for."""
    if len(shape) > MAX_MODEL_ROWS or (
        len(shape) > 2 and shape[2][0] == 0 and {shape[1][1], shape[2][1]} & {"ask", "count"}
    ):
        return False
    has_relation, tested = False, []
    for (parent, edge, _, _, _, same_as), relation in zip(shape[1:], relations[1:]):
        if same_as >= 0 or not _is_plain_row(relation, relations[parent]) or (edge in ORDERINGS and parent in tested):
            return False
        has_relation = has_relation or bool(relation.labels and relation.kind != "class")
        if edge in ORDERINGS:
            tested.append(parent)
    return has_relation


@lru_cache(RELATIONS_KEPT)
def _context(relation: Relation, parent: Relation, leads_to: str, depth: int) -> str:
    if not relation.labels or relation.kind == "class" or (relation.is_mediator and leads_to == "node"):
        return ""
    if parent.is_mediator:
        return f"{entry_key(parent)} > {entry_key(relation)} > {'far' if depth > 1 else 'near'}"
    return f"{entry_key(relation)} > {leads_to} {min(depth, 2)}"


def contexts(shape: Shape, relations: list[Relation]) -> list[str]:
    """Each relation with its mediator, what it leads to and its distance from the answer. "" for other rows."""
    leads_to = ["entity" if r.kind in ("entity", "wording") else "value" if r.kind else "" for r in relations]
    depths = [0] * len(shape)
    for row in range(1, len(shape)):
        relation, parent = relations[row], shape[row][0]
        depths[row] = depths[parent] + bool(relation.labels and not relation.is_mediator)
        if relation.labels and relation.kind != "class":
            leads_to[parent] = "node"
        elif not leads_to[parent] and not relation.labels:
            leads_to[parent] = "entity" if relation.kind == "entity" else "value"
    return [""] + [
        _context(relations[at], relations[row[0]], leads_to[at], depths[row[0]]) for at, row in enumerate(shape) if at
    ]


def as_presented(shape: Shape, relations: list[Relation], lexicon: Lexicon) -> Shape | None:
    """The shape with each unfamiliar relation reduced to its label. None if one has phrases or touches a mediator."""
    for row, context in enumerate(contexts(shape, relations)):
        if context and not lexicon.is_familiar(context):
            relation, (parent, _, *rest) = relations[row], shape[row]
            if relation.is_mediator or relations[parent].is_mediator or lexicon.has_phrases(relation):
                return None
            shape = (*shape[:row], (parent, foreign_edge(relation.labels[0]), *rest), *shape[row + 1 :])  # type: ignore[arg-type]
    return shape
