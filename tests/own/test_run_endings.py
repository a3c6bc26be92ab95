"""A run that trains ends in a report, and the commands that it suggests work as printed."""

import re
import shlex
from functools import partial
from pathlib import Path

import numpy as np
import own_data
import pytest
from markdown_it import MarkdownIt
from own_data import BAYES, save, tickets
from report_stores import alter_trial

from protocol_study.own.predictor import load_model
from protocol_study.report.analysis import analyse
from protocol_study.report.build import build_report
from protocol_study.report.verdict.advice import next_steps
from protocol_study.report.verdict.conclusion import conclude
from protocol_study.runs.commands import study_command
from protocol_study.runs.manifest import write_manifest
from protocol_study.runs.settings import load_machine
from protocol_study.runs.store import Store
from protocol_study.sweep import plan_sweep
from protocol_study.toolkit.errors import InputError

BOTH = ("--model", "mine.py", "--only", "mine", "--only", "tfidf-svc", "--set", "tune_c=false")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    own_data.enter(tmp_path, monkeypatch)
    Path("mine.py").write_text(BAYES)


@pytest.fixture
def cli(capsys):
    return partial(own_data.command, capsys)


def finished(name, outputs=None):
    """All that the report on a study prints, and its page."""
    report = build_report(analyse(name, outputs))
    return repr(report), report.folder().texts["report.md"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("thin", "seeds"),
    [
        ("one group", "1"),
        ("one group", "1,2,3"),
        ("two groups", "1,2,3"),
        ("one class", "1"),
        ("one row", "1,2,3"),
        ("all right", "1,2,3"),
    ],
)
def test_a_thin_test_part_gets_its_scores(cli, thin, seeds):
    rows = tickets((40, 40), noise=0 if thin == "all right" else 0.5)
    test = {"one class": [row for row in rows[60:] if row[1] == "billing"], "one row": rows[-1:]}
    sites = {"one group": 1, "two groups": 2}.get(thin, 20)
    header = ("text", "label", "site")
    save("train.csv", [(*row, f"old {n % 9}") for n, row in enumerate(rows[:60])], header)
    held = [(*row, f"new {n % sites}") for n, row in enumerate(test.get(thin, rows[60:]))]
    save("test.csv", held, header)
    assert cli("run", "train.csv", "test.csv", "--group", "site", "--seeds", seeds, *BOTH)[0] == 0
    printed, page = finished("train")
    assert "of the test part right" in page and not re.search(r"\b(nan|inf)\b", printed + page)
    assert ("cannot be compared" in page) == (thin in ("one group", "one row"))


@pytest.mark.slow
@pytest.mark.parametrize("spared", [None, "mine", "tfidf-svc"])
def test_trials_that_diverged_or_failed_still_end_in_a_report(cli, spared):
    def diverge(arrays, record):
        arrays.clear()
        record["outcome"] = "diverged"

    assert cli("run", save("t.csv", tickets((20, 20))), "--seeds", "1", *BOTH)[0] == 0
    for trial in analyse("t").results.done:
        if trial.condition != spared:
            alter_trial(trial.folder, diverge)
    assert "Lower learning_rate" in finished("t")[1]
    for trial in analyse("t").results.done:
        if trial.condition != spared:
            trial.folder.rename(trial.hash)
    assert ("there is no verdict" in finished("t")[1]) == (spared is None)


@pytest.mark.slow
@pytest.mark.parametrize("outputs", ["outputs", "my results", "./-x", "./~", "it's `a` {{< b >}}"])
def test_the_suggested_commands_work_as_printed(cli, outputs):
    save("t.csv", tickets((20, 20)))
    save("new.csv", [("refund my invoice",)], ["text"])
    store = Path(outputs).absolute()
    assert cli("run", "t.csv", "--only", "tfidf-svc", "--outputs", store)[0] == 0
    printed, page = finished("t", store)
    (typed,) = re.findall(r"protocol-study predict .*", printed)
    inline = [each for block in MarkdownIt().parse(page) for each in block.children or ()]
    (shown,) = [each.content for each in inline if each.content.startswith("protocol-study")]
    assert shlex.split(shown) == shlex.split(typed) and "{{<" not in page
    assert ("--outputs" in typed) == (outputs != "outputs")
    status, said = cli(*shlex.split(typed)[1:])
    assert status == 0 and "billing" in said
    with pytest.raises(InputError) as refused:
        load_model("t", "cnn", outputs=store)
    typed = re.search("`protocol-study (.*)`", str(refused.value))[1]
    assert "1 of 13 trials done" in cli(*shlex.split(typed))[1]


def test_a_suggested_rerun_has_the_study_file_and_its_overrides():
    Path("my studies").mkdir()
    save("my studies/t.csv", tickets((20, 20)))
    Path("my studies/s.yaml").write_text(
        "seeds: [1]\nconditions: {a: {model: nbsvm, corpus: t.csv}}"
    )
    words = ["run", "my studies/s.yaml", "--set", "seeds=[1, 2]", "--outputs", "kept"]
    sweep = plan_sweep(words[1], load_machine(outputs="kept"), overrides=[words[3]])
    manifest = write_manifest(sweep.study, sweep.plan, store := Store(sweep.machine.outputs))
    assert shlex.split(study_command(store, manifest, "run"))[1:] == words


@pytest.mark.slow
def test_a_suggested_rerun_drops_the_override_that_would_undo_its_advice(cli):
    save("t.csv", tickets((20, 20)))
    Path("s.yaml").write_text("seeds: [1]\nconditions: {a: {model: cnn, corpus: t.csv}}")
    changes = ["vectors=learned", "dimension=4", "max_epochs=1", "length=5"]
    status, said = cli("run", "s.yaml", *(word for each in changes for word in ("--set", each)))
    steps = next_steps(analyse(*Store(Path("outputs")).studies()))
    (longer,) = [step.command for step in steps if step.text.startswith("Set a length")]
    assert status == 0 and shlex.split(longer)[4::2] == changes[:-1], said


def test_a_store_inside_the_datas_folder_is_refused_before_it_spoils_the_data(cli):
    for number, (text, label) in enumerate(tickets((20, 20))):
        Path("desk", label).mkdir(parents=True, exist_ok=True)
        Path("desk", label, f"{number}.txt").write_text(text)
    before = sorted(Path("desk").iterdir())
    status, said = cli("run", "desk", "--only", "tfidf-svc", "--outputs", "desk/results")
    assert status == 2 and "would be read as data" in said
    assert sorted(Path("desk").iterdir()) == before and not Path("desk.yaml").exists()
    assert cli("run", "desk", "--only", "tfidf-svc")[0] == 0


def test_the_diagonal_of_a_merged_confusion_matrix_holds_only_right_answers(cli):
    rows = [
        (f"topic{c if c < 19 else ''} n{c}x{n}", f"c{c:02}") for c in range(25) for n in range(10)
    ]
    assert cli("run", save("t.csv", rows), "--only", "tfidf-svc", "--set", "tune_c=false")[0] == 0
    chart = build_report(analysis := analyse("t")).charts["confusion_matrix"]
    trial, matrix = analysis.results.done[0], np.array(chart.numbers["matrices"]["tfidf-svc"])
    assert np.trace(matrix) == np.sum(trial.predictions() == trial.labels()) < matrix.sum() == 50
    assert b"(6 others, wrong)" in chart.images(["svg"])["svg"]


def test_the_verdict_claims_what_compare_does(cli):
    assert cli("run", save("t.csv", tickets(noise=0.6)), "--seeds", "1", *BOTH)[0] == 0
    result = (analysis := analyse("t")).compare("mine", "tfidf-svc")
    assert conclude(analysis)[2].replace("the baseline ", "") == result.sentence
    assert "one run of mine, not its method" in result.sentence
