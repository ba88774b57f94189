"""Facts as files, a piece at a time."""

from brain.transfer.writers.markdown import markdown_chunks
from brain.transfer.writers.spreadsheet import csv_chunks

__all__ = ["csv_chunks", "markdown_chunks"]
