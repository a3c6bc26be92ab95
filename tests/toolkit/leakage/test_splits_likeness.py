"""Likeness is judged against the data: what leaks fails, and what all rows share does not."""

import numpy as np
import pytest

from protocol_study.data.corpus import Corpus
from protocol_study.data.splitting import choose_rows, split_rows
from protocol_study.data.together import find_units
from protocol_study.splits import audit_splits, duplicate_clusters


def words(random, count, vocabulary=5000):
    return [f"w{number}" for number in random.integers(vocabulary, size=count)]


def augmented(random, sources=40, copies=6, length=20, edits=2):
    rows = []
    for source in (words(random, length) for _ in range(sources)):
        for _ in range(copies):
            row = list(source)
            for place in random.integers(length - edits, size=edits):
                row[place : place + random.integers(2)] = words(random, random.integers(1, 3))
            rows.append(row)
    return rows


def windows(random, width=24, stride=6, alphabet=300):
    log = words(random, 150 * stride + width, alphabet)
    return [log[start : start + width] for start in range(0, 150 * stride, stride)]


def framed(random, frames=1, own=4, rows=200):
    frame = [(words(random, 20), words(random, 50)) for _ in range(frames)]
    return [frame[n % frames][0] + words(random, own) + frame[n % frames][1] for n in range(rows)]


def filled(random, blanks=6, choices=12, fixed=8, phrase=1):
    text = [words(random, fixed) for _ in range(blanks)]
    options = [[words(random, phrase) for _ in range(choices)] for _ in range(blanks)]
    return [
        [word for blank, choice in enumerate(row) for word in text[blank] + options[blank][choice]]
        for row in random.integers(choices, size=(250, blanks))
    ]


def with_footer(random):
    footer = words(random, 90)
    return [row + footer for row in augmented(random)]


def under_footers(random):
    footers = [words(random, 60) for _ in range(30)]
    return [words(random, random.integers(2, 12)) + footers[n % 30] for n in range(600)]


def under_alike_footers(random):
    phrases = [words(random, 4) for _ in range(25)]
    footers = [[w for n in random.integers(25, size=12) for w in phrases[n]] for _ in range(10)]
    return [words(random, random.integers(3, 10)) + footers[n % 10] for n in range(800)]


def dna(random, length):
    return "".join(random.choice(list("ACGT"), length))


def reads(random):
    genome = dna(random, 4000)
    return [genome[start : start + 100] for start in range(0, 3900, 25)]


LEAKY = {
    "augmented": augmented,
    "augmented-once": lambda random: augmented(random, sources=120, copies=2),
    "augmented-heavily": lambda random: augmented(random, length=150, edits=25),
    "short-and-augmented": lambda random: augmented(random, length=7, edits=1),
    "a-quarter-edited": lambda random: augmented(random, length=12, edits=3),
    "one-edit-in-many-copies": lambda random: augmented(random, 15, 14, length=120, edits=1),
    "partly-augmented": lambda r: augmented(r, 12, 8, 14, 1) + [words(r, 14) for _ in range(300)],
    "one-class-edited": lambda r: augmented(r, 18, 5, 12, 3) + [words(r, 12) for _ in range(300)],
    "augmented-with-a-footer": with_footer,
    "windows": windows,
    "half-overlapping-windows": lambda random: windows(random, stride=12),
    "narrow-windows": lambda random: windows(random, width=5, stride=1),
    "windows-that-overlap-by-a-third": lambda random: windows(random, stride=16),
    "chunks-that-overlap-a-little": lambda random: windows(random, width=50, stride=42),
    "windows-of-four-letters": lambda random: windows(random, 120, 30, alphabet=4),
    "windows-of-unspaced-letters": reads,
}
SOUND = {
    "header-and-footer": framed,
    "two-own-words": lambda random: framed(random, own=2),
    "twenty-signatures": lambda random: framed(random, frames=20, own=6),
    "footers-under-brief-messages": under_footers,
    "footers-with-phrases-in-common": under_alike_footers,
    "a-dozen-rows": lambda random: framed(random, rows=12),
    "cut-at-one-width": lambda r: [row[24 - r.integers(1, 5) :][:40] for row in framed(r, own=9)],
    "form": filled,
    "terse-form": lambda random: filled(random, blanks=8, fixed=2),
    "stock-phrases": lambda random: filled(random, blanks=5, choices=20, fixed=0, phrase=5),
    "windows-side-by-side": lambda random: windows(random, width=8, stride=8, alphabet=6),
    "few-words": lambda random: [words(random, 10, 25) for _ in range(300)],
    "four-letters": lambda random: [words(random, 300, 4) for _ in range(100)],
    "four-letters-five-rows": lambda random: [words(random, 300, 4) for _ in range(5)],
    "unspaced-letters": lambda random: [dna(random, random.integers(20, 400)) for _ in range(150)],
    "two-letters": lambda random: [words(random, 80, 2) for _ in range(200)],
}


def shuffled_audit(make):
    random = np.random.default_rng(3)
    rows = make(random)
    rows = [rows[position] for position in random.permutation(len(rows))]
    return audit_splits({"train": rows[: len(rows) * 4 // 5], "test": rows[len(rows) * 4 // 5 :]})


@pytest.mark.slow
@pytest.mark.parametrize("make", LEAKY.values(), ids=LEAKY)
def test_rows_made_from_one_source_leak(make):
    audit = shuffled_audit(make)
    assert not audit and audit.findings[0].code == "split-overlap"


@pytest.mark.parametrize("make", SOUND.values(), ids=SOUND)
def test_what_unrelated_rows_share_is_no_leak(make):
    assert "split-overlap" not in {finding.code for finding in shuffled_audit(make).findings}


@pytest.mark.parametrize("cut", [slice(250), slice(90), slice(-200, None), slice(150, 300)])
def test_an_excerpt_leaks_in_either_direction(cut):
    random = np.random.default_rng(0)
    texts = [" ".join(words(random, 90)) for _ in range(130)]
    whole, parts = texts[:100], [text[cut] for text in texts[70:]]
    assert audit_splits({"train": whole, "test": parts}).findings[0].details["rows"] == [*range(30)]
    assert not audit_splits({"train": parts, "test": whole})
    assert not audit_splits({"train": whole, "test": parts[30:]}).findings


def test_windows_in_time_order_and_augmented_training_rows_are_sound():
    random = np.random.default_rng(0)
    rows = windows(random)
    assert not audit_splits({"train": rows[:110], "test": rows[115:]}).findings
    assert audit_splits({"train": augmented(random), "test": augmented(random, copies=1)})


@pytest.mark.parametrize("form", ["{}\0", "<p>{}</p>&nbsp;", "{}<br />", "\x1b[1m{}\x1b[0m"])
def test_a_short_text_is_found_under_what_an_export_left_on_it(form):
    assert duplicate_clusters(["too slow", form.format("too slow"), "<unk> too slow"]).tolist() == [
        0,
        0,
        1,
    ]


def test_groups_are_shared_with_or_without_their_zeros():
    splits = {"train": ["fine", "dull", "slow"], "test": ["loud", "odd"]}
    assert not audit_splits(splits, groups={"train": ["007", "008", "009"], "test": [7, 8]})
    assert audit_splits(splits, groups={"train": ["1.01", "a01b", "70"], "test": ["1.1", "a1b"]})


def test_a_copied_message_is_found_under_another_footer():
    rows = framed(np.random.default_rng(0), frames=2, own=12)
    (overlap,) = audit_splits(
        {"train": rows, "test": [rows[1][:20] + rows[0][20:32] + rows[1][32:]]}
    ).findings
    assert overlap.details["matches"]["row"] == [0]


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("cold soup", "Cold... soup?!", True),
        ("won't start", "wont start", True),
        ("well-made bag", "well made bag", True),
        ("«очень плохо»", "Очень, плохо!", True),
        ("很好，不错。", "很好不错", True),
        (["ok", ",", "thanks"], "OK thanks!", True),
        ("good", "not good.", False),
        ("it arrived :)", "it arrived :(", False),
        ("it arrived 👍", "it arrived 👎", False),
        ("8 - 2", "8 / 2", False),
        ("-5 degrees", "5 degrees", False),
        ("1.5 stars", "15 stars", False),
        ("?", "!", False),
    ],
)
def test_short_texts_that_differ_only_in_punctuation(first, second, same):
    assert duplicate_clusters([first, second]).tolist() == [0, 0 if same else 1]
    assert audit_splits({"train": [first], "test": [second]}).ok != same


@pytest.mark.parametrize("leak", ["split-overlap", "shared-groups"])
@pytest.mark.parametrize(("copied", "severity"), [(6, "error"), (4, "error"), (2, "warning")])
def test_a_small_leak_that_takes_most_of_a_class_is_an_error(leak, copied, severity):
    random = np.random.default_rng(0)
    train, test = ([words(random, 10) for _ in range(size)] for size in (300, 150))
    groups = {"train": range(300), "test": list(range(300, 450))}
    if leak == "split-overlap":
        test[:copied] = train[:copied]
    else:
        groups["test"][:copied] = range(copied)
    labels = {"train": ["fraud"] * 12 + ["fair"] * 288, "test": ["fraud"] * 6 + ["fair"] * 144}
    (finding,) = audit_splits({"train": train, "test": test}, labels, groups).findings
    assert (finding.code, finding.severity) == (leak, severity)
    assert (f"{copied} of the 6 rows of 'fraud'" in finding.message) == (severity == "error")


@pytest.mark.parametrize("sample", [None, 150])
@pytest.mark.parametrize("seed", range(3))
def test_a_split_made_by_units_has_no_overlap(seed, sample):
    random = np.random.default_rng(seed)
    rows = augmented(random, 12, 5, 14, 3) + filled(random, 4, 5)[:90] + framed(random, 6, 3, 60)
    texts = [" ".join(row) for row in rows] + ["", "", "so so", "So-so!"]
    corpus = Corpus(list(map(str, range(len(texts)))), texts, ["a", "b"] * (len(texts) // 2))
    units = find_units(corpus, choose_rows(corpus, sample=sample))
    parts = split_rows(corpus, sample=sample, split_seed=seed, units=units)
    audit = audit_splits({name: [texts[row] for row in part] for name, part in parts.items()})
    assert "split-overlap" not in {finding.code for finding in audit.findings}


def test_clusters_do_not_depend_on_the_order_of_rows():
    random = np.random.default_rng(0)
    rows = augmented(random, 20, 12, 12, 3) + [[]] * 3
    order = random.permutation(len(rows))
    first, second = duplicate_clusters(rows)[order], duplicate_clusters([rows[n] for n in order])
    assert np.array_equal(first[:, None] == first, second[:, None] == second)
