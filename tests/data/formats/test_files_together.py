"""What a small file or a nested name does not show by itself is still read rightly."""

import json
from pathlib import Path

import pytest
from own_data import save
from pair_data import pairs, sentence

from protocol_study.data.reader import read_labelled, read_labelled_files
from protocol_study.data.user.file_audit import audit_files
from protocol_study.toolkit.errors import InputError

INTENTS = [f"intent{letter}" for letter in "abcdefghijklmnopqrstuvwxy"]
ROWS = [(f"Set alarm number {n}", INTENTS[n % 25]) for n in range(100)]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines))
    return name


@pytest.mark.parametrize("form", ["{1}: {0}", "{0} ({1})", "{1}_x {0}"])
def test_a_test_file_whose_labels_do_not_recur_has_its_copies_found(form):
    parts = {"train.txt": ROWS, "test.txt": ROWS[:10]}
    names = [write(name, (form.format(*row) for row in rows)) for name, rows in parts.items()]
    files = read_labelled_files(names, need_label=False)
    assert files[1].texts == files[0].texts[:10] and files[1].labels == files[0].labels[:10]
    assert not audit_files(files).ok and len(read_labelled(".")) == 110


def test_parallel_labels_need_not_recur():
    write("labels.txt", INTENTS)
    assert read_labelled(write("text.txt", (text for text, _ in ROWS[:25]))).labels == INTENTS


@pytest.mark.parametrize("keys", [("premise", "hypothesis"), ("title", "text")])
def test_label_studio_nests_a_pair_and_its_group(keys):
    tasks = [
        {
            "data": {**dict(zip(keys, texts, strict=True)), "group": n // 2},
            "annotations": [{"result": [{"from_name": "is", "value": {"choices": [label]}}]}],
        }
        for n, (*texts, label) in enumerate(pairs(30, words=(4, 30)))
    ]
    data = read_labelled(write("export.json", [json.dumps(tasks)]))
    assert data.text_columns == tuple(f"data.{key}" for key in keys) and len({*data.groups}) == 15


@pytest.mark.parametrize("header", [["Class Index", "Title", "Description"], None])
def test_news_with_a_class_number_a_title_and_a_body(header):
    rows = [(str(n % 4 + 1), *row[:2]) for n, row in enumerate(pairs(32, words=(4, 30)))]
    data = read_labelled(write("a.csv", map(",".join, [header, *rows] if header else rows)))
    assert len(data.text_columns) == 2 and data.labels == [row[0] for row in rows]


def test_a_readme_that_lists_the_splits_does_not_excuse_a_missing_shard():
    splits = [{"split": name, "path": f"{name}-*"} for name in ("train", "test")]
    write("README.md", ["---", f"configs: {json.dumps([{'data_files': splits}])}", "---"])
    for name in ("train-00000-of-00002.csv", "test-00000-of-00001.csv"):
        save(name, [(sentence(n), "ab"[n % 2]) for n in range(6)], ["text", "label"])
    with pytest.raises(InputError, match="1 of the 2 files train-"):
        read_labelled(".")


@pytest.mark.parametrize("keys", [("train_80", "test_20"), ("tr", "te"), ("train", "unseen")])
@pytest.mark.parametrize("row", [lambda text, label: text, lambda *pair: pair])
def test_lists_for_splits_are_not_taken_for_classes(keys, row):
    rows = [row(sentence(n), "ab"[n % 2]) for n in range(50)]
    data = read_labelled(
        write("a.json", [json.dumps(dict(zip(keys, (rows[:40], rows[35:]), strict=True)))]),
        need_label=False,
    )
    [leak] = [found for found in audit_files([data]).findings if found.severity == "error"]
    assert leak.code == "split-overlap" and len(leak.details["rows"]) == 5


def test_a_train_among_other_vehicles_is_a_class():
    kinds = ("train", "bus", "ferry", "plane")
    lists = {kind: [f"book a {kind} at {h}" for h in range(n + 2)] for n, kind in enumerate(kinds)}
    assert {*read_labelled(write("a.json", [json.dumps(lists)])).labels} == {*kinds}


def test_a_test_split_in_another_form_is_not_left_out_of_a_folder():
    save("train.csv", ROWS, ["text", "label"])
    write("test.txt", (text for text, _ in ROWS[:10]))
    with pytest.raises(InputError, match="Name the files themselves"):
        read_labelled(".", need_label=False)
