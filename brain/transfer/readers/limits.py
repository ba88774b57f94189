"""How much one import may hold."""

from dataclasses import dataclass

from foundation.refusals import Invalid

MOST_BYTES = 50 * 2**20
MOST_BYTES_WITH_REPEATS = 10 * MOST_BYTES
MOST_FACTS = 200_000
MOST_MEMBERS = 10_000
MOST_NESTING = 3  # a workbook in a zip in a zip
MOST_CELLS = 20_000_000


class TooLarge(Invalid):
    """Ends the whole import, where any other fault in a zip fails only its member."""

    def __init__(self, cause: str) -> None:
        super().__init__("file", f"{cause}, which is the most for one import. Split it into smaller files.")


def check_size(size: int, subject: str = "This file") -> None:
    if size > MOST_BYTES:
        raise TooLarge(f"{subject} is larger than {MOST_BYTES // 2**20} MB")


def check_repeats(size: int) -> None:
    """A file can say something once for many rows, as a heading or a workbook's shared text does."""
    if size > MOST_BYTES_WITH_REPEATS:
        megabytes = MOST_BYTES_WITH_REPEATS // 2**20
        raise TooLarge(f"With what its rows share written out in each, this file is larger than {megabytes} MB")


def check_count(rows: int) -> None:
    if rows > MOST_FACTS:
        raise TooLarge(f"This file has more than {MOST_FACTS:,} facts or rows")


@dataclass
class Allowance:
    """Shared by all the archives in an upload, however they nest."""

    size: int = 0
    members: int = 0
    cells: int = 0

    def unpack(self, *, size: int, members: int) -> None:
        self.size += size
        self.members += members
        check_size(self.size, "Once unpacked, this file")
        if self.members > MOST_MEMBERS:
            raise TooLarge(f"This zip holds more than {MOST_MEMBERS:,} files")

    def visit(self, cells: int) -> None:
        """One formatted cell in a far corner makes a small workbook span billions."""
        self.cells += cells
        if self.cells > MOST_CELLS:
            raise TooLarge(f"This workbook spans more than {MOST_CELLS:,} cells, empty ones included")
