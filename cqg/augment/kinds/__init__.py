"""The kinds of query that are sampled. Each is a function from a Walker to a Draft, which may raise Rejected."""

from collections.abc import Callable
from typing import NamedTuple

from cqg.augment.drafts import Draft
from cqg.augment.kinds import conditions, groups, lookups, measures
from cqg.augment.walker import Walker


class Kind(NamedTuple):
    propose: Callable[[Walker], Draft]
    weight: float  # its share of the default mix, in percent


KINDS = {
    "simple": Kind(lookups.simple, 20),
    "composition": Kind(lookups.composition, 12),
    "yes_no": Kind(lookups.yes_no, 5),
    "count": Kind(lookups.count, 8),
    "class": Kind(lookups.whole_class, 1),
    "columns": Kind(lookups.columns, 6),
    "fact": Kind(lookups.fact, 2),
    "conjunction": Kind(conditions.conjunction, 8),
    "value": Kind(conditions.value, 4),
    "boolean": Kind(conditions.boolean, 2),
    "text": Kind(conditions.text_test, 2),
    "negation": Kind(conditions.negation, 2),
    "either": Kind(conditions.either, 3),
    "comparative": Kind(measures.comparative, 6),
    "range": Kind(measures.within_range, 3),
    "superlative": Kind(measures.superlative, 6),
    "top": Kind(measures.top, 3),
    "aggregate": Kind(groups.aggregate, 4),
    "group": Kind(groups.group, 3),
}
