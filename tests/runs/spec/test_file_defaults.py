"""What a study leaves unsaid suits the user's data, and a cut text is named in the verdict."""

import json
import random
import unicodedata
from functools import partial
from pathlib import Path

import numpy as np
import own_data
import pytest
from own_data import save

from protocol_study.own.draft import draft_study
from protocol_study.report.analysis import analyse
from protocol_study.report.build import build_report
from protocol_study.report.verdict.conclusion import conclude
from protocol_study.runs.inputs import Inputs
from protocol_study.runs.settings import load_machine
from protocol_study.sweep import plan_sweep
from protocol_study.toolkit.errors import InputError

WORDS = [a + b + c for a in "bcdfghk" for b in "aeiou" for c in ("mp", "nt", "rk", "sh")]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    own_data.enter(tmp_path, monkeypatch)


@pytest.fixture
def cli(capsys):
    return partial(own_data.command, capsys)


def rows(count=100, words=10, cues=("fine", "broken")):
    draw = random.Random(0)
    return [
        (" ".join([*draw.choices(WORDS, k=words), cues[n % 2]]), "ab"[n % 2]) for n in range(count)
    ]


def write(conditions="a: {model: cnn}", defaults=""):
    Path("s.yaml").write_text(
        f"seeds: [1]\ndefaults: {{corpus: t.csv, {defaults}}}\nconditions: {{{conditions}}}"
    )
    return "s.yaml"


def chosen(*arguments):
    changed = plan_sweep(write(*arguments)).plan[0].settings.changed()
    return {key: value for key, value in changed.items() if key not in ("model", "corpus")}


@pytest.mark.parametrize("every", [1, 10, 40])
@pytest.mark.parametrize(
    "words",
    [
        "καλό προϊόν",
        "很好",
        "مرحبا",
        "très déçu éléphant",
        unicodedata.normalize("NFD", "đã rất tệ"),
    ],
)
def test_words_beyond_a_to_z_are_kept_even_in_a_few_of_the_rows(words, every):
    mixed = [(text + f" {words}" * (n % every == 0), y) for n, (text, y) in enumerate(rows(200))]
    save("t.csv", mixed)
    assert chosen() == {"cleaning": "any-script", "vectors": "learned"}
    assert chosen("a: {model: cnn, cleaning: published, vectors: glove}") == {}


def test_a_hand_written_study_learns_from_greek(cli):
    save("t.csv", rows(200, words=5, cues=("τέλειο", "χάλια")))
    assert cli("run", write("a: {model: tfidf-svc}"))[0] == 0
    trial = analyse("s").results.done[0]
    assert np.mean(trial.predictions() == trial.labels()) > 0.9


def test_short_english_keeps_the_frozen_defaults_despite_a_few_strays():
    strays = ["a café", "naïve “quotes” — £5 👍", "since 1999", "a cliché"]
    texts = rows(200)
    save(
        "t.csv", [*texts[4:], *((f"{t} {s}", y) for (t, y), s in zip(texts, strays, strict=False))]
    )
    assert chosen() == {}


@pytest.mark.parametrize("cues", [("👍", "💔"), ("code 401", "code 503"), ("E1", "E2")])
def test_a_hand_written_study_learns_from_emoji_and_codes(cli, cues):
    save("t.csv", rows(200, words=5, cues=cues))
    assert chosen() == {"cleaning": "any-script"}
    assert cli("run", write("a: {model: nbsvm}"))[0] == 0
    trial = analyse("s").results.done[0]
    assert np.mean(trial.predictions() == trial.labels()) > 0.9


def test_one_word_of_another_script_is_kept_unless_the_study_was_stored_without_it(cli):
    save("t.csv", [*rows(60), ("we flew to 東京", "a")])
    assert chosen("b: {model: nbsvm}") == {"cleaning": "any-script"}
    assert cli("run", write("b: {model: nbsvm, cleaning: published}"))[0] == 0
    as_stored_before()
    assert plan_sweep(write("b: {model: nbsvm}")).left() == []


def test_a_network_reads_the_longest_text_whole_up_to_the_cap():
    save("t.csv", [*rows(), *rows(1, words=699)])
    assert chosen() == {"length": 700}
    assert chosen("a: {model: lstm}") == {"length": 700, "masked": True}
    assert chosen("a: {model: lstm}, b: {model: lstm, masked: true}") == {"length": 700}
    assert chosen("a: {model: cnn}", "length: 100") == {}
    drafted = draft_study(["t.csv"], load_machine())
    assert drafted.study.conditions["cnn"].settings.length == 700
    save("t.csv", [*rows(), *rows(1, words=3000)])
    assert chosen() == {"length": 2000}
    assert "The cap, which cuts 1 of 101 texts" in draft_study(["t.csv"], load_machine()).text


@pytest.mark.parametrize("tie", ["group", "duplicate"])
def test_related_rows_stay_on_one_side_unless_a_split_is_named(tie):
    if tie == "group":
        save("t.csv", [(*row, n // 4) for n, row in enumerate(rows())], ("text", "label", "who"))
    else:
        save("t.csv", [row for row in rows(25) for _ in range(4)])
    reading = "reading: {group: who}" * (tie == "group")
    settings = plan_sweep(write("a: {model: nbsvm}", reading)).plan[0].settings
    parts = Inputs(settings, load_machine().folders).parts.values()
    assert sum(len(set(part // 4)) for part in parts) == 25
    assert "together" not in chosen("a: {model: nbsvm, split: random}", reading)


def test_a_split_column_is_the_split():
    marked = [(*row, "test" if n < 30 else "train") for n, row in enumerate(rows())]
    save("t.csv", marked, ("text", "label", "split"))
    assert chosen() == {"split": "official"}
    assert chosen("a: {model: cnn, test_share: 0.3}") == {"test_share": 0.3}


def as_stored_before():
    """Make each stored trial one from before defaults followed the data."""
    for path in Path("outputs").rglob("trial.json"):
        record = json.loads(path.read_text())
        record.pop("suited", None)
        path.write_text(json.dumps(record))


@pytest.mark.slow
def test_an_english_study_that_was_run_with_the_frozen_defaults_stays_current(cli):
    save("t.csv", rows(40, words=150) + rows(2, words=150))
    both = "a: {model: cnn}, b: {model: nbsvm}"
    assert cli("run", write(both, "together: false"), "--only", "b")[0] == 0
    assert chosen(both) == {"together": True, "length": 151}
    as_stored_before()
    assert plan_sweep(write(both), only=["b"]).left() == []
    assert chosen(both) == {"length": 151}  # no stored trial has a length to keep
    network = "vectors: learned, dimension: 4, max_epochs: 1"
    assert cli("run", write(both, f"{network}, length: 100"))[0] == 0
    as_stored_before()
    assert plan_sweep(write(both, network)).left() == []
    with pytest.raises(InputError, match="'masked' has no effect"):
        plan_sweep(write("a: {model: cnn, masked: true}, b: {model: nbsvm}", network))
    assert plan_sweep(write(both, f"{network}, units: 9")).left() == []
    Path("new.yaml").write_text(Path("s.yaml").read_text())
    with pytest.raises(InputError, match="'units' has no effect"):
        plan_sweep("new.yaml")


def test_a_study_that_erased_its_words_does_not(cli):
    save("t.csv", rows(cues=("τέλειο", "χάλια")))
    assert cli("run", write("b: {model: nbsvm, cleaning: published}"))[0] == 0
    as_stored_before()
    assert len(plan_sweep(write("b: {model: nbsvm}")).left()) == 1


@pytest.mark.slow
def test_the_verdict_itself_names_a_cut(cli):
    save("t.csv", rows(60, words=30))
    small = ["--seeds", "1", "--set", "max_epochs=1", "--set", "dimension=4", "--set", "length=20"]
    assert cli("run", "t.csv", "--only", "tfidf-svc", "--only", "cnn", *small)[0] == 0
    report = build_report(analysis := analyse("t"))
    assert conclude(analysis)[2].startswith(
        "With 100% of the texts cut to their first 20 tokens for cnn, "
    )
    assert "texts cut" in report.tables["comparisons"].by_key()[("cnn-vs-tfidf-svc",)]["caveat"]
    assert "Set a length above 20" in repr(report)
