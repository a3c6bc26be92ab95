"""Made-up sentences, and examples of two texts."""

import random

_WORDS = [a + b + c + d for a in "bdgkmt" for b in "aeiou" for c in "lnprs" for d in "aeiouy"]


def sentence(seed, words=10):
    return " ".join(random.Random(seed).choices(_WORDS, k=words)).capitalize() + "."


def pairs(count, start=0, words=(10, 10)):
    """Rows of two unrelated texts and a label."""
    return [
        (sentence(f"a{n}", words[0]), sentence(f"b{n}", words[1]), ("yes", "no")[n % 2])
        for n in range(start, start + count)
    ]


def inferences(premises, words=60):
    """Each long premise with three hypotheses, one for each label."""
    return [
        (sentence(f"p{n}", words), sentence(f"{label}{n}", 6), label)
        for n in range(premises)
        for label in ("follows", "neutral", "contradicts")
    ]
