"""Errors that no request can be made to raise. test_operating.py reads a running server's logs."""

import logging

import pytest
from celery import Celery
from django.db import OperationalError

from foundation.logs import DiscreetFormatter, JsonFormatter

WORDS = "Zanzibar"


@pytest.mark.parametrize("formatter", [DiscreetFormatter(), JsonFormatter()])
@pytest.mark.parametrize("error", [ValueError(WORDS), OperationalError(f"disk full\nCONTEXT: COPY, line 1: {WORDS}")])
def test_a_failed_task_is_logged_without_the_words_that_it_failed_on(caplog, formatter, error):
    @Celery(set_as_current=False, fixups=[]).task(name="staged", shared=False)
    def task():
        raise error

    task.apply()
    (line,) = map(formatter.format, caplog.records)
    assert "The task staged failed." in line and type(error).__name__ in line
    assert WORDS not in line


@pytest.mark.parametrize("page", ["setup", "join", "enter", "demo", "password/reset"])
def test_the_key_of_a_link_is_never_logged(page):
    assert WORDS not in DiscreetFormatter().format(logging.makeLogRecord({"name": "any", "msg": f"At /{page}/{WORDS}"}))
