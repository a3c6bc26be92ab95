"""`split` writes the layouts that take several files or lists, with each row in one part."""

import json
from collections import Counter
from pathlib import Path

import own_data
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest
from own_data import command, save
from pair_data import sentence

from protocol_study.data.reader import read_labelled, read_labelled_files

NAMES = ["bill", "app"]
ROWS = [(sentence(n % 45), NAMES[n % 45 % 2]) for n in range(50)]  # the last five are copies
PIECES = {"train-00000-of-00002": ROWS[:20], "train-00001-of-00002": ROWS[20:40], "test": ROWS[40:]}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    own_data.enter(tmp_path, monkeypatch)
    Path("in").mkdir()


def lines(name, cells):
    Path(name).write_text("".join(f"{cell}\n" for cell in cells))
    return name


def shards(write, ending):
    card = {"features": [{"name": "label", "dtype": {"class_label": {"names": NAMES}}}]}
    Path("in/README.md").write_text(f"---\ndataset_info: {json.dumps(card)}\n---\n")
    for name, rows in PIECES.items():
        records = [{"text": text, "label": NAMES.index(label)} for text, label in rows]
        write(pa.Table.from_pylist(records), f"in/{name}.{ending}")
    return "in"


def json_lines(table, name):
    lines(name, map(json.dumps, table.to_pylist()))


def parallel(**parts):
    lines("in/mapping.txt", ["0\tbill", "1\tapp"])
    for part, rows in parts.items():
        lines(f"in/{part}_labels.txt", [NAMES.index(label) for _, label in rows])
        name = lines(f"in/{part}_text.txt", [text for text, _ in rows])
    return name if len(parts) == 1 else "in"


def parallel_tables():
    save("in/y.csv", [row[1:] for row in ROWS], ["label"])
    return save("in/X.csv", [(n, row[0]) for n, row in enumerate(ROWS)], ["id", "text"])


def annotated_twice():
    tasks = [{"text": text, "id": n, "topic": label} for n, (text, label) in enumerate(ROWS, 1)]
    both = [task | {"annotator": n, "annotation_id": n} for task in tasks for n in (1, 2)]
    return lines("in/min.json", [json.dumps(both)])


def fasttext():
    for name, rows in PIECES.items():
        lines(f"in/{name}.txt", (f"__label__{label} {text}" for text, label in rows))
    return "in"


LAYOUTS = {
    "fasttext": fasttext,
    "parquet": lambda: shards(pyarrow.parquet.write_table, "parquet"),
    "arrow": lambda: shards(pyarrow.feather.write_feather, "arrow"),
    "jsonl": lambda: shards(json_lines, "jsonl"),
    "parallel": lambda: parallel(train=ROWS),
    "parallel folder": lambda: parallel(train=ROWS[:40], test=ROWS[40:]),
    "parallel tables": parallel_tables,
    "lists": lambda: lines("in/a.json", [json.dumps({"train": ROWS[:40], "test": ROWS[40:]})]),
    "annotated twice": annotated_twice,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_row_is_in_one_part_with_its_class_name(layout, capsys):
    code, said = command(capsys, "split", LAYOUTS[layout](), "--out", "out", "--split", "")
    assert code == 0, said
    parts = read_labelled_files(sorted(Path("out").iterdir()))
    rows = [row for part in parts for row in zip(part.texts, part.labels, strict=True)]
    assert Counter(rows) == Counter(ROWS) and sum(len({*part.texts}) for part in parts) == 45
    assert Counter(read_labelled("out").splits) == dict(
        zip(("test", "train", "validation"), map(len, parts), strict=True)
    )


def test_joined_treebanks_that_repeat_their_ids_are_split_as_audited(capsys):
    def block(n):
        words = enumerate(ROWS[n][0].split(), 1)
        rows = [f"{i}\t{word}\t_\t{('NOUN', 'VERB')[i % 2]}" + "\t_" * 6 for i, word in words]
        return "\n".join([f"# sent_id = {n % 17}", *rows, ""])

    assert (
        command(capsys, "split", lines("a.conllu", map(block, range(50))), "--out", "out")[0] == 0
    )
    parts = read_labelled_files(sorted(Path("out").iterdir()), need_label=False)
    assert sum(map(len, parts)) == 50 and sum(len({*part.texts}) for part in parts) == 45
