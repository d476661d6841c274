"""The words that say each operator. In each list the first is the grammar's plainest."""

from functools import lru_cache
from typing import Final

from cqg.english import AUXILIARIES, GENDERED, word_set
from cqg.graph import Relation


def _words(**lists: str) -> dict[str, tuple[str, ...]]:
    names = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "ne": "!=", "one_of": "one of"}
    return {names.get(name, name): tuple(w.replace("_", " ") for w in text.split()) for name, text in lists.items()}


ANY: Final = _words(
    count="how_many", ne="other_than besides except not", one_of="or", now="currently current now present today"
)
NUMBER: Final = ANY | _words(
    lt="less fewer lower smaller under below shorter",
    le="at_most no_more_than less_than_or_equal_to",
    gt="more greater higher larger bigger over above longer exceeding exceeds",
    ge="at_least no_less_than no_fewer_than greater_than_or_equal_to",
    max="largest biggest highest greatest most longest tallest maximum",
    min="smallest lowest least fewest shortest minimum",
    within="between",
)
TIME: Final = ANY | _words(
    lt="before prior earlier",
    le="no_later_than on_or_before in_or_before",
    gt="after later",
    ge="no_earlier_than on_or_after in_or_after",
    max="latest last most_recent most_recently newest youngest",
    min="earliest first oldest",
    within="between",
)
# A question holds one of these only where its query has the operator, or a label has the word.
RESERVED: Final = frozenset(word for table in (NUMBER, TIME) for words in table.values() for word in words).union(
    word_set("not no never without isn't doesn't only since until many number recent recently former formerly next"),
    word_set("previous top best second third once still all same other he his him she her"),
    *GENDERED.values(),
)
TEXT_TESTS: Final = _words(contains="contains contain", starts="starts start")
YES_OR_NO: Final = AUXILIARIES


@lru_cache(1 << 16)
def operator_words(relation: Relation, is_of_time: bool) -> tuple[str, ...]:
    """The words of which one must say this node's operator; none if it needs no word. It may test a time."""
    if relation.kind == "now" and relation.operator == "during":
        return ANY["now"]
    if relation.operator in ("within", "during"):
        return TIME["within"] if relation.kind in ("range", "dates") else ()
    if relation.operator in TEXT_TESTS:
        return TEXT_TESTS[relation.operator]
    is_time = relation.is_time or (is_of_time and relation.kind != "text")
    return (TIME if is_time else NUMBER).get(relation.directed, ())
