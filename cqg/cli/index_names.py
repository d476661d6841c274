"""cqg index-names"""

import argparse

from cqg.records.files import format_of
from cqg.records.name_tables import DATABASES, NameDatabase


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tables", nargs="+", metavar="TABLE", help="any files that --names takes")
    parser.add_argument("database", metavar="DATABASE", help="the file to write, ending in .sqlite")


def run(arguments: argparse.Namespace) -> int:
    if format_of(arguments.database) not in DATABASES:
        raise ValueError(f"{arguments.database} must end in .sqlite, so that --names knows it for a database")
    NameDatabase.build(arguments.tables, arguments.database)
    return 0
