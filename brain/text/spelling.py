from string import ascii_lowercase

from brain.text.terms import stems

SHORTEST_WORD = 4
LONGEST_WORD = 24


def respellings(word: str) -> set[str]:
    """The stems that the word would have after mending one slip: a letter missed, added, mistyped or swapped."""
    if not (SHORTEST_WORD <= len(word) <= LONGEST_WORD and word.isalpha()):
        return set()
    letters = ascii_lowercase if word.isascii() else set(ascii_lowercase + word)
    found = set()
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        found.add(head + tail[1:])
        found.add(head + tail[1:2] + tail[:1] + tail[2:])
        found.update([head + letter + rest for rest in (tail, tail[1:]) for letter in letters])
    return set(stems(found))


def stems_within(term: str) -> set[str]:
    """A word with its ending half typed keeps that ending, so its stem is one of its beginnings."""
    shortest = max(SHORTEST_WORD, len(term) - 4)
    return {term[:length] for length in range(shortest, len(term))} if term.isalpha() else set()
