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
_PLACEHOLDER = r"(?:\$\{[^}\s]*\}|\$[A-Z_]+|<[^>]{0,40}>|\{\{?\w*\}\}?|%\w+%|%s|\[masked\])(?![\w$%])"
_PASSWORD = r"(?i:passw(?:or)?d|passphrase|(?<![a-z])pwd|(?<=_)pass)"
_KEY = r"(?i:secret|token|(?:api|access|secret|private)[ _-]?key)"
_IS = r"""["']?(?: ?[:=] ?|(?: (?:for|of|to|on)(?: [\w.-]{1,30}){1,3})? is )["']?"""
_VALUE = r"""[^\s"'&;]"""
_LETTERS_AND_DIGITS = rf"(?={_VALUE}{{0,40}}\d)(?={_VALUE}{{0,40}}[A-Za-z])"
_SETTING = rf"(?i:true|false|null|none|yes|no)\b|[/~]|{_PLACEHOLDER}"
_DESCRIPTION = r"\w+://|\w*\d-[a-z]+(?![\w-])|[\w.+-]+@[\w-]+\.[a-z]"  # an address, or "base64-encoded"
_LABEL = r"(?:[a-z]+\d{0,4}|\d{1,4})(?:[-_](?:[a-z]+\d{0,4}|\d{1,4}))+(?![\w-])|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-"

# \K keeps what introduces a secret, so the reader can tell what was there.
_SECRET = regex.compile(
    "|".join(
        (
            r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?s:.*?)(?:-----END [A-Z0-9 ]{0,40}-----|\Z)",
            rf"://[^\s:/]{{0,200}}:\K(?!{_PLACEHOLDER}|\d+[/?])\S{{1,300}}(?=@(?!sha\d+:)[\w\[/])",
            rf"://\K{_LETTERS_AND_DIGITS}[\w-]{{20,200}}(?=@\w)",  # a token in place of a user name
            rf"(?<![A-Za-z0-9])(?:{'|'.join(_VENDOR_KEYS + _OTHER_KEYS)})[\w-]*",
            rf"\b(?:Bearer|Authorization: (?:Basic|Token)) \K{_LETTERS_AND_DIGITS}[\w.~+/=-]{{16,}}",
            rf"""(?:\bcurl\b.{{0,200}}? (?:-u|--user) [^\s:]{{1,100}}:|--password )\K(?!{_PLACEHOLDER}|-){_VALUE}+""",
            rf"""{_PASSWORD}=["']?\K(?!{_SETTING}){_VALUE}{{4,}}""",
            rf"""{_KEY}=["']?\K(?!{_SETTING}|\d{{1,9}}\b){_VALUE}{{6,}}""",
            # In a sentence, only what does not read as a word or a name.
            rf"{_PASSWORD}{_IS}\K(?!{_SETTING}|{_DESCRIPTION}){_LETTERS_AND_DIGITS}{_VALUE}{{8,}}(?<![.,)])",
            rf"{_KEY}{_IS}\K(?!{_SETTING}|{_DESCRIPTION}|{_LABEL}){_LETTERS_AND_DIGITS}{_VALUE}{{16,}}(?<![.,)])",
        )
    )
)
# Most text has none of these, and looking for them costs a tenth of the full search.
_MIGHT_HOLD_SECRET = regex.compile(r"[:=]|[\w-]{16}|--|Bearer | is \S{8}")


def mask_secrets(text: str) -> str:
    return _SECRET.sub(MASK, text) if _MIGHT_HOLD_SECRET.search(text) else text
