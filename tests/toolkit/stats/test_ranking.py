"""`rank`: its order, its places, its error rate, and its forms."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from protocol_study.significance import compare, rank
from protocol_study.toolkit.calibration import calibrate_ranking
from protocol_study.toolkit.errors import InputError
from protocol_study.toolkit.tasks import Task, draw_task

CALIBRATION = Path(__file__).parents[3] / "outputs" / "measurements" / "calibration.json"
TASK = Task("macro-f1", (5, 5, 1, 5), (0.2, 1.5, 0.8, 1.5), 0.01, classes=4)
Y, RUNS, _ = draw_task(TASK, np.random.default_rng(1))
SYSTEMS = dict(zip(["poor", "good", "fair", "as good"], RUNS, strict=True))


def test_places_follow_from_the_pairs_and_pairs_from_compare():
    groups = np.arange(len(Y)) // 2
    ranking = rank(Y, SYSTEMS, groups, "macro-f1", deterministic=["fair"])
    places = {row.name: row.ranks for row in ranking.rows}
    assert places == {"good": (1, 2), "as good": (1, 2), "fair": (3, 3), "poor": (4, 4)}
    assert set(ranking.best) == {"good", "as good"} and "one run" not in ranking.sentence
    for pair in ranking.pairs:
        alone = compare(Y, SYSTEMS[pair.a], SYSTEMS[pair.b], groups, metric="macro-f1")
        assert (pair.difference, pair.interval, pair.p) == (
            alone.difference,
            alone.interval,
            alone.p,
        )
    assert "For fair that is about one run" in rank(Y, SYSTEMS).sentence


def test_single_runs_get_holms_p_values_and_a_binomial_interval():
    ranking = rank(Y, pd.DataFrame({name: runs[0] for name, runs in SYSTEMS.items()}))
    expected = multipletests([pair.p for pair in ranking.pairs], method="holm")[1]
    assert [pair.p_adjusted for pair in ranking.pairs] == pytest.approx(expected)
    for row in ranking.rows:
        wilson = proportion_confint(round(row.score * len(Y)), len(Y), method="wilson")
        assert row.interval == pytest.approx(wilson, abs=0.003)


def test_a_loss_is_ranked_lowest_first():
    few = {name: SYSTEMS[name][0] for name in ("poor", "good")}
    ranking = rank(Y, few, metric=lambda y, said: np.mean(y != said))
    assert [(row.name, row.ranks) for row in ranking.rows] == [("good", (1, 1)), ("poor", (2, 2))]
    assert "lower is better" in ranking.sentence


def test_names_stay_text_in_every_form():
    name = "[x](y) | <b>$\\input{z}$ 5%\n\x1b&"
    ranking = rank(Y, {"plain": RUNS[0], name: RUNS[1]})
    assert json.loads(json.dumps(ranking.to_dict(), allow_nan=False))["rows"][0]["name"] == name
    assert "\x1b" not in repr(ranking) and "<b>" not in ranking._repr_html_()
    row = ranking.to_markdown().splitlines()[2]
    assert row.replace("\\|", "").count("|") == 6 and "<b>" not in row and "[x]" not in row
    row = next(line for line in ranking.to_latex().splitlines() if "textbf" in line)
    assert row.replace("\\&", "").count("&") == 4 and "\\input" not in ranking.to_latex()
    assert "%" not in ranking.to_latex().replace("\\%", "")


@pytest.mark.parametrize(
    ("systems", "options", "message"),
    [
        ({"only": RUNS[0]}, {}, "two or more"),
        (RUNS[:2], {}, "by name"),
        ({"whole": RUNS[0], "short": RUNS[1][:, 1:]}, {}, "short has shape"),
        (SYSTEMS, {"deterministic": ["fiar"]}, "Did you mean 'fair'"),
        (SYSTEMS | {"marks": RUNS[0] == Y}, {}, "marks holds only zeros and ones"),
        ({"classes": RUNS[0], "marks": RUNS[1] == Y}, {}, "marks holds only zeros and ones"),
        (pd.DataFrame({"label": Y, "a": RUNS[0][0], "b": RUNS[1][0]}), {}, "column 'label'"),
    ],
)
def test_unusable_systems_are_refused(systems, options, message):
    with pytest.raises(InputError, match=message):
        rank(Y, systems, **options)


def stored():
    return json.loads(CALIBRATION.read_text(encoding="utf-8"))["rankings"]


def test_twenty_equal_systems_keep_the_error_rate():
    for row in stored():
        assert len(row["task"]["runs"]) == 20 and row["false_lead"] <= 0.05, row["scenario"]
    assert max(row["leads_found"] for row in stored()) > 0.25


@pytest.mark.slow
def test_the_stored_error_rate_is_what_the_code_gives():
    row = stored()[0]
    rates = calibrate_ranking(Task(**row["task"]), row["repeats"], seed=row["seed"])
    assert rates == pytest.approx({name: row[name] for name in rates}, abs=1e-6)


@pytest.mark.slow
def test_only_a_figure_needs_a_heavy_library():
    program = """
import sys
from protocol_study import compare, rank
y = [0, 1, 1, 0, 1, 0]
ranking = rank(y, {"$a$": y, "b": [0, 1, 0, 0, 1, 0]}, metric="macro-f1")
ranking.to_latex(), repr(ranking), compare(y, y, y, metric="auc").differences()
assert not {"tensorflow", "sklearn", "matplotlib", "pandas"} & sys.modules.keys()
assert [label.get_text() for label in ranking.figure().axes[0].get_yticklabels()] == ["$a$", "b"]
"""
    subprocess.run([sys.executable, "-c", program], check=True)
