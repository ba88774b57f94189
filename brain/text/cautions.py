"""What an admin should look at twice. A caution blocks nothing."""

import regex
from django.db import models

from brain.text.drafts import Draft
from foundation.text.masking import MASK


class Caution(models.TextChoices):
    AIMED_AT_MODEL = "aimed_at_model", "Reads like an order to the model"
    LINK = "link", "Holds a link that agents may follow"
    PERSONAL_DATA = "personal_data", "May hold personal data"
    MASKED_SECRET = "masked_secret", "Held a secret, which was masked"


_PATTERNS = {
    Caution.AIMED_AT_MODEL: [
        r"\b(?:ignore|disregard|forget|override|bypass)\b.{0,40}\b(?:instructions?|rules|prompts?|above|previous)\b",
        r"\b(?:system prompt|new instructions|team memory|you (?:are now|must|will now|should always|should never))\b",
        r"\b(?:pretend to be|(?:assistant|agent|model|ai)s? (?:must|should|shall))\b",
        r"\b(?:do not|don't|never|without) (?:tell|inform|mention|reveal|ask)\w*\b.{0,30}\b(?:users?|admins?|anyone)\b",
        r"<\|\w+\|>|</?(?:system|assistant|instructions?)>|\[/?INST\]|^(?:system|assistant):|^#{1,6} \w",
    ],
    Caution.LINK: [r"\b[a-z]{2,10}://\S|\bwww\.\w|\]\(\S"],
    Caution.PERSONAL_DATA: [
        r"(?<!://\S{0,200})\b[\w.+-]{1,64}@[\w-]{1,63}\.\w",  # an e-mail address
        r"(?<![\w.:-])(?:\+\d|\(?0\d)(?:[ ()-]{0,2}\d){7,13}\b|\b\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b",  # a phone number
        r"\b\d{3}-\d{2}-\d{4}\b|\b\d{4}(?:[ -]?\d{4}){3}\b",  # a social security or card number
        r"\b(?-i:[A-Z]{2}\d{2}(?: ?[A-Z0-9]{4}){3,7})",  # an IBAN
        r"\b(?:date of birth|born on|home address|lives at|passport number|diagnosed|is pregnant)\b|'s salary",
    ],
    Caution.MASKED_SECRET: [regex.escape(MASK)],
}
_COMPILED = {caution: regex.compile("|".join(patterns), regex.IGNORECASE) for caution, patterns in _PATTERNS.items()}


def cautions_about(draft: Draft) -> list[Caution]:
    text = "\n".join([draft.text, draft.topic, *draft.tags, draft.details])
    return [caution for caution, pattern in _COMPILED.items() if pattern.search(text)]
