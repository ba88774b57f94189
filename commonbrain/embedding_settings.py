"""Reads the COMMONBRAIN_EMBEDDING_* variables. docs/models.md explains them."""

import re
from typing import NamedTuple

import environ
from django.core.exceptions import ImproperlyConfigured

PROVIDERS = ("onnx", "ollama", "openai", "none")
# A fact is at most 2,000 tokens, and OpenAI takes 300,000 in a call.
LARGEST_BATCH = 128
_PREFIX = "COMMONBRAIN_EMBEDDING_"


class Chosen(NamedTuple):
    provider: str
    model: str = ""
    url: str = ""
    key: str = ""
    batch: int = 32
    timeout: float = 2


def read(env: environ.Env, *, local_model: str) -> Chosen:
    def given(name: str, pattern: str, wanted: str, default: object = "") -> str:
        value = env.ENVIRON.get(_PREFIX + name, "").strip() or str(default)
        if not re.fullmatch(pattern, value):
            raise ImproperlyConfigured(f"{_PREFIX}{name} must be {wanted}.")
        return value

    provider = given("PROVIDER", "|".join(PROVIDERS), f"one of: {', '.join(PROVIDERS)}", "onnx")
    usual = Chosen("none")
    if provider == "none" or not local_model:
        return usual
    if provider == "onnx":
        given("URL", "", f"unset, unless {_PREFIX}PROVIDER is ollama or openai")
        return Chosen(provider, local_model)
    return Chosen(
        provider,
        given("MODEL", ".+", "the model's name on that server"),
        given("URL", r"https?://[^\s@?#]+", "an http or https address, with no password or query").rstrip("/"),
        given("KEY", "[!-~]*", "printable ASCII, with no spaces"),
        min(int(given("BATCH", "[1-9][0-9]*", "a number of texts", usual.batch)), LARGEST_BATCH),
        float(given("TIMEOUT", r"(?=.*[1-9])[0-9]*\.?[0-9]+", "a number of seconds", usual.timeout)),
    )
