"""`compare` tells a file's columns by what they hold: each answer is right, or refused."""

import json

import numpy as np
import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

from protocol_study.cli.compare import compare as command
from protocol_study.data.formats.table import Table
from protocol_study.data.user.labelled import label_tables
from protocol_study.significance import compare, compare_unpaired, mcnemar
from protocol_study.toolkit.errors import InputError

app = typer.Typer()
app.command()(command)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(a, b, *flags):
    for name, columns in (("a.csv", a), ("b.csv", b)):
        pd.DataFrame(columns).to_csv(name, index=False)
    ran = CliRunner().invoke(app, ["a.csv", "b.csv", "--json", *flags], catch_exceptions=False)
    return json.loads(ran.stdout)


def scored(report):
    return [(report[side]["runs"], pytest.approx(report[side]["accuracy"])) for side in "ab"]


def truth_of(*methods):
    return [(1, method.right.mean()) for method in methods]


class Method:
    """One run on the labels `y`, right about `skill` of the time."""

    def __init__(self, y, skill, seed):
        self.y, self.rng, self.size, self.classes = (
            y,
            np.random.default_rng(seed),
            len(y),
            y.max() + 1,
        )
        self.right = self.rng.permutation(len(y)) < skill * len(y)
        self.said = np.where(
            self.right, y, (y + self.rng.integers(1, self.classes, len(y))) % self.classes
        )


def methods(classes, size=240, seed=0, shares=None):
    y = np.random.default_rng(seed).choice(classes, size, p=shares)
    return Method(y, 0.88, seed + 100), Method(y, 0.72, seed + 200)


STRAYS = {
    "marks": lambda m: m.right.astype(int),
    "marks as booleans": lambda m: m.right,
    "marks of errors": lambda m: (~m.right).astype(int),
    "marks as words": lambda m: np.where(m.right, "yes", "no"),
    "confidence": lambda m: m.rng.uniform(0.5, 1, m.size).round(3),
    "low confidence": lambda m: m.rng.uniform(0.2, 1, m.size).round(3),
    "entropy": lambda m: m.rng.uniform(0, 0.69, m.size).round(3),
    "folds in turn": lambda m: np.arange(m.size) % m.classes,
    "folds in blocks": lambda m: np.arange(m.size) * m.classes // m.size,
    "folds of its own": lambda m: m.rng.integers(m.classes, size=m.size),
    "constant": lambda m: np.ones(m.size, int),
    "truth": lambda m: m.y,
    "truth in another code": lambda m: (m.y + 1) % m.classes,
    "an annotator": lambda m: Method(m.y, 0.86, 7).said,
}


@pytest.mark.slow
@pytest.mark.parametrize("stray", STRAYS)
@pytest.mark.parametrize(("classes", "size"), [(2, 40), (2, 400), (4, 120)])
@pytest.mark.parametrize(("name", "other"), [("prediction", "zeta"), ("svar", "kolonn")])
def test_a_stray_column_is_never_a_seed(stray, classes, size, name, other):
    pair = methods(classes, size)
    a, b = ({other: STRAYS[stray](m), "label": m.y, name: m.said} for m in pair)
    try:
        report = run(a, b)
    except InputError as refusal:
        assert "--" in str(refusal)
        report = run(a, b, "--predictions", name)
    assert scored(report) == truth_of(*pair)


@pytest.mark.parametrize("stray", ["marks", "marks as booleans", "confidence", "truth"])
@pytest.mark.parametrize("classes", [2, 5])
def test_a_column_that_the_data_explain_needs_no_flag(stray, classes):
    pair = methods(classes)
    report = run(*({"label": m.y, "y_pred": m.said, "extra": STRAYS[stray](m)} for m in pair))
    assert scored(report) == truth_of(*pair)
    assert any("'extra' left out: it" in note for note in report["notes"])


@pytest.mark.parametrize(
    "names",
    [("s1", "s2", "s3"), ("run a", "run b", "run c"), ("v2_seed1", "v2 Seed 2", "v2_seed_3")],
)
@pytest.mark.parametrize("classes", [2, 6])
def test_seeds_need_no_flag(names, classes):
    _, rival = methods(classes)
    seeds = {name: Method(rival.y, 0.85, seed).said for seed, name in enumerate(names)}
    report = run({"label": rival.y} | seeds, {"label": rival.y, "guess": rival.said})
    assert scored(report) == [(3, 0.85), *truth_of(rival)]


@pytest.mark.parametrize(
    "names",
    [
        ("pred", "baseline_pred"),
        ("svm", "forest"),
        ("pred_a", "pred_b"),
        ("model_1", "model_2"),
        ("pred_v1", "pred_v2"),
        ("epoch3_seed1", "epoch4_seed1"),
        ("cnn_seed1", "rnn_seed1"),
    ],
)
def test_two_similar_methods_are_not_two_seeds(names):
    good, rival = methods(3)
    a = {"label": good.y, names[0]: good.said, names[1]: Method(good.y, 0.86, 1).said}
    b = {"label": good.y, names[0]: rival.said}
    with pytest.raises(InputError, match="--predictions"):
        run(a, b)
    assert scored(run(a, b, "--predictions", names[0])) == truth_of(good, rival)
    assert run(a, b, "--predictions", "*")["a"]["runs"] == 2


def skewed_marks(large):
    """Labels of which 85% are `large`, and where two models are right: the first more often."""
    y = np.repeat([large, 1 - large], [850, 150])
    return y, *(np.r_[np.arange(850) >= 20, np.arange(150) < found] for found in (90, 40))


@pytest.mark.parametrize("large", [0, 1])
def test_marks_that_follow_skewed_labels_are_not_taken_for_predictions(large):
    y, *right = skewed_marks(large)
    files = [{"label": y, "outcome": 1 * (each == large)} for each in right]
    with pytest.raises(InputError, match="--marks"):
        run(*files)
    said = [np.where(each, y, 1 - y) for each in right]
    for name, flags in (("pred", []), ("outcome", ["--no-marks"])):
        report = run(*({"label": y, name: each} for each in said), *flags)
        assert report["verdict"] == "better" and "could be marks" not in report["sentence"]


def test_the_sentence_states_its_reading_where_nothing_settles_it():
    y, a, b = skewed_marks(1)
    assert "could be marks" in compare(y, a, b).sentence
    assert "could be marks" in run(*({"label": y, "seed_1": 1 * m} for m in (a, b)))["sentence"]
    assert compare(y, a, b, marks=True).verdict == "better"
    assert "could be marks" not in compare(y, a, b, marks=False).sentence
    first, second = methods(2)
    assert "could be marks" not in compare(first.y, first.said, second.said).sentence


def test_a_seed_that_failed_to_train_still_counts():
    good, rival = methods(2)
    seeds = {"run_1": good.said, "run_2": np.ones(good.size, int)}
    report = run({"label": good.y} | seeds, {"label": good.y, "guess": rival.said})
    assert scored(report)[0] == (2, (good.right.mean() + good.y.mean()) / 2)


def test_predictions_may_be_called_label():
    pair = methods(3)
    a, b = ({"target": m.y, "Label": m.said} for m in pair)
    assert scored(run(a, b)) == truth_of(*pair)
    a, b = ({"species": m.y, "Label": m.said} for m in pair)
    with pytest.raises(InputError, match=r"'species' is the same in both.*--label"):
        run(a, b)
    assert scored(run(a, b, "--label", "species")) == truth_of(*pair)
    a, b = ({"label": m.y, "Label": m.said} for m in pair)
    assert scored(run(a, b)) == truth_of(*pair)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kind", [int, bool, float])
def test_marks_alone_are_refused_until_they_are_named(classes, kind):
    pair = methods(classes)
    a, b = ({"label": m.y, "outcome": m.right.astype(kind)} for m in pair)
    with pytest.raises(InputError, match="--marks"):
        run(a, b)
    assert scored(run(a, b, "--marks")) == truth_of(*pair)


@pytest.mark.parametrize("classes", [2, 3, 10])
@pytest.mark.parametrize("kind", [int, bool])
def test_arrays_of_marks_are_refused_until_they_are_named(classes, kind):
    first, second = methods(classes)
    y, a, b = first.y, first.right.astype(kind), second.right.astype(kind)
    for function in (mcnemar, compare, lambda y, a, b, **k: compare_unpaired(y, a, y, b, **k)):
        with pytest.raises(InputError, match="marks=True"):
            function(y, a, b)
        assert function(y, a, b, marks=True).difference == pytest.approx(a.mean() - b.mean())


@pytest.mark.parametrize("names", ["xXyY", "жЖдД", ("us", "US", "it", "IT"), ("m", "M", "kg", "s")])
def test_classes_that_differ_in_case_stay_apart(names):
    good, _ = methods(4)
    y, said = np.array([*names])[good.y], np.array([*names])[good.said]
    report = run({"label": y, "guess": said}, {"label": y, "guess": np.char.lower(y)})
    assert scored(report) == [*truth_of(good), (1, np.mean(y == np.char.lower(y)))]


@pytest.mark.parametrize("names", [("spam", "ham"), ("a", "b", "c", "d")])
def test_answers_in_capitals_are_the_same_classes(names):
    pair, words = methods(len(names)), np.array(names)
    files = ({"label": words[m.y], "guess": np.char.upper(words[m.said])} for m in pair)
    assert scored(run(*files)) == truth_of(*pair)


@pytest.mark.parametrize("name", ["idx", "sample"])
def test_examples_that_were_scored_twice_are_refused(name):
    rows = np.r_[0:240, 0:8]
    files = ({name: rows, "label": m.y[rows], "guess": m.said[rows]} for m in methods(3))
    with pytest.raises(InputError, match="one row for each example"):
        run(*files)


def test_seeds_stacked_as_rows_are_never_more_examples():
    seeds, pair = np.repeat([0, 1, 2], 240), methods(3)
    files = [{"lot": seeds, "label": np.tile(m.y, 3), "guess": np.tile(m.said, 3)} for m in pair]
    with pytest.raises(InputError, match=r"--predictions|--seed"):
        run(*files)
    with pytest.raises(InputError, match="--seed"):
        run(*files, "--predictions", "guess")
    report = run(*files, "--seed", "lot")
    assert (report["a"]["runs"], report["a"]["examples"]) == (3, 240)


def test_letters_whose_case_no_method_predicts_are_refused():
    first, second = methods(2)
    letters = np.array(["M", "F"])
    typed = np.where(np.arange(240) % 3, letters[first.y], np.char.lower(letters[first.y]))
    with pytest.raises(InputError, match="If they are one class"):
        run(*({"label": typed, "guess": letters[m.said]} for m in (first, second)))


def test_labelled_texts_keep_an_alphabets_cases_apart():
    def labels_of(labels):
        cells = {"text": [f"stroke number {row}" for row in range(len(labels))], "label": labels}
        table = Table("pen.csv", "delimited", cells, range(2, len(labels) + 2))
        return label_tables([table], {})[0].labels

    alphabet = [*"абвгдежзиклмАБВГДЕЖ"] * 3
    assert labels_of(alphabet) == alphabet
    assert labels_of([*"pn"] * 20 + ["P"]) == [*"pn"] * 20 + ["p"]
    with pytest.raises(InputError, match="If they are one class"):
        labels_of([*"qQrR"] * 10)


NAMES = np.array(["no", "yes", "unsure"])
MISREAD = {
    "only the truth again": (lambda m: {"label": m.y, "wanted": m.y}, "repeats the true"),
    "the truth in a series": (lambda m: {"label": m.y, "s1": m.y, "s2": m.said}, "repeats the"),
    "marks in the labels' words": (
        lambda m: {"label": NAMES[m.y], "passed": np.where(m.right, "yes", "no")},
        "--marks",
    ),
    "a column for each class": (
        lambda m: {"label": m.y, **{f"is_{c}": 1 * (m.said == c) for c in range(m.classes)}},
        "classes, not seeds|never agree",
    ),
    "the seeds' vote": (
        lambda m: (
            {"label": m.y, "s1": m.said, "s2": Method(m.y, m.right.mean(), 5).said}
            | {"vote": Method(m.y, m.right.mean() + 0.02, 6).said}
        ),
        "do not look like runs",
    ),
    "training rows": (
        lambda m: {"label": m.y, "guess": m.said, "split": np.resize(["train", "test"], m.size)},
        "training rows",
    ),
}


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kind", MISREAD)
def test_what_would_pass_for_a_methods_test_runs_is_refused(kind, classes):
    columns, message = MISREAD[kind]
    with pytest.raises(InputError, match=message):
        run(*map(columns, methods(classes)))


def test_marks_may_be_words_and_so_may_predictions():
    pair = methods(2)
    marked = [MISREAD["marks in the labels' words"][0](m) for m in pair]
    assert scored(run(*marked, "--marks")) == truth_of(*pair)
    plain = [{"label": NAMES[m.y], "said": NAMES[m.said], "split": "test"} for m in pair]
    assert scored(run(*plain)) == truth_of(*pair)


@pytest.mark.parametrize("mark", [-1, -100])
def test_examples_without_a_label_are_not_scored_as_mistakes(mark):
    a, b = methods(3)
    y = np.where(np.arange(a.size) % 4, a.y, mark)
    for test in (compare, mcnemar):
        with pytest.raises(InputError, match=f"60 of 240 examples have the label {mark},"):
            test(y, a.said, b.said)
    with pytest.raises(InputError, match="60 of 240 examples"):
        run({"label": y, "guess": a.said}, {"label": y, "guess": b.said})
    assert compare(a.y - 1, a.said - 1, b.said - 1).accuracies[0] == a.right.mean()


def test_many_classes_counted_from_another_start_are_refused():
    a, b = methods(40)
    said = np.where(a.said == 7, 8, a.said)  # one class is never predicted
    with pytest.raises(InputError, match="numbers its classes from 0"):
        compare(a.y + 1, said, b.said + 1)
    with pytest.raises(InputError, match="numbers its classes from 0"):
        run({"label": a.y + 1, "guess": said}, {"label": a.y + 1, "guess": b.said + 1})


def test_one_of_many_classes_under_another_name_is_refused():
    a, b = methods(15)
    names, other = (np.array([first, *"bcdefghijklmnop"]) for first in ("card", "cards"))
    files = [{"label": names[a.y], "guess": said} for said in (other[a.said], names[b.said])]
    with pytest.raises(InputError, match="never predicts 'card', and mostly says 'cards'"):
        run(*files)
    assert run(*files, "--no-marks")["a"]["accuracy"] == np.mean(a.right & (a.y > 0))


@pytest.mark.parametrize("order", ["bac", "bca", "abdce", "ba"])
def test_predictions_whose_classes_traded_names_are_refused(order):
    a, b = methods(len(order))
    names, other = np.array(sorted(order)), np.array([*order])
    files = [{"label": names[a.y], "guess": said} for said in (other[a.said], names[b.said])]
    with pytest.raises(InputError, match="classes in another order"):
        run(*files)
    with pytest.raises(InputError, match="classes in another order"):
        compare(names[a.y], other[a.said], names[b.said])
    assert run(*files, "--no-marks")["verdict"] == "worse"


def test_a_model_at_chance_has_traded_no_names():
    random = np.random.default_rng(0)
    for _ in range(200):
        y, a, b = np.array(["no", "yes"])[random.integers(2, size=(3, 40))]
        assert compare(y, a, b).examples == (40, 40)
