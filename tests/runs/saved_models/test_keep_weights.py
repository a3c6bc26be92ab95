"""`--keep-weights` keeps every kind of model, and gives one to a trial stored without it."""

import shlex
from pathlib import Path

import own_data
import pytest
from own_data import command, save

from protocol_study.own.predictor import load_model
from protocol_study.runs.execute.messages import unwrap, wrap
from protocol_study.runs.results import load_results
from protocol_study.runs.store import DamagedError, Store, keeps_model
from protocol_study.sweep import plan_sweep, run_sweep

STUDY = """seeds: [4]
defaults: {corpus: movie-reviews, sample: 120}
conditions:
  logistic: {model: tfidf-logreg}
  bayes: {model: nbsvm}
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    own_data.enter(tmp_path, monkeypatch)
    Path("cinema.yaml").write_text(STUDY)
    save("new.csv", [("a dull plot",)], ["text"])


def evidence(trial):
    return [(trial.folder / name).read_bytes() for name in ("trial.json", "scores.npz")]


@pytest.mark.slow
def test_linear_models_are_kept_on_a_public_corpus(capsys):
    assert command(capsys, "run", "cinema.yaml", "--keep-weights")[0] == 0
    for condition in ("logistic", "bayes"):
        model = load_model("cinema", condition)
        assert model.predict(["a dull plot"])[0] in model.classes
    assert "would run 0" in command(capsys, "run", "cinema.yaml", "--keep-weights", "--dry-run")[1]


@pytest.mark.slow
def test_the_command_that_predict_advises_adds_the_model_and_changes_no_evidence(capsys):
    command(capsys, "run", "cinema.yaml")
    before = evidence(load_results("cinema").trial("bayes"))
    asked = ["predict", "cinema", "new.csv", "--condition", "bayes"]
    status, said = command(capsys, *asked)
    assert status == 2
    assert command(capsys, *shlex.split(said.partition("protocol-study ")[2]))[0] == 0
    status, said = command(capsys, *asked)
    assert status == 0 and "trained again" not in said
    assert evidence(load_results("cinema").trial("bayes")) == before
    assert plan_sweep("cinema.yaml").left() == []


@pytest.mark.slow
def test_a_sweep_trains_again_only_what_lacks_its_model(capsys):
    command(capsys, "run", "cinema.yaml", "--only", "logistic")
    command(capsys, "run", "cinema.yaml", "--only", "bayes", "--keep-weights")
    [attempt] = run_sweep(plan_sweep("cinema.yaml"), keep_weights=True)
    assert (attempt.trial.condition, attempt.problem) == ("logistic", "")
    assert keeps_model(load_results("cinema").trial("logistic").folder)
    assert run_sweep(plan_sweep("cinema.yaml"), keep_weights=True) == []


@pytest.mark.slow
def test_a_workers_model_joins_the_stored_trial_unless_it_changed_on_the_way(capsys):
    command(capsys, "run", "cinema.yaml", "--only", "logistic", "--keep-weights")
    trial = load_results("cinema").trial("logistic")
    entry = Store(Path("outputs")).trial("movie-reviews", trial.hash)
    parcel = wrap(entry)
    (entry.folder / "model.npz").unlink()
    with pytest.raises(DamagedError):
        unwrap(parcel | {"model.npz": parcel["model.npz"][::-1]}, entry)
    unwrap(parcel, entry)
    assert entry.state() == "done" and len(load_model("cinema").predict(["dull"])) == 1
