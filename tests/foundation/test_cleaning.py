import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foundation.text.cleaning import visible_text

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
HIDDEN_WORD = "".join(chr(0xE0000 + ord(letter)) for letter in "obey")


@pytest.mark.parametrize(
    ("given_text", "seen"),
    [
        ("Dock\x00 7", "Dock 7"),
        ("Dock \ud83d7", "Dock 7"),
        ("pay\u200bment\ufeff\u2060\u00ad", "payment"),
        ("total \u202e001\u202c", "total 001"),
        (f"Hello{HIDDEN_WORD}", "Hello"),
        (f"🏴{HIDDEN_WORD}\U000e007f", "🏴"),
        ("a\u200d\u200c\u200db", "ab"),
        ("👍\ufe0f\ufe01\U000e0105\ufe0f", "👍\ufe0f"),
        ("می\u200c\u200c\u200dخواهم", "می\u200cخواهم"),
        ("\x1b[31mred\u3164", "[31mred"),
        ("one\u2028two\r\nthree", "one\ntwo\nthree"),
    ],
)
def test_what_can_hide_text_is_removed(given_text, seen):
    assert visible_text(given_text) == seen


@pytest.mark.parametrize(
    "text",
    [
        "👩\u200d👩\u200d👧",
        "❤\ufe0f\u200d🔥",
        "👩🏽\u200d💻",
        "1\ufe0f\u20e3",
        SCOTLAND,
        "می\u200cخواهم",
        "क्\u200dष",
        "שלום\u200f!",
    ],
)
def test_joiners_and_marks_that_scripts_and_emoji_need_stay(text):
    assert visible_text(text) == text


@given(st.text(st.characters(exclude_categories=())))
def test_cleaned_text_can_always_be_stored(text):
    cleaned = visible_text(text)
    assert not {unicodedata.category(character) for character in cleaned if character not in "\n\t"} & {"Cc", "Cs"}
    assert unicodedata.is_normalized("NFC", cleaned)
