"""CSV, TSV and spreadsheets as named columns and numbered rows."""

from ontodex_loaders.tables.header import column_key
from ontodex_loaders.tables.read import Row, Table, read_tables
from ontodex_loaders.tables.workbook import is_workbook

__all__ = ["Row", "Table", "column_key", "is_workbook", "read_tables"]
