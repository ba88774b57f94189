import os

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "commonbrain.settings")

THREADS = 8  # each keeps a connection to Postgres

# Django's WSGI handler on long-lived threads takes a third of the time that its ASGI handler does.
application = WSGIMiddleware(get_wsgi_application(), workers=THREADS)  # type: ignore[arg-type]
