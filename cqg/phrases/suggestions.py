"""Asks an OpenAI-compatible server for more phrases, and keeps those that the grammar can use."""

import os
import re
from collections.abc import Iterator

from cqg import english
from cqg.grammar.notation import LOOSE, STATEMENT, read_phrase
from cqg.phrases.survey import Predicate, swap_roles
from cqg.records.web import Server, ServerError

KEY_VARIABLE = "CQG_LLM_API_KEY"  # not OPENAI_API_KEY, which would then go to whichever server is named
MAX_TOKENS = 1000  # room for a model that thinks first
MAX_SUGGESTIONS = 5
MAX_WORDS = 12
INSTRUCTION = (
    "You reword a fact about X and Y. Write three short sentences that mean exactly the same, one on each line. "
    "Start each with X or Y, and use both once. Write nothing else."
)
EXAMPLES = {
    ("landlord", "Y is the landlord of X."): "X rents from Y.\nX is a tenant of Y.\nY lets property to X.",
    ("repaired by", "X was repaired by Y."): "Y repaired X.\nY fixed X.\nX was mended by Y.",
    ("depth", "Y is the depth of X."): "X has a depth of Y.\nX goes down to Y.\nX reaches a depth of Y.",
}
SENTENCE = re.compile(r"([XY]) ([a-z]+)((?: [A-Za-z][A-Za-z-]*)+)")


class LanguageModel:
    def __init__(self, url: str, model: str | None, timeout: float) -> None:
        url = url.rstrip("/").removesuffix("/chat/completions")
        if url.count("/") == 2:  # a host alone
            url += "/v1"
        key = os.environ.get(KEY_VARIABLE)
        self.server = Server(url + "/chat/completions", timeout, {"Authorization": f"Bearer {key}"} if key else {})
        self.options = {"model": model} if model else {}

    def suggest(self, predicate: Predicate) -> list[str]:
        """One request, which holds the predicate's label and first phrase, and none of the data. Raises ServerError."""
        messages = [{"role": "system", "content": INSTRUCTION}]
        for (label, fact), answer in EXAMPLES.items():
            messages += [_question(label, fact), {"role": "assistant", "content": answer}]
        messages.append(_question(predicate.label, _as_sentence(predicate)))
        reply = self.server.ask(
            "POST", json={"messages": messages, "max_completion_tokens": MAX_TOKENS, **self.options}
        )
        try:
            text = str(reply["choices"][0]["message"]["content"] or "")
        except (LookupError, TypeError):
            raise ServerError("the server's answer is no chat completion") from None
        return usable_phrases(text.rpartition("</think>")[2], predicate)[:MAX_SUGGESTIONS]


def _question(label: str, fact: str) -> dict[str, str]:
    return {"role": "user", "content": f"Relation: {label}\nFact: {fact}"}


def _statements(phrases: tuple[str, ...]) -> Iterator[str]:
    """Each way through their alternatives, with X and Y for the roles and without the notation's marks."""
    for pattern in (pattern for phrase in phrases for pattern in read_phrase(phrase)):
        if pattern.mark == STATEMENT and pattern.spots.keys() == {"s", "o"}:
            roles = {"s": "X", "o": "Y"}
            words = (
                w.partition("/")[0] if isinstance(w, str) else f"{w.preposition} {roles[w.role]}" for w in pattern.words
            )
            yield " ".join(" ".join(words).split())


def _as_sentence(predicate: Predicate) -> str:
    """Models keep to letters better than to braces."""
    return next(_statements(predicate.phrases), f"Y is the {predicate.label} of X") + "."


def usable_phrases(reply: str, predicate: Predicate) -> list[str]:
    """The reply's lines that parse, name both roles and say something new. All are loose, as nobody has read them."""
    known = list(predicate.phrases)
    for line in reply.splitlines():
        phrase = _as_phrase(line)
        # A known phrase with its roles swapped is the commonest mistake, and says the opposite.
        if phrase and set(_statements((phrase, swap_roles(phrase)))).isdisjoint(_statements(tuple(known))):
            known.append(LOOSE + phrase)
    return known[len(predicate.phrases) :]


def _as_phrase(line: str) -> str | None:
    line = re.sub(r"^[\s\d.)*\"'`-]+|[\s.,\"'`]+$", "", line).replace("{s}", "X").replace("{o}", "Y")
    sentence = SENTENCE.fullmatch(line)
    if not sentence:
        return None
    subject, verb, rest = sentence[1], sentence[2], sentence[3].split()
    roles = [word for word in (subject, *rest) if word in ("X", "Y")]
    if sorted(roles) != ["X", "Y"] or len(rest) + 2 > MAX_WORDS or not {"not", "no", "never"}.isdisjoint(rest):
        return None
    if verb not in ("is", "was", "has") and not english.present_verb(verb):
        if not english.is_past(verb):
            return None
        verb = f"{verb}/{english.base_form(verb)}"
    phrase = " ".join({"X": "{s}", "Y": "{o}"}.get(word, word) for word in (subject, verb, *rest))
    try:
        read_phrase(phrase)
    except ValueError:
        return None
    return phrase
