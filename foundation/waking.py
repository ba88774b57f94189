"""Wakes a worker. The work itself is recorded in Postgres, so a lost call only delays it until the next sweep."""

import logging

from celery import current_app
from django.db import transaction
from kombu.exceptions import OperationalError
from redis import RedisError

logger = logging.getLogger(__name__)


def wake_on_commit(task_name: str) -> None:
    transaction.on_commit(lambda: wake(task_name), robust=True)


def wake(task_name: str) -> None:
    try:
        current_app.send_task(task_name, retry=False, ignore_result=True)
    except (OperationalError, RedisError):
        logger.warning("Redis is unreachable; %s will run when it is back.", task_name)
