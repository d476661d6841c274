"""The Generator, with the default bundle."""

import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st
from queries import freebase_records, random_parts, random_query, select

from cqg.records import read_records
from cqg.runtime import Generator
from cqg.runtime.bundle import DEFAULT_BUNDLE

QUERY = "SELECT ?x WHERE { ns:m.0abc ns:people.person.place_of_birth ?x }"


def test_results_do_not_depend_on_batch_threads_or_cache(generator, examples):
    records = examples + freebase_records() + [random_query(seed) for seed in range(100)]
    alone = Generator(cache=0, threads=1, device="cpu")
    expected = [alone.generate([record], n=2)[0] for record in records]
    assert sum(result.method == "model" for result in expected) > 20
    assert Generator(cache=0, threads=2, device="cpu").generate(records, n=2) == expected
    assert Generator(cache=3, device="cpu").generate(records[::-1] * 2, n=2) == expected[::-1] * 2
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda record: generator.generate([record], n=2)[0], records)) == expected


@settings(max_examples=40)
@given(st.integers())
def test_renaming_and_reordering_change_no_question(generator, seed):
    parts = random_parts(random.Random(seed))
    first, second = generator.generate(
        [select(" ".join(parts), head="?v0"), select(" ".join(parts[::-1]), head="?v0").replace("?v", "?other")]
    )
    assert first.question
    assert first == second


@settings(max_examples=60)
@given(
    st.text(min_size=1).filter(str.strip)
    | st.sampled_from(["{0}", "<quote>", "\\1 $1 %s", "=1+1", "the The", "Кто? ", "e e cummings"])
)
def test_a_name_comes_through_unchanged(generator, name):
    (result,) = generator.generate([{"sparql": QUERY, "names": {"m.0abc": name}}])
    (span,) = result.spans
    assert result.question[span["start"] : span["end"]] == span["text"] == name
    assert span["id"] == "http://rdf.freebase.com/ns/m.0abc"


def test_a_bad_record_spoils_only_itself(generator):
    good = {"sparql": QUERY, "names": {"m.0abc": "Rihanna"}}
    bad = [
        None,
        7,
        {},
        {"sparql": 7},
        {"sparql": None},
        "SELECT",
        QUERY,
        good | {"names": 7},
        good | {"names": {"m.0abc": 7}},
        "\ud800",
    ]
    results = generator.generate([record for other in bad for record in (good, other)])
    assert results[::2] == generator.generate([good]) * len(bad)
    assert all(result.error and result.question is None and result.questions == [] for result in results[1::2])
    assert "m.0abc" in results[13].error


def test_several_questions_differ_and_start_with_the_best(generator, examples):
    (one,), (many,) = (generator.generate(examples[:1], n) for n in (1, 5))
    assert many.questions[0] == one.question
    assert len(set(many.questions)) == 5
    assert all("Lisbon" in question for question in many.questions)
    assert 0 < one.score <= 1


@pytest.mark.parametrize(
    ("pattern", "wanted", "barred"),
    [
        (
            "ns:m.1 ns:music.musical_group.member [ ns:music.group_membership.member ?x ] ."
            ' ?x ns:people.person.date_of_birth "1970-01-02"^^xsd:date',
            "born|birth",
            "died",
        ),
        ("?c ns:location.country.capital ns:m.1 ; ns:location.country.official_language ?x", "official", "formerly"),
        (
            "?x ns:location.country.currency_formerly_used ns:m.1",
            "formerly|once|was .* used|used ",
            "currently|is used|uses",
        ),
        ("?x ns:film.film.film_casting_director ns:m.1", "cast", "produce"),
        (
            "ns:m.1 ns:people.person.spouse_s [ ns:people.marriage.spouse ?x ] . ?x ns:people.person.gender ns:m.02zsn",
            "wife|wives|female",
            "mother",
        ),
    ],
)
def test_a_relation_is_not_worded_as_its_neighbour(generator, pattern, wanted, barred):
    record = {"sparql": f"SELECT ?x {{ {pattern} }}", "names": {"m.1": "Ada", "m.02zsn": "Female"}}
    for question in generator.generate([record], n=5)[0].questions:
        assert re.search(wanted, question) and not re.search(barred, question), question


def test_vary_picks_one_of_the_wordings_by_the_query():
    records = [f"SELECT ?x {{ dbr:Person_{letter} dbo:birthPlace ?x }}" for letter in "abcdefghijklmnopqrst"]
    results = Generator(vary=True).generate(records, n=8)
    assert all(result.question in result.questions for result in results)
    assert len({result.tokens for result in results}) >= 3
    assert [result.question for result in Generator(vary=True, cache=0).generate(records[::-1])][::-1] == [
        result.question for result in results
    ]


@pytest.mark.parametrize(
    ("style", "form"),
    [("question", r"[A-Z].*\?"), ("command", r"(Name|List|Give|Tell|Find|Show) .*\."), ("casual", r"[a-z].*[^?.]")],
)
def test_a_style_gives_its_form(style, form):
    (result,) = Generator(styles=style).generate(["SELECT ?x { ?x a dbo:Film ; dbo:director dbr:Ada }"], n=4)
    assert len(result.questions) == 4
    assert all(re.fullmatch(form, question) for question in result.questions), result.questions


def test_equal_shapes_are_decoded_once():
    records = [f"SELECT ?x {{ dbr:Town_{letter} dbo:country ?x }}" for letter in "abcd"]
    for cache, hits in ((10, 7), (0, 0)):
        generator = Generator(cache=cache, device="cpu")
        generator.generate(records)
        generator.generate(records)
        assert generator.cache_hits == hits


def test_a_schema_file_gives_labels_and_types(tmp_path):
    (tmp_path / "schema.json").write_text(
        '{"predicates": {"http://example.org/p17": {"label": "custodian", "domain": "Vault"}}}'
    )
    (result,) = Generator(schema=tmp_path / "schema.json").generate([select("?x :p17 :Ada")])
    assert "custodian" in result.question


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bundle": "nowhere"}, "not a bundle"),
        ({"device": "tpu"}, "device must be"),
        ({"threads": 0}, "at least 1"),
        ({"styles": "poem"}, "the styles are"),
        ({"names": "nowhere.tsv"}, "nowhere.tsv"),
        ({"simple_questions": "any"}, "reads no simple questions"),
    ],
)
def test_wrong_options(options, cause):
    with pytest.raises((ValueError, OSError), match=cause):
        Generator(**options)


def test_a_bundle_from_a_later_release_is_refused(tmp_path):
    (tmp_path / "bundle.json").write_text('{"version": 99}')
    with pytest.raises(ValueError, match="format 99"):
        Generator(bundle=tmp_path)


def test_the_default_bundle_is_small_and_writes_no_numbers(generator):
    assert sum(path.stat().st_size for path in DEFAULT_BUNDLE.iterdir()) < 30e6
    vocabulary = generator.writer.assets.vocabulary
    assert [
        word for word in vocabulary.words[: vocabulary.writable] if re.search(r"(?:^|\t)\d|^(texas|obama|three)$", word)
    ] == []


def test_serving_imports_neither_torch_nor_beam():
    code = "import sys, cqg.cli.generate; print({'torch', 'apache_beam', 'onnx'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_quality_on_cwq_dev(cwq_dev, entity_names):
    results = Generator(names=entity_names).generate(cwq_dev)
    questions = [result.question for result in results]
    assert all(questions)
    assert sum(result.method == "literal" for result in results) <= 0.06 * len(results)
    assert sacrebleu.corpus_bleu(questions, [[record["question"] for record in cwq_dev]], lowercase=True).score >= 33.5


def test_webqsp_manual_queries(data, entity_names):
    records = [record for path in (data / "webqsp").iterdir() for record in read_records(path)]
    manual = [{"Parses": [parse]} for record in records for parse in record["Parses"] if "#MANUAL" in parse["Sparql"]]
    results = [
        result for result in Generator(names=entity_names).generate(manual) if "no name" not in (result.error or "")
    ]
    assert len(results) >= 130
    assert sum(bool(result.question) for result in results) >= 0.95 * len(results)


def test_numpy_values_serve_as_options_and_text(generator):
    query = "SELECT ?x { dbr:Oslo dbo:country ?x }"
    own = Generator(cache=np.int64(5), threads=np.int32(1), vary=np.False_, device="cpu")
    records = [{"sparql": np.str_(query), "names": {"Oslo": np.str_("Oslo")}}]
    assert own.generate(records, np.int64(3)) == generator.generate([query], 3)
