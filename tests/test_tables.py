"""The one reader of delimited text, and the opener of compressed files."""

import bz2
import gzip
import io
import lzma

import pytest

from cqg.records import BadRecord, open_writer, read_records
from cqg.records.files import format_of, open_binary
from cqg.records.tables import Row, read_table

PACKERS = {"gz": gzip, "bz2": bz2, "xz": lzma}
LAST = ["Bo", "knows", "Cy"]


def triples(text):
    return read_table(io.StringIO(text, newline=""), lambda cells: "subject" in cells, width=3)


@pytest.mark.parametrize(
    ("first", "cells"),
    [
        ("Berg, Ada|lives in|Oslo; Norway", ["Berg, Ada", "lives in", "Oslo; Norway"]),
        ('"Berg, Ada", zip ,02139', ["Berg, Ada", "zip", "02139"]),
        ('"Ada" , "says" , "hi"', ["Ada", "says", "hi"]),
        ('"Weird Al" Yankovic,plays,polka', ['"Weird Al" Yankovic', "plays", "polka"]),
        ('"Weird Al" Yankovic\tplays\tpolka', ['"Weird Al" Yankovic', "plays", "polka"]),
        ('"Heroes"\tby\tBowie, David', ['"Heroes"', "by", "Bowie, David"]),
        ('"Ada"\t"likes"\t"tea"', ["Ada", "likes", "tea"]),
        ('Ada\tsays\t"Well, ""no"""', ["Ada", "says", 'Well, "no"']),
        ('Ada\tsays\t"Unclosed', ["Ada", "says", '"Unclosed']),
        ('Ada\t"says\nloudly"\t"a\n\tb"', ["Ada", "says\nloudly", "a\n\tb"]),
    ],
)
def test_cells_keep_their_text(first, cells):
    delimiter = next(mark for mark in "\t|," if mark in first)
    table = triples(f"{first}\r\n{delimiter.join(LAST)}\r\n")
    assert (table.header, [row.cells for row in table.rows]) == (None, [cells, LAST])


def test_two_stray_quotes_do_not_join_rows():
    assert [row.cells[2] for row in triples('a\tb\t"c\nd\te\t12"\n').rows] == ['"c', '12"']


def test_rows_know_their_lines_under_a_title_and_a_header():
    table = triples('My graph, 2020\n\nobject;subject;predicate;\n"a\nb";c;d\n;;\ne;"f;g\nh;i;j\n')
    assert table.header == ["object", "subject", "predicate"]
    assert list(table.rows) == [
        Row(4, ["a\nb", "c", "d"]),
        BadRecord("line 7 is not a row: check its quotes", 'e;"f;g'),
        Row(8, ["h", "i", "j"]),
    ]


@pytest.mark.parametrize("extension", PACKERS)
def test_compressed_files(tmp_path, extension):
    path, rows = tmp_path / f"a.JSONL.{extension}", [{"sparql": f"ASK {n}"} for n in range(3000)]
    with open_writer(path) as write:
        write(rows)
    assert (format_of(path), list(read_records(path))) == ("jsonl", rows)
    with open_binary(path) as stream:
        assert stream.read() == PACKERS[extension].decompress(path.read_bytes())

    path.write_bytes(path.read_bytes()[:-20])
    assert "cut off" in list(read_records(path))[-1].error
    with pytest.raises(ValueError, match="cut off"), open_binary(path) as stream:
        stream.read()

    path.write_text("plain text, and enough of it")
    with pytest.raises(ValueError, match="is not a (gzip|bzip2|xz) file"):
        list(read_records(path))
