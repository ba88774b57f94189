import os

from django.core.wsgi import get_wsgi_application

from commonbrain.bridge import Bridge

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "commonbrain.settings")

application = Bridge(get_wsgi_application())
