"""`protocol-study compare` on stored conditions: the design is read from the store."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

from protocol_study.cli.compare import compare as command
from protocol_study.cli.export import export
from protocol_study.cli.rank import rank as rank_command
from protocol_study.data.files import write_arrays, write_json
from protocol_study.runs.store import FORMAT, Store
from protocol_study.significance import compare, compare_unpaired, rank
from protocol_study.toolkit.errors import InputError

app = typer.Typer()
app.command()(command)
others = typer.Typer()
for each in (export, rank_command):
    others.command()(each)

rng = np.random.default_rng(0)
Y, FILMS = rng.integers(2, size=200), np.arange(200) // 4
CNN, FIXED, LSTM = np.clip(rng.normal(0.3 + 0.4 * Y, 0.25, (3, 3, 200)), 0, 1)
BASELINE = np.clip(rng.normal(0.3 + 0.4 * Y, 0.25), 0, 1)
DRAWS = np.array([rng.choice(200, 100, replace=False) for _ in range(3)])
CLASSES = ["good", "poor"]  # a reader takes the first for the positive one
LENGTHS = np.full(40, 5)


def drawn(scores):
    return np.take_along_axis(scores, DRAWS, axis=1)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store, listed = Store(tmp_path_factory.mktemp("outputs")), []

    def split(name, **arrays):
        entry = store.split("toy", name)
        entry.write(
            {"classes": CLASSES}, lambda folder: write_arrays(folder / "examples.npz", arrays)
        )

    def trial(condition, seed, split, **arrays):
        name = f"{condition}{seed}"
        entry = store.trial("toy", name)
        entry.write({"settings": {}}, lambda folder: write_arrays(folder / "scores.npz", arrays))
        listed.append({"condition": condition, "seed": seed, "split": split, "hash": name})

    split("all", test_ids=np.arange(200), test_labels=Y, test_groups=FILMS)
    split("words", test_ids=np.arange(40), test_tags=Y, test_lengths=LENGTHS)
    trial("tfidf", None, "all", test=BASELINE)
    trial("frequent-tag", None, "words", test=1 * (BASELINE > 0.5))
    for seed, rows in enumerate(DRAWS):
        split(f"draw{seed}", test_ids=rows, test_labels=Y[rows])
        trial("cnn", seed, "all", test=CNN[seed], test_fixed=FIXED[seed])
        trial("lstm", seed, "all", test=LSTM[seed])
        trial("cnn-redrawn", seed, f"draw{seed}", test=CNN[seed, rows])
        trial("lstm-redrawn", seed, f"draw{seed}", test=LSTM[seed, rows])
        trial("tagger", seed, "words", test=1 * (LSTM[seed] > 0.5))
    trial("diverged", 0, "all", other=Y)
    trial("diverged", 1, "all", test=CNN[0])

    every = {entry["condition"] for entry in listed}
    for study, names in {"main": every, "extra": {"cnn", "lstm"}}.items():
        manifest = {
            "format": FORMAT,
            "name": study,
            "seeds": [0, 1, 2],
            "conditions": {name: {"model": "cnn"} for name in names},
            "trials": [{"corpus": "toy"} | each for each in listed if each["condition"] in names],
        }
        write_json(store.study(study) / "manifest.json", manifest)
    return store


def run(store, arguments):
    words = [*arguments.split(), "--outputs", str(store.root), "--json"]
    return json.loads(CliRunner().invoke(app, words, catch_exceptions=False).stdout)


EXPECTED = {
    "cnn tfidf": compare(Y, CNN > 0.5, BASELINE > 0.5, FILMS),
    "cnn tfidf --threshold 0.7": compare(Y, CNN > 0.7, BASELINE > 0.7, FILMS),
    "cnn lstm --study extra": compare(Y, CNN > 0.5, LSTM > 0.5, FILMS),
    "extra:cnn lstm": compare(Y, CNN > 0.5, LSTM > 0.5, FILMS),
    "extra:cnn main:tfidf": compare(Y, CNN > 0.5, BASELINE > 0.5, FILMS),
    "main:cnn@fixed cnn": compare(Y, FIXED > 0.5, CNN > 0.5, FILMS, paired_seeds=True),
    "tagger frequent-tag": compare(Y, LSTM > 0.5, BASELINE > 0.5, np.arange(200) // 5),
    "cnn-redrawn tfidf": compare_unpaired(
        Y[DRAWS], drawn(CNN) > 0.5, Y, BASELINE > 0.5, ids_a=DRAWS, ids_b=np.arange(200)
    ),
    "cnn-redrawn lstm-redrawn": compare_unpaired(
        *(Y[DRAWS], drawn(CNN) > 0.5, Y[DRAWS], drawn(LSTM) > 0.5),
        ids_a=DRAWS,
        ids_b=DRAWS,
        paired_seeds=True,
    ),
}


@pytest.mark.parametrize("arguments", EXPECTED)
def test_each_design_gets_its_form_of_compare(store, arguments):
    result, expected = run(store, arguments), EXPECTED[arguments].to_dict()
    for key in ("interval", "groups", "same_examples", "paired_seeds"):
        assert result[key] == pytest.approx(expected[key])


def test_missing_damaged_and_scoreless_trials_are_named(store, tmp_path):
    copy = Store(shutil.copytree(store.root, tmp_path / "outputs"))
    shutil.rmtree(copy.trial("toy", "cnn1").folder)
    (copy.trial("toy", "cnn2").folder / "scores.npz").write_bytes(b"")
    result = run(copy, "cnn diverged")
    assert (result["a"]["runs"], result["b"]["runs"]) == (1, 1)
    for said in ("not been run with seeds 1", "cnn, seed 2 is damaged", "seed 0 diverged"):
        assert said in " ".join(result["notes"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cnn lstm", "extra, main each have .* --study"),
        ("cnn tfidff", "Did you mean 'tfidf'"),
        ("cnn tfidf --study extra", "no condition 'tfidf'"),
        ("mian:cnn tfidf", "Did you mean 'main'"),
        ("cnn@fixd tfidf", "Did you mean 'fixed'"),
        ("lstm@fixed tfidf", "no scores at a fixed epoch"),
        ("tagger@tuned frequent-tag", "is a tagger"),
        ("tagger frequent-tag --threshold 0.7", "not cut at a given threshold"),
        ("cnn tfidf --header-row 0", "--header-row does not apply"),
    ],
)
def test_unusable_conditions_are_refused(store, arguments, message):
    with pytest.raises(InputError, match=message):
        run(store, arguments)


def invoke(store, words):
    words = [*words.split(), "--outputs", str(store.root), "--study", "main"]
    return CliRunner().invoke(others, words, catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("a", "b", "written", "flags"),
    [
        ("cnn", "tfidf", "", ""),
        ("cnn@fixed", "lstm", "--labels", "--metric macro-f1"),
        ("cnn", "lstm", "", "--metric auc"),
        ("cnn", "lstm", "", "--metric f1 --positive poor"),
        ("tagger", "frequent-tag", "", ""),
    ],
)
def test_an_exported_condition_compares_as_the_stored_one(store, tmp_path, a, b, written, flags):
    invoke(store, f"export {a} {(file := tmp_path / 'a.csv')} {written}")
    pd.read_csv(file).sample(frac=1, random_state=0).to_csv(file, index=False)
    flags += " --study main"
    stored = run(store, f"{a} {b} {flags}")
    mixed = run(store, f"{file} {b} {flags}")
    assert mixed["interval"] == pytest.approx(stored["interval"])
    assert (mixed["groups"], mixed["b"]["runs"]) == (stored["groups"], stored["b"]["runs"])


def test_export_keeps_redrawn_test_sets_apart_and_overwrites_nothing(store, tmp_path):
    invoke(store, f"export cnn-redrawn {(file := tmp_path / 'a.csv')} --labels")
    frame = pd.read_csv(file)
    assert frame["id"].tolist() == DRAWS.ravel().tolist()
    assert (frame["prediction"] == "poor").tolist() == (drawn(CNN) > 0.5).ravel().tolist()
    with pytest.raises(InputError, match="already exists"):
        invoke(store, f"export cnn {file}")
    with pytest.raises(InputError, match="different examples"):
        run(store, f"{file} main:cnn")


def test_conditions_and_files_are_ranked_together(store, tmp_path):
    invoke(store, f"export lstm {tmp_path / 'a.csv'}")
    expected = rank(Y, {"cnn": CNN > 0.5, "lstm": LSTM > 0.5, "tfidf": BASELINE > 0.5}, FILMS)
    for lstm in ("lstm", tmp_path / "a.csv"):
        rows = json.loads(invoke(store, f"rank cnn {lstm} tfidf --json"))["rows"]
        assert np.allclose([row["interval"] for row in rows], [r.interval for r in expected.rows])


def test_differences_give_a_stored_examples_id_and_class(store):
    gain = run(store, "cnn lstm --study main --differences 1")["differences"]["gains"][0]
    row = int(gain["example"])
    assert gain["scores"] == [np.mean((each[:, row] > 0.5) == Y[row]) for each in (CNN, LSTM)]
    assert gain["label"] == CLASSES[Y[row]]
