"""Every metric's value equals scikit-learn's or seqeval's, and its jackknife is exact."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from seqeval import metrics as seqeval
from sklearn import metrics as sklearn

from protocol_study.significance import compare
from protocol_study.toolkit.stats.measures.counts import Run
from protocol_study.toolkit.stats.metrics import METRICS
from protocol_study.toolkit.tasks import Task, draw_task, true_score

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
quick = settings(max_examples=25, deadline=None, derandomize=True, database=None)
NAMES = [np.arange(5), np.array([-7, 0, 3, 900, 10**12]), np.array(["b", "a", "é", "A", "10"])]
TAGS = ["O", "O", *(f"{letter}-{kind}" for letter in "BIES" for kind in ("X", "Y-Z")), "B", "I"]
OUTSIDE = {
    "accuracy": sklearn.accuracy_score,
    "macro-f1": lambda y, said: sklearn.f1_score(y, said, average="macro"),
    "balanced-accuracy": sklearn.balanced_accuracy_score,
    "mcc": sklearn.matthews_corrcoef,
}


def columns(*cells):
    return st.lists(st.tuples(*cells), min_size=4, max_size=30).map(
        lambda rows: [np.array(column) for column in zip(*rows, strict=True)]
    )


@quick
@given(columns(st.integers(0, 3), st.integers(0, 4)), st.sampled_from(range(len(NAMES))))
def test_metrics_of_labels_equal_scikit_learns(drawn, spelling):
    y, said = (NAMES[spelling][column] for column in drawn)
    for name, outside in OUTSIDE.items():
        assert METRICS[name].score(y, said) == pytest.approx(outside(*drawn), abs=1e-12), name
    expected = sklearn.f1_score(y == y[0], said == y[0])
    assert METRICS["f1"].score(y, said, positive=y[0].item()) == pytest.approx(expected)


@quick
@given(columns(st.integers(0, 2), *[st.integers(1, 4)] * 3))
def test_areas_equal_scikit_learns_with_ties(drawn):
    y, scores = drawn[0], np.transpose(drawn[1:])
    assume(len(set(y)) == 3)
    shares, score = scores / scores.sum(axis=1, keepdims=True), METRICS["auc"].score
    assert score(y, shares) == pytest.approx(sklearn.roc_auc_score(y, shares, multi_class="ovr"))
    expected = sklearn.roc_auc_score(y == 2, scores[:, 2])
    assert score(y, scores[:, 2], positive=2) == score(y == 2, scores[:, 2])
    assert score(y, scores, positive=2) == pytest.approx(expected)
    logits = sklearn.roc_auc_score(y == 2, scores[:, 1] - scores[:, 0])
    assert score(y == 2, scores[:, :2]) == pytest.approx(logits)


@settings(quick, max_examples=80)
@given(columns(st.sampled_from(TAGS), st.sampled_from(TAGS), st.booleans(), st.integers(0, 3)))
def test_span_f1_equals_seqevals(drawn):
    y, said, ends = drawn[0], np.where(drawn[2], drawn[0], drawn[1]), drawn[3] == 0
    cuts = np.flatnonzero(ends)
    sentences = ([part.tolist() for part in np.split(tags, cuts)] for tags in (y, said))
    expected = seqeval.f1_score(*sentences, zero_division=0)
    assert METRICS["span-f1"].score(y, said, np.cumsum(ends)) == pytest.approx(expected)


@quick
@given(columns(st.integers(0, 3), st.integers(0, 4), st.integers(0, 4)))
def test_leaving_a_group_out_equals_scoring_the_rest(drawn):
    y, said, group = drawn
    assume(len(set(group)) > 1)
    for metric in (each for each in METRICS.values() if each.takes != "tags"):
        measured = metric.measure(Run(y, said, group, 5, y[0]))
        for left in range(5):
            kept = group != left
            rest = metric.measure(Run(y[kept], said[kept], group[kept], 5, y[0])).value
            assert np.isnan(rest) or measured.value - measured.drops[left] == pytest.approx(rest)


@pytest.mark.parametrize("name", OUTSIDE)
def test_a_comparison_holds_the_mean_over_seeds(name):
    rng = np.random.default_rng(0)
    y = rng.choice(["x", "y", "z"], 200, p=[0.8, 0.15, 0.05])
    a, b = np.where(rng.random((2, 2, 200)) < 0.7, y, rng.choice(["x", "y", "z"], (2, 2, 200)))
    result = compare(y, a, b, metric=name)
    expected = [np.mean([OUTSIDE[name](y, run) for run in side]) for side in (a, b)]
    assert result.scores == pytest.approx(expected)
    assert result.accuracies == pytest.approx([np.mean(a == y), np.mean(b == y)])


def test_simulated_scores_by_class_have_the_area_that_calibration_expects():
    task = Task("auc", (1,), skills=(0.7,), examples=20_000, classes=5)
    y, [runs], _ = draw_task(task, np.random.default_rng(0))
    assert METRICS["auc"].score(y, runs[0]) == pytest.approx(true_score(task, 0), abs=0.008)
