"""Kept models: old ones open, a changed one is damaged, and none runs code unasked."""

import json
import os
import pickle
import shutil
import sys
from pathlib import Path

import cloudpickle
import numpy as np
import own_data
import pytest
from own_data import command, save, tickets
from sklearn import calibration, decomposition, ensemble, linear_model, naive_bayes, svm
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from protocol_study.own.predictor import Predictor, load_model
from protocol_study.runs.results import load_results
from protocol_study.runs.saved_models.unpickling import NotAdmitted, library_part, unpickle
from protocol_study.runs.store import DamagedError
from protocol_study.sweep import plan_sweep
from protocol_study.toolkit.errors import InputError

FORMAT_1 = Path(__file__).parents[2] / "fixtures/format-1"
BEFORE = json.loads((FORMAT_1 / "predictions.json").read_text())
NOTES_ITS_RUN = "import pathlib\npathlib.Path('ran').touch()\n"
LIBRARY = own_data.BAYES.replace("preprocessor=lambda text: text.lower()", "")


class MakesFolder:
    def __reduce__(self):
        return os.mkdir, ("ran",)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    own_data.enter(tmp_path / "project", monkeypatch)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


def old_trial(condition):
    folder = load_results("trained", FORMAT_1 / "outputs").trial(condition, 13).folder
    return Path(shutil.copytree(folder, condition))


def train(capsys, condition, *flags):
    save("t.csv", tickets())
    save("new.csv", [("parcel courier tracking",)], ["text"])
    assert command(capsys, "run", "t.csv", "--only", condition, "--seeds", 1, *flags)[0] == 0
    return load_results("t").trial(condition, 1)


def train_own(capsys, source):
    """A trial of `source`, whose module this process has then forgotten."""
    Path("mine.py").write_text(NOTES_ITS_RUN + source)
    trial = train(capsys, "mine", "--model", "mine.py")
    Path("ran").unlink(missing_ok=True)
    for name in [name for name in sys.modules if name.startswith("own_model_")]:
        del sys.modules[name]
    return trial


def without_record(folder):
    """A copy of a trial's model that no checksum speaks for."""
    return Path(shutil.copytree(folder, "copy", ignore=shutil.ignore_patterns("trial.json")))


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize("condition", BEFORE["conditions"])
def test_a_format_1_model_predicts_as_it_did(condition):
    has_code = condition.startswith("own-")
    if has_code:
        with pytest.raises(InputError, match="code of its own.*--trust"):
            Predictor(old_trial(condition)).predict(["late"])
    model = load_model("trained", condition, outputs=FORMAT_1 / "outputs", trust=has_code)
    before = BEFORE["conditions"][condition]
    assert model.predict(BEFORE["texts"]) == before["labels"]
    assert np.allclose(model.scores(BEFORE["texts"]), before["scores"], atol=1e-5)


def test_the_format_1_study_with_models_has_nothing_left_to_train():
    shutil.copytree(FORMAT_1, ".", dirs_exist_ok=True)
    assert plan_sweep("trained.yaml").left() == []


@pytest.mark.parametrize("trust", [False, True])
@pytest.mark.parametrize("stranger", [MakesFolder(), naive_bayes.MultinomialNB()])
def test_an_old_linear_pickle_admits_only_its_own_classes(stranger, trust):
    path = old_trial("svc") / "model.pkl"
    path.write_bytes(pickle.dumps(stranger).ljust(path.stat().st_size))
    with pytest.raises(DamagedError, match="damaged.*it names"):
        Predictor(path.parent, trust=trust).predict(["late"])
    assert not Path("ran").exists()


@pytest.mark.parametrize("model", ["tfidf-logreg", "tfidf-svc", "nbsvm"])
def test_a_linear_model_is_kept_as_arrays_that_may_be_deleted(model, capsys):
    trial = train(capsys, model, *["--model", model] * (model == "nbsvm"))
    assert {path.name for path in trial.folder.glob("model*")} == {"model.json", "model.npz"}
    texts = [tickets()[int(row)][0] for row in trial.split.ids()]
    assert np.allclose(Predictor(trial.folder).scores(texts), trial.scores(), atol=1e-6)
    (trial.folder / "model.npz").unlink()
    assert len(load_results("t").done) == 1
    assert "--keep-weights" in command(capsys, "predict", "t", "new.csv")[1]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["model.pkl", "model.json", "code/mine.py"])
def test_one_changed_byte_makes_a_model_damaged(name, capsys):
    folder = train_own(capsys, own_data.BAYES).folder
    content = bytearray((folder / name).read_bytes())
    content[len(content) // 2] ^= 1
    (folder / name).write_bytes(content)
    assert [reason for _, reason in load_results("t").damaged] == [
        f"{name} does not match its checksum"
    ]
    status, said = command(capsys, "predict", "t", "new.csv", "--trust")
    assert status == 2 and "damaged" in said
    with pytest.raises(DamagedError):
        Predictor(folder, trust=True)


def test_a_pipeline_of_library_parts_opens_anywhere_and_runs_nothing(capsys, monkeypatch, tmp_path):
    train_own(capsys, LIBRARY)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another user"))
    assert load_model("t").predict(["parcel courier tracking"]) == ["delivery"]
    assert not Path("ran").exists()


def test_code_runs_only_for_its_trainer_or_with_trust(capsys, monkeypatch, tmp_path):
    train_own(capsys, own_data.BAYES)
    shutil.copytree(tmp_path / "state", "state")
    with monkeypatch.context() as stranger:
        stranger.setenv("HOME", str(tmp_path / "another user"))
        stranger.setenv("XDG_STATE_HOME", "state")  # the project cannot bring the proof along
        status, said = command(capsys, "predict", "t", "new.csv")
        assert status == 2 and "--trust" in said and not Path("ran").exists()
        assert ",delivery," in command(capsys, "predict", "t", "new.csv", "--trust")[1]
        assert Path("ran").exists()
        assert command(capsys, "predict", "t", "new.csv")[0] == 2  # it is not remembered
    assert ",delivery," in command(capsys, "predict", "t", "new.csv")[1]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["code/mine.py", "code/extra.py", "model.pkl"])
def test_a_model_that_another_has_changed_is_no_longer_its_trainers(name, capsys):
    copy = without_record(train_own(capsys, own_data.BAYES).folder)
    with (copy / name).open("ab") as file:
        file.write(b"\n")
    with pytest.raises(InputError, match="--trust"):
        Predictor(copy).predict(["late"])
    assert not Path("ran").exists()


def test_a_home_that_cannot_be_written_costs_no_trial(capsys, monkeypatch, tmp_path):
    (tmp_path / "state").touch()
    train_own(capsys, own_data.BAYES)
    assert load_model("t", trust=True).predict(["parcel courier tracking"]) == ["delivery"]


@pytest.mark.parametrize(
    "changes",
    [
        {"file": "../outside.pkl"},
        {"code": "../../outside.py:build"},
        {"code": "absent.py:build"},
        {"code": "pipelines.py:own", "trust": True, "safe_mode": False},
        {"classes": None},
    ],
)
def test_model_json_cannot_lead_outside_or_switch_safety_off(changes):
    copy = without_record(old_trial("own-pipeline"))
    Path("outside.py").write_text(NOTES_ITS_RUN + "def build(): pass")
    for path in (Path("outside.pkl"), copy / "model.pkl"):
        path.write_bytes(pickle.dumps(MakesFolder()))
    edit(copy / "model.json", **changes)
    with pytest.raises(InputError, match="damaged|--trust"):
        Predictor(copy, trust="trust" not in changes).predict(["late"])
    assert not Path("ran").exists()


@pytest.mark.slow
@pytest.mark.parametrize("key", ["files", "sizes", "checksums"])
@pytest.mark.parametrize("listed", [{"../../../../t.csv": 1}, ["model.npz"]])
def test_a_record_that_leads_outside_is_damaged(key, listed, capsys):
    edit(train(capsys, "tfidf-svc").folder / "trial.json", **{key: listed})
    [(_, reason)] = load_results("t").damaged
    assert "this folder" in reason


def test_a_built_in_network_with_a_lambda_in_it_is_not_opened():
    from protocol_study.toolkit.backend import keras

    copy = without_record(old_trial("lstm"))
    layers = [keras.Input((8,)), keras.layers.Lambda(lambda x: x, output_shape=(8,))]
    keras.Sequential(layers).save(copy / "model.keras")
    with pytest.raises(DamagedError, match="damaged"):
        Predictor(copy).predict(["late"])


BAYES, LOGISTIC = naive_bayes.MultinomialNB(), linear_model.LogisticRegression()
DENSE = [TfidfVectorizer(), decomposition.TruncatedSVD(3), StandardScaler()]
TWO = [("a", BAYES), ("b", LOGISTIC)]
PIPELINES = [
    [HashingVectorizer(n_features=64), linear_model.SGDClassifier(loss="log_loss")],
    [make_union(CountVectorizer(analyzer="char"), TfidfVectorizer(stop_words="english")), BAYES],
    [CountVectorizer(preprocessor=str.lower), FunctionTransformer(np.log1p), svm.SVC()],
    [
        CountVectorizer(),
        SelectKBest(chi2, k=9),
        calibration.CalibratedClassifierCV(svm.LinearSVC()),
    ],
    [TfidfVectorizer(dtype=np.float32), ensemble.RandomForestClassifier(2)],
    [TfidfVectorizer(), ensemble.GradientBoostingClassifier(n_estimators=2)],
    [TfidfVectorizer(), OneVsRestClassifier(linear_model.RidgeClassifier())],
    [TfidfVectorizer(), GridSearchCV(LOGISTIC, {"C": [1, 2]}, scoring="f1_macro", cv=2)],
    [CountVectorizer(), ensemble.VotingClassifier(TWO, voting="soft")],
    [CountVectorizer(), ensemble.StackingClassifier(TWO, cv=2)],
    [*DENSE, ensemble.HistGradientBoostingClassifier(max_iter=2)],
    [*DENSE, KNeighborsClassifier()],
    [*DENSE, MLPClassifier(2, tol=9, random_state=0)],
]


@pytest.mark.parametrize("steps", PIPELINES, ids=lambda steps: type(steps[-1]).__name__)
def test_the_usual_pipelines_need_no_trust(steps):
    texts, labels = zip(*tickets((15, 15, 15)), strict=True)
    pipeline = make_pipeline(*steps).fit(texts, labels)
    opened = unpickle(cloudpickle.dumps(pipeline), library_part)
    assert list(opened.predict(texts)) == list(pipeline.predict(texts))


@pytest.mark.parametrize(
    "step",
    [
        FunctionTransformer(np.load),
        FunctionTransformer(eval),
        FunctionTransformer(str.format),
        FunctionTransformer(lambda x: x),
        CountVectorizer(input="filename"),
    ],
)
def test_a_part_that_does_more_than_compute_needs_trust(step):
    with pytest.raises(NotAdmitted):
        unpickle(cloudpickle.dumps(make_pipeline(step, BAYES)), library_part)
