"""Reads the COMMONBRAIN_EMBEDDING_* and COMMONBRAIN_BACKGROUND_* variables. docs/models.md explains them."""

import re
from functools import partial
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


def read_embedding(env: environ.Env, *, local_model: str) -> Chosen:
    given = partial(given_value, env, _PREFIX)
    provider = given("PROVIDER", "|".join(PROVIDERS), f"one of: {', '.join(PROVIDERS)}", "onnx")
    usual = Chosen("none")
    if provider == "none" or not local_model:
        return usual
    if provider == "onnx":
        given("URL", "", f"unset, unless {_PREFIX}PROVIDER is ollama or openai")
        return Chosen(provider, local_model)
    url, model, key, timeout = _server(env, _PREFIX, timeout=usual.timeout)
    batch = min(int(given("BATCH", "[1-9][0-9]*", "a number of texts", usual.batch)), LARGEST_BATCH)
    return Chosen(provider, model, url, key, batch, timeout)


def read_background(env: environ.Env) -> tuple[str, str, str, float]:
    prefix = "COMMONBRAIN_BACKGROUND_"
    is_set = env.ENVIRON.get(f"{prefix}URL") or env.ENVIRON.get(f"{prefix}MODEL")
    return _server(env, prefix, timeout=120) if is_set else ("", "", "", 0)


def _server(env: environ.Env, prefix: str, *, timeout: float) -> tuple[str, str, str, float]:
    given = partial(given_value, env, prefix)
    model = given("MODEL", ".+", "the model's name on that server")
    return (
        given("URL", r"https?://[^\s@?#]+", "an http or https address, with no password or query").rstrip("/"),
        model,
        given("KEY", "[!-~]*", "printable ASCII, with no spaces"),
        float(given("TIMEOUT", r"(?=.*[1-9])[0-9]*\.?[0-9]+", "a number of seconds", timeout)),
    )


def given_value(env: environ.Env, prefix: str, name: str, pattern: str, wanted: str, default: object = "") -> str:
    value = env.ENVIRON.get(prefix + name, "").strip() or str(default)
    if not re.fullmatch(pattern, value):
        raise ImproperlyConfigured(f"{prefix}{name} must be {wanted}.")
    return value
