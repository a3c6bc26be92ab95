"""`audit_splits`: each finding, each form of input and each refusal."""

import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from protocol_study.splits import audit_splits, duplicate_clusters
from protocol_study.toolkit.errors import InputError


def ids(count, seed):
    random = np.random.default_rng(seed)
    return [random.integers(2, 5000, random.integers(15, 30)).tolist() for _ in range(count)]


def tokens(rows):
    return [[f"word{number}" for number in row] for row in rows]


def texts(rows):
    return [" ".join(row) for row in tokens(rows)]


def padded(rows, width, *, front=False, pad=0):
    fill = [[pad] * (width - len(row)) for row in rows]
    return np.array([f + row if front else row + f for row, f in zip(rows, fill, strict=True)])


def found(*args, **options):
    return {(f.code, f.where): f for f in audit_splits(*args, **options).findings}


TRAIN, TEST = ids(200, seed=0), ids(100, seed=1)
SOUND = {"train": texts(TRAIN), "test": texts(TEST)}


def test_a_sound_split_has_no_findings_and_reports_its_sizes():
    audit = audit_splits(SOUND, {"train": [0, 1] * 100, "test": None}, {"train": range(200)})
    assert audit.to_dict() == {
        "ok": True,
        "findings": [],
        "splits": {
            "train": {"rows": 200, "labels": {"0": 100, "1": 100}},
            "test": {"rows": 100, "labels": {}},
        },
    }


FORMS = {
    "texts": (texts, lambda rows: [text.upper().replace(" ", "  ") for text in texts(rows)]),
    "tokens-and-texts": (tokens, texts),
    "padded-tokens": (tokens, lambda rows: padded(tokens(rows), 40, pad="<PAD>")),
    "ragged-ids": (list, lambda rows: [np.array(row) for row in rows]),
    "widths-and-sides": (lambda rows: padded(rows, 35), lambda r: padded(r, 50, front=True)),
    "float-ids": (lambda rows: padded(rows, 35).astype("float32"), list),
    "series": (texts, lambda rows: pd.Series(texts(rows), index=range(len(rows), 0, -1))),
    "frame-of-ids": (list, lambda rows: pd.DataFrame(padded(rows, 35))),
    "bytes-and-generator": (lambda rows: np.array(texts(rows), "S"), lambda r: iter(texts(r))),
}


@pytest.mark.parametrize(("first", "second"), FORMS.values(), ids=FORMS)
def test_copies_and_leaks_are_found_in_every_form(first, second):
    copy = found({"train": first(TRAIN), "test": second(TRAIN[::-1])})
    assert {code: finding.severity for (code, _), finding in copy.items()} == {
        "copied-split": "error",
        "split-overlap": "error",
        "equal-sizes": "warning",
    }
    leak = found({"train": first(TRAIN), "test": second([*TEST, TRAIN[7], TRAIN[9] + [3]])})
    assert list(leak) == [("split-overlap", "test")]
    details = leak["split-overlap", "test"].details
    assert details["rows"] == [100, 101]
    assert details["matches"] == {"split": ["train"] * 2, "row": [7, 9], "kind": ["exact", "near"]}


@pytest.mark.parametrize("pad", [1, -100, np.int32(1)])
def test_another_padding_id(pad):
    splits = {"train": padded(TRAIN, 35, pad=pad), "test": padded(TRAIN, 50, pad=pad)}
    assert ("copied-split", "test") in found(splits, pad=pad)


@pytest.mark.parametrize("front", [False, True])
def test_a_padding_id_that_was_not_named_is_refused(front):
    short = [row[: 3 + len(row) % 4] for row in TRAIN]
    splits = {n: padded(short, w, front=front, pad=1) for n, w in (("train", 40), ("test", 30))}
    with pytest.raises(InputError, match="200 of 200 rows .* Pass pad=1"):
        audit_splits(splits)
    assert ("copied-split", "test") in found(splits, pad=1)


def test_runs_in_a_small_alphabet_are_not_taken_for_padding():
    bits = np.random.default_rng(0).integers(1, 3, (300, 80))
    assert audit_splits({"train": bits[:200], "test": bits[200:]}).ok


def test_zero_can_be_a_word():
    assert duplicate_clusters([[0, 5], [5]], pad=None).tolist() == [0, 1]


@pytest.mark.parametrize("test", [TRAIN[:50], TRAIN + TRAIN[:1], TRAIN[:-1] + TRAIN[:1]])
def test_total_overlap_that_is_not_a_copy_is_an_error_of_its_own(test):
    findings = found({"train": TRAIN, "test": test})
    assert findings["split-overlap", "test"].severity == "error"
    assert ("copied-split", "test") not in findings


def test_test_may_be_a_copy_of_validation():
    findings = found({"train": TRAIN, "validation": TEST, "test": TEST})
    assert findings["copied-split", "test"].details == {"other": "validation"}
    assert findings["equal-sizes", "test"].severity == "note"


@pytest.mark.parametrize(
    ("leaked", "options", "severity"),
    [(1, {}, "warning"), (10, {}, "warning"), (11, {}, "error"), (1, {"tolerance": 0}, "error")],
)
def test_severity_follows_the_share_of_the_evaluation_split(leaked, options, severity):
    groups = {"train": range(200), "test": range(200 - leaked, 300 - leaked)}
    splits = {"test": TRAIN[:leaked] + TEST[leaked:], "train": TRAIN}
    findings = found(splits, groups=groups, **options)
    for code in ("split-overlap", "shared-groups"):
        assert findings[code, "test"].severity == severity
        assert findings[code, "test"].details["rows"] == list(range(leaked))


def test_leaks_from_several_splits_add_up():
    validation = ids(50, seed=2)
    test = TRAIN[:6] + validation[:6] + TEST[12:]
    (overlap,) = audit_splits({"train": TRAIN, "validation": validation, "test": test}).findings
    assert overlap.severity == "error"
    assert "12 of 100 rows (12.00%) of test also occur in train or validation" in overlap.message


def test_removing_the_named_rows_leaves_a_clean_audit():
    splits = {"train": TRAIN + TRAIN[:30] + [[0]], "test": TEST + [r + [3] for r in TRAIN[:20]]}
    findings = audit_splits(splits).findings
    assert {f.code for f in findings} == {"split-overlap", "repeated-rows", "empty-row"}
    for name, rows in splits.items():
        named = {row for f in findings if f.where == name for row in f.details["rows"]}
        splits[name] = [row for position, row in enumerate(rows) if position not in named]
    assert splits == {"train": TRAIN, "test": TEST}
    assert not found(splits)


def test_splitting_by_cluster_leaks_nothing():
    rows = TRAIN + [row + [3] for row in TRAIN]
    held = duplicate_clusters(rows) % 4 == 0
    array = padded(rows, 35)
    assert not audit_splits({"train": array[:300], "test": array[300:]}).ok
    assert ("split-overlap", "test") not in found({"train": array[~held], "test": array[held]})


def test_one_split_is_audited_for_itself():
    rows = [TRAIN[0], TRAIN[1], TRAIN[0], TRAIN[1] + [3]]
    findings = found({"all": rows}, {"all": [0, 1, 1, 0]})
    assert findings["repeated-rows", "all"].details["rows"] == [2, 3]
    assert findings["conflicting-labels", "all"].details == {
        "rows": [0, 1, 2, 3],
        "exact": 2,
        "near": 2,
    }
    assert {finding.severity for finding in findings.values()} == {"warning"}


def test_a_conflict_between_near_duplicates_is_a_note():
    findings = found({"all": [TRAIN[0], TRAIN[0] + [3]]}, {"all": [0, 1]})
    assert findings["conflicting-labels", "all"].severity == "note"


@pytest.mark.parametrize("empty", ["", " \n", None, np.nan, pd.NA, [], ["<pad>"], [0, 0]])
def test_empty_rows_are_not_duplicates(empty):
    findings = found({"train": [empty, empty], "test": [empty]})
    assert set(findings) == {("empty-row", "train"), ("empty-row", "test")}
    assert findings["empty-row", "train"].details["rows"] == [0, 1]


def test_missing_groups_are_not_shared_and_spelling_does_not_hide_one():
    splits = {"train": TRAIN[:4], "test": TEST[:4]}
    groups = {"train": [None, np.nan, "", 7.0], "test": [None, np.nan, "", "7"]}
    assert found(splits, groups=groups)["shared-groups", "test"].details["rows"] == [3]


def test_unseen_and_missing_labels():
    findings = found(SOUND, {"train": ["a", "b"] * 100, "test": ["A", None] + ["a", "b"] * 49})
    assert findings["unseen-labels", "test"].details == {"rows": [0], "labels": ["A"]}
    assert findings["missing-labels", "test"].details == {"rows": [1]}


def test_label_shift_agrees_with_scipy_and_spares_small_splits():
    from scipy.stats import chi2_contingency

    shift = found(SOUND, {"train": [0, 1] * 100, "test": [0] * 25 + [1] * 75})
    expected = chi2_contingency([[100, 100], [25, 75]], correction=False).pvalue
    assert shift["label-shift", "test"].details["p"] == pytest.approx(expected, rel=1e-5)
    assert shift["label-shift", "test"].details["distance"] == 0.25
    small = {"train": TRAIN, "test": TEST[:4]}
    assert not found(small, {"train": [0, 1] * 100, "test": [0, 1, 1, 1]})


@pytest.mark.parametrize(
    "labels",
    [
        np.array([1, 0, 1], "float32"),
        np.array([[1], [0], [1]]),
        np.eye(2)[[1, 0, 1]],
        [[0, 1], [1, 0], [0, 1]],
        pd.Series(["1", "0", "1"], index=[9, 3, 5], dtype="category"),
        pd.Series([1, 0, 1], dtype="Int64"),
    ],
)
def test_forms_of_labels(labels):
    audit = audit_splits({"train": TRAIN[:3]}, {"train": labels})
    assert audit.to_dict()["splits"]["train"]["labels"] == {"0": 1, "1": 2}


@pytest.mark.parametrize("one_hot", [False, True])
def test_tags_lose_their_padding_even_when_zero_is_a_tag(one_hot):
    x = {"train": padded([[5, 6, 7], [8]], 4), "test": padded([[5, 6, 7]], 9, front=True)}
    y = {"train": padded([[0, 1, 2], [0]], 4), "test": padded([[0, 1, 2]], 9, front=True)}
    audit = audit_splits(x, {name: np.eye(3)[tags] for name, tags in y.items()} if one_hot else y)
    assert audit.to_dict()["splits"]["train"]["labels"] == {"0": 2, "1": 1, "2": 1}
    assert [finding.code for finding in audit.findings] == ["split-overlap"]


def test_tags_conflict_only_between_exact_duplicates():
    rows = [TRAIN[0], TRAIN[0] + [3], [4, 5], [4, 5]]
    tags = [["N"] * len(rows[0]), ["N"] * len(rows[1]), ["N", "V"], ["N", "N"]]
    assert found({"all": rows}, {"all": tags})["conflicting-labels", "all"].details["rows"] == [
        2,
        3,
    ]


def test_the_result_is_strict_json_without_texts_or_group_names():
    splits = {"train": texts(TRAIN + TRAIN[:2]) + [""], "test": texts(TRAIN[:50])}
    labels = {"train": np.arange(203) % 3, "test": np.full(50, 5)}
    groups = {"train": ["secret"] * 203, "test": ["secret"] * 50}
    result = audit_splits(splits, labels, groups).to_dict()
    text = json.dumps(result, allow_nan=False)
    assert len({finding["code"] for finding in result["findings"]}) == 7
    assert json.loads(text) == result
    assert "word" not in text and "secret" not in text


def test_the_result_is_the_same_in_every_process_and_needs_no_tensorflow():
    script = """
import json, sys
from protocol_study.splits import audit_splits
rows = [" ".join(f"w{n}" for n in range(start, start + 30)) for start in range(40)]
splits = {"train": rows[::2], "test": rows[1::2]}
print(json.dumps(audit_splits(splits, splits, {name: rows[:20] for name in splits}).to_dict()))
assert not {"tensorflow", "keras", "protocol_study.data"} & set(sys.modules)
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second and b"split-overlap" in first


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"splits": [["a"], ["b"]]}, "must map names to rows"),
        ({"splits": {}}, "must map names to rows"),
        ({"splits": {"train": "train.csv"}}, "one item per row"),
        ({"splits": {"train": None}}, "one item per row"),
        ({"splits": {"train": {"input_ids": [[1]]}}}, "one item per row"),
        ({"splits": {"train": pd.DataFrame({"a": ["a"], "b": ["b"]})}}, "Name it with text="),
        ({"labels": {"test": pd.DataFrame({"a": ["a"], "b": ["b"]})}}, "one column"),
        ({"labels": "label"}, "is not a table"),
        ({"splits": {"train": [("a text", 1)]}}, r"\['train'\], row 0 is not a text"),
        ({"splits": {"train": np.arange(3)}}, "row 0 is not a text"),
        ({"splits": {"train": np.zeros((2, 3, 4))}}, "row 0 is not a text"),
        ({"splits": {"train": [[1, 2], [1, np.nan]]}}, "row 1 is not a text"),
        ({"splits": {"train": [[2**70]]}}, "row 0 is not a text"),
        ({"splits": {"train": ["a"], "test": []}}, "has no rows"),
        ({"splits": {"train": ["a"], "test": [[1]]}}, "cannot be compared"),
        ({"labels": [0, 1]}, "keyed like the splits"),
        ({"labels": {"tset": []}}, "Did you mean 'test'"),
        ({"labels": {"test": [0]}}, "1 values for 100 rows"),
        ({"groups": {"train": [0]}}, "1 values for 200 rows"),
        ({"similarity": 80}, "from 0.5 to 1"),
        ({"similarity": "0.8"}, "from 0.5 to 1"),
        ({"tolerance": float("nan")}, "from 0 to 1"),
        ({"pad": 0.5}, "padding's id or token"),
    ],
)
def test_unusable_input_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        audit_splits(**{"splits": SOUND, **arguments})


@pytest.mark.parametrize("labels", [["pos", "neg", "pos"], np.array([1, 0, 1])])
@pytest.mark.parametrize("column", [list, np.array, pd.Series])
def test_texts_paired_with_their_labels_are_not_read_as_two_rows(column, labels):
    pair = column(["a fine film", "far too long", "superb"]), labels
    with pytest.raises(InputError, match=r"splits\['train'\] holds 2 columns.*`labels`"):
        audit_splits({"train": pair, "test": pair})


def test_two_token_lists_of_one_length_are_two_rows():
    audit = audit_splits({"train": (["in", "New York", "too"], ["a", "fine", "film"])})
    assert audit.to_dict()["splits"]["train"]["rows"] == 2
