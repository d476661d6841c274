"""Reading and writing users' files."""

from cqg.records.fields import BadRecord, Record, RecordError
from cqg.records.name_tables import read_names
from cqg.records.reading import read_records
from cqg.records.writing import open_writer, open_writers

__all__ = ["BadRecord", "Record", "RecordError", "open_writer", "open_writers", "read_names", "read_records"]
