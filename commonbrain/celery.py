import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "commonbrain.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they import every page, which a worker has no use for

app = Celery("commonbrain")
app.set_default()
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["accounts", "brain"])
