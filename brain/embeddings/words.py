"""Word-by-word similarity, from the same run of the model that gives a text's vector.

One vector blurs a sentence. Comparing each word of the query with the closest word of a fact tells
apart facts that are about the same thing. A stored word keeps only the sign of each dimension.
"""

import math
from collections.abc import Sequence

import numpy as np
import regex
from numpy.typing import NDArray

from brain.text.terms import STOP_WORDS

MOST_WORDS = 24
# SentencePiece and byte-level tokenizers mark the piece that starts a word. WordPiece marks the others, with "##".
WORD_MARKS = "▁Ġ"
# Scripts without spaces are left as the tokenizer cut them.
_JOINS = regex.compile(r"(?V1)[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]{2}")

Floats = NDArray[np.float32]


def content_words(pieces: Sequence[str], states: Floats, mark: str) -> tuple[list[str], Floats]:
    """Joins the model's word pieces into words, without stop words and punctuation, and sums their states."""
    words: list[str] = []
    owners = []
    for piece in pieces:
        if words and (_continues(words[-1], piece, mark) if mark else piece.startswith("##")):
            words[-1] += piece.removeprefix("##").lower()
        else:
            words.append(piece.removeprefix(mark).lower())
        owners.append(len(words) - 1)
    kept = [n for n, word in enumerate(words) if word[:1].isalnum() and word not in STOP_WORDS] or [0]
    return [words[n] for n in kept], np.equal.outer(kept, owners).astype(np.float32) @ states


def _continues(word: str, piece: str, mark: str) -> bool:
    return not piece.startswith(mark) and bool(_JOINS.match(word[-1:] + piece))


def pack(word_vectors: Floats) -> bytes:
    return np.packbits(word_vectors[:MOST_WORDS] > 0).tobytes()


def word_similarity(query: Floats, weights: Floats, facts: Sequence[bytes]) -> tuple[Floats, Floats]:
    """For each packed fact: how well it holds the query's words, and how well the query holds its words."""
    width = query.shape[1]
    counts = np.array([len(words) for words in facts]) * 8 // width
    starts = counts.cumsum() - counts
    bits = np.unpackbits(np.frombuffer(b"".join(facts), np.uint8)).reshape(-1, width).astype(np.float32)
    # A unit vector times its own signs is about sqrt(2 * width / pi), so this scale estimates the cosine.
    scaled = query / (np.linalg.norm(query, axis=1, keepdims=True) * math.sqrt(2 * width / math.pi))
    similarity = 2 * scaled @ bits.T - scaled.sum(axis=1, keepdims=True)
    asked = weights @ np.maximum.reduceat(similarity, starts, axis=1) / weights.sum()
    return asked, np.add.reduceat(similarity.max(axis=0), starts) / counts
