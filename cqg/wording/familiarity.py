"""Where the model can be trusted with its own words.

It words a relation well in the places where people have shown it how. Anywhere else it borrows the wording of
another relation, fluently and wrongly. So there it sees only the label, and the check holds it to that label.
"""

from functools import lru_cache

from cqg.graph import Relation, Shape
from cqg.graph.shape import foreign_edge
from cqg.wording.lexicon import RELATIONS_KEPT, Lexicon, entry_key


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
    """The shape with each unfamiliar relation reduced to its label. None if it touches a mediator."""
    for row, context in enumerate(contexts(shape, relations)):
        if context and not lexicon.is_familiar(context):
            relation, (parent, _, *rest) = relations[row], shape[row]
            if relation.is_mediator or relations[parent].is_mediator:
                return None
            shape = (*shape[:row], (parent, foreign_edge(relation.labels[0]), *rest), *shape[row + 1 :])  # type: ignore[arg-type]
    return shape
