from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.apps import apps
from django.db import connection

from accounts.models import Usage


def every_row():
    """All that our own tables hold, as text, less the times at which credentials were last used."""
    tables = [
        model._meta.db_table
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label in ("accounts", "brain", "oauth2_provider") and model is not Usage
    ]
    rows = " UNION ALL ".join(
        f"SELECT (to_jsonb(t) - 'last_used_at' - 'last_login')::text FROM {name} t" for name in tables
    )
    with connection.cursor() as cursor:
        cursor.execute(f"{rows} ORDER BY 1")
        return "\n".join(row for (row,) in cursor.fetchall())


def at_once(*calls):
    """Runs each call on a thread and a connection of its own, all released together."""
    barrier = Barrier(len(calls))

    def run(call):
        try:
            barrier.wait()
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
