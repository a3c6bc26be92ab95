"""`run FILE --multiverse` varies what suits the data, and ends in one sentence."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from own_data import save, save_treebank, tickets
from sklearn.metrics import f1_score
from user_project import cli, put  # noqa: F401

from protocol_study.own.draft import draft_study
from protocol_study.runs.results import load_results
from protocol_study.runs.settings import load_machine

PIPELINE = """
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

def build():
    return make_pipeline(CountVectorizer(), MultinomialNB())
"""
RUSSIAN = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхижклмнопярстувшщыз")


def drafted(*files, **options):
    return draft_study(files, load_machine(), multiverse=True, **options).study


def values(study, key, model="cnn"):
    each = [c.settings for name, c in study.conditions.items() if name.startswith(f"{model}.")]
    return {getattr(settings, key) for settings in each}


def test_english_gets_the_published_cleaning_and_other_scripts_never(cli):  # noqa: F811
    english = drafted(save("en.csv", tickets()))
    assert values(english, "cleaning") == {"published", "none"} and english.seeds == [13, 29, 47]
    assert values(english, "C", "tfidf-svc") == {1, 10} and "length" not in english.design.choices
    russian = drafted(save("ru.csv", [(text.translate(RUSSIAN), y) for text, y in tickets()]))
    assert values(russian, "cleaning") == {"any-script"}
    assert values(russian, "cleaning", "char-svc") == {"any-script", "none"}


def test_long_texts_are_cut_alike_and_a_users_test_part_is_never_redrawn(cli):  # noqa: F811
    rows = tickets((400, 400, 400))
    rows = [
        (" ".join(text for text, _ in rows[n : n + 20]), rows[n][1]) for n in range(0, 1200, 20)
    ]
    study = drafted(save("train.csv", rows[:45]), save("test.csv", rows[45:]))
    assert values(study, "last_tokens", "tfidf-svc") == {100, None}
    assert min(values(study, "length")) == 100 < max(values(study, "length"))
    assert values(study, "split") == {"official"} and len(values(study, "validation_seed")) == 2
    three = drafted(save("train.csv", rows[:30]), save("dev.csv", rows[30:45]), "test.csv")
    assert "split" not in three.design.choices


def test_a_setting_that_is_given_is_not_varied(cli):  # noqa: F811
    study = drafted(save("t.csv", tickets()), overrides=["trainable=false", "learning_rate=0.01"])
    assert values(study, "trainable") == {False} and values(study, "learning_rate") == {0.01}
    assert "vectors" not in study.design.choices and values(study, "C", "char-svc") == {1, 10}


def test_a_dry_run_gives_the_cost_and_what_cannot_be_varied_is_refused(cli):  # noqa: F811
    status, said = cli("run", save("t.csv", tickets()), "--multiverse", "--dry-run")
    assert status == 0 and re.search(r"Time: roughly .* for 120 trials", said)
    assert not Path("t.yaml").exists()
    for words in (["quick"], [save_treebank("t.conllu")], ["t.csv", "--set", "stored=scores"]):
        status, said = cli("run", *words, "--multiverse")
        assert status == 2 and "--multiverse" in said


@pytest.mark.slow
def test_a_run_with_a_users_model_names_the_leak_and_gives_one_sentence(cli):  # noqa: F811
    put("mine.py", PIPELINE)
    rows = tickets((100, 100, 100), noise=0.5)
    files = save("train.csv", rows[:200]), save("dev.csv", rows[200:240])
    files += (save("test.csv", rows[170:200] + rows[240:]),)
    fixed = ["cleaning=none", "trainable=true", "max_epochs=2", "seeds=[1, 2]"]
    flags = ["--multiverse", "--model", "mine.py:build", *(f"--set={each}" for each in fixed)]
    status, said = cli("run", *files, *flags)
    assert status == 0 and "15 of 15 trials done" in said  # the pipeline's one among them
    leak, verdict = re.findall(r"(?m)^- (.*)", said)
    assert leak.startswith("The split is not sound")
    assert re.search("stays ahead|does not survive|cannot tell", verdict)
    page = Path("outputs/train/report.md").read_text("utf-8")
    assert "The split is not sound" in page and "specification_curve.svg" in page


LINEAR = """
seeds: [1]
metric: macro-f1
defaults: {corpus: t.csv, stored: labels, together: true}
conditions: {svc: {model: tfidf-svc}, logreg: {model: tfidf-logreg}}
choices:
  rate: {low: {C: 0.1}, high: {C: 10}}
"""


@pytest.mark.slow
def test_on_unbalanced_classes_the_answers_are_in_macro_f1(cli):  # noqa: F811
    study = drafted(save("t.csv", tickets((200, 40, 20), noise=0.5)))
    assert study.metric == "macro-f1" and values(study, "monitor") == {"macro-f1"}
    status, said = cli("run", put("s.yaml", LINEAR))
    assert status == 0 and "Test macro-F1 over all universes" in said and "- In macro-F1: " in said
    trials = [trial for trial in load_results("s").done if trial.condition.startswith("svc")]
    expected = np.mean([f1_score(t.labels(), t.predictions(), average="macro") for t in trials])
    assert pd.read_csv("outputs/s/tables/by_model.csv")["mean"][0] == pytest.approx(expected)
