"""The search for duplicates, against brute force on plain Python sets."""

from fractions import Fraction
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from protocol_study.splits import audit_splits, duplicate_clusters
from protocol_study.toolkit.leakage import duplicates
from protocol_study.toolkit.leakage.background import Background
from protocol_study.toolkit.leakage.duplicates import Duplicates
from protocol_study.toolkit.leakage.rows import read_row
from protocol_study.toolkit.leakage.similarity import SimilarSets

TEMPLATE = [f"w{number}" for number in range(60)]


def brute_force(rows, similarity):
    """The matrix of which rows are duplicates, straight from the definition."""
    sets = [set(zip(row, row[1:], row[2:], strict=False)) for row in rows]

    def same(a, b):
        if min(len(rows[a]), len(rows[b])) < 8:
            return bool(rows[a]) and rows[a] == rows[b]
        return Fraction(len(sets[a] & sets[b]), len(sets[a] | sets[b])) >= Fraction(str(similarity))

    return np.array([[same(a, b) for b in range(len(rows))] for a in range(len(rows))])


@patch.object(duplicates, "SIMILARITY", 0)  # no siblings
@patch.object(duplicates, "without_boilerplate", lambda rows: (rows, Background([])))
def check_against_brute_force(rows, cut, similarity):
    """The search for similar sets, by itself."""
    truth = brute_force(rows, similarity)
    texts = [" ".join(row) for row in rows]
    clusters = duplicate_clusters(texts, similarity=similarity)
    assert clusters.tolist() == connected_components(truth, directed=False)[1].tolist()

    audit = audit_splits({"train": texts[:cut], "test": texts[cut:]}, similarity=similarity)
    details = next((f.details for f in audit.findings if f.code == "split-overlap"), {"rows": []})
    assert details["rows"] == np.flatnonzero(truth[cut:, :cut].any(axis=1)).tolist()
    for position, row in enumerate(details["rows"]):
        assert truth[cut + row, details["matches"]["row"][position]]
        assert (details["matches"]["kind"][position] == "exact") == (rows[cut + row] in rows[:cut])
    return len(details["rows"])


def edited_rows(seed, count, length, vocabulary):
    """Rows that descend from one another by small edits, so that many lie near any threshold."""
    random = np.random.default_rng(seed)

    def words(size):
        return [f"w{number}" for number in random.integers(vocabulary, size=size)]

    rows = [words(length), words(length // 2)]
    while len(rows) < count:
        row = list(rows[random.integers(len(rows))])
        for _ in range(random.integers(3)):
            start, (removed, added) = random.integers(len(row) + 1), random.integers(4, size=2)
            row[start : start + removed] = words(added)
        rows.append(row)
    return [rows[position] for position in random.permutation(count)]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    seed=st.integers(0, 2**32),
    count=st.integers(2, 40),
    length=st.integers(6, 70),
    vocabulary=st.sampled_from([2, 4, 30, 10_000]),
    similarity=st.sampled_from([0.8, 0.8, 0.5, 0.65, 0.9, 1]),
)
def test_clusters_and_leaks_equal_brute_force(seed, count, length, vocabulary, similarity):
    check_against_brute_force(edited_rows(seed, count, length, vocabulary), count // 2, similarity)


def forms(count, choices):
    random, words, rows = np.random.default_rng(0), list(TEMPLATE), []
    for filled in random.integers(choices, size=(count, 6)):
        words[5::10] = map(str, filled)
        rows.append(list(words))
    return rows


def test_crowded_buckets_equal_brute_force():
    assert 0 < check_against_brute_force(forms(250, choices=8), 150, 0.8) < 100


def test_rows_longer_than_a_sketch_equal_brute_force():
    words = [f"w{number}" for number in range(3000)]
    rows = [words, words[:2401], words[:2400], words[700:]]
    assert check_against_brute_force(rows, 1, 0.8) == 1


@pytest.mark.parametrize(
    ("shorter", "longer", "near"), [(10, 12, True), (9, 11, False), (8, 9, True), (7, 8, False)]
)
def test_the_threshold_and_the_shortest_length_are_inclusive(shorter, longer, near):
    first, second = duplicate_clusters([TEMPLATE[:shorter], TEMPLATE[:longer]])
    assert (first == second) == near


def test_a_chain_joins_a_cluster_but_is_not_a_leak():
    first, middle, last = (" ".join(TEMPLATE[start : start + 11]) for start in range(3))
    assert duplicate_clusters([first, middle, last]).tolist() == [0, 0, 0]
    overlap = audit_splits({"train": [first], "test": [middle, last]}).findings[0]
    assert overlap.details["rows"] == [0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "clusters"),
    [
        (lambda row: TEMPLATE, 1),
        (lambda row: [*TEMPLATE, str(row)], 1),
        (lambda row: [*TEMPLATE, *[f"{row}x{n}" for n in range(10)]], 2000),
        (lambda row: [*TEMPLATE, *[f"{row % 2}x{n}" for n in range(10)], str(row)], 2),
    ],
    ids=["identical", "serial-number", "alike-but-not-near", "two-variants"],
)
def test_templates_take_work_in_proportion_to_their_rows(make, clusters):
    found = Duplicates(read_row(" ".join(make(row))) for row in range(2000))
    found.near(np.arange(1000, 2000), among=np.arange(1000))
    assert found.search.complete
    assert len(set(found.clusters)) == clusters
    assert found.search.work < 200 * 2000  # every pair would be 1,000 for each row, and bucket


def test_a_search_that_runs_out_says_so_and_still_finds_exact_copies(monkeypatch):
    monkeypatch.setattr(duplicates, "SimilarSets", partial(SimilarSets, allowance=100))
    monkeypatch.setattr(Background, "own_words", lambda _, words: words)
    rows = forms(200, choices=8)
    audit = audit_splits({"train": rows[:150], "test": [rows[0], *rows[150:]]})
    found = {finding.code: finding for finding in audit.findings}
    assert found["search-incomplete"].severity == "warning"
    assert found["split-overlap"].details["rows"][0] == 0
    with pytest.warns(UserWarning, match="different clusters"):
        held = duplicate_clusters(rows) % 2 == 1
    parts = {"train": np.array(rows)[~held], "test": np.array(rows)[held]}
    assert "split-overlap" not in {finding.code for finding in audit_splits(parts).findings}


@pytest.mark.parametrize(
    "text",
    [
        "这部电影的情节很单薄笑话也很老套但是两位主演撑起了每一场戏值得一看",
        "この映画は筋が薄くて冗談も古いけれど主演の二人がすべての場面を支えている",
        "ภาพยนตร์เรื่องนี้มีเนื้อเรื่องบางและมุกเก่าแต่นักแสดงนำสองคนแบกทุกฉาก",
        "इस फ़िल्म की कहानी कमज़ोर है और चुटकुले पुराने हैं पर दोनों कलाकार हर दृश्य संभालते हैं",
        "حبكة الفيلم ضعيفة والنكات قديمة لكن البطلين يحملان كل مشهد من البداية إلى النهاية",
        "Сюжет слабый и шутки старые но два главных актёра вытягивают каждую сцену фильма",
        "이 영화는 줄거리가 빈약하고 농담도 낡았지만 두 주연 배우가 모든 장면을 끝까지 이끈다",
    ],
)
def test_near_duplicates_in_any_script(text):
    half_shared = text[: len(text) // 2] + text[: len(text) // 2 : -1]
    assert duplicate_clusters([text, text[:-1], half_shared]).tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Not good!", "  not\tGOOD\x85!", True),
        ("Straße", "STRASSE", True),
        ("ΟΔΟΣ", "οδος", True),
        ("café", "cafe\u0301", True),
        ("ＤＶＤ", "dvd", True),
        ("\ufeffgo\u00adod", "good", True),
        ("很好看", "很 好看", True),
        ("broken \ud800", "broken \ud800", True),
        ("good", "not good", False),
        ("now here", "nowhere", False),
        ("1 23", "12 3", False),
        ("👍", "👎", False),
        (":)", ":(", False),
        ("कम", "काम", False),
        ("ไม่", "ไม้", False),
        ("", "", False),
    ],
)
def test_what_counts_as_an_exact_duplicate(first, second, same):
    assert duplicate_clusters([first, second]).tolist() == [0, 0 if same else 1]


def test_no_rows_have_no_clusters():
    assert duplicate_clusters([]).tolist() == []
