"""The report on a user's data, and its kept models, from real trials of linear models."""

import csv
import io
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import own_data
import pytest
from markdown_it import MarkdownIt
from own_data import BAYES, command, save, tickets
from report_stores import alter_trial
from sklearn import metrics

from protocol_study.cli.main import main
from protocol_study.own.predictor import Predictor, choose_trial, load_model
from protocol_study.report.analysis import analyse
from protocol_study.report.build import build_report
from protocol_study.report.chance import chance_limit
from protocol_study.report.render.quarto import find_quarto, render_html
from protocol_study.report.verdict.conclusion import conclude
from protocol_study.report.verdict.contenders import shortfall
from protocol_study.toolkit.display import markdown_text
from protocol_study.toolkit.errors import InputError

LABELS = ("=1+1", "$x$ <b>y</b> | `z`", "{{< env HOME >}}")
FILE = "[t](u) <i>$a$ {{< meta b >}}.csv"
ROWS = tickets((200, 70, 30), LABELS, noise=0.45)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    with pytest.MonkeyPatch.context() as patch:
        own_data.enter(folder, patch)
        Path("mine.py").write_text(BAYES)
        save(FILE, [*ROWS, ("not labelled", "")])
        only = ["--only", "tfidf-logreg", "--only", "mine", "--metric", "accuracy"]
        with pytest.raises(SystemExit, match="0"):
            main(["run", FILE, "--model", "mine.py", "--seeds", "1,2,3", *only])
    return folder


@pytest.fixture
def name(trained, tmp_path, monkeypatch):
    """The study's name, in a copy of its folder."""
    own_data.enter(shutil.copytree(trained, tmp_path / "copy"), monkeypatch)
    return next(Path().glob("*.yaml")).stem


def rows_of(report, table, condition):
    return [row for row in report.tables[table].records if row["condition"] == condition]


def test_the_numbers_are_scikit_learns(name):
    report = build_report(analysis := analyse(name))
    y, answers = (
        analysis.trials["mine"][0].labels(),
        [t.predictions() for t in analysis.trials["mine"]],
    )
    assert len({tuple(each) for each in answers}) > 1, "the seed must reach the pipeline"
    f1 = np.mean([metrics.f1_score(y, each, average="macro") for each in answers])
    assert rows_of(report, "scores", "mine")[0]["macro_f1_mean"] == pytest.approx(f1)

    pooled = np.tile(y, 3), np.concatenate(answers)
    found = [
        [r[key] for r in rows_of(report, "per_class", "mine")]
        for key in ("precision", "recall", "f1")
    ]
    assert np.allclose(found, metrics.precision_recall_fscore_support(*pooled)[:3])
    matrix, classes = metrics.confusion_matrix(*pooled) / 3, sorted(LABELS)
    cells = {(r["label"], r["answer"]): r["examples"] for r in rows_of(report, "confusion", "mine")}
    assert np.allclose([[cells.get((a, b), 0) for b in classes] for a in classes], matrix)
    drawn = [classes.index(label) for label in LABELS]  # the commonest first
    assert np.allclose(
        report.charts["confusion_matrix"].numbers["matrices"]["mine"], matrix[drawn][:, drawn]
    )


def test_chance_and_the_majority_come_from_the_data_and_three_classes_have_no_threshold(name):
    report = build_report(analysis := analyse(name))
    majority = report.tables["scores"].records[0]
    assert majority["accuracy_mean"] == pytest.approx(40 / 60)
    assert majority["macro_f1_mean"] == pytest.approx(0.8 / 3)
    limit = float(re.search(r"[\d.]+", analysis.manifest.bands["data"])[0])
    assert limit == chance_limit(np.repeat([0, 1, 2], [40, 14, 6]))
    assert "threshold_transfer" not in report.tables
    assert "The classes are unbalanced" in conclude(analysis)[1]
    assert conclude(analysis)[0].startswith("The split is sound")


@pytest.mark.parametrize("sizes", [(200, 200), (210, 190), (300, 100), (100, 100, 100, 100)])
def test_guessing_seldom_leaves_the_chance_band_and_sometimes_nears_its_top(sizes):
    draw, y = np.random.default_rng(0), np.repeat(range(len(sizes)), sizes)
    reached = []
    for first in (1 / len(sizes), 0.6, 0.8, 0.95, 0.99, 1):
        odds = [first, *[(1 - first) / (len(sizes) - 1)] * (len(sizes) - 1)]
        right = draw.binomial(sizes, odds, (20_000, len(sizes))).sum(axis=1)
        reached.append(np.quantile(right / len(y), 0.975))
    assert max(reached) == pytest.approx(chance_limit(y), abs=0.004)


def test_a_network_that_kept_one_answer_for_everything_is_undertrained(name):
    trial = spoil(name, {"loss": [1.0, 0.5], "val_loss": [1.0, 1.1]}, 1).trials["mine"][0]
    assert shortfall(trial) == ""
    trial.arrays["validation"][:] = [1, 0, 0]
    assert "one answer" in shortfall(trial)


def spoil(name, history, best_epoch):
    """Make `mine` wrong on every test row, with these curves."""

    def change(arrays, record):
        arrays["test"] = np.eye(3, dtype=np.float32)[(trial.labels() + 1) % 3]
        record |= {
            "history": history,
            "best_epoch": best_epoch,
            "stopped_epoch": len(history["loss"]),
        }

    for trial in analyse(name).trials["mine"]:
        alter_trial(trial.folder, change)
    return analyse(name)


@pytest.mark.parametrize(
    ("loss", "best_epoch", "reason"),
    [
        ([1.0, 0.8, 0.6], 3, "ran out of epochs while still improving"),
        ([1.0, 0.99, 0.99], 1, "never started to learn"),
        ([1.0, 0.5, 0.2], 2, ""),
    ],
)
def test_an_undertrained_model_is_called_that_and_not_beaten(name, loss, best_epoch, reason):
    analysis = spoil(name, {"loss": loss, "val_loss": loss}, best_epoch)
    assert shortfall(analysis.trials["mine"][0]) == reason
    report = build_report(analysis)
    (row,) = [r for r in report.tables["comparisons"].records if r["verdict"]]
    assert row["verdict"] == ("A is undertrained" if reason else "worse")
    page = report.folder().texts["report.md"]
    assert ("undertrained, not beaten" in page, "worse" in page) == (bool(reason), not reason)


def test_the_best_model_is_chosen_without_the_test_part(name):
    before = choose_trial(analyse(name).results, "mine").hash, conclude(analyse(name))[1].split()[0]
    analysis = spoil(name, {"loss": [], "val_loss": []}, None)
    assert (choose_trial(analysis.results, "mine").hash, conclude(analysis)[1].split()[0]) == before


def test_labels_and_file_names_stay_text_in_the_page_the_figure_and_the_spreadsheets(name):
    report = build_report(analyse(name))
    texts = report.folder().texts
    html = MarkdownIt("commonmark").enable("table").render(texts["report.md"])
    assert not re.search(r"<[bi]>|href=\"u\"|<code>z", html) and "{{<" not in texts["report.md"]
    assert all(markdown_text(text) in texts["report.md"] for text in (*LABELS, FILE))
    assert "line 302" in texts["report.md"]
    svg = ElementTree.fromstring(report.charts["confusion_matrix"].images(["svg"])["svg"])
    assert set(LABELS) <= set(svg.itertext())
    for file in (file for file in texts if file.endswith(".csv")):
        assert not any(
            cell.startswith("=") for row in csv.reader(io.StringIO(texts[file])) for cell in row
        )


@pytest.mark.slow
def test_quarto_renders_one_file_in_which_text_stays_text(name, monkeypatch):
    monkeypatch.delenv("PROTOCOL_STUDY_QUARTO")
    if not find_quarto():
        pytest.skip("needs Quarto: run `make site`")
    report = build_report(analyse(name))
    report.write()
    assert render_html(report.page) == ""
    html = report.page.with_suffix(".html").read_text("utf-8")
    body = html[html.index("<body") :]
    for text in (*LABELS, FILE):
        assert text.replace("<", "&lt;").replace(">", "&gt;") in body
    assert not re.search(
        r"<b>y|<i>\$|<math|href=\"u\"|<(img|script|link)[^>]* (src|href)=\"(?!data:)", html
    )


def test_a_quarto_that_fails_leaves_the_markdown_and_says_why(name, monkeypatch):
    Path("report.md").write_text("# Results\n")
    monkeypatch.setenv("PROTOCOL_STUDY_QUARTO", str(Path("absent").absolute()))
    assert render_html(Path("report.md")).startswith("Quarto could not be run")


def test_kept_models_repeat_their_stored_scores_without_the_users_files(name):
    Path("mine.py").unlink()
    for trial in analyse(name).results.done:
        texts = [ROWS[int(row)][0] for row in trial.split.ids()]
        kept = Predictor(shutil.copytree(trial.folder, trial.hash))
        assert np.allclose(kept.scores(texts), trial.scores(), atol=1e-6)
    model = load_model(name, "tfidf-logreg")
    assert (
        model.predict(["parcel courier tracking", ""])[0] == LABELS[1] and model.predict([]) == []
    )
    with pytest.raises(InputError, match="list of strings"):
        model.predict("one text")


def test_predict_writes_csv_that_no_spreadsheet_runs_and_overwrites_nothing(name, capsys):
    save("new.csv", [("=refund invoice payment",), ("",), ("parcel courier tracking",)], ["text"])
    arguments = ("predict", name, "new.csv", "--condition", "tfidf-logreg", "--out", "out.csv")
    assert command(capsys, *arguments)[0] == 0
    rows = list(csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [row[:3] for row in rows] == [
        ["line", "text", "prediction"],
        ["2", "'=refund invoice payment", "'=1+1"],
        ["3", "", ""],
        ["4", "parcel courier tracking", LABELS[1]],
    ]
    assert command(capsys, *arguments) == (
        2,
        "Error: out.csv already exists. Remove it, or give --out another name.\n",
    )
    assert (
        "no stored trial of 'cnn'"
        in command(capsys, "predict", name, "new.csv", "--condition", "cnn")[1]
    )


def test_predict_reads_the_column_that_the_study_was_given(tmp_path, monkeypatch, capsys):
    own_data.enter(tmp_path, monkeypatch)
    save("t.csv", [(text, "see above", y) for text, y in tickets()], ("subject", "body", "label"))
    assert command(capsys, "run", "t.csv", "--text", "subject", "--only", "tfidf-svc")[0] == 0
    save("both.csv", [("parcel courier", "invoice refund")], ("Subject", "body"))
    save("other.csv", [("password reset",)], ["body"])
    for arguments, row in (
        (["both.csv"], "parcel courier,delivery"),
        (["both.csv", "--text", "body"], "invoice refund,billing"),
        (["other.csv"], "password reset,login"),
    ):
        assert row in command(capsys, "predict", "t", *arguments)[1]


def test_a_run_that_is_refused_leaves_the_last_report_its_audit(name, capsys, monkeypatch):
    def refuse(*args, **options):
        raise InputError("The model is broken.")

    monkeypatch.setattr("protocol_study.own.estimate.estimate_time", refuse)
    before = build_report(analyse(name)).tables["data_audit"].records
    study = Path(f"{name}.yaml")
    study.write_text(study.read_text().replace("test_share: 0.2", "test_share: 0.3"))
    assert command(capsys, "run", study)[0] == 2
    assert "missing-labels" in str(before)
    assert build_report(analyse(name)).tables["data_audit"].records == before


def test_the_written_study_repeats_the_run_without_training(name):
    from protocol_study.sweep import plan_sweep

    assert plan_sweep(f"{name}.yaml", only=["tfidf-logreg", "mine"]).left() == []


def test_a_leaking_split_is_called_unsound_with_the_score_that_remains(
    tmp_path, monkeypatch, capsys
):
    own_data.enter(tmp_path, monkeypatch)
    rows = tickets((60, 60), noise=0.7)
    files = save("train.csv", rows[:100]), save("test.csv", rows[80:])
    assert command(capsys, "run", *files, "--only", "tfidf-svc")[0] == 0
    analysis = analyse("train")
    trial = analysis.results.done[0]
    honest = np.mean((trial.predictions() == trial.labels())[20:])
    assert conclude(analysis)[0].startswith("The split is not sound: 20 test rows (50.0%)")
    assert f"scores {honest:.1%} instead" in conclude(analysis)[0]
    assert "threshold_transfer" in build_report(analysis).tables
