"""Rewrites the long-winded ways in which SPARQL says simple things. No rewriting changes an answer."""

from collections import Counter
from collections.abc import Callable
from typing import Final

from cqg.graph import dbpedia, languages, wikidata
from cqg.graph.patterns import (
    Link,
    Operand,
    Pattern,
    Uses,
    Value,
    is_call,
    mentions,
    negation,
    nested,
    possibly_bound,
    shown_name,
    substituted,
    surely_bound,
    within,
)
from cqg.graph.syntax import RDF_TYPE, RDFS, Call, Constant, unsupported

SUBCLASS_OF: Final = {RDF_TYPE: RDFS + "subClassOf", wikidata.INSTANCE_OF: wikidata.SUBCLASS_OF}
TOLERATING: Final = ("||", "BOUND", "COALESCE", "IF")  # these may give a value although a variable is unbound


def used_outside(part: Value, uses: Uses) -> set[str]:
    """`uses` counts the mentions in the whole query."""
    return {name for name, count in Counter(mentions(part)).items() if uses[name] > count}


def inline_constants(pattern: Pattern, kept: set[str]) -> dict[str, Value]:
    """A variable with one possible value is that value, and two equal variables are one. Returns what was replaced."""
    meanings: dict[str, Value] = {}
    while found := next(filter(None, (_equation(test, pattern, kept) for test in pattern.tests)), None):
        test, variable, meaning = found
        pattern.tests.remove(test)
        substituted(pattern, {variable: meaning})
        meanings = {name: substituted(own, {variable: meaning}) for name, own in meanings.items()} | {variable: meaning}
    return meanings


def _equation(test: Value, pattern: Pattern, kept: set[str]) -> tuple[Value, str, Operand] | None:
    if not is_call(test, "=", "SAMETERM", "IN", "VALUES") or len(test.arguments) != 2:
        return None
    bound = surely_bound(pattern)
    for variable, meaning in (test.arguments, test.arguments[::-1]):
        is_term = meaning in bound or (type(meaning) is Constant and (meaning.kind == "iri" or test.name == "VALUES"))
        if variable in bound and variable not in kept and is_term and variable != meaning:
            return test, variable, meaning
    return None


def merge_unions(pattern: Pattern, fresh: Callable[[], str]) -> None:
    """Branches that are the same, or differ in a single constant, become one."""
    for union in pattern.unions[:]:
        for branch in union:
            merge_unions(branch, fresh)
        flat = [own for branch in union for own in (branch.unions[0] if _is_only_a_union(branch) else [branch])]
        distinct = {_outline(branch) or id(branch): branch for branch in sorted(flat, key=_dbpedia_properties_first)}
        union[:] = [branch for branch in flat if branch in distinct.values()]
        if merged := union[0] if len(union) == 1 else _merged(union, fresh):
            pattern.unions.remove(union)
            pattern.absorb(merged)


def _is_only_a_union(pattern: Pattern) -> bool:
    return len(pattern.unions) == 1 and len(pattern.parts()) == 1 and not pattern.binds


def _dbpedia_properties_first(branch: Pattern) -> int:
    return -sum(link.predicate.text.startswith(dbpedia.PROPERTY) for link in branch.links)


def _outline(branch: Pattern) -> tuple[tuple[Operand, str, Operand, str], ...]:
    """Of a branch that has only links. The steps of paths are numbered afresh."""
    if len(branch.parts()) > len(branch.links) or branch.binds:
        return ()
    names = dict.fromkeys(mentions(branch))
    steps: dict[Operand, Operand] = {name: f"[]{at}" for at, name in enumerate(names) if name.startswith("[")}
    return tuple(
        (steps.get(subject, subject), dbpedia.in_ontology(predicate.text), steps.get(object_, object_), repeat)
        for subject, predicate, object_, repeat in branch.links
    )


def _merged(union: list[Pattern], fresh: Callable[[], str]) -> Pattern | None:
    outlines = list(map(_outline, union))
    if not all(outlines) or len(set(map(len, outlines))) > 1:
        return None
    differing = [
        (at, field, options)
        for at, variants in enumerate(zip(*outlines))
        for field, options in zip(Link._fields, zip(*variants))
        if len(set(options)) > 1
    ]
    if len(differing) != 1 or not all(type(option) is Constant for option in differing[0][2]):
        return None
    (at, field, options), variable, merged = differing[0], fresh(), union[0]
    link = merged.links[at]
    merged.links[at] = link._replace(subject=variable) if field == "subject" else link._replace(object=variable)
    merged.tests.append(Call("VALUES", (variable, *options)))
    return merged


def skip_subclasses(pattern: Pattern, uses: Uses) -> None:
    """ "type/subclass*" is how a graph without inference says "type"."""
    written = {link: part for part in nested(pattern) for link in part.links}
    for part in nested(pattern):
        for climb in [link for link in part.links if link.repeat == "*" and uses[link.subject] == 2]:
            for at, link in enumerate(part.links):
                is_type = SUBCLASS_OF.get(link.predicate.text) == climb.predicate.text and not link.repeat
                if is_type and link.object == climb.subject:
                    part.links[at] = link._replace(object=climb.object)
                    part.links.remove(climb)
                    if written.get(link._replace(object=climb.object), part) is not part:
                        raise unsupported("one class both with and without its subclasses")
                    break


def settle_optionals(pattern: Pattern, uses: Uses) -> None:
    """Leaves only the OPTIONALs whose values are used if they are there. The others test something, or do nothing."""
    pending, kept = pattern.optionals, []
    while pending:
        optional = pending.pop(0)
        own = possibly_bound(optional) - optional.joined_to
        if clash := own & surely_bound(pattern):
            raise unsupported(f"an OPTIONAL that comes before the pattern which binds {shown_name(min(clash))}")
        for later in [later for later in pending if not own.isdisjoint(mentions(later))]:
            pending.remove(later)
            if len(later.links) == 1 and later.links[0].predicate.text in wikidata.SERVED.values():
                optional.optionals.append(later)  # a label is wanted where its thing is there
                later.joined_to |= own
                continue
            used = (possibly_bound(later) - later.joined_to) & used_outside(Pattern(optionals=[optional, later]), uses)
            if used - own or (used and not later.joined_to.isdisjoint(mentions(later))):
                shared = shown_name(min(own.intersection(mentions(later))))
                raise unsupported(f"{shared} in two OPTIONALs, of which the first may leave it unbound")
            uses.subtract(mentions(later))
        own = possibly_bound(optional) - optional.joined_to
        if own.isdisjoint(used_outside(optional, uses)):
            uses.subtract(mentions(optional))
        elif not _settle_by_tests(optional, own, pattern, uses):  # that may add its own OPTIONALs to those pending
            kept.append(optional)
    pattern.optionals = kept
    for part in list(nested(pattern))[1:]:
        if part.optionals:
            settle_optionals(part, uses)


def _settle_by_tests(optional: Pattern, own: set[str], pattern: Pattern, uses: Uses) -> bool:
    """Turns an OPTIONAL into a negation or a plain pattern, where a test says that it must fail or match."""
    sure = own & surely_bound(optional)
    tests = [test for test in pattern.tests if not own.isdisjoint(mentions(test))]
    if any(not own.isdisjoint(mentions(part)) for test in tests for part in within(test) if type(part) is Pattern):
        raise unsupported("NOT EXISTS or MINUS on a variable that only an OPTIONAL binds")
    for test in tests:
        if _unbound_variable(test) in sure:
            if len(tests) > 1:
                raise unsupported("a test of a variable that must be unbound")
            pattern.tests[pattern.tests.index(test)] = negation(optional)
            return True
        if _unbound_variable(test) in own:
            raise unsupported("!BOUND of a variable in an OPTIONAL or a UNION within an OPTIONAL")
        if _needs(test, own):
            pattern.tests = [t for t in pattern.tests if not (is_call(t, "BOUND") and t.arguments[0] in sure)]
            pattern.absorb(optional)
            return True
    if len(tests) == 1 and is_call(tests[0], "||") and len(optional.parts()) == len(optional.links) == 1:
        # !BOUND(?a) || ?a > 1, in terms of EXISTS.
        rest = [part for part in tests[0].arguments if _unbound_variable(part) not in sure]
        is_local = not own & used_outside(Pattern(tests=tests, optionals=[optional]), uses)
        if is_local and len(rest) == 1 < len(tests[0].arguments) and _needs(rest[0], own):
            present = Pattern(optional.links[:], rest)
            pattern.tests[pattern.tests.index(tests[0])] = Call("||", (negation(optional), present))
            return True
    return False


def _unbound_variable(test: Value) -> str | None:
    """The variable of !BOUND(?a), or of BOUND(?a) = false."""
    if is_call(test, "!", "=") and is_call(test.arguments[0], "BOUND"):
        is_negated = test.name == "!" or test.arguments[1] == Constant("boolean", "false")
        return test.arguments[0].arguments[0] if is_negated else None
    return None


def _needs(test: Value, variables: set[str]) -> bool:
    """Whether a test fails unless one of the variables is bound."""
    if is_call(test, "||"):
        return all(_needs(part, variables) for part in test.arguments)
    if is_call(test, "&&"):
        return any(_needs(part, variables) for part in test.arguments)
    is_strict = is_call(test, "BOUND") or not any(is_call(part, *TOLERATING) for part in within(test))
    return is_strict and not variables.isdisjoint(mentions(test))


def drop_usual_languages(pattern: Pattern, uses: Uses) -> None:
    """That a text is English goes unsaid where it is shown or matched, unless negated or beside another language."""
    tests = [test for test in pattern.tests if is_call(test, "LANGUAGE")]
    are_usual = all(languages.is_usual(code.text) for test in tests for code in test.arguments[1:])
    for test in tests if are_usual else ():
        if uses[variable := test.arguments[0]] > 2:
            pattern.tests.remove(test)
            uses[variable] -= 1
    required = [test for test in pattern.tests if type(test) is Pattern]
    for part in (*pattern.optionals, *required, *(branch for union in pattern.unions for branch in union)):
        drop_usual_languages(part, uses)
