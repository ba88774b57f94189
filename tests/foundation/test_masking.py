import logging
import sys

import pytest

from foundation.logs import DiscreetFormatter
from foundation.text.masking import mask_secrets

# Put together here, so that no scanner takes this file for a leak.
FILL = "Zq7" * 20
SECRETS = [
    ("postgres://viewer:{}@db.example/reports", "made-up-pw-71"),
    ("redis://:{}@cache:6379/0", "p@ss/w#rd"),
    *(("postgres://viewer:{}@db.example/r", password) for password in ("%40made-up", "$ecret71x", "2024#Spring")),
    ("mysql://viewer:{}@/reports", "made-up-71"),
    ("https://{}@git.example/r", "ab12" * 10),
    ("Authorization: Token {}", "ab12" * 10),
    ("Send Bearer {} with it", "Zq7Zq7Zq7+Zq7Zq7Zq7/Zq7Zq7"),
    ("curl -s -u admin:{} localhost", "made-up-71"),
    ("Run it with --password {} once", "made-up-71"),
    ("DB_PASS={}", "made-up-pw-71"),
    ("The admin password for staging is {}", FILL[:12]),
    ("The API key is {}.", FILL[:20]),
    ("The key is {}.", "AKIA" + FILL[:16].upper()),
    ("Use {} for CI", "ghp_" + FILL[:36]),
    ("Use {} for CI", "github_pat_" + FILL),
    ("({})", "sk-proj-" + FILL),
    ("({})", "sk-ant-api03-" + FILL),
    ("Stripe: {}", "sk_live_" + FILL),
    ("Slack: {}", "xoxb-1234-5678-" + FILL[:24]),
    ("Maps: {}", "AIza" + FILL[:35]),
    ("Ours: {}", "cb_" + FILL[:40]),
    ("Session {} expired", f"eyJ{FILL[:20]}.eyJ{FILL[:30]}.{FILL[:43]}"),
    ("Send Authorization: Bearer {}", FILL[:30]),
    ("https://api.example/v1?api_key={}&page=2", "abcdef"),
    ("DB_PASSWORD={} in staging", "letmein"),
    ("The wifi password is {}.", "tulip4ever"),
    ("Before {} after", f"-----BEGIN RSA PRIVATE KEY-----\n{FILL}\n-----END RSA PRIVATE KEY-----"),
    ("Cut short: {}", f"-----BEGIN OPENSSH PRIVATE KEY----- {FILL}"),
]


@pytest.mark.parametrize(("sentence", "secret"), SECRETS)
def test_a_secret_is_masked_whole_and_its_sentence_stays(sentence, secret):
    masked = mask_secrets(sentence.format(secret))
    assert masked == sentence.format("[masked]")
    assert mask_secrets(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "The rollback point is commit 7be41c09",
        "Release 7be41c09d2f1a6b85c3e9047aa12bc34de56f789 is live",
        "The tenant is 3f2b8c1e-5d47-4a09-9c3e-7b1f0a6d2e58",
        "Use the task-estimation-and-planning-worksheet",
        "Use sk-learn-for-all-the-small-baseline-models",
        "The password policy is 14 characters",
        "The password is 14-character at least",
        "The token is base64-encoded",
        "Password: ask the office manager",
        "Set API_KEY=$API_KEY and use postgres://user:${PASSWORD}@host/db",
        "Open http://localhost:8000/people/@imke or ssh://git@host:22/repo",
        "Set max_token=4096, use_token=true, secret=false and OLDPWD=/srv/app",
        "The design token is color-primary-blue-500",
        "The k8s secret is prod-db-v2",
        "Owner of the API key: anna2.lindqvist@corp.example",
        "Pull docker://registry:v1.2@sha256:ab12",
        "The commit that leaked the token is 7be41c09",
        "APACHEKAFKA2024 is the cluster's name",
    ],
)
def test_what_only_looks_like_a_secret_is_unchanged(text):
    assert mask_secrets(text) == text


def test_the_log_holds_neither_link_keys_nor_an_errors_own_words():
    text = "Our courier"
    try:
        raise ValueError(text)
    except ValueError:
        record = logging.LogRecord("x", logging.ERROR, "", 0, "Failed: /join/abc:def", (), sys.exc_info())
    line = DiscreetFormatter().format(record)
    assert "ValueError" in line
    assert "abc:def" not in line
    assert "courier" not in line
