"""Schemathesis over every operation. FUZZ_EXAMPLES=200 makes it a long run."""

import os

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi import checks

from brain.tasks import run_upkeep
from tests.support.cast import index
from tests.support.loopback import stand_in_host

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "4"))
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def schema(real_ids):
    """As Django's test client does, it keeps requests from closing the test's connection."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/schema", get_wsgi_application())
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def real_ids(cast, monkeypatch, tmp_path):
    """By the first part of a path, so that calls get past the look-up. Any webhook goes to a stand-in."""
    api = cast.admin.api
    api.patch("/settings", capture=True, gaps=True)
    facts = [api.add(f"The discount cap is {cap}%", tags=["money"])["id"] for cap in (10, 15)]
    index()
    api.post("/upkeep")
    run_upkeep()
    ids = {
        "facts": facts,
        "proposals": [api.propose("Lunch is at one", chat="c").json()["id"]],
        "imports": [api.upload("Toner is low", dry_run=dry_run).json()["id"] for dry_run in (True, False)],
        "captures": [api.post("/captures", transcript="Hello").json()["id"]],
        "spaces": ["team", "personal", cast.group("Lab")],
        **{name: [api.get(f"/{name}").json()["results"][0]["id"]] for name in ("chats", "changes")},
    }
    with stand_in_host("hooks.example", monkeypatch, tmp_path):
        yield ids


def test_no_call_breaks_the_server_or_the_schema(schema, cast, real_ids):
    answered = set()
    for operation in (found.ok() for found in schema.get_all_operations()):
        cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode])

        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(cases, st.randoms())
        def call(case, random):
            for name in case.path_parameters or {}:
                if random.random() < 0.8:
                    case.path_parameters[name] = random.choice(real_ids[case.path.split("/")[3]])
            if isinstance(case.body, dict) and "version" in case.body and random.random() < 0.8:
                case.body["version"] = 1
            with transaction.atomic():
                response = case.call(headers={"Authorization": f"Bearer {cast.admin.api.token}"})
                transaction.set_rollback(True)
            case.validate_response(response, checks=CHECKS)
            if response.status_code < 300:
                answered.add(case.operation.label)

        call()
    assert len(answered) > 40
