"""Recognises the long-winded ways in which SPARQL says simple things."""

import re
from collections import Counter
from typing import NamedTuple

from cqg.graph.syntax import Call, Constant, Expression, Group, Operand, Predicate, Terms, Triple, variables

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
TRANSPARENT = ("CAST", "STR", "LCASE", "UCASE")
STARTS = re.compile(r"(?i)from|start|begin|open|since|P580$")
ENDS = re.compile(r"(?i)(?<![a-z])to(?![a-z])|end|clos|until|P582$")
_LANG = r"(?:lang \( \?\S+ \)|(?:str|lcase) \( lang \( \?\S+ \) \))"
_TEST = (
    rf'(?:! isLiteral \( \?\S+ \)|{_LANG} = "\d+"|langMatches \( {_LANG} , "\d+" \)|"\d+" = {_LANG}'
    rf'|{_LANG} IN \( "\d+"(?: , "\d+")* \)|is[IU]RI \( \?\S+ \))'
)
_EITHER = rf"(?:{_TEST}|\( {_TEST}(?: \|\| {_TEST})* \))"
_LANGUAGE = rf"(?:\( {_EITHER}(?: \|\| {_EITHER})* \)|{_TEST})"
# They are slow to compile, so that waits for their first use.
LANGUAGE_FILTER = rf"(?i)FILTER {_LANGUAGE}"
LANGUAGE_CONJUNCT = rf"(?i)(?:(?<=\( )|(?<=&& )){_LANGUAGE} && |&& {_LANGUAGE} (?=\)|&&)"


class SoftBound(NamedTuple):
    """`subject` has no `predicate`, or one whose value is `operator` `value`."""

    subject: Operand
    predicate: Predicate
    operator: str
    value: Expression


def uncast(expression: Expression) -> Expression:
    while isinstance(expression, Call) and expression.name in TRANSPARENT and len(expression.arguments) == 1:
        expression = expression.arguments[0]
    return expression


def without_language_filters(masked: str) -> str:
    """Drops the tests of a literal's language from masked text, where they are a third of many a query's tokens."""
    if "lang" not in masked.lower():
        return masked
    masked = re.sub(LANGUAGE_FILTER, lambda found: "{ }" if "lang" in found[0].lower() else found[0], masked)
    return (
        re.sub(LANGUAGE_CONJUNCT, lambda found: "" if "lang" in found[0].lower() else found[0], masked)
        if "&&" in masked
        else masked
    )


def comparison(test: Expression, terms: Terms) -> tuple[Expression, str, Expression] | None:
    """The two sides and the operator, without casts and with any constant on the right. "a - b > 0" is "a > b"."""
    if not isinstance(test, Call) or test.name not in MIRRORED:
        return None
    left, operator, right = uncast(test.arguments[0]), test.name, uncast(test.arguments[1])
    if isinstance(left, Constant):
        left, operator, right = right, MIRRORED[operator], left
    if isinstance(left, Call) and left.name == "-" and len(left.arguments) == 2:  # noqa: SIM102
        if isinstance(right, Constant) and terms.text(right.term) == "0":
            return comparison(Call(operator, left.arguments), terms)
    return left, operator, right


def soft_bound(test: Call, terms: Terms) -> SoftBound | None:
    """NOT EXISTS { s p ?a } || EXISTS { s p ?b FILTER(?b <= value) }"""
    if len(test.arguments) != 2:
        return None
    absent, present = sorted(test.arguments, key=lambda part: isinstance(part, Group))
    if not (isinstance(absent, Call) and absent.name == "!" and isinstance(present, Group)):
        return None
    missing = absent.arguments[0]
    if not (isinstance(missing, Group) and _is_plain(missing, 0) and _is_plain(present, 1)):
        return None
    (subject, predicate, name), sides = present.triples[0], comparison(present.filters[0], terms)
    if sides is None or missing.triples[0][:2] != (subject, predicate) or not isinstance(missing.triples[0][2], str):
        return None
    left, operator, right = sides if sides[0] == name else (sides[2], MIRRORED[sides[1]], sides[0])
    return SoftBound(subject, predicate, operator, right) if left == name else None


def _is_plain(group: Group, filters: int, triples: int | None = 1) -> bool:
    nested = group.unions or group.optionals or group.selects or group.binds
    return not nested and len(group.filters) == filters and triples in (None, len(group.triples))


def is_window(start: SoftBound, end: SoftBound, terms: Terms) -> bool:
    """Whether two bounds say that something lasted into a stretch of time."""
    if (start.subject, start.operator, end.operator) != (end.subject, "<=", ">="):
        return False
    if not (isinstance(start.value, Constant) and isinstance(end.value, Constant)):
        return False
    first, second = (terms.spellings(bound.predicate.terms[0])[-1].rpartition(".")[2] for bound in (start, end))
    return start.predicate == end.predicate or bool(STARTS.search(first) and ENDS.search(second))


def value_list(test: Call, terms: Terms) -> Call | None:
    """?a = 1 || ?a = 2, as IN."""
    sides = [comparison(part, terms) for part in test.arguments]
    equal = [side for side in sides if side and side[1] == "=" and isinstance(side[2], Constant)]
    if len(equal) < len(sides) or any(side[0] != equal[0][0] for side in equal):
        return None
    return Call("IN", (equal[0][0], *(side[2] for side in equal)))


def merged_union(branches: list[Group], fresh: str) -> Group | None:
    """One pattern for branches that differ in a single predicate or a single constant."""
    if not all(_is_plain(branch, 0, len(branches[0].triples)) for branch in branches):
        return None
    patterns = [sorted(branch.triples, key=lambda triple: triple[1]) for branch in branches]
    triples: list[Triple] = []
    filters: list[Expression] = []
    differences = 0
    for variants in zip(*patterns):
        subjects, predicates, objects = (list(dict.fromkeys(column)) for column in zip(*variants))
        differences += sum(len(column) > 1 for column in (subjects, predicates, objects))
        ends = []
        for column in (subjects, objects):
            if len(column) > 1 and not all(isinstance(end, Constant) for end in column):
                return None
            if len(column) > 1:
                filters.append(Call("IN", (fresh, *column)))
            ends.append(fresh if len(column) > 1 else column[0])
        if len({predicate.repeat for predicate in predicates}) > 1:
            return None
        either = tuple(dict.fromkeys(term for predicate in predicates for term in predicate.terms))
        triples.append((ends[0], Predicate(either, predicates[0].repeat), ends[1]))
    return Group(triples, filters) if differences <= 1 else None


def settle_optionals(group: Group, needed: set[str]) -> None:
    """Leaves only those OPTIONALs that add a column: the others test something, or change no answer."""
    pending, group.optionals = group.optionals, []
    required = {name for triple in group.triples for name in (triple[0], triple[2]) if isinstance(name, str)}
    for optional in pending:
        own = set(variables(optional)) - required
        bound = [Call("BOUND", (name,)) for name in own]
        unbound = [Call("!", (test,)) for test in bound]
        if absent := [test for test in group.filters if test in unbound]:
            group.filters = [test for test in group.filters if test not in absent] + [Call("!", (optional,))]
        elif own & set(variables(Group(filters=group.filters, binds=group.binds))):
            group.filters = [_unless_absent(test, unbound, optional) for test in group.filters if test not in bound]
            if not any(isinstance(test, Call) and Call("!", (optional,)) in test.arguments for test in group.filters):
                group.absorb(optional)
        elif own & needed:
            group.optionals.append(optional)


def _unless_absent(test: Expression, unbound: list[Call], optional: Group) -> Expression:
    """!BOUND(?a) || ?a > 1, in terms of EXISTS."""
    if not (isinstance(test, Call) and test.name == "||" and any(part in unbound for part in test.arguments)):
        return test
    rest = tuple(part for part in test.arguments if part not in unbound)
    present = Group(filters=[rest[0] if len(rest) == 1 else Call("||", rest)])
    present.absorb(optional)
    return Call("||", (Call("!", (optional,)), present))


def shared_variables(part: Expression, whole: Group, outer: set[str]) -> set[str]:
    """The variables of `part` that the rest of `whole`, or something outside it, binds or asks for."""
    inside = Counter(variables(part))
    binding = Group(
        whole.triples, unions=whole.unions, optionals=whole.optionals, selects=whole.selects, binds=whole.binds
    )
    elsewhere = Counter(variables(binding))
    if isinstance(part, Group) and (part in whole.optionals or any(union in whole.unions for union in part.unions)):
        elsewhere = Counter(variables(whole)) - inside
    return {name for name in inside if name in outer or elsewhere[name]}
