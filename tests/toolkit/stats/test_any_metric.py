"""`compare` by any metric: outside answers, what it reads, what it refuses, and its calibration."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import stats

from protocol_study.significance import compare, compare_unpaired, plan
from protocol_study.toolkit.calibration import calibrate_metric
from protocol_study.toolkit.errors import InputError
from protocol_study.toolkit.stats.measures.counts import macro_f1
from protocol_study.toolkit.stats.metrics import METRICS
from protocol_study.toolkit.tasks import FUNCTIONS, Task, draw_task, true_score

CALIBRATION = Path(__file__).parents[3] / "outputs" / "measurements" / "calibration.json"


def draw(metric, runs=(3, 3), seed=0, **task):
    y, (a, b), groups = draw_task(Task(metric, runs, **task), np.random.default_rng(seed))
    return y, a, b, groups


def width(result):
    return result.interval[1] - result.interval[0]


Y, A, B, _ = draw("macro-f1", classes=3, examples=300)
BINARY, SCORES, RIVALS, _ = draw("auc", examples=300)
WORDS = np.array(["ham", "spam"])[BINARY]


def test_macro_f1_names_the_winner_that_accuracy_hides():
    y = np.repeat(["common", "rare", "rarer"], [900, 70, 30])
    lazy, careful = np.full(1_000, "common"), np.where(np.arange(1_000) < 160, "rare", y)
    result = compare(y, lazy, careful, metric="macro-f1")
    assert (compare(y, lazy, careful).verdict, result.verdict) == ("better", "worse")
    assert any("A leads in accuracy" in note for note in result.notes)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["metric"] == "macro-f1"


def test_one_stray_answer_does_not_hand_macro_f1_to_the_other_side():
    y = np.repeat(["no", "yes"], [300, 100])
    a, b = np.where(np.arange(400) < 1, "unsure", y), np.where(np.arange(400) < 30, "yes", y)
    result = compare(y, a, b)
    assert result.verdict == "better" and "macro-F1" not in result.sentence
    assert result.to_dict()["macro_f1"] == [macro_f1(y, a), macro_f1(y, b)]
    assert compare(y, a, b, metric="macro-f1").verdict == "undecided"


def test_the_variance_of_an_area_is_delongs():
    y, (a,), (b,), _ = draw("auc", (1, 1), examples=1_500, skills=(0.6, 0.5))
    gain = 1.0 * (a[y == 1, None] > a[y == 0]) - (b[y == 1, None] > b[y == 0])
    delong = sum(part.var(ddof=1) / len(part) for part in (gain.mean(0), gain.mean(1)))
    result = compare(y, a, b, metric="auc")
    assert result.difference == pytest.approx(gain.mean())
    assert result.standard_error == pytest.approx(delong**0.5, rel=0.01)


def test_a_mean_gives_the_paired_t_interval_whatever_its_scale():
    rng = np.random.default_rng(0)
    b = rng.normal(500, 100, 400)
    a = b + rng.normal(0.5, 1, 400)
    result, expected = compare(None, a, b, metric="mean"), stats.ttest_rel(a, b)
    assert result.interval == pytest.approx(tuple(expected.confidence_interval()), abs=0.003)
    assert compare(None, a, b, margin=10, metric="mean").verdict == "practically equal"
    welch = stats.ttest_ind(a[:150], b[150:], equal_var=False).confidence_interval()
    apart = compare_unpaired(None, a[:150], None, b[150:], metric="mean")
    assert apart.interval == pytest.approx(tuple(welch), abs=0.5)


def test_the_mean_of_marks_is_accuracy():
    groups = np.arange(300) // 3
    marked = compare(None, A == Y, B == Y, groups, metric="mean")
    assert marked.interval == pytest.approx(compare(Y, A, B, groups).interval)


def test_a_function_agrees_with_the_closed_form_and_is_seeded():
    groups = np.arange(300) // 2
    exact, first, again, other = (
        compare(Y, A[0], B[0], groups, seed=seed, metric=metric)
        for metric, seed in [("macro-f1", 0), (macro_f1, 0), (macro_f1, 0), (macro_f1, 1)]
    )
    assert first.scores == pytest.approx(exact.scores)
    assert width(first) == pytest.approx(width(exact), rel=0.2)
    assert first.interval == again.interval != other.interval


def test_of_two_losses_the_lower_is_better():
    rng = np.random.default_rng(0)
    y = rng.normal(size=200)
    near, far = y + rng.normal(0, 0.1, 200), y + rng.normal(0, 0.5, 200)
    result = compare(y, near, far, metric=lambda y, said: np.mean((y - said) ** 2))
    assert result.difference < 0 and result.verdict == "better"
    assert "lower is better" in result.sentence


@pytest.mark.parametrize("metric", ["macro-f1", "balanced-accuracy", "mcc", "auc", "mean"])
def test_copies_of_runs_or_of_examples_add_no_evidence(metric):
    y, a, b, _ = draw(metric, examples=400, classes=3)
    y = None if metric == "mean" else y
    once = compare(y, a, b, metric=metric)
    assert compare(y, [*a, *a], b, metric=metric).interval == pytest.approx(once.interval)
    twice = None if y is None else y.repeat(2), a.repeat(2, axis=1), b.repeat(2, axis=1)
    grouped = compare(*twice, np.arange(800) // 2, metric=metric)
    assert width(grouped) == pytest.approx(width(once), rel=0.1)
    assert compare(y, b, a, metric=metric).interval[0] == pytest.approx(-once.interval[1])


@pytest.mark.parametrize("metric", ["f1", "mcc", "auc"])
def test_a_class_of_three_gives_no_verdict_and_says_why(metric):
    y = np.repeat([0, 1], [300, 3])
    result = compare(y, y, np.zeros(303), metric=metric)
    assert (result.verdict, result.p) == ("undecided", 1)
    assert "fewer than 5 test examples" in result.sentence


def test_a_long_tail_widens_the_interval_and_says_why():
    y, a, b, _ = draw("macro-f1", classes=77, examples=300, imbalance=100)
    result = compare(y, a, b, metric="macro-f1", marks=False)
    assert result.scarce == np.mean(np.unique(y, return_counts=True)[1] == 1)
    assert result.noise.slack > 0.1 and "probably missing" in result.sentence


def test_agreeing_on_a_small_class_is_not_equality():
    y = np.repeat([0, 1], [5_000, 5])
    assert compare(y, y, y).verdict == "practically equal"
    assert compare(y, y, y, metric="macro-f1").verdict == "undecided"


class Column:
    """Like a column of a Hugging Face dataset: no array, and no list."""

    def __init__(self, values):
        self.values = values.tolist()

    def __iter__(self):
        return iter(self.values)


@pytest.mark.parametrize(
    "held",
    [
        lambda runs: pd.DataFrame(runs.T),
        lambda runs: pd.DataFrame(runs),
        lambda runs: pd.DataFrame(runs.T).astype("category"),
        lambda runs: pa.table({f"seed {k}": run for k, run in enumerate(runs)}),
        lambda runs: dict(enumerate(runs)),
        lambda runs: [pd.Series(run) for run in runs],
    ],
)
def test_tables_and_columns_are_read_as_arrays_are(held):
    expected = compare(Y, A, B, metric="mcc")
    assert compare(Column(Y), held(A), held(B), metric="mcc") == expected


def test_scores_by_class_are_read_in_every_shape():
    p = 1 / (1 + np.exp(-SCORES[0]))
    forms = [
        np.c_[1 - p, p],
        np.c_[RIVALS[1], RIVALS[1] + SCORES[0]],
        pd.DataFrame({"spam": p, "ham": 1 - p}),
        pd.DataFrame({"p0": 1 - p, "p1": p}),
        pd.Series(list(np.c_[1 - p, p])),
        p[:, None],
    ]
    expected = compare(BINARY, p, RIVALS, metric="auc").interval
    for form in forms:
        assert compare(WORDS, form, RIVALS, metric="auc").interval == pytest.approx(expected)


def test_sentences_may_be_lists():
    y, a, b, groups = draw("span-f1", examples=100, group_size=4)

    def nested(tags):
        return [tags[groups == group].tolist() for group in range(25)]

    result = compare(nested(y), [*map(nested, a)], pd.Series(nested(b[0])), metric="span-f1")
    assert result == compare(y, a, b[0], groups, metric="span-f1")


TAGS = ["O", "B-X", "O", "O"]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((Y, A, B), {"metric": "f1-macro"}, "Did you mean 'macro-f1'"),
        ((Y, A, B), {"metric": "f1"}, "positive="),
        ((Y, A, B), {"metric": "f1", "positive": 7}, "No test example"),
        ((Y, A, B), {"positive": 1}, "no positive class"),
        ((Y, A, B), {"metric": "mean"}, "holds predictions"),
        ((None, A, B), {}, "metric='mean'"),
        ((Y, A == Y, B == Y), {"metric": "macro-f1"}, "marks"),
        ((Y, A == Y, B == Y), {"metric": "macro-f1", "marks": True}, "do not say"),
        ((BINARY, SCORES, RIVALS), {"metric": "f1"}, "scores or probabilities"),
        ((WORDS, -SCORES, -RIVALS), {"metric": "auc"}, "not to be for the class 'spam'"),
        ((BINARY, SCORES, -RIVALS), {"metric": "auc"}, "scores of B"),
        ((BINARY, [-SCORES[0], SCORES[0]], RIVALS), {"metric": "auc"}, "not scores for one"),
        ((Y, SCORES, RIVALS), {"metric": "auc"}, "a score for each class"),
        ((Y * 0, SCORES, RIVALS), {"metric": "auc"}, "of one class"),
        ((TAGS, TAGS, TAGS), {"metric": "span-f1"}, "sentences"),
        ((TAGS, TAGS, ["O", "X", "O", "O"], [0, 0, 1, 1]), {"metric": "span-f1"}, "B: Span F1"),
        ((Y, A, B), {"metric": lambda y: 0}, "y_true, y_pred"),
        ((Y, A, B), {"metric": lambda y, said: np.nan}, "gave nan"),
        ((Y, pd.DataFrame({"id": range(300), "said": A[0]}), B), {}, "column 'id'"),
        ((Y, pd.DataFrame({"answer": Y, "said": A[0]}), B), {}, "column 'answer'"),
        ((pd.Series(Y), pd.Series(A[0])[::-1], B), {}, "another order"),
    ],
)
def test_what_could_give_a_wrong_verdict_is_refused(arguments, options, message):
    with pytest.raises(InputError, match=message):
        compare(*arguments, **options)


def test_a_shuffled_index_is_fine_if_the_rows_are_in_step():
    y = pd.Series(Y, index=np.random.default_rng(0).permutation(300))
    assert compare(y, pd.Series(A[0]), B) == compare(Y, A[0], B)


def test_differences_find_the_class_that_was_broken():
    y, a, _, _ = draw("macro-f1", classes=12, examples=900, skills=(1.5, 1.5))
    b = draw("macro-f1", classes=12, examples=900, skills=(1.5, 1.5))[2]
    b[:, y == 4] = 5
    found = compare(y, a, b, metric="macro-f1").differences(limit=5)
    assert [gap.label for gap in found.classes if gap.p_adjusted < 0.05] == [4, 5]
    one = compare(y, a, b, metric="f1", positive=5)
    assert found.classes[1].scores == pytest.approx(one.scores)
    gain = (a == y).mean(0) - (b == y).mean(0)
    assert (found.gained, found.lost) == ((gain > 0).sum(), (gain < 0).sum())
    assert [gain[each.index] for each in found.gains] == [1] * 5


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_says_where_methods_differ(metric):
    y, a, b, groups = draw(metric, examples=120, classes=3, group_size=2)
    result = compare(y, a, b, groups, **Task(metric, (), classes=3).options)
    found = result.differences(limit=2)
    assert all(each.scores[0] > each.scores[1] for each in found.gains) and len(found.losses) == 2
    if metric in ("macro-f1", "balanced-accuracy", "auc"):
        assert np.mean([gap.difference for gap in found.classes]) == pytest.approx(
            result.difference
        )
    json.dumps(found.to_dict(), allow_nan=False)


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["macro-f1", "auc"])
def test_a_plan_for_another_metric_has_its_power(metric):
    task = Task(metric, (5, 5), (1.1, 0.85), 0.04, imbalance=5)
    options, rng = task.options | {"marks": False}, np.random.default_rng(0)
    y, (a, b), _ = draw_task(replace(task, runs=(40, 40), examples=8_000), rng)
    gap = true_score(task, 0) - true_score(task, 1)
    examples = plan(gap, pilot=compare(y, a, b, **options)).examples_needed[5]
    drawn = (draw_task(replace(task, examples=examples), rng) for _ in range(300))
    assert 0.7 < np.mean([compare(y, *runs, **options).p < 0.05 for y, runs, _ in drawn]) < 0.9


def stored():
    return json.loads(CALIBRATION.read_text(encoding="utf-8"))["metrics"]


def test_every_metric_covers_from_three_seeds_up():
    rows = stored()
    for seeds in (3, 5, 10):
        tried = {row["metric"] for row in rows if row["seeds"] == seeds}
        assert tried == {*METRICS, *FUNCTIONS} - {"accuracy"}
    for row in rows:
        assert min(row["coverage"], row["score_coverage"]) >= 0.93, row
        assert row["widened"] > 0.9 or row["width"] < 3 * row["oracle_width"], row


@pytest.mark.slow
def test_the_stored_coverage_is_what_the_code_gives():
    row = next(row for row in stored() if row["scenario"] == "a class of five")
    measured = calibrate_metric(Task(**row["task"]), row["repeats"], seed=row["seed"])
    assert measured == pytest.approx({name: row[name] for name in measured}, abs=1e-6)
