import os
import runpy
from unittest.mock import patch

import pytest
from django.core.exceptions import ImproperlyConfigured


def settings_with(name, value):
    with patch.dict(os.environ, {f"COMMONBRAIN_{name}": value}):
        return runpy.run_module("commonbrain.settings")


pytestmark = pytest.mark.filterwarnings("ignore:.*found in sys.modules")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("WEB_PROCESSES", "0"),
        ("CALLS_PER_MINUTE", "0"),
        ("CALLS_PER_MINUTE", "many"),
        ("PUBLIC_URL", "https://brain.example.com?a=b"),
        ("PUBLIC_URL", "https://brain.example.com:port"),
        ("PUBLIC_URL", "https://[::1"),
    ],
)
def test_a_wrong_setting_is_named(name, value):
    with pytest.raises(ImproperlyConfigured, match=f"COMMONBRAIN_{name} must be"):
        settings_with(name, value)


@pytest.mark.parametrize("name", ["WEB_PROCESSES", "CALLS_PER_MINUTE"])
def test_an_empty_number_is_its_default(name, settings):
    assert settings_with(name, "")[name] == getattr(settings, name)


def test_a_secret_key_may_start_with_a_dollar_sign():
    assert settings_with("SECRET_KEY", "$made-up")["SECRET_KEY"] == "$made-up"
