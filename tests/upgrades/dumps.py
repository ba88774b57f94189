"""A dump of each version's database, beside what that version answered from it."""

import gzip
from pathlib import Path

from commonbrain.management.base import migrate
from commonbrain.operating.postgres_tools import replacing_tables

FOLDER = Path(__file__).parent
DUMPS = sorted(FOLDER.glob("*.sql.gz"))


def answers_beside(dump):
    return dump.with_name(dump.name.replace(".sql.gz", ".json"))


def load(dump):
    with replacing_tables() as sql:
        sql.write(gzip.decompress(dump.read_bytes()))
    migrate()
