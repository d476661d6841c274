"""Writes words.txt from lemminflect, inflect and WordNet 3.0. Nothing that serves imports it.

pip install lemminflect==0.2.3 inflect==7.6.0
apt-get install wordnet-base
python -m cqg.english.build /usr/share/wordnet
"""

import csv
import gzip
import os
import sys
from collections import defaultdict
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from cqg.english import spelling, table
from cqg.english.table import ADJECTIVE, ADVERB, NOUN, VERB, Entry
from cqg.english.words import word_set

PARTS = {"noun": NOUN, "verb": VERB, "adj": ADJECTIVE, "adv": ADVERB}
GROUP_FILE, PERSON_FILE = 14, 18  # WordNet's lexicographer files
OBJECT_FRAMES = {5, 8, 9, 10, 11, 14, 15, 16, 17, 18, 19, 20, 21, 24, 25, 30, 31}  # "Somebody ----s something"
# WordNet files owners and suppliers under "person" too. Only under these is everyone a human being.
HUMAN_CLASSES = word_set(
    "worker professional relative leader athlete scientist intellectual writer artist musician actor adult enrollee "
    "engineer expert friend associate female male juvenile sick_person traveler religious_person coach director "
    "inhabitant photographer dancer"
)

# Corrections, where the sources reflect old prose and not the labels of a graph.
PEOPLE = word_set(
    "person policyholder ceo cfo cto coach player architect accountant chairperson spokesperson captain pilot "
    "colleague coworker patient actor judge referee secretary advisor adviser inventor spouse cinematographer "
    "assistant executive expert graduate official resident daughter specialist"
)
NOT_PEOPLE = word_set(
    "parent child ancestor descendant sibling member partner associate affiliate agent host master slave server "
    "leader head sponsor patron employer artist performer provider carrier operator contractor subsidiary broker "
    "follower peer neighbor neighbour successor predecessor driver controller visitor participant guide planner "
    "scheduler developer builder maker printer scanner processor handler holder source authority administrator "
    "authenticator bearer candidate companion designer finisher indexer locator mate mater nominee occupant "
    "orchestrator organizer organiser reader rover sire spoiler temp tracker"
)
MASS_NOUNS = word_set(
    "information equipment software hardware data metadata media news staff evidence research advice furniture "
    "knowledge feedback music money luggage baggage personnel expertise traffic weather content access info "
    "wifi parking"
)
UNCHANGING = word_set("series species aircraft spacecraft lyrics means headquarters sheep deer fish offspring chassis")
SINGULARS = word_set("lens gens gas bus")  # which look like the plurals of other words
PLURALS = {"person": "people", "criterion": "criteria", "genus": "genera", "taxon": "taxa", "medium": "media"}
# In a label, these words with an "s" are verbs, and these are plurals, whichever is commoner in prose.
MOSTLY_VERBS = word_set(
    "cause border share supply support influence fund import export host mentor love use offer cover implement "
    "control impact trigger target block power reference equal mirror overlap touch cross measure mention "
    "manufacture call play visit like lead contact guard feed close repeal grant"
)
MOSTLY_NOUNS = word_set(
    "win shoot return change finish start draw pass save assist hit run stop match find arrest attribute ban base "
    "break canton coordinate count double download file gear hook launch lift link note permit predicate quote "
    "reserve risk set sign smile thread trail triple try update volunteer bore"
)
MOSTLY_ADJECTIVES = word_set("vegan vegetarian kosher halal public")
# "The investor of X" does not invest X.
NOT_AGENTS = word_set(
    "player speaker worker actor runner singer dealer reporter drummer counter lender booster boxer commissioner "
    "contributor detractor fighter investor letterer locator loser repeater scorer selector server solicitor spoiler "
    "vendor bearer caterer executor processor trader rider marker waiter banker boarder settler"
)
# WordNet does not say which of a measure's adjectives means more of it.
SCALES = {
    "age": ("old", "young"),
    "height": ("tall", "short"),
    "length": ("long", "short"),
    "width": ("wide", "narrow"),
    "weight": ("heavy", "light"),
    "size": ("large", "small"),
    "speed": ("fast", "slow"),
    "temperature": ("hot", "cold"),
    "price": ("expensive", "cheap"),
    "cost": ("expensive", "cheap"),
    "duration": ("long", "short"),
    "elevation": ("high", "low"),
    "altitude": ("high", "low"),
}
EVENTS = {"birth": "bear", "death": "die", "foundation": "found", "burial": "bury", "expiry": "expire"}


class Pointer(NamedTuple):
    symbol: str  # "@" hypernym, "+" derivation, "=" attribute, "!" antonym
    target: tuple[str, str]  # part of speech and offset
    source_word: int  # counted from 1; 0 for the whole synset
    target_word: int


class Synset(NamedTuple):
    file: int
    words: list[str]
    pointers: list[Pointer]
    frames: list[tuple[int, int]]  # a verb's sentence frames, each with the word that it holds for


def read_synset(line: str) -> Synset:
    fields = line.partition(" | ")[0].split()
    end_of_words = 4 + 2 * int(fields[3], 16)
    end_of_pointers = end_of_words + 1 + 4 * int(fields[end_of_words])
    pointers = []
    for at in range(end_of_words + 1, end_of_pointers, 4):
        symbol, offset, part, ends = fields[at : at + 4]
        pointers.append(Pointer(symbol, (part.replace("s", ADJECTIVE), offset), int(ends[:2], 16), int(ends[2:], 16)))
    frames = [(int(fields[at + 1]), int(fields[at + 2], 16)) for at in range(end_of_pointers + 1, len(fields), 3)]
    return Synset(int(fields[1]), [word.partition("(")[0] for word in fields[4:end_of_words:2]], pointers, frames)


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets: dict[tuple[str, str], Synset] = {}
        self.senses: dict[tuple[str, str], list[Synset]] = defaultdict(list)  # by word and part, commonest first
        self.counts: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)  # of each sense in a tagged corpus
        for name, part in PARTS.items():
            for line in self._lines(folder / f"data.{name}"):
                self.synsets[part, line[:8]] = read_synset(line)
            for line in self._lines(folder / f"index.{name}"):
                word, _, count, *rest = line.split()
                self.senses[word, part] = [self.synsets[part, offset] for offset in rest[-int(count) :]]
        for line in self._lines(folder / "cntlist.rev"):
            key, number, count = line.split()
            word, _, kind = key.partition("%")
            self.counts[word, "nvara"[int(kind[0]) - 1]][int(number) - 1] = int(count)

    @staticmethod
    def _lines(path: Path) -> list[str]:
        return [line for line in path.read_text().splitlines() if not line.startswith(" ")]

    def weighted(self, word: str, part: str) -> list[tuple[Synset, float]]:
        """A word's senses, other than names, each with a weight that falls with its rank where it has no count."""
        counts = self.counts[word, part]
        senses = enumerate(self.senses[word, part])
        return [(sense, counts.get(rank, 0) + 1 / (rank + 1)) for rank, sense in senses if word in sense.words]

    def weight(self, word: str, part: str) -> float:
        return sum(weight for _, weight in self.weighted(word, part))

    def linked(self, sense: Synset, symbol: str, part: str, word: str = "") -> list[str]:
        """The words at the end of a sense's pointers, from one of its words if that is given."""
        found = []
        for pointer in sense.pointers:
            is_own = not pointer.source_word or sense.words[pointer.source_word - 1] == word
            if pointer.symbol == symbol and pointer.target[0] == part and is_own:
                found.append(self.synsets[pointer.target].words[max(pointer.target_word - 1, 0)])
        return found

    def is_human(self, sense: Synset) -> bool:
        if sense.file != PERSON_FILE:
            return False
        parents = [self.synsets[pointer.target] for pointer in sense.pointers if pointer.symbol == "@"]
        return sense.words[0].replace("_", " ") in HUMAN_CLASSES or any(map(self.is_human, parents))

    def is_person(self, noun: str) -> bool:
        senses = self.weighted(noun, NOUN)
        if not senses or not self.is_human(senses[0][0]):
            return False
        return sum(weight for sense, weight in senses if sense.file == PERSON_FILE) > 0.8 * self.weight(noun, NOUN)

    def share_with_object(self, verb: str) -> float:
        """How much of a verb's use is in senses that can take an object."""
        total = 0.0
        for sense, weight in self.weighted(verb, VERB):
            own = (0, sense.words.index(verb) + 1)
            if any(frame in OBJECT_FRAMES and word in own for frame, word in sense.frames):
                total += weight
        return total / self.weight(verb, VERB)

    def agent_verb(self, noun: str) -> str:
        senses = self.weighted(noun, NOUN)
        agents = [(sense, weight) for sense, weight in senses if sense.file in (PERSON_FILE, GROUP_FILE)]
        if not noun.endswith(("er", "or")) or sum(weight for _, weight in agents) < 0.45 * self.weight(noun, NOUN):
            return ""
        for sense, _ in agents:
            for verb in self.linked(sense, "+", VERB, noun):
                if verb in spelling.possible_bases(noun[:-2] + "ed") and self.share_with_object(verb) > 0.6:
                    return verb
        return ""

    def event_verb(self, noun: str) -> str:
        if not noun.endswith(("ion", "ment", "al", "ure", "ery", "ance")):
            return ""
        for sense, _ in self.weighted(noun, NOUN):
            for verb in self.linked(sense, "+", VERB, noun):
                if len(verb) < len(noun) and verb[:4] == noun[:4] and verb.isalpha():
                    return verb
        return ""

    def scale(self, noun: str) -> tuple[str, str] | None:
        """The adjectives for much and little of a measure. The first is the one that its synset is named after."""
        for sense, _ in self.weighted(noun, NOUN)[:1]:
            for pointer in sense.pointers:
                if pointer.symbol != "=":
                    continue
                adjective = self.synsets[pointer.target]
                much = adjective.words[0]
                opposites = self.linked(adjective, "!", ADJECTIVE, much)
                if opposites and much + "ness" in sense.words and noun.endswith(("th", "ness")):
                    return much, opposites[0]
        return None


def read_inflections() -> dict[tuple[str, str], list[list[str]]]:
    """lemminflect's table: by word and part of speech, the spellings of each form, commonest first."""
    path = str(metadata.distribution("lemminflect").locate_file("lemminflect/resources/infl_lu.csv.gz"))
    with gzip.open(path, "rt") as file:
        rows = [row for row in csv.reader(file) if is_plain(row[0]) and row[1] in PARTS]
    return {
        (word, PARTS[part]): [[own for own in form.split("/") if is_plain(own)] for form in forms]
        for word, part, *forms in rows
    }


def is_plain(word: str) -> bool:
    return word.isascii() and word.isalpha() and word.islower()


class Builder:
    def __init__(self, wordnet: WordNet) -> None:
        import inflect

        self.wordnet = wordnet
        self.inflections = read_inflections()
        self.lemmas = {word for word, part in self.inflections if part in (NOUN, VERB)}
        self.inflect = inflect.engine()
        self.fields: dict[str, dict[str, Any]] = defaultdict(dict)

    def build(self) -> dict[str, Entry]:
        words = {word for word, _ in self.inflections} | PEOPLE | MASS_NOUNS | UNCHANGING | set(PLURALS) | {"be"}
        words |= MOSTLY_ADJECTIVES | SINGULARS
        for word, part in list(self.wordnet.senses):
            # Of WordNet's rarer words, there is room for those that the rules would get wrong.
            is_needed = part == VERB or part == NOUN and (word.endswith(("s", "ie")) or self.wordnet.is_person(word))
            if is_plain(word) and is_needed and self.wordnet.weighted(word, part):
                words.add(word)
        for word in sorted(words):
            self.fields[word]["parts"] = self.parts(word)
        for word in sorted(words):
            if NOUN in self.fields[word]["parts"]:
                self.add_number(word)
                self.add_meaning(word)
            if VERB in self.fields[word]["parts"]:
                self.add_verb(word)
        for noun in SINGULARS:
            self.fields[spelling.add_s(noun)]["singular"] = noun
        self.fields["be"] |= {"present": "is", "past": "was", "participle": "been", "gerund": "being"}
        for form in ("am", "is", "are", "was", "were", "been", "being"):
            self.fields[form] = {"base": "be"}
        entries = {word: Entry(**fields) for word, fields in self.fields.items()}
        return {word: entry for word, entry in entries.items() if entry != table.UNKNOWN}

    def has(self, word: str, part: str) -> bool:
        return (word, part) in self.inflections or bool(self.wordnet.weighted(word, part))

    def parts(self, word: str) -> str:
        weights = {part: self.wordnet.weight(word, part) for part in PARTS.values() if self.has(word, part)}
        if VERB in weights:
            weights[VERB] /= 1.5  # labels have far fewer verbs than prose has
        if word in MOSTLY_VERBS:
            weights[VERB] = float("inf")
        if word in MOSTLY_ADJECTIVES:
            weights[ADJECTIVE] = float("inf")
        if word in MOSTLY_NOUNS | PEOPLE | MASS_NOUNS | UNCHANGING or word in PLURALS:
            weights[NOUN] = float("inf")
        elif self.is_listed_plural(word):
            weights.pop(NOUN, None)
        return "".join(sorted(weights, key=lambda part: -weights[part]))

    def is_listed_plural(self, word: str) -> bool:
        """The sources list "works" and "sales" as nouns of their own, but in a label they are plurals."""
        if word.endswith(("ics", "ss", "us", "is")) or word in SINGULARS:
            return False
        bases = spelling.possible_bases(word)
        return any(len(base) > 2 and base in self.lemmas and spelling.add_s(base) == word for base in bases)

    def add_number(self, noun: str) -> None:
        listed = self.inflections.get((noun, NOUN), [[]])[0]
        modern = self.inflect.plural_noun(noun)
        if noun in MASS_NOUNS or (listed == [noun] and noun not in UNCHANGING | PEOPLE):
            if self.fields[noun]["parts"].startswith((NOUN, VERB)):
                self.fields[noun]["is_mass"] = True
            else:
                self.fields[noun]["plural"] = noun  # "the young"
            return
        others = [form for form in listed if form != noun]
        if noun in UNCHANGING or (not others and noun.endswith("s") and not noun.endswith(("ss", "us", "is"))):
            plural = noun
        elif noun in PLURALS:
            plural = PLURALS[noun]
        elif modern in others or not others:
            plural = modern
        else:
            plural = spelling.add_s(noun) if spelling.add_s(noun) in others else others[0]
        if plural != spelling.add_s(noun):
            self.fields[noun]["plural"] = plural
        for form in {plural, *others} - {noun, spelling.add_s(noun)} - MASS_NOUNS - UNCHANGING:
            rivals = [base for base in spelling.possible_bases(form) if spelling.add_s(base) == form]
            is_regular = any(  # "bases" is mostly from "base"
                base in MOSTLY_NOUNS or self.wordnet.weight(base, NOUN) > self.wordnet.weight(noun, NOUN)
                for base in rivals
            )
            is_sure = form == plural and (form in others or noun in PLURALS)
            is_other_word = not is_sure and bool(self.fields[form].get("parts"))  # "opera" and "opus"
            if is_plain(form) and not is_regular and not is_other_word:
                self.fields[form].setdefault("singular", noun)

    def add_meaning(self, noun: str) -> None:
        fields = self.fields[noun]
        is_doubtful = noun in NOT_PEOPLE or ADJECTIVE in fields["parts"]  # "minor", "domestic"
        fields["is_person"] = noun in PEOPLE or (not is_doubtful and self.wordnet.is_person(noun))
        fields["event"] = EVENTS.get(noun) or self.wordnet.event_verb(noun)
        if noun not in NOT_AGENTS:
            fields["does"] = self.wordnet.agent_verb(noun)
        if scale := SCALES.get(noun) or self.wordnet.scale(noun):
            much, little = scale
            forms = f"{much},{self.degrees(much)},{self.degrees(little)}"
            if noun in SCALES or "more_" not in forms:  # nobody asks which is "more unclear"
                fields["scale"] = forms

    def degrees(self, adjective: str) -> str:
        more, most = self.inflections.get((adjective, ADJECTIVE), [[], []])
        return f"{more[0]},{most[0]}" if more and most else f"more_{adjective},most_{adjective}"

    def add_verb(self, verb: str) -> None:
        fields = self.fields[verb]
        if self.wordnet.weighted(verb, VERB):
            share = self.wordnet.share_with_object(verb)
            fields["is_transitive"], fields["is_intransitive"] = share > 0.5, share < 0.1
        is_rare = self.wordnet.weight(verb, VERB) < 0.2 * self.wordnet.weight(verb, NOUN)
        fields["is_rare_verb"] = is_rare and verb not in MOSTLY_VERBS
        listed = self.inflections.get((verb, VERB), [])
        if len(listed) != 4 or not all(listed[:1] + listed[2:]):
            return
        pasts, participles, gerunds, presents = listed
        doubles = fields["doubles"] = gerunds[0] == spelling.add_ing(verb, doubles=True)
        regular = {
            "present": spelling.add_s(verb),
            "past": spelling.add_ed(verb, doubles),
            "participle": pasts[0],
            "gerund": spelling.add_ing(verb, doubles),
        }
        for name, forms in zip(regular, (presents, pasts, participles, gerunds)):
            if forms and forms[0] != regular[name]:
                fields[name] = forms[0]
        by_rule = {verb, regular["present"], spelling.add_ed(verb, doubles), regular["gerund"]}
        for form in {*presents, *pasts, *participles, *gerunds} - by_rule:
            rival = self.fields[form].get("base", "")
            if not rival or self.wordnet.weight(verb, VERB) > self.wordnet.weight(rival, VERB):
                self.fields[form]["base"] = verb


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    entries = Builder(WordNet(Path(sys.argv[1]))).build()
    with open(table.PATH, "w", newline="\n") as file:
        file.writelines(table.write_line(word, entries[word]) for word in sorted(entries))
    print(f"{len(entries)} words, {os.path.getsize(table.PATH)} bytes")


if __name__ == "__main__":
    main()
