"""`compare` claims no more than the evidence shows, and no less."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score

from protocol_study.significance import compare
from protocol_study.toolkit.calibration import World, count_claims
from protocol_study.toolkit.errors import InputError

CALIBRATION = Path(__file__).parents[3] / "outputs" / "measurements" / "calibration.json"
Y = np.random.default_rng(0).integers(3, size=3_000)


def runs(accuracy, seeds, seed=1):
    right = np.random.default_rng(seed).random((seeds, len(Y))) < accuracy
    return np.where(right, Y, (Y + 1) % 3)


@pytest.mark.parametrize(
    ("groups", "verdict"),
    [
        (8, "undecided"),
        (500, "undecided"),
        (700, "practically equal"),
        (3_000, "practically equal"),
    ],
)
def test_equality_needs_enough_groups(groups, verdict):
    same = runs(0.8, 1)
    result = compare(Y, same, same, np.arange(len(Y)) % groups)
    assert result.verdict == verdict
    assert ("So few groups" in result.sentence) == (verdict == "undecided")


def test_rare_groups_that_differ_do_not_pass_for_equality():
    world = World((1, 1), (0.8, 0.8), difficulty=(1, 0, 0), examples=900, group_size=30, rare=0.03)
    claims = count_claims(world, repeats=60)
    assert claims["equal"] == 0 and claims["equal_by_student"] > 0.2


@pytest.mark.parametrize(
    ("deterministic", "opening"),
    [
        ((False, False), "This run of A is better than this run of B:"),
        ((False, True), "This run of A is better than B:"),
        ((True, True), "A is better than B:"),
    ],
)
def test_one_run_speaks_for_its_method_only_if_that_is_deterministic(deterministic, opening):
    result = compare(Y, runs(0.9, 1), runs(0.8, 1, 2), deterministic=deterministic)
    assert result.sentence.startswith(opening)


def test_copies_of_one_run_are_one_run():
    result = compare(Y, np.tile(runs(0.9, 1), (4, 1)), runs(0.8, 4, 2))
    assert result.sentence.startswith("This run of A is better than B")


def test_few_seeds_do_not_rule_out_collapse_but_a_wide_lead_does():
    few = compare(Y, runs(0.8, 4, 2), runs(0.9, 4))
    assert few.verdict == "worse" and "4 runs of B cannot rule out" in few.sentence
    assert compare(Y, runs(0.9, 12), runs(0.6, 12, 2)).sentence.startswith("A is better than B:")


def test_a_lead_that_small_classes_pay_for_names_both_winners():
    y = np.repeat(["common", "rare", "rarer"], [900, 70, 30])
    lazy, careful = np.full(1_000, "common"), np.where(np.arange(1_000) < 160, "rare", y)
    result = compare(y, lazy, careful)
    assert result.verdict == "better" and "but B leads in macro-F1" in result.sentence
    expected = [f1_score(y, said, average="macro") for said in (lazy, careful)]
    assert result.to_dict()["macro_f1"] == pytest.approx(expected)
    assert "macro-F1" not in compare(y, y, careful).sentence


def test_the_stored_rates_of_claims_hold():
    rows = {row["scenario"]: row for row in json.loads(CALIBRATION.read_text("utf-8"))["claims"]}
    unequal = [row for row in rows.values() if abs(row["difference"]) > row["world"]["margin"]]
    equal = [row for row in rows.values() if abs(row["difference"]) < 1e-9]
    assert max(row["equal"] for row in unequal) <= 0.05
    assert max(row["method_ahead"] for row in equal) <= 0.05
    assert min(row["equal"] for name, row in rows.items() if name.startswith("equal")) >= 0.95
    assert rows["20 points apart, 10 seeds"]["method_ahead"] >= 0.95


def test_a_method_that_fails_whole_groups_has_not_swapped_its_classes():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(5), 100)
    y = rng.integers(2, size=500)
    good = np.where(rng.random(500) < 0.9, y, 1 - y)
    assert compare(y, good, np.where(groups < 4, 1 - y, good), groups=groups).verdict == "better"
    with pytest.raises(InputError, match="another order"):
        compare(y, good, 1 - good, groups=groups)
