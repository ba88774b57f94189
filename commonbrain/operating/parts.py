"""Quick looks at whether each part answers."""

from django.conf import settings
from django.db import Error, connection
from kombu import Connection
from kombu.exceptions import OperationalError
from redis import RedisError

from brain.embeddings.condition import Similarity, model_condition
from commonbrain.operating.pulse import has_pulse

MODEL_IS_WELL = (Similarity.READY, Similarity.OFF)


def parts_up() -> dict[str, bool]:
    """Without Postgres, the parts that report through it are left out."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        through_postgres = {
            "postgres": True,
            "worker": has_pulse("worker"),
            "scheduler": has_pulse("scheduler"),
            "embedding_model": model_condition().similarity in MODEL_IS_WELL,
        }
    except Error:
        through_postgres = {"postgres": False}
    return through_postgres | {"redis": redis_answers()}


def redis_answers() -> bool:
    try:
        with Connection(
            settings.CELERY_BROKER_URL, transport_options=settings.CELERY_BROKER_TRANSPORT_OPTIONS
        ) as redis:
            return bool(redis.default_channel.client.ping())
    except (OperationalError, RedisError):
        return False
