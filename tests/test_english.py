"""Inflection, articles and the form of a label."""

import subprocess
import sys
from pathlib import Path

import pytest

from cqg import english
from cqg.english import table


def pairs(text: str) -> list[list[str]]:
    return [item.strip().split(":") for item in text.split(",")]


@pytest.mark.parametrize(
    ("one", "many"),
    pairs(
        "terminus:terminuses, campus:campuses, analysis:analyses, chairman:chairmen, deputy:deputies, person:people,"
        "child:children, movie:movies, status:statuses, topic:topics, base:bases, pass:passes, lens:lenses, wife:wives,"
        "criterion:criteria, alumnus:alumni, day:days, editor-in-chief:editors-in-chief, co-author:co-authors,"
        "runner-up:runners-up, blorp:blorps, zibbity:zibbities, florch:florches"
    ),
)
def test_number(one: str, many: str) -> None:
    assert (english.plural(one), english.plural(many)) == (many, many)
    assert (english.singular(many), english.singular(one)) == (one, one)
    assert english.is_plural(many) and not english.is_plural(one)


@pytest.mark.parametrize("word", ["series", "species", "hardware", "news", "data", "physics", "former", "café", ""])
def test_words_without_number(word: str) -> None:
    assert english.plural(word) == english.singular(word) == word


def test_mass_nouns() -> None:
    assert all(map(english.is_mass_noun, ("hardware", "information", "equipment")))
    assert not any(map(english.is_mass_noun, ("series", "aircraft", "garden", "free", "blorp")))


@pytest.mark.parametrize(
    ("one", "many"),
    pairs(
        "place of birth:places of birth, language spoken:languages spoken, film director:film directors,"
        "office held by head:offices held by head, character set:character sets, web feed:web feeds"
    ),
)
def test_a_phrase_inflects_at_its_head(one: str, many: str) -> None:
    assert english.inflect(tuple(one.split()), many=True) == tuple(many.split())
    assert english.inflect(tuple(many.split()), many=False) == tuple(one.split())


@pytest.mark.parametrize(
    "forms",
    [
        "work works worked worked working",
        "write writes wrote written writing",
        "have has had had having",
        "be is was been being",
        "go goes went gone going",
        "feed feeds fed fed feeding",
        "stop stops stopped stopped stopping",
        "die dies died died dying",
        "supply supplies supplied supplied supplying",
        "co-write co-writes co-wrote co-written co-writing",
        "blorpate blorpates blorpated blorpated blorpating",
    ],
)
def test_verbs(forms: str) -> None:
    base, *inflected = forms.split()
    assert [english.conjugate(base, form) for form in ("present", "past", "participle", "gerund")] == inflected
    assert {english.base_form(form) for form in forms.split()} == {base}


def test_participles() -> None:
    assert all(map(english.is_participle, ("founded", "born", "written", "sold", "set", "taken", "blorped")))
    assert not any(map(english.is_participle, ("speed", "feed", "bed", "hundred", "wrote", "ground", "cost")))


@pytest.mark.parametrize(
    ("article", "word"),
    pairs("an:owner, a:user, a:unit, an:hour, an:MP, a:URL, an:uninstaller, a:European, an:18th, a:film, an:x-ray"),
)
def test_article(article: str, word: str) -> None:
    assert english.article(word) == article


def test_tokens_and_stems() -> None:
    assert english.tokenize("How many of Ada's films?") == ["how many", "of", "ada", "'s", "films", "?"]
    assert {english.stem(word) for word in ("director", "directed", "directs")} == {"direct"}


@pytest.mark.parametrize(
    ("label", "form", "words"),
    pairs(
        "director:noun:director, languages:noun:languages, awards:noun:awards, sports team:noun:sports team,"
        "has part:noun:part, place of birth:noun:place of birth, founded:noun:founded date,"
        "goals per game:noun:goals per game, headquarters location:noun:headquarters location,"
        "feeds:verb:feeds, contains:verb:contains, borders:verb:borders, works for:verb:works for,"
        "depend on:verb:depends on, died in:verb:died in, belongs to order:verb:belongs to order,"
        "has written for:verb:has written for, directly regulates:verb:directly regulates,"
        "close to:state:close to, works at company:verb:works at company,"
        "founded by:state:founded by, is part of:state:part of, is active:state:active, from:state:from, to:state:to,"
        "sold by agent:state:sold by agent, located in the administrative territorial entity:state:located in"
    ),
)
def test_analyze(label: str, form: str, words: str) -> None:
    assert english.analyze(label) == english.Label(form, tuple(words.split()))  # type: ignore[arg-type]


@pytest.mark.parametrize(
    ("label", "kind"),
    pairs(
        "release date:time, founded:time, created at:time, year:time, date of birth:time, start time:time,"
        "published in:, from:, to:, created by:, born at:, time zone:, cooking time:, date format:,"
        "price:number, height:number, population:number, page count:number, number of employees:number,"
        "weight g:number, visitors per year:number, area:number, phone number:, area served:, area of expertise:"
    ),
)
def test_kind_of_value(label: str, kind: str) -> None:
    assert (english.is_time_label(label), english.is_number_label(label)) == (kind == "time", kind == "number")


@pytest.mark.parametrize(
    ("noun", "is_person"),
    pairs(
        "manager:yes, painter:yes, employees:yes, policy holder:yes, wife:yes, director of photography:yes,"
        "supplier:, owner:, publisher:, driver:, container:, controller:, parent:, package manager:, copyright holder:"
    ),
)
def test_person_nouns(noun: str, is_person: str) -> None:
    assert english.is_person_noun(tuple(noun.split())) == bool(is_person)


def test_the_table_is_small_and_sorted_and_its_ends_are_found() -> None:
    content = Path(table.PATH).read_bytes()
    lines = content.decode().splitlines(keepends=True)
    assert len(content) < 600_000 and lines == sorted(lines)
    for line in (*lines[::101], lines[-1]):
        word = line.split()[0]
        assert table.write_line(word, table.look_up(word)) == line


def test_importing_reads_no_table_and_loads_no_library() -> None:
    code = (
        "import sys, cqg.english;"
        "assert not cqg.english.table._lines.cache_info().currsize;"
        "assert not {'inflect', 'lemminflect', 'cqg.english.build'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
