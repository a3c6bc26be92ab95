"""Both pretrained models in a user's study, and on machines that lack something."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from own_data import save, tickets
from user_project import cli as cli
from user_project import put

from protocol_study.own.estimate import built_in_cost
from protocol_study.own.predictor import load_model
from protocol_study.runs.inputs import Inputs
from protocol_study.runs.results import load_results
from protocol_study.runs.settings import bundled, load_machine
from protocol_study.sweep import plan_sweep
from protocol_study.toolkit.errors import InputError
from protocol_study.training.pretrained import sources

TINY = "google/bert_uncased_L-2_H-128_A-2"
STUDY = """
seeds: [1, 2]
defaults: {corpus: data.csv}
conditions:
  frozen: {model: embed-logreg, encoder: %s, tune_c: true}
  tuned: {model: transformer, encoder: %s, max_epochs: 3, learning_rate: 0.001, max_tokens: 10}
  svc: {model: tfidf-svc}
"""


def hashes(**settings):
    conditions = {"a": {"model": "transformer", "corpus": "sst2", **settings}}
    put("mine.yaml", json.dumps({"seeds": [1], "conditions": conditions}))
    return [trial.hash for trial in plan_sweep("mine.yaml").plan]


def test_a_trial_is_named_by_its_commit_or_by_its_folders_contents(cli):
    assert hashes(revision="a" * 40) != hashes(revision="b" * 40)
    put("one/config.json", "{}")
    put("elsewhere/two/config.json", "{}")
    before = hashes(encoder="one")
    assert hashes(encoder="elsewhere/two") == before
    put("one/1_Pooling/config.json", "{}")
    assert hashes(encoder="one") != before
    with pytest.raises(InputError, match="revision"):
        hashes(revision="main")


def test_a_name_keeps_the_commit_that_its_study_ran_with(cli, monkeypatch):
    monkeypatch.setattr("protocol_study.runs.spec.encoders.fetched_revision", lambda name: "b" * 40)
    assert hashes() == hashes(revision="b" * 40)
    for study, commit in {"another": "c" * 40, "mine": "a" * 40}.items():
        shutil.copytree(bundled("outputs/tagging"), f"outputs/{study}", ignore=_but_manifest)
        manifest = json.loads(Path(f"outputs/{study}/manifest.json").read_text())
        ran = {"model": "transformer", "corpus": "sst2", "revision": commit}
        manifest |= {"conditions": {"a": ran}, "comparisons": {}, "trials": []}
        put(f"outputs/{study}/manifest.json", json.dumps(manifest))
        assert hashes() == hashes(revision=commit)


def _but_manifest(folder, names):
    return set(names) - {"manifest.json"}


def test_without_the_extra_one_message_comes_before_any_training(cli, monkeypatch):
    monkeypatch.setattr(sources, "has_extra", lambda: False)
    save("data.csv", tickets((20, 20)))
    put("mine.yaml", STUDY % (TINY, TINY))
    status, printed = cli("run", "mine.yaml")
    assert status == 2 and printed.count("make setup-torch") == 1
    assert not Path("outputs").exists()
    assert cli("run", "mine.yaml", "--only", "svc")[0] == 0


def test_another_script_gets_a_multilingual_encoder_and_no_cleaning(cli):
    save("data.csv", [(f"заказ {n} {word}", word) for n in range(9) for word in ("рад", "зол")])
    put("mine.yaml", "seeds: [1]\nconditions: {a: {model: embed-logreg, corpus: data.csv}}")
    settings = plan_sweep("mine.yaml").plan[0].settings
    assert (settings.encoder, settings.cleaning) == (sources.MULTILINGUAL, "none")


def test_the_time_estimate_follows_the_encoders_size(cli):
    def epoch(layers, width):
        put("mine/config.json", json.dumps({"num_hidden_layers": layers, "hidden_size": width}))
        sweep = plan_sweep("mine.yaml")
        return built_in_cost(Inputs(sweep.plan[0].settings, sweep.machine.folders))[1]

    save("data.csv", tickets((20, 20)))
    entry = "{model: transformer, corpus: data.csv, encoder: mine}"
    put("mine.yaml", f"seeds: [1]\nconditions: {{a: {entry}}}")
    assert epoch(12, 768) == pytest.approx(216 * epoch(2, 128))


def command(folder, *arguments, without=(), **variables):
    """A command's status and output, in a process that cannot import the modules `without`."""
    start = f"import sys; sys.modules.update(dict.fromkeys({without!r}))\n"
    start += "from protocol_study.cli.main import main; main()"
    ours = {key: v for key, v in os.environ.items() if not key.startswith("PROTOCOL_STUDY_")}
    ours |= {"PROTOCOL_STUDY_QUARTO": "none", "PROTOCOL_STUDY_WORKERS": "1", **variables}
    words = [sys.executable, "-c", start, *arguments]
    ended = subprocess.run(words, cwd=folder, env=ours, capture_output=True, text=True)
    return ended.returncode, ended.stdout + ended.stderr


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    """A project whose study has run but for one seed. One encoder is a folder."""
    folder = tmp_path_factory.mktemp("project")
    shutil.copytree(sources.Source.current(TINY, load_machine().folders).fetch(), folder / "tiny")
    save(folder / "data.csv", tickets((50, 50, 50), noise=0))
    put(folder / "mine.yaml", STUDY % ("tiny", TINY))
    put(folder / "guard/tensorflow.py", "raise SystemExit('TensorFlow was imported')")
    path = os.pathsep.join(filter(None, [str(folder / "guard"), os.environ.get("PYTHONPATH")]))
    status, printed = command(folder, "run", "mine.yaml", "--seeds", "1", PYTHONPATH=path)
    assert status == 0, printed
    return folder


@pytest.fixture
def project(ran, cli):
    shutil.copytree(ran, Path.cwd(), dirs_exist_ok=True)
    return Path.cwd()


@pytest.mark.torch
@pytest.mark.parametrize("name", ["frozen", "tuned"])
def test_a_kept_model_repeats_its_trials_scores(name, project):
    trial = load_results("mine.yaml").trials(name)[0]
    texts = Inputs(trial.settings, load_machine().folders).raw_texts()["test"]
    np.testing.assert_allclose(
        load_model("mine.yaml", name).scores(texts), trial.scores(), atol=1e-6
    )
    assert np.mean(trial.scores().argmax(1) == trial.labels()) > 0.5
    assert trial.record["settings"]["revision"] and "torch" in trial.record["versions"]


@pytest.mark.torch
def test_results_open_with_no_network_no_model_and_no_pytorch(project, tmp_path):
    shutil.rmtree("tiny")
    without = ("torch", "transformers", "huggingface_hub")
    bare = {"without": without, "HF_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    status, printed = command(project, "report", "mine.yaml", **bare)
    assert status == 0 and "3 of 4 trials done" in printed, printed
    assert command(project, "compare", "--study", "mine.yaml", "frozen", "svc", **bare)[0] == 0
    status, printed = command(
        project, "predict", "mine.yaml", "data.csv", "--condition", "tuned", **bare
    )
    assert status == 2 and "make setup-torch" in printed and "damaged" not in printed


@pytest.mark.torch
def test_an_encoder_that_cannot_be_had_or_opened_stops_the_run_at_once(project):
    Path("tiny/model.safetensors").unlink()
    put("mine.yaml", STUDY % ("tiny", "tinny"))
    status, printed = command(project, "run", "mine.yaml", HF_HUB_OFFLINE="1")
    assert status == 2 and "condition 'tuned': The encoder 'tinny' is no folder" in printed
    status, printed = command(project, "run", "mine.yaml", "--only", "frozen")
    assert status == 2 and "condition 'frozen': The encoder 'tiny' cannot be used" in printed
    assert "FAILED" not in printed and "Traceback" not in printed


@pytest.mark.torch
def test_a_dask_worker_gives_the_scores_of_a_local_run(project):
    distributed = pytest.importorskip("distributed", reason="needs the extra `dask`")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=1, **options) as cluster:
        far = ["--scheduler", cluster.scheduler_address, "--outputs", "far", "--seeds", "1"]
        status, printed = command(
            project, "run", "mine.yaml", "--only", "tuned", "--only", "frozen", *far
        )
    assert status == 0, printed
    for name in ("frozen", "tuned"):
        here, there = (load_results("mine.yaml", store).trials(name)[0] for store in (None, "far"))
        assert here.hash == there.hash and np.array_equal(here.scores(), there.scores())
        assert here.record["settings"] == there.record["settings"]
