"""Tests of a text's language, in their many spellings."""

from typing import Final

from cqg.graph.patterns import Value, is_call
from cqg.graph.syntax import Call, Constant
from cqg.graph.terms import Terms

USUAL: Final = frozenset(("", "en", "mul"))  # English, or no language


def _tested_variable(value: Value) -> str | None:
    while type(value) is Call and value.arguments:
        name, value = value.name, value.arguments[0]
        if name not in ("STR", "LCASE"):
            return value if name == "LANG" and type(value) is str else None
    return None


def _codes(test: Value, terms: Terms) -> tuple[str, list[str]] | None:
    """The variable, and the languages that pass. What is no literal counts as having no language."""
    if type(test) is not Call:
        return None
    name, arguments, _ = test
    if name in ("=", "LANGMATCHES", "IN"):
        subject, *options = arguments if type(arguments[0]) is Call else arguments[::-1]
        if variable := _tested_variable(subject):
            named = [terms.text(option).lower() for option in options if type(option) is Constant]
            return (variable, named) if len(named) == len(options) else None
    elif name == "||":
        variables, codes = set(), []
        for part in arguments:
            if found := _codes(part, terms):
                variables.add(found[0])
                codes += found[1]
            elif guarded := _passing_non_literal(part):
                variables.add(guarded)
            else:
                return None
        if codes and len(variables) == 1:
            return variables.pop(), codes
    return None


def _passing_non_literal(test: Value) -> Value:
    if is_call(test, "!") and is_call(test.arguments[0], "ISLITERAL"):
        return test.arguments[0].arguments[0]
    return test.arguments[0] if is_call(test, "ISIRI", "ISURI") else None


def language_test(test: Call, terms: Terms) -> Call | None:
    """The same test as a call of LANGUAGE, with the variable and a constant for each language."""
    if test.name == "!=":
        opposite = language_test(test._replace(name="="), terms)
        return opposite and Call("!", (opposite,))
    found = _codes(test, terms)
    if not found or not found[1]:
        return None
    return Call("LANGUAGE", (found[0], *(Constant("language", code) for code in sorted(set(found[1])))))


def spares_all_but_foreign_text(test: Value, terms: Terms) -> bool:
    """Whether it is the guard that datasets put on an answer that might be text."""
    if type(test) is not Call or test.name != "||" or not any(map(_passing_non_literal, test.arguments)):
        return False
    found = _codes(test, terms)
    return found is not None and USUAL.issuperset(found[1])


def is_usual(code: str) -> bool:
    return code.partition("-")[0].lower() in USUAL


def language_name(code: str) -> str:
    if code in ("", "*"):
        return "any language" if code else "no language"
    from babel import Locale  # slow to import

    names = Locale("en").languages
    language, _, variant = code.partition("-")
    if language not in names:
        return f'the language "{code}"'
    return f"{names[language]} ({variant.upper()})" if variant else names[language]
