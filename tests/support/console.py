"""Runs a management command for each line that it reads, so that each token need not cost a start of Django."""

import io
import json
import os
import sys

import django
from django.core.management import call_command
from django.db import connection

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "commonbrain.settings"
    django.setup()
    for line in sys.stdin:
        call_command(*json.loads(line), stdout=(printed := io.StringIO()))
        connection.close()
        print(json.dumps(printed.getvalue().removesuffix("\n")), flush=True)
