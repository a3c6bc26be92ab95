"""Rows of several texts, and the tables that hold them."""

import random
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pair_data import inferences, pairs, sentence

from protocol_study.splits import audit_splits, duplicate_clusters
from protocol_study.toolkit.errors import InputError


def audit(train, test, **options):
    splits = {"train": train, "test": test}
    texts = {name: [row[:-1] for row in rows] for name, rows in splits.items()}
    labels = {name: [row[-1] for row in rows] for name, rows in splits.items()}
    return audit_splits(texts, labels, **options)


def severities(found):
    return {each.code: each.severity for each in found.findings}


@pytest.mark.parametrize(("source", "target"), [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_a_text_is_found_in_whichever_column_it_sits(source, target):
    train, test = pairs(60), [list(row) for row in pairs(20, start=100)]
    for row in range(5):
        test[row][target] = train[row + 7][source].upper() + " Indeed" * (row == 4)
    (found,) = audit(train, test).findings
    assert (found.code, found.severity) == ("shared-texts", "error")
    assert found.details["rows"] == [0, 1, 2, 3, 4]
    assert found.details["matches"]["row"] == [7, 8, 9, 10, 11]
    assert found.details["matches"]["kind"] == ["exact"] * 4 + ["near"]
    assert severities(audit(train, test, tolerance=0.25)) == {"shared-texts": "warning"}


def test_a_whole_pair_is_a_duplicate_in_either_order():
    train = pairs(60)
    test = [train[3], (train[4][1], train[4][0], "yes"), *pairs(8, start=100)]
    (found,) = audit(train, test).findings
    assert found.code == "split-overlap" and found.details["matches"]["kind"] == ["exact", "near"]
    assert "copied-split" in severities(audit(train, train[::-1]))


def test_duplicates_and_shared_texts_add_up():
    train, test = pairs(60), pairs(30, start=100)
    test[:4] = *train[:2], *((a, sentence(a), y) for a, _, y in train[2:4])
    assert severities(audit(train, test)) == {"split-overlap": "warning", "shared-texts": "error"}


def test_a_long_premise_with_new_hypotheses_is_no_copy_conflict_or_swap():
    rows = inferences(150)
    assert not audit(rows[:360], rows[360:]).findings
    random.Random(0).shuffle(rows)
    assert severities(audit(rows[:360], rows[360:])) == {"shared-texts": "warning"}


def test_a_body_under_several_titles_gives_its_label_away():
    rows = [
        (sentence(f"{n}{b}", 5), b, y) for _, b, y in pairs(50, words=(1, 40)) for n in range(3)
    ]
    random.Random(0).shuffle(rows)
    assert severities(audit(rows[:120], rows[120:])) == {"shared-texts": "error"}


@pytest.mark.parametrize(("values", "words"), [(1, 60), (4, 12), (4, 5), (40, 2), (40, 5)])
def test_a_category_or_a_template_is_no_leak_even_if_it_tells_the_label(values, words):
    rows = [(sentence(n % values, words), b, y) for n, (_, b, y) in enumerate(pairs(200))]
    assert audit(rows[:160], rows[160:])
    leaky = [(rows[0][0], b, y) for _, b, y in rows[1:11]]
    assert not audit(rows[:160], rows[160:] + leaky)


def test_a_split_by_clusters_shares_no_text():
    draw = random.Random(0)
    rows = [(sentence(draw.randrange(400)), sentence(draw.randrange(400)), 0) for _ in range(150)]
    held = duplicate_clusters([row[:2] for row in rows]) % 4 == 1
    assert "shared-texts" in severities(audit(rows[:110], rows[110:]))
    parts = ([rows[n] for n in np.flatnonzero(side)] for side in (~held, held))
    assert not {"shared-texts", "split-overlap"} & severities(audit(*parts)).keys()


class Column(list):
    """What `datasets.Column` has: the items, and their feature."""

    features = None


class Dataset:
    """What `datasets.Dataset` has: rows when iterated, and a `Column` by name."""

    def __init__(self, frame):
        self.frame, self.column_names = frame, list(frame)

    def __iter__(self):
        return iter(self.frame.to_dict("records"))

    def __getitem__(self, name):
        column = Column(self.frame[name].tolist())
        column.features = SimpleNamespace(int2str=str) if name == "label" else None
        return column


def frames():
    train, test = pairs(40), pairs(10, start=100)
    test[2:4] = [(a, train[n][0], y) for n, (a, _, y) in enumerate(test[2:4])]
    return {
        name: pd.DataFrame(rows, columns=["q1", "q2", "label"], index=range(len(rows), 0, -1))
        .assign(label=lambda frame: (frame.label == "yes").astype(int))
        .assign(author_name="A. N. Other Person", film=name)
        for name, rows in {"test": test, "train": train}.items()
    }


@pytest.mark.parametrize("kind", [pd.DataFrame, Dataset])
def test_a_table_gives_what_its_lists_do(kind):
    plain = frames()
    tables = {name: kind(frame) for name, frame in plain.items()}
    listed = audit_splits(
        {name: zip(frame.q1, frame.q2, strict=True) for name, frame in plain.items()},
        {name: list(frame.label) for name, frame in plain.items()},
    )
    found = audit_splits(tables, groups="film")
    assert [f.details for f in found.findings] == [f.details for f in listed.findings]
    assert not found and found.findings[0].details["rows"] == [2, 3]
    assert found.facts["splits"]["test"] == listed.facts["splits"]["test"] | {
        "columns": ["q1", "q2"]
    }
    assert audit_splits(tables, text="q1")
    assert not audit_splits({"train": tables["train"]["q1"], "test": tables["test"]["q2"]})
    assert "shared-groups" in severities(audit_splits(tables, groups="author_name"))
    with pytest.raises(InputError, match="no column 'q3'"):
        audit_splits(tables, text=["q1", "q3"])


def test_a_dataset_s_withheld_labels_are_no_class():
    tables = frames()
    tables["test"]["label"] = -1
    found = audit_splits({name: Dataset(frame) for name, frame in tables.items()})
    assert found.facts["splits"]["test"]["labels"] == {} and "unseen-labels" not in severities(
        found
    )


def test_a_table_of_ids_and_short_token_lists_are_still_single_texts():
    ids = pd.DataFrame({"input_ids": [[4, 5, 0], [6, 7, 8]], "attention_mask": [[1, 1, 0]] * 2})
    assert "copied-split" in severities(audit_splits({"train": ids, "test": [[6, 7, 8], [4, 5]]}))
    words = {"train": [("not", "good"), ("too", "long")], "test": ["Too long", "Not good"]}
    assert "copied-split" in severities(audit_splits(words))
