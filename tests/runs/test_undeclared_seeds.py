"""A seed that a study does not declare is run, marked, and kept out of its tables."""

import json
from pathlib import Path

import own_data
import pytest
from own_data import command, save, tickets

from protocol_study.own.predictor import choose_trial
from protocol_study.report.analysis import Analysis
from protocol_study.report.tables.accuracy import by_seed
from protocol_study.runs.execute.cluster import order_for
from protocol_study.runs.execute.worker import _plan
from protocol_study.runs.results import load_results
from protocol_study.runs.trial import resolve, run_trial
from protocol_study.sweep import plan_sweep

STUDY = """
seeds: [1]
defaults: {corpus: data.csv, together: false}
conditions:
  drawn: {model: tfidf-svc, redraw: true}
  more: {model: nbsvm, redraw: true, seeds: [1, 2]}
  plain: {model: tfidf-svc}
"""


@pytest.fixture
def study(tmp_path, monkeypatch):
    own_data.enter(tmp_path, monkeypatch)
    save("data.csv", tickets((20, 20)))
    Path("s.yaml").write_text(STUDY)
    return Path("s.yaml")


def test_it_is_run_marked_and_in_no_table_until_it_is_declared(study, capsys):
    run_trial(resolve(study="s.yaml", condition="drawn", seed=7))  # as papermill does
    assert command(capsys, "run", "s.yaml", "--only", "drawn", "--seeds", "1,8")[0] == 0
    state = json.loads(command(capsys, "status", "s.yaml", "--json")[1])
    assert (state["done"], state["total"], state["superseded"]) == (1, 4, [])
    assert [(t["condition"], t["seed"]) for t in state["undeclared"]] == [
        ("drawn", 7),
        ("drawn", 8),
    ]
    results = load_results("s.yaml")
    assert results.trial("drawn", 7).record["undeclared"] is True
    assert "undeclared" not in results.trial("drawn", 1).record
    assert [row["seed"] for row in by_seed(Analysis(results)).records] == [1]
    assert "Undeclared, and in no table: drawn, seed 8, with" in repr(Analysis(results))
    assert choose_trial(results).seed == 1 and choose_trial(results, "drawn", 8).seed == 8
    assert plan_sweep("s.yaml", only=["drawn"], seeds=[7, 8]).left() == []

    study.write_text(STUDY.replace("seeds: [1]\n", "seeds: [1, 7]\n"))
    results = load_results("s.yaml")
    assert [t.seed for t in results.done] == [1, 7] and [t.seed for t in results.undeclared] == [8]
    assert "Declared only after it had been run: drawn, seed 7." in Analysis(results).gaps()

    study.write_text(STUDY.replace("redraw: true}", "redraw: true, C: 3}"))
    results = load_results("s.yaml")
    assert not results.undeclared and {t.seed for t in results.superseded} == {1, 7, 8}


def test_a_seed_that_one_condition_declares_is_not_forced_on_the_others(study):
    chosen = plan_sweep("s.yaml", seeds=[2]).chosen
    assert [t.label for t in chosen] == ["plain", "more, seed 2"]
    chosen = plan_sweep("s.yaml", seeds=[3]).chosen
    assert [(t.label, t.undeclared) for t in chosen] == [
        ("plain", False),
        ("drawn, seed 3", True),
        ("more, seed 3", True),
    ]


def test_a_worker_plans_it_as_undeclared_too(study, tmp_path):
    sweep = plan_sweep("s.yaml", only=["more"], seeds=[3])
    order = order_for(sweep.chosen[0], sweep.study, sweep.machine)
    there = _plan(order, tmp_path / "worker.yaml", sweep.machine)
    assert there.undeclared and there.hash == sweep.chosen[0].hash
