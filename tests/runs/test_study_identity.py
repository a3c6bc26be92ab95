"""A study is known by its file, and not by its name alone."""

import json
import shutil
from pathlib import Path

import pytest
from own_data import save, tickets
from user_project import cli, contents, put, write_study  # noqa: F401

from protocol_study.own.draft import draft_study
from protocol_study.own.predictor import load_model
from protocol_study.runs.manifest import claim
from protocol_study.runs.results import load_results
from protocol_study.runs.settings import bundled, load_machine
from protocol_study.runs.store import Store
from protocol_study.sweep import plan_sweep
from protocol_study.toolkit.errors import InputError

# ruff: noqa: F811
LABELS = {"team/plan.yaml": ["post", "sales"], "mood/plan.yaml": ["angry", "calm"]}


@pytest.fixture
def both(cli):
    for file, labels in LABELS.items():
        assert cli("run", write_study(file, labels))[0] == 0


def classes(study, **options):
    return load_results(study, **options).trial("svc").split.classes


def test_two_files_of_one_name_keep_their_own_models_and_reports(cli, both, monkeypatch):
    save("new.csv", [("my invoice",), ("the parcel",)], ["text"])
    for (file, labels), folder in zip(LABELS.items(), ("plan", "plan.2"), strict=True):
        assert classes(file) == load_model(file).classes == labels
        assert all(label in cli("predict", file, "new.csv")[1] for label in labels)
        assert f"outputs/{folder}/report.md" in cli("report", file)[1]
        assert labels[0] in Path("outputs", folder, "report.md").read_text()
        state = json.loads(cli("status", file, "--json")[1])
        assert (state["study"], state["done"], state["superseded"]) == (folder, 1, [])

    for command in (["status"], ["report"], ["compare", "svc", "svc", "--study"]):
        status, printed = cli(*command, "plan")
        assert status == 2 and all(file in printed for file in LABELS)
    monkeypatch.chdir("mood")
    assert classes("plan", outputs="../outputs") == LABELS["mood/plan.yaml"]


def test_a_suggested_command_names_its_own_study(cli, both):
    save("new.csv", [("my invoice",)], ["text"])
    for file, labels in LABELS.items():
        suggested = cli("report", file)[1].split("protocol-study predict")[1].split("\n")[0]
        assert labels[0] in cli("predict", *suggested.split())[1]


def test_a_file_that_was_never_run_gets_no_model_of_its_namesake(cli):
    cli("run", write_study("team/plan.yaml"))
    for other in (write_study("plan.yaml", ["x", "y"]), "no/such/plan.yaml"):
        for last_run in (False, True):
            with pytest.raises(InputError, match=other) as refused:
                load_model(other, last_run=last_run)
            assert "Did you mean" not in str(refused.value)


def test_a_report_of_trials_that_another_study_ran_claims_a_folder(cli):
    cli("run", write_study("team/plan.yaml"))
    for number, copy in enumerate(("first", "second"), 2):
        shutil.copytree("team", copy)
        assert f"outputs/plan.{number}/report.md" in cli("report", f"{copy}/plan.yaml")[1]
    assert load_results("plan.2").study.path == Path("first/plan.yaml").resolve()


@pytest.mark.slow
@pytest.mark.parametrize("moved", ["project", "store", "file"])
def test_what_is_moved_keeps_its_results(cli, both, monkeypatch, moved):
    file, flags = "mood/plan.yaml", []
    if moved == "project":
        monkeypatch.chdir(Path.cwd().rename(Path.cwd().with_name("elsewhere")))
    elif moved == "store":
        flags = ["--outputs", shutil.move("outputs", "../archive")]
    else:
        file = str(Path("mood").rename("feeling") / "plan.yaml")
    status, printed = cli("run", file, *flags)
    assert status == 0 and "plan.2: 0 of 1 trials to run" in printed


def test_a_manifest_that_names_no_file_goes_to_the_study_with_its_data(cli):
    cli("run", write_study("team/plan.yaml"))
    manifest = Path("outputs/plan/manifest.json")
    put(manifest, json.dumps(json.loads(manifest.read_text()) | {"source": None}))
    assert "plan.2: 1 of 1" in cli("run", write_study("mood/plan.yaml", ["x", "y"]))[1]
    assert "plan: 0 of 1" in cli("run", "team/plan.yaml")[1]


def test_a_users_file_does_not_take_a_published_studys_folder(cli):
    Path("outputs/imdb").mkdir(parents=True)
    shutil.copy(bundled("outputs/imdb/manifest.json"), "outputs/imdb")
    before = contents("outputs/imdb")
    assert cli("run", write_study("imdb.yaml"))[0] == 0
    assert contents("outputs/imdb") == before
    assert classes("imdb.yaml") == ["billing", "delivery"]
    assert cli("report", "imdb")[0] == cli("run", "imdb", "--dry-run")[0] == 2


def test_runs_that_start_together_get_a_study_file_and_a_folder_each(cli):
    save("desk.csv", tickets())
    drafts = [draft_study(["desk.csv"], load_machine(), seeds=[seed]) for seed in (1, 2, 1)]
    written = [draft.write() for draft in drafts]
    assert [draft.study.name for draft in written] == ["desk", "desk-2", "desk"]
    assert all(draft.path.read_text() == draft.text for draft in written)

    sweeps = [plan_sweep(write_study(file, labels)) for file, labels in LABELS.items()]
    store = Store(load_machine().outputs)
    assert [claim(each.study, each.plan, store).name for each in sweeps] == ["plan", "plan.2"]


@pytest.mark.parametrize("mine", ["quick/good.txt", "quick", "quick.yml"])
def test_something_named_like_a_bundled_study_is_not_passed_over(cli, mine):
    put(mine)
    status, printed = cli("run", "quick", "--dry-run")
    assert status == 2 and f"./{Path(mine).parts[0]} " in printed and "quick.yaml" in printed


def test_status_names_a_manifest_that_was_cut_short(cli):
    cli("run", write_study("team/plan.yaml"))
    manifest = Path("outputs/plan/manifest.json")
    manifest.write_bytes(manifest.read_bytes()[:90])
    status, printed = cli("status", "plan")
    assert status == 2 and "manifest.json is damaged" in printed
    assert "plan: 0 of 1" in cli("run", "team/plan.yaml")[1]
