"""A bundle's large tables, which are read a part at a time."""

import gzip
import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cqg.runtime import Generator
from cqg.runtime.assets import style_of_format_2, unpack_style
from cqg.runtime.bundle import DEFAULT_BUNDLE, TABLES
from cqg.runtime.packed import Packed, pack


@given(st.dictionaries(st.text(), st.lists(st.text()) | st.dictionaries(st.text(), st.text())), st.text())
def test_a_table_holds_what_was_packed(table, other):
    packed = Packed(pack(table, 4))
    assert (other in packed, bool(packed)) == (other in table, bool(table))
    assert all(packed[key] == value for key, value in table.items())
    assert dict(packed) == table


def test_a_style_of_format_2_keeps_every_weight():
    old = {"noun|": {"city": 0.5}, "noun|near|a|b": {"town": 0.2}, "link|near|a|b": {"and": 1.0}, "phrase": {"x": 0.1}}
    assert dict(unpack_style(style_of_format_2(gzip.compress(json.dumps(old).encode())))) == {
        "": {"noun": {"city": 0.5}, "phrase": {"x": 0.1}},
        "near|a|b": {"noun": {"town": 0.2}, "link": {"and": 1.0}},
    }


@pytest.mark.parametrize("name", [*TABLES, "style"])
def test_a_damaged_table_is_named_as_that(tmp_path, name):
    shutil.copytree(DEFAULT_BUNDLE, tmp_path / "bundle")
    (tmp_path / "bundle" / f"{name}.zip").write_bytes(b"cut short")
    record = {"sparql": "SELECT ?x { ns:m.1 ns:people.person.place_of_birth ?x }", "names": {"m.1": "Ada"}}
    with pytest.raises((ValueError, RuntimeError), match="damaged"):
        Generator(bundle=tmp_path / "bundle").generate([record], 3)
