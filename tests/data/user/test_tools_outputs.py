"""Logits, bare answers and tags in tables give scikit-learn's and seqeval's values."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import typer
from scipy.special import expit, softmax
from seqeval.metrics import f1_score
from sklearn.metrics import roc_auc_score

from protocol_study import compare, rank
from protocol_study.cli.compare import compare as command
from protocol_study.toolkit.errors import InputError

app = typer.Typer()
app.command()(command)
COMMAND = typer.main.get_command(app)

rng = np.random.default_rng(0)
N, NAMES = 120, np.array(["billing", "bug", "praise"])
Y, BIT = rng.integers(3, size=N), rng.integers(2, size=N)
LOGITS = rng.normal(size=(N, 4)) + 2 * np.eye(4)[Y] + 3 * rng.normal(size=(N, 1))
SHARES = softmax(LOGITS[:, :3], axis=1)
P = expit(rng.normal(size=N) + 3 * BIT - 1.5)
TAGS = ["O", "O", "B-PER", "I-PER", "I-PER"]
TRUE = [rng.choice(TAGS, rng.integers(2, 9)).tolist() for _ in range(40)]
SAID = [[tag if rng.random() < 0.8 else "O" for tag in sentence] for sentence in TRUE]
DOCUMENTS = [f"d{k // 4}" for k in range(40)]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(name, *words):
        COMMAND.main([name, name, *words, "--json"], standalone_mode=False)
        return json.loads(capsys.readouterr().out)

    return run


def save(name, **columns):
    if name.endswith("csv"):
        pd.DataFrame(columns).to_csv(name, index=False)
    else:
        pd.DataFrame(columns).to_json(name, orient="records", lines=True)
    return name


def lines(name, rows):
    Path(name).write_text("".join(f"{row}\n" for row in rows))
    return name


def test_logits_have_the_auc_of_their_probabilities():
    result = compare(Y, LOGITS[:, :3], SHARES, metric="auc")
    assert result.scores == pytest.approx([roc_auc_score(Y, SHARES, multi_class="ovr")] * 2)
    assert result.differences().gained == result.differences().lost == 0


@pytest.mark.parametrize("shift", [0, 30])
def test_the_softmax_counts_a_class_that_no_example_has(run, shift):
    name = save("a.jsonl", label=Y, logits=(LOGITS + shift).tolist())
    expected = np.mean([roc_auc_score(k == Y, softmax(LOGITS, 1)[:, k]) for k in range(3)])
    assert run(name, "--metric", "auc")["a"]["score"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("y", "said"), [(BIT, P), (NAMES[BIT], 1 - P), (5 * P, 5 * P + LOGITS[:, 3] / 9), (Y, Y)]
)
def test_the_mean_of_predictions_is_refused(run, y, said):
    with pytest.raises(InputError, match="holds predictions"):
        compare(y, said, said + 1, metric="mean")
    name, words = save("a.csv", label=y, seed_1=said), ["--metric", "mean"]
    with pytest.raises(InputError, match="holds predictions"):
        run(name, *words, "--predictions", "seed_1")
    report = run(name, *words, "--predictions", "seed_1", "--label", "")
    assert report["a"]["score"] == pytest.approx(said.mean())


def test_scores_of_answers_may_stand_beside_labels(run):
    report = run(save("a.csv", label=Y, rouge=P), "--metric", "mean")
    assert report["a"]["score"] == pytest.approx(P.mean())


def test_the_wrong_positive_class_is_not_taken_for_marks(run):
    with pytest.raises(InputError, match="which class they are the probability of"):
        run(save("a.csv", label=BIT, p=P), "--metric", "auc", "--positive", "0")


def test_a_papers_table_names_the_leader_in_macro_f1():
    y = np.repeat([0, 1, 2], [900, 50, 50])
    careful = np.where(np.arange(1000) < 150, 1, y)
    ranking = rank(y, {"blunt": 0 * y, "careful": careful}, marks=False)
    assert ranking.best == ["blunt"] and "careful leads in macro-F1" in ranking.to_latex()


ANSWERS = NAMES[SHARES.argmax(1)]
BARE = {
    "a label on each line": lambda: lines("a.txt", ANSWERS),
    "fastText": lambda: lines("a.txt", np.char.add("__label__", ANSWERS)),
    "pipeline": lambda: save("a.jsonl", label=ANSWERS, score=SHARES.max(1)),
}


@pytest.mark.parametrize("kind", BARE)
def test_bare_answers_keep_every_row(run, kind):
    side = run(BARE[kind](), "--truth", lines("y.txt", NAMES[Y]))["a"]
    assert (side["examples"], side["score"]) == (N, pytest.approx(np.mean(NAMES[Y] == ANSWERS)))


def test_true_labels_beside_a_confidence_are_no_perfect_run(run):
    name = save("a.csv", label=NAMES[Y], score=SHARES.max(1))
    with pytest.raises(InputError, match="'score'"):
        run(name, "--truth", lines("y.txt", Y), "--classes", ",".join(NAMES))


def joined(sentences):
    return [" ".join(sentence) for sentence in sentences]


def by_word(**more):
    frame = pd.DataFrame({"sentence_id": range(40), **more, "gold": TRUE, "pred": SAID})
    return save("a.csv", **frame.explode(["gold", "pred"]))


def conll():
    return lines("y.conll", ("".join(f"w {tag}\n" for tag in sentence) for sentence in TRUE))


TAGGED = {
    "lists in CSV": lambda: [save("a.csv", label=TRUE, pred=SAID)],
    "joined": lambda: [save("a.csv", label=joined(TRUE), pred=joined(SAID))],
    "ner_tags": lambda: [save("a.jsonl", ner_tags=TRUE, predictions=SAID)],
    "run_ner": lambda: [lines("a.txt", joined(SAID)), "--truth", conll()],
    "two bare files": lambda: [lines("a.txt", joined(SAID)), "--truth", lines("y", joined(TRUE))],
    "a word on each row": lambda: [by_word()],
    "documents": lambda: [save("a.jsonl", doc=DOCUMENTS, label=TRUE, pred=SAID), "--group", "doc"],
    "documents by word": lambda: [by_word(doc=DOCUMENTS), "--group", "doc"],
}


@pytest.mark.parametrize("kind", TAGGED)
def test_tags_are_compared_word_by_word_in_their_groups(run, kind):
    words, groups = TAGGED[kind](), 10 if "documents" in kind else 40
    spans, tags = run(*words, "--metric", "span-f1"), run(*words)
    assert spans["a"]["score"] == pytest.approx(f1_score(TRUE, SAID))
    assert tags["a"]["score"] == pytest.approx(np.mean(np.hstack(TRUE) == np.hstack(SAID)))
    assert spans["groups"] == tags["groups"] == groups


def test_lists_of_sentences_take_documents_and_any_metric_of_labels():
    spans = compare(TRUE, SAID, TRUE, DOCUMENTS, metric="span-f1")
    assert (spans.scores[0], spans.groups) == (pytest.approx(f1_score(TRUE, SAID)), 10)
    tags = compare(TRUE, SAID, TRUE)
    assert (tags.scores[0], tags.groups) == (np.mean(np.hstack(TRUE) == np.hstack(SAID)), 40)
