"""Prepared statements, for the few queries that every agent waits on."""

from collections.abc import Mapping, Sequence
from typing import Any

import psycopg
from django.db import connection


class Encoded(bytes):
    """A value in its Postgres type's own binary form. The statement's cast says which type."""


class _EncodedDumper(psycopg.adapt.Dumper):
    format = psycopg.pq.Format.BINARY

    def dump(self, obj: Encoded) -> bytes:
        return obj


def fetch_prepared(statement: str, parameters: Sequence[Any] | Mapping[str, Any]) -> list[tuple[Any, ...]]:
    """Runs `statement` on Django's connection, planned once per connection.

    Django's own cursors put the values into the text, so Postgres plans each call anew, which takes
    longer than running these statements does.
    """
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    wrap = connection.make_debug_cursor if connection.queries_logged else connection.make_cursor
    with connection.wrap_database_errors:
        binding_cursor = psycopg.Cursor(connection.connection)
    binding_cursor.format = psycopg.pq.Format.BINARY
    binding_cursor.adapters.register_dumper(Encoded, _EncodedDumper)
    with wrap(binding_cursor) as cursor:  # type: ignore[arg-type]
        cursor.execute(statement, parameters)
        return cursor.fetchall()
