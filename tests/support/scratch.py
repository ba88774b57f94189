"""Further databases on the tests' Postgres, each as an operator would provide it."""

from contextlib import contextmanager
from uuid import uuid4

import psycopg
import pytest
from django.db import connection

PASSWORD = "a/db#password"


def as_superuser(database="postgres", host=None):
    host = host or connection.settings_dict["HOST"]
    return psycopg.connect(host=str(host), port=5432, user="commonbrain", dbname=database, autocommit=True)


def new_database():
    """The name of a database that has pgvector, and of its owner, who is no superuser."""
    name = f"scratch_{uuid4().hex[:8]}"
    with as_superuser() as server:
        server.execute(f"CREATE ROLE {name} LOGIN")
        server.execute(f"CREATE DATABASE {name} OWNER {name}")
    with as_superuser(name) as database:
        database.execute("CREATE EXTENSION vector")
    return name


@contextmanager
def connected_to(name):
    before = dict(connection.settings_dict)
    connection.close()
    connection.settings_dict.update(NAME=name, USER=name, PASSWORD=PASSWORD)
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict.update(before)


@pytest.fixture
def postgres(django_db_modify_db_settings, django_db_blocker):
    with django_db_blocker.unblock():
        yield
