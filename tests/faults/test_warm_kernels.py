"""Kernels that run many trials: what they share, what they forget, and when they are replaced."""

import os
import random
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from projects import assert_same, kernels_of, write_project

from protocol_study.runs.execute import pool
from protocol_study.runs.execute.local import LocalExecutor
from protocol_study.runs.manifest import write_manifest
from protocol_study.runs.settings import load_machine
from protocol_study.runs.store import Store
from protocol_study.sweep import plan_sweep, run_sweep

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and limits"),
]
DEFAULTS = "defaults: {corpus: texts.csv, cleaning: any-script}\n"
LINEAR = f"""seeds: [1]\n{DEFAULTS}
conditions:
  "svc-{{last_tokens}}": {{model: tfidf-svc, last_tokens: [5, 6, 7]}}
  mine: {{model: "mine.py:build"}}
"""
NET = "vectors: learned, dimension: 8, max_epochs: 2, length: 12, batch_size: 32"
MIXED = f"""seeds: [1, 2]\n{DEFAULTS}
conditions:
  "{{model}}-{{last_tokens}}": {{model: [tfidf-logreg, tfidf-svc, nbsvm, char-svc], redraw: true,
    last_tokens: [5, 6, 7, 8, 9]}}
  "cnn-{{learning_rate}}": {{model: cnn, filters: 4, trainable: true, dropout: 0.5, {NET},
    learning_rate: [0.01, 0.03, 1.0e+30]}}
  "lstm-{{masked}}-{{padding}}": {{model: lstm, units: 4, {NET},
    masked: [true, false], padding: [end, front]}}
  "snn-{{learning_rate}}": {{model: snn, class_weights: balanced, {NET},
    learning_rate: [0.001, 0.01, 0.1]}}
"""
PRETRAINED = """seeds: [1, 2]
defaults: {corpus: texts.csv, encoder: google/bert_uncased_L-2_H-128_A-2}
conditions:
  tuned: {model: transformer, max_epochs: 1}
  frozen: {model: embed-logreg}
"""
OWN = """from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

def build():
    return make_pipeline(CountVectorizer(), MultinomialNB())
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("PROTOCOL_STUDY")]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    write_project(tmp_path)
    Path("mine.py").write_text(OWN)


class Worker:
    """One worker of a sweep, which is given its trials one by one."""

    def __init__(self, study, outputs="outputs"):
        Path("s.yaml").write_text(study)
        self.sweep = plan_sweep("s.yaml", load_machine(outputs=outputs, workers=1))
        self.sweep.refresh(download=True)
        write_manifest(self.sweep.study, self.sweep.plan, Store(self.sweep.machine.outputs))
        self.trials, parameters = self.sweep.left(), {"study": self.sweep.source}
        self.executor = LocalExecutor(self.sweep.machine, Path(outputs), parameters)
        self.close = self.executor.close

    def run(self, trial):
        """The trial's problem, and the kernel that it had."""
        self.executor.start(trial)
        (kernel,) = self.executor._running.values()
        while not (ended := self.executor.ended()):
            pass
        return ended[0].problem, kernel


@pytest.mark.parametrize(
    ("study", "count", "kinds"),
    [(MIXED, 60, 2), pytest.param(PRETRAINED, 3, 1, marks=pytest.mark.torch)],
    ids=["sixty mixed", "pretrained"],
)
def test_trials_are_the_same_warm_in_two_orders_and_fresh(study, count, kinds):
    stores = {}
    for outputs in ("forward", "shuffled"):
        with closing(Worker(study, outputs)) as worker:
            if outputs == "shuffled":
                random.Random(0).shuffle(worker.trials)
            problems, kernels = zip(*map(worker.run, worker.trials), strict=True)
        assert (problems, len(set(kernels))) == (("",) * count, kinds)
        stores[outputs] = worker.sweep.results()
    fresh = plan_sweep("s.yaml", load_machine(outputs="fresh"))
    assert [attempt.problem for attempt in run_sweep(fresh, fresh_kernels=True)] == [""] * count
    expected = fresh.results().done
    assert any(trial.record["outcome"] == "diverged" for trial in expected) == (study is MIXED)
    for results in stores.values():
        for trial, twin in zip(results.done, expected, strict=True):
            assert_same(trial, twin)


def test_a_users_model_shares_no_kernel_and_fresh_kernels_share_none():
    with closing(Worker(LINEAR)) as worker:
        one, two, three, mine = sorted(worker.trials, key=lambda trial: trial.condition == "mine")
        (_, first), (problem, own), (_, second) = map(worker.run, (one, mine, two))
        assert (problem, first is second, own is first, own.alive) == ("", True, False, False)
        worker.executor.fresh_kernels = True
        problem, fresh = worker.run(three)
        assert (problem, fresh is first, fresh.alive) == ("", False, False)
    assert not first.alive and not kernels_of(psutil.Process())


@pytest.mark.parametrize("reason", ["killed", "grown", "late"])
def test_a_warm_kernel_is_replaced(reason, monkeypatch):
    with closing(Worker(LINEAR)) as worker:
        one, two, three = (trial for trial in worker.trials if trial.condition != "mine")
        _, first = worker.run(one)
        if reason == "killed":  # between two trials, which costs neither
            first.process.kill()
            first.process.wait()
        else:
            with monkeypatch.context() as patch:
                patch.setattr(pool, "MOST_GROWTH", -(1 << 40) if reason == "grown" else 1 << 40)
                patch.setattr(worker.executor, "time_limit", 0.001 if reason == "late" else None)
                problem, second = worker.run(two)
            assert (second, "passed the time limit" in problem) == (first, reason == "late")
        problem, last = worker.run(three)
        assert (problem, last is first, first.alive) == ("", False, False)


@pytest.mark.parametrize("edited", ["texts.csv", "s.yaml"])
def test_a_warm_kernel_notices_an_edit_that_keeps_the_size_and_the_date(edited):
    with closing(Worker(LINEAR)) as worker:
        one, two, _ = (trial for trial in worker.trials if trial.condition != "mine")
        worker.run(one)
        path, before = Path(edited), Path(edited).stat()
        path.write_text(path.read_text().replace("w1 ", "w2 ").replace("tfidf-svc", "nbsvm    "))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert "changed during the sweep" in worker.run(two)[0]


def test_memory_is_flat_over_many_trials():
    study = f"seeds: {list(range(40))}\n{DEFAULTS}conditions:\n  lstm: {{model: lstm, {NET}}}"
    with closing(Worker(study)) as worker:
        sizes = [worker.run(trial)[1].bytes for trial in worker.trials]
    assert len(worker.sweep.results().done) == 40
    assert max(sizes[-10:]) - max(sizes[5:15]) < 15e6  # a leak of 0.6 MB a trial would show
