"""Each layout in which data sets are published gives the examples that were written into it."""

import json
import random
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from own_data import command

from protocol_study.data.privacy import OWNER, readers
from protocol_study.data.reader import read_labelled, read_labelled_files, read_table
from protocol_study.own.draft import draft_study
from protocol_study.own.new_rows import read_rows
from protocol_study.runs.file_corpus import read_files
from protocol_study.runs.settings import load_machine
from protocol_study.runs.spec.shared import Shared
from protocol_study.toolkit.errors import InputError

WORDS = [a + b + c for a in "bdgkmt" for b in "aeiou" for c in "lnprs"]
TEXTS = [" ".join(random.Random(n).sample(WORDS, 5 + n % 4)) for n in range(120)]
ROWS = [(text, ("bill", "app")[n % 3 > 0]) for n, text in enumerate(TEXTS)]
FEW = ROWS[:12]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return name


def each(form, rows=FEW):
    return "".join(form.format(text=text, label=label) + "\n" for text, label in rows)


def pairs(data):
    return list(zip(data.texts, data.labels, strict=True))


def audited(capsys, *names):
    status, said = command(capsys, "audit", "splits", *names, "--json")
    return status, json.loads(said)["splits"]


def drafted(*names):
    machine = load_machine(cache="cache", outputs="outputs")
    study = draft_study(names, machine).study
    return read_files(next(iter(study.conditions.values())).settings, Path.cwd()).corpus


SENTENCES = [
    [("Ada", "B-PER"), ("wrote", "O"), (",", "O"), ('"', "O"), ("hi", "O"), (".", "O")],
    [("#", "O"), ("1", "O"), ("in", "O"), ("Oslo", "B-LOC"), (";", "O")],
    [("#tbt", "O"), ("New", "B-LOC"), ("York", "I-LOC"), ("|", "O"), ("!", "O")],
] * 3


def conll(line, gap="\n", top="", above=""):
    blocks = (
        above + "".join(line.format(n=n, w=w, t=t) + "\n" for n, (w, t) in enumerate(sentence, 1))
        for sentence in SENTENCES
    )
    return top + gap.join(blocks)


CONLL = {
    "tabs": conll("{w}\t{t}"),
    "spaces": conll("{w}  {t} ", gap="\n \n"),
    "tab on the blank line": conll("{w}\t{t}", gap="\t\n"),
    "2003": conll("{w} NN I-NP {t}", top="-DOCSTART- -X- -X- O\n\n"),
    "comments": conll("{w} _ _ {t}", above="# id 7a\tdomain=en\n"),
    "numbered": conll("{n}\t{w}\t{t}\tO", above="#\tsource\t[2009]\n"),
    "tag first": conll("{t}\t{w}"),
    "title": conll("{w}\t{t}", top="Names in the news\n\n"),
    "header": conll("{w}\t{t}", top="token\tlabel\n"),
    "commas": conll("{w},{t}", gap=",\n", top="Export of May\nword,tag\n"),
    "a space as a word": conll("{w} {t}").replace("hi O\n", "hi O\n  O\n"),
    "sentence numbers": "sentence_id\tword\tner\n"
    + "".join(f"{n}\t{w}\t{t}\n" for n, s in enumerate(SENTENCES) for w, t in s),
    "lists": json.dumps(
        [{"tokens": [w for w, _ in s], "ner_tags": [t for _, t in s]} for s in SENTENCES]
    ),
}


@pytest.mark.parametrize("kind", CONLL)
def test_tagged_words_are_gathered_into_sentences(kind):
    data = read_labelled(save("a.txt", CONLL[kind]), need_label=False)
    found = [
        list(zip(s.split(), t, strict=True)) for s, t in zip(data.texts, data.tags, strict=True)
    ]
    assert found == SENTENCES and data.labels is None


def test_conll_has_its_other_tags_its_documents_and_its_lines():
    name = save("a.txt", CONLL["2003"] + "\n" + CONLL["2003"])
    data = read_labelled(name, label="2", group="document", need_label=False)
    assert data.tags[0] == ["NN"] * 6 and list(Counter(data.groups).values()) == [9, 9]
    assert data.places[:2] == [3, 10] and len(read_table(name)) == 96
    table, [column] = read_rows(name)
    assert table[column] == data.texts


def test_words_in_blocks_that_may_be_sentences_are_asked_about():
    blocks = (
        "".join(f"{w}\t{'xy'[n % 2]}\n" for n, w in enumerate(WORDS[b::30])) for b in range(4)
    )
    name = save("a.txt", "\n".join(blocks))
    with pytest.raises(InputError, match=r"--separator blank-line.*--header-row 0"):
        read_labelled(name, need_label=False)
    assert len(read_labelled(name, separator="blank-line", need_label=False)) == 4
    assert len(read_labelled(name, header_row=0)) == 20


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", "{label}\t{text}\t{n}"),
        ("id,label,prediction\n", "{text:.3},{label},{n}"),
        ("", "the {text:.3} came {label}"),
    ],
)
def test_blank_lines_do_not_make_a_table_conll(header, line):
    rows = [line.format(text=text, label=label, n=n % 2) for n, (text, label) in enumerate(ROWS)]
    content = header + "\n".join([*rows[:20], "", *rows[20:40], "", *rows[40:60]])
    table = read_table(save("a.txt", content))
    assert table.form != "conll" and len(table) == 60


def test_a_split_without_tags_is_audited_and_not_trained_on():
    save("set/train.txt", CONLL["tabs"]), save("set/test.txt", conll("{w}"))
    assert len(read_labelled("set", need_label=False)) == 18
    with pytest.raises(InputError, match=r"test\.txt:1: the sentence has no tags"):
        drafted("set")


def test_a_split_column_is_never_the_text():
    rows = "".join(f"{label},{('train', 'test')[n > 7]}\n" for n, (_, label) in enumerate(FEW))
    with pytest.raises(InputError, match="no text column"):
        read_labelled(save("a.csv", f"label,split\n{rows}"))


def test_a_word_without_its_tag_is_refused_with_its_line():
    with pytest.raises(InputError, match="line 2: 'wrote'"):
        read_table(save("a.txt", CONLL["tabs"].replace("wrote\tO", "wrote", 1)))


def test_shared_words_are_no_leak_and_shared_sentences_are(capsys):
    def tagged(texts):
        return "\n".join("Ann\tB-PER\n" + "".join(f"{w}\tO\n" for w in t.split()) for t in texts)

    names = save("train.txt", tagged(TEXTS[:60])), save("test.txt", tagged(TEXTS[60:80]))
    status, splits = audited(capsys, *names)
    assert (status, splits["train"]["rows"], splits["test"]["rows"]) == (0, 60, 20)
    save("test.txt", tagged(TEXTS[50:70]))
    assert audited(capsys, ".")[0] == 1 and drafted(*names).tagged


@pytest.mark.parametrize(
    "form",
    [
        "__label__{label} {text}",
        "{text} __label__{label}",
        "{label}: {text}",
        "{label} - {text}",
        "[{label}] {text}",
        "{label}#{text}",
        "{text} ({label})",
        "{text}@{label}",
        "{text}  {label}",
        "{text} ::: {label}",
        "'{text}','{label}'",
        "'{text}'; {label}",
        '["{text}", "{label}"]',
    ],
)
def test_a_label_beside_its_text(form):
    name = "a.jsonl" if form.startswith('["') else "a.txt"
    assert pairs(read_labelled(save(name, each(form)))) == FEW


@pytest.mark.parametrize(
    "labels", [("0", "1"), ("pos", "neg"), ("card_lost", "top_up"), ("AB", "CD")]
)
@pytest.mark.parametrize("form", ["{label} {text}", "{text} {label}"])
def test_a_label_that_is_written_as_no_word_is(form, labels):
    rows = [(text.replace(" ", ", ", 1), labels[n % 2]) for n, text in enumerate(TEXTS[:12])]
    assert pairs(read_labelled(save("a.txt", each(form, rows)))) == rows


def test_trec_has_two_levels():
    name = save("a.label", "LOC:city Where is it ?\nLOC:other Where else ?\nHUM:ind Who won ?\n")
    assert read_labelled(name).labels == ["LOC:city", "LOC:other", "HUM:ind"]
    assert read_labelled(name, label="coarse").labels == ["LOC", "LOC", "HUM"]


def test_a_line_that_lacks_its_label_is_named():
    name = save("a.txt", "Tickets of May\n" + each("[{label}] {text}"))
    with pytest.raises(InputError, match=r"line 1: .*--header-row 1"):
        read_labelled(name)
    assert pairs(read_labelled(name, header_row=1)) == FEW


def test_a_plain_last_word_is_the_label_when_told():
    assert (
        pairs(read_labelled(save("a.txt", each("{text} {label}")), separator="last-space")) == FEW
    )


@pytest.mark.parametrize("cell", ["'it''s so, \"so\"'", "'it\\'s so, \"so\"'", "'it's so, \"so\"'"])
@pytest.mark.parametrize("others", ["'{text}','{label}'", "{text},{label}"])
def test_apostrophes_inside_single_quotes(cell, others):
    data = read_labelled(save("a.csv", f"text,label\n{cell},app\n{each(others)}"))
    assert pairs(data) == [('it\'s so, "so"', "app"), *FEW]


@pytest.mark.parametrize("mark", ",\t")
def test_apostrophes_in_an_ordinary_file_stay(mark):
    rows = [("'Tis late", "app"), ("'fine'", "app"), ("not the kids'", "bill"), *FEW]
    name = save("a.csv", f"text{mark}label\n" + each(f"{{text}}{mark}{{label}}", rows))
    assert pairs(read_labelled(name)) == rows


def records(rows):
    return [{"text": text, "label": label} for text, label in rows]


def columns(rows):
    return {"text": [text for text, _ in rows], "label": [label for _, label in rows]}


TRAIN, TEST = ROWS[:9], ROWS[9:12]
SPLIT_LISTS = {
    "pairs": {"train": TRAIN, "test": TEST},
    "label first": {"train": [r[::-1] for r in TRAIN], "test": [r[::-1] for r in TEST]},
    "records": {"version": 1, "labels": ["app"], "train": records(TRAIN), "test": records(TEST)},
    "columns": {"train": columns(TRAIN), "test": columns(TEST)},
    "wrapped": {"name": "x", "data": {"train": TRAIN, "test": TEST}},
    "flat": {
        f"{s}_{k}": v for s, r in [("train", TRAIN), ("test", TEST)] for k, v in columns(r).items()
    },
    "out of scope": {
        "train": TRAIN[:7],
        "oos_train": TRAIN[7:],
        "test": TEST[:2],
        "oos_test": TEST[2:],
    },
}


@pytest.mark.parametrize("kind", SPLIT_LISTS)
def test_a_list_for_each_split(kind):
    data = read_labelled(save("a.json", SPLIT_LISTS[kind]))
    assert pairs(data) == FEW and data.splits == ["train"] * 9 + ["test"] * 3


def test_lists_for_classes_and_rows():
    by_class = {name: [t for t, label in FEW if label == name] for name in ("app", "bill")}
    assert sorted(pairs(read_labelled(save("a.json", by_class)))) == sorted(FEW)
    assert pairs(read_labelled(save("b.json", [("text", "label"), *FEW]))) == FEW


def annotation(label, **more):
    span = {"from_name": "span", "value": {"start": 0, "end": 3, "labels": ["X"]}}
    return {"result": [span, {"from_name": "team", "value": {"choices": [label]}}], **more}


def test_label_studio_in_full():
    given = [
        [annotation("a"), annotation("b", was_cancelled=True), annotation("b", was_cancelled=True)],
        [annotation("a"), annotation("a"), annotation("b", ground_truth=True)],
        [annotation("a"), annotation("b"), annotation("b")],
        [annotation("a"), annotation("b")],
        [],
    ]
    tasks = [
        {"data": {"body": t, "label": "old"}, "annotations": a, "predictions": [annotation("c")]}
        for t, a in zip(TEXTS, given, strict=False)
    ]
    for content in (tasks, "\n".join(map(json.dumps, tasks))):
        data = read_labelled(save("a.json", content))
        assert pairs(data) == list(zip(TEXTS, "abb", strict=False))
        assert data.skipped == {"no label": [4, 5]} and "there is a tie" in data.headline()


def test_label_studio_without_classes_has_no_labels():
    tasks = [{"data": {"text": t, "shop": "x"}, "annotations": [{"result": []}]} for t, _ in FEW]
    assert read_labelled(save("a.json", tasks), need_label=False).labels is None


@pytest.mark.parametrize("written", [str, lambda label: [{"taxonomy": [[label]]}]])
def test_label_studio_minimal_has_a_record_for_each_annotation(written):
    export = [
        {
            "text": text,
            "id": n,
            "team": written(label),
            "annotator": who,
            "annotation_id": 9 * n + who,
        }
        for n, (text, label) in enumerate(FEW, 1)
        for who in (1, 2)
    ]
    assert pairs(read_labelled(save("a.json", export))) == FEW
    assert pairs(read_labelled(save("a.json", json.dumps(export, sort_keys=True)))) == FEW


PARALLEL = [
    ("{}_text.txt", "{}_labels.txt"),
    ("x_{}.txt", "y_{}.txt"),
    ("{}/seq.in", "{}/label"),
    ("{}.txt", "{}.labels"),
    ("X_{}.csv", "y_{}.csv"),
]


def save_parallel(texts, labels, parts):
    names = []
    for part, rows in parts.items():
        head = texts.endswith("csv")
        names += [save(f"set/{texts.format(part)}", "review\n" * head + each("{text}", rows))]
        names += [save(f"set/{labels.format(part)}", "label\n" * head + each("{label}", rows))]
    return names


@pytest.mark.parametrize(("texts", "labels"), PARALLEL)
def test_parallel_files(texts, labels):
    names = save_parallel(texts, labels, {"train": TRAIN, "test": TEST})
    data = read_labelled("set")
    assert pairs(data) == FEW and data.splits == ["train"] * 9 + ["test"] * 3
    assert pairs(read_labelled(names[0])) == TRAIN


def test_parallel_files_on_the_command_line(capsys):
    names = sorted(save_parallel(*PARALLEL[0], {"train": ROWS[:60], "test": ROWS[50:80]}))
    status, splits = audited(capsys, *names)
    assert (status, splits["test_text"]["labels"]) == (1, {"app": 20, "bill": 10})
    assert Counter(drafted(*names).parts) == {"train": 60, "test": 30}
    Path(names[0]).chmod(0o600)
    assert readers([Path(names[1])], Path()) == OWNER


def test_parallel_files_of_unequal_length_are_refused():
    texts, _ = save_parallel(*PARALLEL[0], {"train": FEW})
    save(texts, each("{text}", FEW[1:]))
    with pytest.raises(InputError, match=r"11 rows and train_labels\.txt has 12"):
        read_labelled("set")


def test_a_list_of_classes_is_no_parallel_file_and_a_mapping_names_them():
    save("labels.txt", "app\nbill\n")
    assert read_labelled(save("data.txt", each("{text}")), need_label=False).labels is None
    save("labels.txt", each("{label}").replace("bill", "0").replace("app", "1"))
    save("mapping.txt", "0\tbill\n1\tapp\n")
    assert pairs(read_labelled("data.txt")) == FEW


FEATURES = {"features": {"label": {"names": ["bill", "app"], "_type": "ClassLabel"}}}
CARD = """---
dataset_info:
  features:
  - {name: text, dtype: string}
  - name: label
    dtype:
      class_label:
        names: {'0': bill, '1': app}
---
"""


def shard(name, rows, named=True):
    table = pa.table(columns([(t, {"bill": 0, "app": 1}.get(label, -1)) for t, label in rows]))
    if named:
        table = table.replace_schema_metadata({"huggingface": json.dumps({"info": FEATURES})})
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    if name.endswith(".arrow"):
        with pa.ipc.new_stream(name, table.schema) as out:
            out.write_table(table)
    else:
        pq.write_table(table, name)
    return name


def hub(form="data/{}-{:05}-of-{:05}.parquet", named=True, train=TRAIN, test=TEST):
    shards = [("train", 0, 2, train[:4]), ("train", 1, 2, train[4:]), ("test", 0, 1, test)]
    return [shard(f"set/{form.format(*place)}", rows, named) for *place, rows in shards]


@pytest.mark.parametrize(
    ("form", "beside"),
    [
        ("data/{}-{:05}-of-{:05}.parquet", {}),
        ("default/{}/{:04}.parquet", {}),
        ("{}/data-{:05}-of-{:05}.arrow", {}),
        ("plain_text/{}-{:05}-of-{:05}.parquet", {"README.md": CARD}),
        (
            "{}/data-{:05}-of-{:05}.arrow",
            {"train/dataset_info.json": FEATURES, "test/state.json": {}},
        ),
        ("{}-{:05}-of-{:05}.parquet", {"dataset_infos.json": {"x": FEATURES}}),
    ],
)
def test_a_hugging_face_folder(form, beside):
    hub(form, named=not beside)
    for name, content in beside.items():
        save(f"set/{name}", content)
    data = read_labelled("set")
    assert pairs(data) == FEW and data.splits == ["train"] * 9 + ["test"] * 3


def test_a_readme_may_say_which_files_are_which_split():
    shard("set/old.parquet", TRAIN), shard("set/new/1.parquet", TEST), shard("set/x.parquet", FEW)
    files = "[{split: train, path: old.parquet}, {split: test, path: [new/*]}]"
    save("set/README.md", f"---\nconfigs:\n- config_name: default\n  data_files: {files}\n---\n")
    data = read_labelled("set")
    assert pairs(data) == FEW and "Left out x.parquet." in data.notes


def test_minus_one_is_no_class_and_an_unlabelled_split_is_left_out():
    hub(test=[(text, "") for text, _ in TEST])
    shard("set/data/unsupervised-00000-of-00001.parquet", FEW)
    data = read_labelled("set")
    assert pairs(data) == TRAIN and len(data.whole) == 12


def test_folders_that_are_not_one_whole_data_set_are_refused():
    names = hub("cola/{}-{:05}-of-{:05}.parquet") + hub("sst/{}-{:05}-of-{:05}.parquet")
    with pytest.raises(InputError, match="splits in set/cola and set/sst"):
        read_labelled("set")
    Path(names[0]).unlink()
    with pytest.raises(InputError, match="1 of the 2 files train-"):
        read_labelled("set/cola")
    save("two/train.csv", "text,label\n" + each("{text},{label}"))
    save("two/test.csv", "review,label\n" + each("{text},{label}"))
    with pytest.raises(InputError, match="differ in their columns"):
        read_labelled("two")


@pytest.mark.parametrize("name", ["{label}/{n}.md", "{label}/{part}_{n}.txt"])
def test_a_folder_for_each_label_is_not_taken_for_splits(name):
    for n, (text, label) in enumerate(ROWS[:66]):
        save("set/" + name.format(label=label, n=n, part=("train", "test")[n % 2]), text)
    save("set/index.csv", "text,label\nnot this,one\n")
    assert sorted(pairs(read_labelled("set"))) == sorted(ROWS[:66])


def test_names_reach_files_read_together_but_not_a_table_of_predictions():
    names = save("test.csv", "text,label\nso far,1\n"), shard("train.parquet", TRAIN)
    assert read_labelled_files(names)[0].labels == ["app"]
    assert read_table(names[1])["label"][:2] == ["0", "1"]


def test_a_new_study_has_the_names_and_an_older_one_keeps_its_numbers():
    names = hub(train=ROWS[:80], test=ROWS[80:])
    for given in (names, ["set"]):
        corpus = drafted(*given)
        assert list(zip(corpus.texts, corpus.labels, strict=True)) == ROWS
    older = read_files(Shared(model="cnn", corpus=names[1]), Path.cwd()).corpus
    assert older.classes == ["0", "1"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pattern", "rows", "classes"),
    [
        ("banking77/*.csv", [10_003, 3_080], 77),
        ("clinc150/data_full.json", [15_000 + 100, 3_000 + 100, 4_500 + 1_000], 150 + 1),
        ("trec/TREC.*", [5_452, 500], 6),
        ("wnut17/*", [3_394, 1_009, 1_287], 13),
    ],
)
def test_real_data_sets_are_audited_as_they_come(pattern, rows, classes, data_folder, capsys):
    if not (files := sorted(data_folder.glob(pattern))):
        pytest.skip(f"needs {pattern} in PROTOCOL_STUDY_DATA")
    splits = list(audited(capsys, *files)[1].values())
    assert [split["rows"] for split in splits] == rows and len(splits[0]["labels"]) == classes
    folder = read_labelled(files[0].parent if len(files) > 1 else files[0], need_label=False)
    assert sorted(Counter(folder.splits).values()) == sorted(rows)
