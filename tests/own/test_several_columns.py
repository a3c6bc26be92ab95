"""A file with two columns of text is read, split, trained on and labelled whole."""

import csv
import io
import json
import random
from pathlib import Path

import numpy as np
import own_data
import pytest
from own_data import command, save
from pair_data import inferences, pairs, sentence

from protocol_study.data.cleaning import last_words
from protocol_study.data.corpus import COLUMN_BREAK, Corpus
from protocol_study.data.reader import read_labelled, read_labelled_files
from protocol_study.data.together import find_units
from protocol_study.data.tokens import NEXT, build_vocabulary, encode, tokenise
from protocol_study.own.predictor import load_model
from protocol_study.runs.results import load_results
from protocol_study.sweep import plan_sweep
from protocol_study.toolkit.errors import InputError
from protocol_study.training.pretrained.sources import NoExtraError


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    own_data.enter(tmp_path, monkeypatch)


@pytest.mark.parametrize(
    "names",
    [
        "premise hypothesis",
        "sentence1 sentence2",
        "text_a text_b",
        "text text_pair",
        "Question Answer",
        "claim evidence",
        "title content",
        "Subject Body",
        "summary reviewText",
        "headline story",
        "context question",
        "#1_String #2_String",
    ],
)
def test_both_columns_are_read_unasked(names):
    rows = pairs(30, words=(4, 30))
    data = read_labelled(save("a.csv", rows, [*names.split(), "label"]))
    assert data.text_columns == tuple(names.split()) and not data.notes
    assert [tuple(text.split(COLUMN_BREAK)) for text in data.texts] == [row[:2] for row in rows]


def test_a_repeated_premise_is_no_label_and_an_explanation_is_no_text():
    rows = [(*row, sentence(row[1])) for row in inferences(10)]
    data = read_labelled(save("a.csv", rows, ["premise", "hypothesis", "verdict", "explanation"]))
    assert (data.text_columns, data.chosen["label"]) == (("premise", "hypothesis"), "verdict")
    assert data.notes == ("Did not read the text in 'explanation'.",)


def test_a_film_s_title_is_not_part_of_its_reviews():
    rows = [(sentence(n % 3, 3), b, y) for n, (_, b, y) in enumerate(pairs(30))]
    assert read_labelled(save("a.csv", rows, ["title", "review", "label"])).text_columns == (
        "review",
    )


def test_a_row_needs_one_of_its_texts_and_files_need_the_same_columns(capsys):
    rows = [("", "A body with no title", "yes"), ("", "", "no"), *pairs(20)]
    first = save("train.csv", rows, ["title", "body", "label"])
    second = save("test.csv", pairs(6, start=50), ["body", "title", "label"])
    train, test = read_labelled_files([first, second])
    assert train.skipped == {"no text": [3]} and test.text_columns == ("title", "body")
    save(second, [row[1:] for row in rows[2:8]], ["body", "label"])
    code, said = command(capsys, "run", first, second, "--dry-run")
    assert code == 2 and "'title' and 'body', but test.csv in 'body'" in said
    code, said = command(capsys, "audit", "splits", first, second)
    assert code == 1 and "6 of 6 rows (100.00%) of test share a text" in said


def test_a_small_part_is_read_as_the_large_one_was():
    rows = [(a, y, "asked about it twice" * (n > 37)) for n, (a, _, y) in enumerate(pairs(44))]
    names = ["request", "label", "comment"]
    files = read_labelled_files([save("a.csv", rows[:38], names), save("b.csv", rows[38:], names)])
    assert [data.text_columns for data in files] == [("request",)] * 2


def test_text_can_be_repeated_and_the_gate_tightened(capsys):
    train, test = pairs(60), pairs(20, start=100)
    test[3] = (test[3][0], train[9][0], "no")
    files = [
        save(f"{n}.csv", r, ["x", "z", "label"]) for n, r in (("train", train), ("test", test))
    ]
    code, said = command(capsys, "audit", "splits", *files)
    assert code == 2 and "Repeat it to read several" in said
    asked = ["audit", "splits", *files, "--text", "x", "--text", "2"]
    code, said = command(capsys, *asked, "--json")
    (finding,) = (report := json.loads(said))["findings"]
    assert code == 0 and report["files"][0]["columns"]["text"] == ["x", "z"]
    assert (finding["details"]["rows"], finding["details"]["matches"]["row"]) == ([5], [11])
    code, said = command(capsys, *asked, "--strict", "--json")
    assert code == 1 and json.loads(said)["ok"] is False
    codes = [command(capsys, *asked, "--tolerance", share)[0] for share in (0.05, 0.04, 5, "nan")]
    assert codes == [0, 1, 2, 2]


def units_of(rows):
    texts = [COLUMN_BREAK.join(row[:2]) for row in rows]
    return find_units(Corpus(texts, texts, [row[2] for row in rows]))


def test_shared_texts_tie_rows_unless_that_would_leave_nothing_to_split():
    assert units_of(inferences(20)).tolist() == [n // 3 for n in range(60)]
    templated = [(sentence(n % 2), b, y) for n, (_, b, y) in enumerate(pairs(60))]
    assert units_of(templated).tolist() == list(range(60))
    grid = [(sentence(a), sentence(f"b{b}", 30), str(a % 2)) for a in range(8) for b in range(8)]
    assert units_of(grid).tolist() == list(range(8)) * 8


@pytest.mark.parametrize("keep", ["start", "end"])
@pytest.mark.parametrize("count_stop_words", [True, False])
def test_a_length_cuts_the_longest_text_first(keep, count_stop_words):
    short, long = "red green blue", " ".join(["filler"] * 50)
    texts = [COLUMN_BREAK.join(row) for row in ((short, long, ""), (long, long, short))]
    tokens = tokenise(texts, "all-words")
    vocabulary = build_vocabulary(tokens, np.arange(2))
    x = encode(tokens, vocabulary, length=11, keep=keep, count_stop_words=count_stop_words)
    assert [[vocabulary.words[n] for n in row] for row in x] == [
        [*short.split(), NEXT, *["filler"] * 6, NEXT],
        [*["filler"] * 3, NEXT, *["filler"] * 3, NEXT, *short.split()],
    ]
    assert last_words(texts[0], 7).split() == [*short.split(), *["filler"] * 4]


def cued(count=150):
    """Four classes, of which the short text tells one half and the long text the other."""
    draw, rows = random.Random(0), []
    for n, (title, body, _) in enumerate(pairs(count, words=(3, 30))):
        colour, size = draw.choice(["red", "blue"]), draw.choice(["big", "small"])
        body = f"{size} {size} {body} {size} {size}"
        rows.append((f"{colour} {colour} {title}", rows[-1][1] if n % 10 == 1 else body, colour))
        rows[-1] = (*rows[-1][:2], f"{colour}-{rows[-1][1].split()[0]}")
    return save("news.csv", rows, ["title", "body", "label"])


def test_run_trains_on_both_and_predict_asks_for_both(capsys, monkeypatch):
    code, said = command(capsys, "run", cued(), "--only", "tfidf-svc", "--set", "last_tokens=12")
    assert code == 0 and "text from 'title' and 'body'" in said and "shared-texts" not in said
    assert "reading: {text: [title, body]}" in Path("news.yaml").read_text()
    (trial,) = load_results("news").done
    assert np.mean(trial.predictions() == trial.labels()) > 0.9
    rows = [("big big", 1, "blue blue"), ("", 2, ""), ("small small", 3, "red red")]
    code, said = command(capsys, "predict", "news", save("new.csv", rows, ["body", "id", "title"]))
    answers = list(csv.DictReader(io.StringIO(said)))[:3]
    assert [row["prediction"] for row in answers] == ["blue-big", "", "red-small"]
    code, said = command(capsys, "predict", "news", save("half.csv", [("big", 1)], ["body", "id"]))
    assert code == 2 and "the model reads 'title' and 'body'" in said
    assert load_model("news").predict([("red red", "big big")]) == ["red-big"]
    with pytest.raises(InputError, match="reads 2 texts"):
        load_model("news").predict(["red big"])

    def lacking(arrays):
        raise NoExtraError("It needs PyTorch.")

    monkeypatch.setattr("protocol_study.runs.saved_models.files._open_arrays", lacking)
    code, said = command(capsys, "predict", "news", "new.csv")
    assert code == 2 and "'tfidf-svc', the best on validation," in said and "--condition" in said


def test_a_study_that_read_one_column_unasked_keeps_its_trials(capsys, monkeypatch):
    study = f"seeds: [1]\nconditions: {{a: {{model: tfidf-svc, corpus: {cued(60)}}}}}"
    for name in ("old", "new"):
        Path(f"{name}.yaml").write_text(study)
    with monkeypatch.context() as earlier:
        earlier.setattr("protocol_study.data.user.labelled.find_texts", lambda *_: ["body"])
        earlier.setattr("protocol_study.data.user.labelled.refuse_second_text", lambda *_: None)
        assert command(capsys, "run", "old.yaml")[0] == 0
    Path("news.csv").touch()
    assert plan_sweep("old.yaml").left() == [] and len(plan_sweep("new.yaml").left()) == 1


@pytest.mark.parametrize(
    ("newer", "quote", "header"),
    [
        ("formats.single_quotes._separator", "'", "text,label"),
        ("user.labelled.refuse_second_text", "", "message,label,reply"),
    ],
)
def test_a_study_of_a_file_that_is_now_read_otherwise_or_in_doubt_keeps_its_trials(
    newer, quote, header, capsys, monkeypatch
):
    rows = [
        (sentence(n), "ab"[n % 2], sentence(-n - 1))[: header.count(",") + 1] for n in range(40)
    ]
    lines = (
        ",".join(f"{quote}{cell}{quote}" for cell in row) for row in [header.split(","), *rows]
    )
    Path("a.csv").write_text("\n".join(lines))
    Path("old.yaml").write_text("seeds: [1]\nconditions: {a: {model: tfidf-svc, corpus: a.csv}}")
    with monkeypatch.context() as earlier:
        earlier.setattr(f"protocol_study.data.{newer}", lambda *_: None)
        assert command(capsys, "run", "old.yaml")[0] == 0
    Path("a.csv").touch()
    assert plan_sweep("old.yaml").left() == []


VECTORISED = """
import keras

def build():
    words = keras.layers.TextVectorization(500, output_sequence_length=4)
    stack = [keras.layers.Embedding(500, 4), keras.layers.GlobalAveragePooling1D()]
    head = keras.layers.Dense(4, "softmax")
    return keras.Sequential([keras.Input((), dtype="string"), words, *stack, head])
"""


@pytest.mark.slow
def test_a_network_learns_from_both_under_a_short_length_and_an_own_one_may_not_drop_one(capsys):
    small = ["length=12", "max_epochs=12", "learning_rate=0.01"]
    flags = [word for each in small for word in ("--set", each)]
    assert command(capsys, "run", cued(300), "--only", "cnn", "--seeds", "1", *flags)[0] == 0
    (trial,) = load_results("news").done
    assert np.mean(trial.predictions() == trial.labels()) > 0.9
    long = " ".join(["big", "big", sentence(0, 80)])
    assert load_model("news").predict([("blue blue", long)]) == ["blue-big"]
    Path("mine.py").write_text(VECTORISED)
    code, said = command(capsys, "run", "news.csv", "--model", "mine.py:build", "--only", "mine")
    assert code == 2 and "never reaches the last text of 300 of 300 rows" in said


@pytest.mark.torch
def test_an_encoder_is_given_a_pair_as_transformers_gives_it():
    from transformers import AutoTokenizer

    from protocol_study.training.pretrained.loading import Pieces

    tokenizer = AutoTokenizer.from_pretrained("google/bert_uncased_L-2_H-128_A-2")
    pieces, long = Pieces(tokenizer.backend_tokenizer.to_str(), 15), "An unwatchable film. " * 30
    for pair in ((long, "Is it good?"), ("Is it good?", long), ("Dull.", "Is it good?")):
        ids, cut = pieces.encode(COLUMN_BREAK.join(pair))
        assert ids.tolist() == tokenizer(*pair, truncation=True, max_length=15).input_ids
        assert cut == (long in pair)
    assert "good" in tokenizer.decode(pieces.encode(COLUMN_BREAK.join([long, long, "good"]))[0])
