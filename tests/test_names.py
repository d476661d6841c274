"""Files of names, in every layout that people have them in."""

import gzip
import json

import pyarrow.parquet
import pytest

from cqg.cli import main
from cqg.records import read_names
from cqg.records.name_tables import NameDatabase
from cqg.runtime import Generator

NAMES = {"m.1": '"Weird" Al, Jr.', "m.2": "Zoë"}
ROWS = [{"id": id_, "name": name} for id_, name in NAMES.items()]
FILES = {
    "a.tsv": 'm.1\t"Weird" Al, Jr.\nm.2\tZoë\n',
    "excel.tsv": '\ufeffNames\r\n\r\nID\tLabel\r\nm.1\t"""Weird"" Al, Jr."\r\nm.2\tZoë\r\n',
    "fb15k.txt": '/m/1\t"Weird"_Al,_Jr.\r\n/m/2\tZoë\r\n',
    "fb2m.txt": 'www.freebase.com/m/1\t"Weird" Al, Jr.\nwww.freebase.com/m/2\tZoë\n',
    "a.csv": 'name;id\n"""Weird"" Al, Jr.";m.1\nZoë;m.2\n',
    "languages.csv": 'id|lang|label\nm.1|en|"Weird" Al, Jr.\nm.1|de|Al\nm.2|fr|Zoé\nm.2|en|Zoë\n',
    "a.json": json.dumps(NAMES, indent=0),
    "rows.json": json.dumps(ROWS, indent=0),
    "lines.json": "".join(json.dumps(row) + "\n" for row in ROWS),
    "a.jsonl": "".join(json.dumps(row) + "\n" for row in ROWS),
}

WD = "http://www.wikidata.org/entity/"
LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
# Q1 has an English name among others, Q2 one for all languages, and Q3 none.
LABELS = [
    ("Q1", "Rom", "enm"),
    ("Q1", 'Rome, "Città"', "en"),
    ("Q1", "Roma", "mul"),
    ("Q2", "Ada", "mul"),
    ("Q2", "Ада", "ru"),
]
TERMS = [(f"<{WD}{id_}>", f"{json.dumps(text)}@{language}") for id_, text, language in LABELS]
ENTITIES = {
    own: {"id": own, "labels": {tag: {"language": tag, "value": text} for id_, text, tag in LABELS if id_ == own}}
    for own in ("Q1", "Q2", "Q3")
}
BINDINGS = [
    {"x": {"type": "uri", "value": WD + id_}, "y": {"type": "literal", "value": text, "xml:lang": language}}
    for id_, text, language in LABELS
]
PUBLISHED = {
    "endpoint.tsv": "?x\t?y\n" + "".join(f"{id_}\t{label}\n" for id_, label in TERMS) + f"<{WD}Q3>\t\n",
    "name-first.tsv": "?y\t?x\n" + "".join(f"{label}\t{id_}\n" for id_, label in TERMS),
    "name-first.json": json.dumps({"head": {"vars": ["y", "x"]}, "results": {"bindings": BINDINGS}}),
    "no-header.tsv": "".join(f"{id_}\t{label}\n" for id_, label in TERMS),
    "saved-by-a-spreadsheet.tsv": f'?x\t?y\t\n<{WD}Q1>\t"Rome, ""Città""@en"\t\n<{WD}Q2>\tAda@mul\t\n',
    "plain-literals.tsv": f'?label\t?s\n"Rome, \\"Citt\\u00E0\\""\t<{WD}Q1>\n"Ada"\t<{WD}Q2>\n',
    "label-service.csv": f'city,cityLabel,who,whoLabel\r\n{WD}Q1,"Rome, ""Città""",{WD}Q2,Ada\r\n{WD}Q3,Q3,,\r\n',
    "results.json": json.dumps({"head": {"vars": ["x", "y"]}, "results": {"bindings": BINDINGS}}),
    "wbgetentities.json": json.dumps({"entities": ENTITIES | {"Q4": {"id": "Q4", "missing": ""}}, "success": 1}),
    "dump.jsonl": "".join(json.dumps(entity) + "\n" for entity in ENTITIES.values()),
    "labels.nt": "".join(f"{id_} {LABEL} {label} .\n" for id_, label in TERMS),
    "labels.ttl": f'\ufeff@prefix wd: <{WD}> . wd:Q1 {LABEL} {TERMS[1][1]}, "Roma"@it ; <urn:motto> "SPQR"@en .\n'
    'wd:Q2 <http://xmlns.com/foaf/0.1/name> "Ada" .',
}


def read_both_ways(*paths):
    """The names in memory, which must be those in a database."""
    database = paths[0].with_name("names.sqlite")
    NameDatabase.build(paths, database)
    assert dict(read_names(database)) == read_names(paths)
    return read_names(paths)


@pytest.mark.parametrize("name", FILES)
def test_name_tables(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name].encode())
    assert read_both_ways(tmp_path / name) == NAMES


@pytest.mark.parametrize("name", PUBLISHED)
def test_names_as_endpoints_and_dumps_give_them(tmp_path, name):
    path = tmp_path / f"{name}.gz"
    path.write_bytes(gzip.compress(PUBLISHED[name].encode()))
    names = {id_.removeprefix(WD): text for id_, text in read_both_ways(path).items()}
    assert names == {"Q1": 'Rome, "Città"', "Q2": "Ada"}


def test_a_faulty_triple_costs_only_its_own_name(write_lines, caplog):
    lines = [f'<urn:{id_}> {LABEL} "{id_}" .' for id_ in ("a", "b c", "d")]
    assert read_names(write_lines("a.nt", lines)) == {"urn:a": "a", "urn:d": "d"}
    assert "line 2" in caplog.text


def test_names_in_parquet(tmp_path):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), tmp_path / "a.parquet")
    assert read_names(tmp_path / "a.parquet") == NAMES


def test_predicates_called_id_and_title_are_no_header(write_lines):
    names = {"id": "badge number", "title": "job title", "mgr": "manager"}
    assert read_names(write_lines("a.json", [names])) == names


def test_a_line_break_in_a_quoted_name(tmp_path):
    (tmp_path / "a.tsv").write_text('m.1\t"Two\nlines"\nm.2\t"Unclosed\nm.3\tBo\nm.4\t"Heroes"\n')
    assert read_names(tmp_path / "a.tsv") == {"m.1": "Two\nlines", "m.2": '"Unclosed', "m.3": "Bo", "m.4": '"Heroes"'}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "m.1,Washington, D.C.", "line 1 .* put its name in quotes"),
        ("a.txt", "m.1 Oslo", "no line has an id"),
        ("a.tsv", f'<urn:a>\t{LABEL}\t"A"', "if these are triples"),
        ("a.json", '{"m.1": ["Oslo"]}', "the name of 'm.1' is not"),
        ("a.json", '{"results": {}}', "neither as SPARQL results"),
        ("a.ttl", "<urn:a> oops", "line 1"),
        ("a.xlsx", "PK", "does not read .xlsx"),
    ],
)
def test_a_file_that_holds_no_names_says_why(write_lines, name, text, cause):
    with pytest.raises(ValueError, match=cause):
        read_names(write_lines(name, [text]))


def test_every_names_file_counts_and_a_later_one_wins(write_lines, tmp_path, capsys):
    query = "SELECT ?x { wd:Q1 wdt:P1 ?x }"
    first, second = write_lines("a.tsv", ["Q1\tRom", "P1\tmayor"]), write_lines("b.json", [{"Q1": "Rome"}])
    database = str(tmp_path / "a.sqlite")
    assert main(["index-names", first, database]) == 0
    assert read_both_ways(tmp_path / "a.sqlite", tmp_path / "b.json") == {"Q1": "Rome", "P1": "mayor"}
    for names in ([first, second], [database, {"Q1": "Rome"}]):
        question = Generator(names=names).generate([query])[0].question
        assert "Rome" in question and "mayor" in question
    for command in (["generate", write_lines("in.rq", [query])], ["explain", query]):
        assert main([*command, "--names", first, "--names", second]) == 0
        assert question in capsys.readouterr().out
