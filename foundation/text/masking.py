"""Finds credentials by their shape. Entropy is no test: commit hashes and UUIDs have plenty."""

import regex
from detect_secrets.plugins import (
    aws,
    azure_storage_key,
    discord,
    github_token,
    gitlab_token,
    mailchimp,
    pypi_token,
    sendgrid,
    slack,
    square_oauth,
    stripe,
    telegram_token,
)

MASK = "[masked]"

# The library's other detectors also match ordinary words and hashes.
_VENDOR_KEYS = [
    pattern.pattern
    for patterns in (
        aws.AWSKeyDetector.denylist[:1],
        azure_storage_key.AzureStorageKeyDetector.denylist,
        discord.DiscordBotTokenDetector.denylist,
        github_token.GitHubTokenDetector.denylist,
        gitlab_token.GitLabTokenDetector.denylist,
        mailchimp.MailchimpDetector.denylist,
        pypi_token.PypiTokenDetector.denylist,
        sendgrid.SendGridDetector.denylist,
        slack.SlackDetector.denylist,
        square_oauth.SquareOAuthDetector.denylist,
        stripe.StripeDetector.denylist,
        telegram_token.TelegramBotTokenDetector.denylist,
    )
    for pattern in patterns
]
_OTHER_KEYS = [
    r"cb[a-z]?_[A-Za-z0-9]{32}",  # our own
    r"sk-(?=[\w-]{0,40}[A-Za-z0-9]{16})(?=[\w-]{0,60}[A-Z0-9])[\w-]{20}",  # OpenAI, Anthropic and their imitators
    r"[rs]k_(?:live|test)_[A-Za-z0-9]{16}|whsec_[A-Za-z0-9]{24}",
    r"github_pat_\w{22}|(?:hf|npm|gsk)_[A-Za-z0-9]{30}|xapp-\d-[\w-]{20}|xox[abeprs]-[\w-]{20}",
    r"AIza[\w-]{35}|ya29\.[\w-]{20}|GOCSPX-[\w-]{20}",
    r"eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.",  # JSON web tokens
]
_NOT_A_PLACEHOLDER = r"(?![$<{%]|\[masked\])"
_SECRET_NAME = r"(?i:passw(?:or)?d|pwd|secret|token|(?:api|access|secret|private)[ _-]?key)"
_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_LETTERS_AND_DIGITS = r"(?=[^\s\"'&]{0,40}\d)(?=[^\s\"'&]{0,40}[A-Za-z])"

# \K keeps what introduces a secret, so the reader can tell what was there.
_SECRET = regex.compile(
    "|".join(
        (
            r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?s:.*?)(?:-----END [A-Z0-9 ]{0,40}-----|\Z)",
            rf"://[^\s:/]{{0,200}}:\K{_NOT_A_PLACEHOLDER}(?!\d+[/?#])[^\s]{{1,300}}(?=@[\w\[])",
            rf"(?<![A-Za-z0-9])(?:{'|'.join(_VENDOR_KEYS + _OTHER_KEYS)})[\w-]*",
            rf"\b(?:Bearer|Authorization: Basic) \K{_LETTERS_AND_DIGITS}[\w.~+/=-]{{16,}}",
            rf"{_SECRET_NAME}=[\"']?\K{_NOT_A_PLACEHOLDER}[^\s\"'&;]{{4,}}",
            rf"{_SECRET_NAME}[\"']?(?: ?[:=] ?| is )[\"']?\K{_NOT_A_PLACEHOLDER}(?!{_UUID}|\w+://|\w*\d-[a-z]+(?![\w-]))"
            rf"{_LETTERS_AND_DIGITS}[^\s\"'&]{{7,}}[^\s\"'&.,;)]",
        )
    )
)
# Most text has none of these, and looking for them costs a tenth of the full search.
_MIGHT_HOLD_SECRET = regex.compile(r"[:=]|[\w-]{16}|-----| is \S{8}")


def mask_secrets(text: str) -> str:
    return _SECRET.sub(MASK, text) if _MIGHT_HOLD_SECRET.search(text) else text
