"""The runner end to end: real commands, real kernels and a real store, on a tiny study."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest

from protocol_study.cli.main import main
from protocol_study.runs.results import load_results
from protocol_study.runs.settings import bundled, default_workers, load_machine
from protocol_study.sweep import plan_sweep, run_sweep
from protocol_study.toolkit.errors import InputError

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("sweep")]  # one worker runs the study
STUDY = """
seeds: [13, 29]
defaults: {corpus: movie-reviews, sample: 300, vectors: learned, dimension: 8, max_epochs: 2}
conditions:
  linear: {model: tfidf-logreg}
  cnn: {model: cnn, length: 20, filters: 4, fixed_epoch: 1}
"""


def command(folder, *arguments, program="protocol-study"):
    """Run an installed command in `folder`, which is then the project."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PROTOCOL_STUDY")}
    environment |= {"PROTOCOL_STUDY_CACHE": str(load_machine().cache)}
    environment |= {"JUPYTER_PREFER_ENV_PATH": "1"}
    return subprocess.run(
        [Path(sys.executable).with_name(program), *map(str, arguments)],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=600,
    )


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    """A project in an awkwardly named folder, and the output of its first run."""
    folder = tmp_path_factory.mktemp("études {braces} and spaces")
    (folder / "tiny.yaml").write_text(STUDY)
    run = command(folder, "run", "tiny.yaml", "--workers", 2, "--keep-weights")
    assert run.returncode == 0, run.stdout + run.stderr
    return folder, run


@pytest.fixture
def project(swept, tmp_path, monkeypatch):
    """A copy of that project to change, as the current folder."""
    monkeypatch.setenv("PROTOCOL_STUDY_CACHE", str(load_machine().cache))
    monkeypatch.delenv("PROTOCOL_STUDY_OUTPUTS", raising=False)
    monkeypatch.chdir(shutil.copytree(swept[0], tmp_path / "copy"))
    return Path.cwd()


@pytest.fixture
def cli(capsys):
    """Run the command in this process; returns its exit status, output and errors."""

    def cli(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(list(arguments))
        return ended.value.code, *capsys.readouterr()

    return cli


def stored(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("outputs/trials/*/*/*.*")}


def test_a_run_stores_every_trial_and_says_where_the_report_is(swept):
    folder, run = swept
    results = load_results("tiny", folder / "outputs")
    assert [(t.condition, t.seed) for t in results.done] == [
        ("linear", None),
        ("cnn", 13),
        ("cnn", 29),
    ]
    assert "[3/3]" in run.stdout
    assert "report.md" in run.stdout
    assert run.stderr == ""
    assert "[3/3]" in next(folder.glob("outputs/tiny/logs/*.log")).read_text()
    assert (folder / "outputs/tiny/tables/by_condition.csv").is_file()
    trial = results.trial("cnn", 29)
    assert trial.record["seed"] == 29
    assert len(trial.record["history"]["val_loss"]) == 2
    assert trial.scores(reading="fixed").shape == trial.labels().shape == (60,)
    assert (trial.folder / "model.keras").is_file()


def test_the_store_holds_no_path_and_no_text(swept):
    outputs = swept[0] / "outputs"
    for path in [*outputs.glob("trials/**/*.json"), outputs / "tiny/manifest.json"]:
        assert str(swept[0].parent) not in path.read_text()
    split = load_results("tiny", outputs).done[0].split
    assert {name.partition("_")[2] for name in split.arrays} == {"ids", "labels"}
    assert all(identifier.isdigit() for identifier in split.ids())


def test_each_executed_notebook_is_kept_with_its_learning_curve(swept):
    notebooks = sorted(swept[0].glob("outputs/tiny/notebooks/*.ipynb"))
    pictures = [
        sum("image/png" in output.get("data", {}) for c in cells for output in c.get("outputs", []))
        for cells in (nbformat.read(path, 4).cells for path in notebooks)
    ]
    assert pictures == [1, 1, 0]


def test_seeds_differ_and_plain_papermill_repeats_one_exactly(project):
    asked = {"study": "tiny.yaml", "condition": "cnn", "seed": 29, "outputs": "again"}
    parameters = [word for name, value in asked.items() for word in ("-p", name, value)]
    run = command(
        project, bundled("nbs/trial.ipynb"), "out.ipynb", *parameters, program="papermill"
    )
    assert run.returncode == 0, run.stderr
    first, (again,) = load_results("tiny"), load_results("tiny", "again").done
    np.testing.assert_array_equal(again.scores(), first.trial("cnn", 29).scores())
    assert np.abs(again.scores() - first.trial("cnn", 13).scores()).max() > 1e-3


def test_papermill_refuses_a_misspelt_parameter(project):
    notebook = bundled("nbs/trial.ipynb")
    run = command(project, notebook, "out.ipynb", "-p", "sed", 29, program="papermill")
    assert run.returncode != 0
    assert "Did you mean 'seed'" in run.stderr
    assert not (project / "outputs/quick").exists()


def test_a_second_run_trains_nothing(project, cli):
    before = stored(project)
    status, printed, _ = cli("run", "tiny.yaml")
    assert (status, stored(project)) == (0, before)
    assert "0 of 3 trials to run" in printed


def test_status_and_dry_run_say_what_is_left_and_write_nothing(project, cli):
    (project / "tiny.yaml").write_text(STUDY.replace("[13, 29]", "[13, 29, 47]"))
    manifest = (project / "outputs/tiny/manifest.json").read_bytes()
    state = json.loads(cli("status", "tiny.yaml", "--json")[1])
    assert (state["done"], state["total"]) == (3, 4)
    assert state["conditions"]["cnn"]["missing_seeds"] == [47]
    assert cli("run", "tiny.yaml", "--dry-run")[1].endswith("run 1 of them.\n  cnn, seed 47\n")
    assert (project / "outputs/tiny/manifest.json").read_bytes() == manifest


def test_status_needs_only_the_store(project, cli):
    (project / "tiny.yaml").unlink()
    _, printed, errors = cli("status", "tiny", "--json")
    assert (json.loads(printed)["done"], errors) == (3, "")


def test_changed_settings_supersede_trials_and_keep_them(project, cli):
    before = stored(project)
    (project / "tiny.yaml").write_text(STUDY.replace("filters: 4", "filters: 5"))
    assert run_sweep(plan_sweep("tiny.yaml", only=["linear"])) == []
    state = json.loads(cli("status", "tiny.yaml", "--json")[1])
    assert (state["done"], [trial["seed"] for trial in state["superseded"]]) == (1, [13, 29])
    assert stored(project) == before
    (project / "tiny.yaml").write_text(STUDY)
    state = json.loads(cli("status", "tiny.yaml", "--json")[1])
    assert (state["done"], state["superseded"]) == (3, [])


def test_an_override_gets_a_manifest_of_its_own(project):
    manifest = (project / "outputs/tiny/manifest.json").read_bytes()
    assert run_sweep(plan_sweep("tiny.yaml", only=["linear"], overrides=["max_epochs=1"])) == []
    assert (project / "outputs/tiny/manifest.json").read_bytes() == manifest
    variant = load_results("tiny+max_epochs=1")
    assert (len(variant.done), len(variant.missing)) == (1, 2)


def test_a_damaged_trial_is_named_and_run_again(project, cli):
    trial = load_results("tiny").trial("linear")
    expected, path = trial.scores(), trial.folder / "scores.npz"
    path.write_bytes(path.read_bytes()[:-9])
    assert f"linear ({trial.hash}): scores.npz" in cli("status", "tiny.yaml")[1]
    assert [attempt.problem for attempt in run_sweep(plan_sweep("tiny.yaml"))] == [""]
    np.testing.assert_array_equal(load_results("tiny").trial("linear").scores(), expected)
    assert len(list(project.glob("outputs/.work/damaged-*/scores.npz"))) == 1


def test_a_failed_trial_is_reported_with_its_notebook_and_stops_no_other(project, cli):
    # No word is in two texts, which TF-IDF needs and NBSVM does not.
    rows = [f"word{number},{'ab'[number % 2]}\n" for number in range(40)]
    (project / "mine.csv").write_text("text,label\n" + "".join(rows))
    (project / "mine.yaml").write_text(
        "seeds: [1]\ndefaults: {corpus: mine.csv, cleaning: any-script}\n"
        "conditions:\n  '{model}': {model: [tfidf-svc, nbsvm]}\n"
    )
    status, printed, errors = cli("run", "mine.yaml", "--workers", "1")
    assert status == 1
    assert "tfidf-svc: FAILED: tfidf-svc found no word" in printed
    assert str(next(project.glob("outputs/mine/notebooks/tfidf-svc*.ipynb"))) in errors
    assert [trial.condition for trial in load_results("mine").done] == ["nbsvm"]


def test_a_gate_that_fails_stops_the_run_and_says_what_differs(project, cli):
    (project / "gated.yaml").write_text(STUDY + "gate: {test: {neg: 1, pos: 59}}")
    status, _, errors = cli("run", "gated.yaml", "--outputs", "new")
    assert status == 2
    assert "gate expects {'neg': 1, 'pos': 59}" in errors
    assert not (project / "new/trials").exists()


def test_a_copied_split_stops_the_run(project):
    rows = [f"text {n},{'ab'[n % 2]},{part}\n" for part in ("train", "test") for n in range(30)]
    (project / "mine.csv").write_text("text,label,split\n" + "".join(rows))
    (project / "mine.yaml").write_text(
        "seeds: [1]\ndefaults: {corpus: mine.csv, split: official, cleaning: any-script}\n"
        "conditions: {linear: {model: nbsvm}}"
    )
    with pytest.raises(InputError, match="mine.csv has a copied split"):
        run_sweep(plan_sweep("mine.yaml"))


@pytest.mark.parametrize(
    ("parts", "share"),
    [(("train", "validation", "test"), ""), (("train", "test"), "validation_share: 0")],
)
def test_one_official_split_is_not_counted_as_several(tmp_path, parts, share):
    rows = [f"{part} {n},{'ab'[n % 2]},{part}\n" for part in parts for n in range(30)]
    (tmp_path / "mine.csv").write_text("text,label,split\n" + "".join(rows))
    (tmp_path / "mine.yaml").write_text(
        "seeds: [1, 2]\ndefaults: {corpus: mine.csv, split: official, redraw: true}\n"
        f"conditions: {{linear: {{model: nbsvm, {share}}}}}"
    )
    machine = load_machine(outputs=tmp_path / "outputs")
    with pytest.raises(InputError, match="'linear'.*nothing for a seed to draw"):
        run_sweep(plan_sweep(str(tmp_path / "mine.yaml"), machine))


def test_a_splits_deleted_audit_and_statistics_are_made_again_without_training(tmp_path):
    rows = [f"{('good', 'bad')[n % 2]} film {n},{'ab'[n % 2]}\n" for n in range(40)]
    (tmp_path / "mine.csv").write_text("text,label\n" + "".join(rows))
    (tmp_path / "mine.yaml").write_text(
        "seeds: [1]\nconditions: {linear: {model: nbsvm, corpus: mine.csv, cleaning: any-script}}"
    )
    sweep = plan_sweep(str(tmp_path / "mine.yaml"), load_machine(outputs=tmp_path / "outputs"))
    run_sweep(sweep)
    for name in ("audit.json", "tokens-any-script.json"):
        path = sweep.results().trial("linear").split.folder / name
        before = path.read_bytes()
        path.unlink()
        assert run_sweep(sweep) == []
        assert path.read_bytes() == before


def test_commands_that_do_not_train_never_import_tensorflow():
    modules = "protocol_study.cli.main, protocol_study.sweep, protocol_study.significance"
    check = f"import sys, {modules}; sys.exit('tensorflow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_help_imports_no_numerical_library():
    program = Path(sys.executable).with_name("protocol-study")
    run = subprocess.run(
        [sys.executable, "-X", "importtime", program, "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in imported and "Usage" in run.stdout
    assert not imported & {"numpy", "pandas", "pydantic", "papermill"}


@pytest.mark.parametrize(("cores", "gibibytes", "workers"), [(8, 64, 8), (8, 7, 3), (8, 1, 1)])
def test_the_default_workers_fit_the_memory(monkeypatch, cores, gibibytes, workers):
    monkeypatch.setattr("joblib.cpu_count", lambda: cores)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=gibibytes << 30))
    assert default_workers(threads=1) == workers


def test_an_outputs_folder_below_a_file_is_refused(project, cli):
    status, _, errors = cli("run", "tiny.yaml", "--outputs", "tiny.yaml/results")
    assert status == 2
    assert f"--outputs names the file {project / 'tiny.yaml'}" in errors
