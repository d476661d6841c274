"""The one reader of delimited text: tables of queries, of names and of triples."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from cqg.records.fields import BadRecord
from cqg.records.files import NOT_UTF8, printable

TITLE_ROWS = 50  # how far down a table's header may stand
MAX_CELL = 16 << 20  # characters
DELIMITERS = "\t,;|"
NO_DELIMITER = "\0"  # for a table of one column, whose cells need no quotes around their commas
QUOTED = re.compile(r'"((?:[^"]|"")*)"')
FORMULA = re.compile(r"\s*[=@+-](?![\d.]+$)|[\t\r]")  # text that a spreadsheet would run, unless a ' comes first
NEEDS_QUOTES = re.compile(r'[",\t\r\n]')


class Row(NamedTuple):
    line: int  # where it starts, from 1
    cells: list[str]  # without the spaces around them


class Table(NamedTuple):
    header: list[str] | None
    delimiter: str
    rows: Iterator[Row | BadRecord]  # those under the header that are not empty


def read_table(lines: Iterable[str], is_header: Callable[[list[str]], object], width: int = 1) -> Table:
    """Reads cells between tabs, commas, semicolons or bars. A line that is no row becomes a BadRecord.

    The header is the first row that `is_header` accepts, and whatever stands above it is a title.
    A table without one is expected to have `width` columns.
    """
    csv.field_size_limit(MAX_CELL)
    lines = iter(lines)
    top = list(islice(lines, TITLE_ROWS))
    if any("\0" in line for line in top[:1]):
        raise ValueError("it is not UTF-8 text: save it as UTF-8")
    header, delimiter, skipped = _find_header(top, is_header) or (None, _commonest_delimiter(top, width), 0)
    if header is not None:
        width = len(header)
    splitter = _Splitter(chain(top[skipped:], lines), delimiter, width, _quotes_freely(top[skipped:], delimiter))
    return Table(header, delimiter, splitter.rows(skipped + 1))


def _find_header(top: list[str], is_header: Callable[[list[str]], object]) -> tuple[list[str], str, int] | None:
    """Its cells, the delimiter that it shows, and its line."""
    for number, line in enumerate(top, 1):
        splits = {mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True), []) for mark in DELIMITERS}
        headers = {mark: [cell.strip() for cell in cells] for mark, cells in splits.items()}
        if accepted := [mark for mark, cells in headers.items() if is_header(cells)]:
            delimiter = max(accepted, key=lambda mark: len(headers[mark]))
            header = headers[delimiter]
            if len(header) == 1:
                delimiter = NO_DELIMITER
            while not header[-1]:
                header.pop()
            return header, delimiter, number
    return None


def _commonest_delimiter(top: list[str], width: int) -> str:
    """The one that fills the most rows. Among equals a tab wins, as text has none, and then whichever comes first."""
    unquoted = [QUOTED.sub("", line) if "\t" not in line else line for line in top]
    firsts = [found[0] for line in unquoted if (found := re.search(f"[{DELIMITERS}]", line))]

    def merit(mark: str) -> tuple[int, bool, int]:
        full_rows = sum(line.count(mark) >= width - 1 for line in unquoted)
        return full_rows, mark == "\t", firsts.count(mark)

    return max(DELIMITERS, key=merit)


def _quotes_freely(top: list[str], delimiter: str) -> bool:
    """Whether quotes around a cell that needs none are the file's, or part of the text, as in the album "Heroes".

    Most TSV is written without any quoting, so there it takes a whole column or row of them to show it.
    """
    if delimiter != "\t":
        return True
    rows = [[cell.strip().startswith('"') for cell in line.split("\t")] for line in top if "\t" in line.strip()]
    has_quoted_column = len(rows) > 1 and any(all(column) for column in zip(*rows))
    return has_quoted_column or any(all(row) for row in rows)


class _Splitter:
    """Turns lines into rows. A quote that is never closed costs its own line, and no others."""

    def __init__(self, lines: Iterator[str], delimiter: str, width: int, quotes_freely: bool) -> None:
        self.lines, self.delimiter, self.width, self.quotes_freely = lines, delimiter, width, quotes_freely
        self.unread: deque[str] = deque()  # lines that were taken for the rest of a quoted cell, and were not

    def rows(self, number: int) -> Iterator[Row | BadRecord]:
        while line := self._next_line():
            text, height = line, 1
            if '"' in line:
                taken = [line]
                cells = self._quoted_cells(taken)
                text, height = "".join(taken), len(taken)
            else:
                cells = line.split(self.delimiter)
            if not text.isascii() and NOT_UTF8.search(text):
                yield BadRecord(f"line {number} is not UTF-8: save the file as UTF-8", printable(text).rstrip())
            elif cells is None:
                yield BadRecord(f"line {number} is not a row: check its quotes", text.rstrip())
            elif any(cells := list(map(str.strip, cells))):
                yield tuple.__new__(Row, (number, cells))  # twice as fast as Row()
            number += height

    def _next_line(self) -> str:
        return self.unread.popleft() if self.unread else next(self.lines, "")

    def _quoted_cells(self, taken: list[str]) -> list[str] | None:
        """The cells of the row that starts with taken[0]. Its further lines are added to `taken`."""
        as_written = taken[0].split(self.delimiter)
        reader = csv.reader(self._row_lines(taken), delimiter=self.delimiter, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:  # quotes that are text, as in `"Weird Al" Yankovic`, or a mistake
            self.unread.extendleft(reversed(taken[1:]))
            del taken[1:]
            if self.delimiter != "\t" and any(cell.count('"') % 2 for cell in as_written):
                return None
            return [_unquoted(cell) for cell in as_written] if self.quotes_freely else as_written
        if self.quotes_freely or len(taken) > 1 or len(cells) != len(as_written):
            return cells
        needed = any(cell != text.strip() and NEEDS_QUOTES.search(cell) for cell, text in zip(cells, as_written))
        return cells if needed else as_written

    def _row_lines(self, taken: list[str]) -> Iterator[str]:
        """`csv` asks for a further line only while a quote is open."""
        yield taken[0]
        while line := self._next_line():
            taken.append(line)
            if not self.quotes_freely and self._is_whole_row(taken[0]) and self._is_whole_row(line):
                return
            yield line

    def _is_whole_row(self, line: str) -> bool:
        return line.count(self.delimiter) >= self.width - 1 and not line[0].isspace()


def _unquoted(cell: str) -> str:
    quoted = QUOTED.fullmatch(cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell
