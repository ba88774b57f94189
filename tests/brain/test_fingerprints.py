import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.text.fingerprints import fingerprint


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Badges expire after 90 days", "badges  expire after 90 days."),
        ("Málaga", unicodedata.normalize("NFD", "MÁLAGA")),
        ("It’s “fine”", 'It\'s "fine"'),
        ("- Lunch is at one", "• lunch is at one"),
        ("* Lunch is at one", "Lunch\u00a0is at one"),
    ],
)
def test_these_are_the_same_fact(one, other):
    assert fingerprint(one) == fingerprint(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The discount cap is 1.5%", "The discount cap is 15%"),
        ("Keep samples at -4 C", "Keep samples at 4 C"),
        ("-4 C is the limit", "4 C is the limit"),
        ("Contractors may use the VPN", "Contractors may not use the VPN"),
        ("The area is 10²", "The area is 102"),
        ("Firmware is written in C", "Firmware is written in C++"),
        ("Order 1 2 boxes", "Order 12 boxes"),
        ("Málaga", "Malaga"),
        ("It ships", "It ships?"),
    ],
)
def test_these_are_different_facts(one, other):
    assert fingerprint(one) != fingerprint(other)


@given(st.lists(st.text("abcÉñß17%", min_size=1), min_size=1), st.sampled_from(["", "- ", "* ", "• "]))
def test_case_spacing_accents_bullet_and_stop_never_count(words, bullet):
    retyped = unicodedata.normalize("NFD", " " + bullet + " \t ".join(words).upper() + ". ")
    assert fingerprint(retyped) == fingerprint(" ".join(words))
