"""The product's own settings, on a throwaway data folder and never on the developer's servers."""

import atexit
import gc
import os
import shutil
import tempfile

gc.set_threshold(50_000)  # as the command has it
for name in list(os.environ):
    if name in ("DATABASE_URL", "REDIS_URL") or (name.startswith("COMMONBRAIN_") and name != "COMMONBRAIN_CACHE_DIR"):
        del os.environ[name]
os.environ["COMMONBRAIN_DATA_DIR"] = tempfile.mkdtemp(prefix="commonbrain-test-")
atexit.register(shutil.rmtree, os.environ["COMMONBRAIN_DATA_DIR"], ignore_errors=True)

from commonbrain.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or every test client lists the static files anew
