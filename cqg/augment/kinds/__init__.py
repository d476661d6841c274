"""The kinds of query that are sampled. Each is a function from a Walker to a Draft, which may raise Rejected."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from cqg.augment.drafts import Composed, Draft, require
from cqg.augment.kinds import conditions, groups, lookups, measures
from cqg.augment.walker import Walker


class Kind(NamedTuple):
    propose: Callable[[Walker], Draft]
    weight: float  # its share of the default mix, in percent


def _listed(compose: Callable[[Walker], Composed], walk: Walker) -> Draft:
    things, parts, recompose = compose(walk)
    return walk.listing(things)._replace(parts=parts, recompose=recompose)


def _count(walk: Walker) -> Draft:
    compose = walk.pick(COUNTED)
    things, parts, recompose = compose(walk)
    require(len(things.members) > 1 and walk.view.index.is_iri(min(things.members)))
    return walk.counting(things)._replace(parts=parts, recompose=recompose and f"count({recompose})")


COUNTED = (lookups.collection, lookups.collection, lookups.composition, conditions.conjunction, measures.comparative)
KINDS = {
    "simple": Kind(lookups.simple, 20),
    "composition": Kind(partial(_listed, lookups.composition), 12),
    "yes_no": Kind(lookups.yes_no, 5),
    "count": Kind(_count, 8),
    "class": Kind(lookups.whole_class, 1),
    "columns": Kind(lookups.columns, 6),
    "fact": Kind(lookups.fact, 2),
    "conjunction": Kind(partial(_listed, conditions.conjunction), 8),
    "value": Kind(conditions.value, 4),
    "boolean": Kind(conditions.boolean, 2),
    "text": Kind(conditions.text_test, 2),
    "negation": Kind(conditions.negation, 2),
    "either": Kind(conditions.either, 3),
    "comparative": Kind(partial(_listed, measures.comparative), 6),
    "range": Kind(measures.within_range, 3),
    "superlative": Kind(measures.superlative, 6),
    "top": Kind(measures.top, 3),
    "aggregate": Kind(groups.aggregate, 4),
    "group": Kind(groups.group, 3),
}
