"""A user's own models: every form of classifier, their mistakes, and keeping them."""

import textwrap
from pathlib import Path

import numpy as np
import own_data
import pytest
from own_data import command, save, save_treebank, tickets

from protocol_study.own.estimate import own_cost
from protocol_study.own.predictor import Predictor, load_model
from protocol_study.report.analysis import analyse
from protocol_study.report.build import build_report
from protocol_study.report.verdict.conclusion import conclude
from protocol_study.runs.inputs import Inputs
from protocol_study.runs.inspection import inspect_network
from protocol_study.runs.own_model import train_own
from protocol_study.runs.saved_models.files import keep_model
from protocol_study.runs.settings import load_machine
from protocol_study.runs.spec.conditions import Settings
from protocol_study.toolkit.errors import InputError

slow = pytest.mark.slow
KERAS = "import keras\nfrom keras import layers\n\n"
BAG = "layers.Embedding(vocabulary_size, 8, mask_zero=True), layers.GlobalAveragePooling1D()"
MODELS = {
    "ids, uncompiled, logits": f"""
        def build(vocabulary_size, classes):
            return keras.Sequential([{BAG}, layers.Dense(classes)])
    """,
    "strings, adapted for it, own layer": """
        class Double(layers.Layer):
            def call(self, x):
                return 2 * x

        def build(classes):
            words = layers.TextVectorization(80, output_mode="multi_hot", pad_to_max_tokens=True)
            text = keras.Input((1,), dtype="string")
            return keras.Model(text, layers.Dense(classes, "softmax")(Double()(words(text))))
    """,
    "one sigmoid, compiled": f"""
        def build(vocabulary_size, length):
            model = keras.Sequential([keras.Input((length,)), {BAG}, layers.Dense(1, "sigmoid")])
            model.compile(keras.optimizers.RMSprop(0.05), "binary_crossentropy")
            return model
    """,
    "one logit, with a lambda": f"""
        def build(vocabulary_size):
            double = layers.Lambda(lambda x: 2 * x, output_shape=(8,))
            return keras.Sequential([{BAG}, double, layers.Dense(1)])
    """,
    "one-hot loss": f"""
        def build(vocabulary_size, classes):
            model = keras.Sequential([{BAG}, layers.Dense(classes, "softmax")])
            model.compile(keras.optimizers.Adam(0.05), "categorical_crossentropy")
            return model
    """,
    "strings, adapted by it, subclassed": """
        class Mine(keras.Model):
            def __init__(self, words, classes, **options):
                super().__init__(**options)
                self.config = {"words": words, "classes": classes}
                self.read = layers.TextVectorization(vocabulary=words, output_mode="count")
                self.head = layers.Dense(classes)

            def get_config(self):
                return self.config

            def call(self, x):
                return keras.ops.softmax(self.head(keras.ops.cast(self.read(x), "float32")))

        def build(texts, classes):
            return Mine(sorted({word for text in texts for word in text.split()}), classes)
    """,
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    own_data.enter(tmp_path, monkeypatch)


def inputs_for(source, sizes=(60, 60), **settings):
    Path("mine.py").write_text(source)
    # U+0085 is a line break to Keras when it reads a saved vocabulary.
    rows = [(f"{text} wait\x85what", y) for text, y in tickets(sizes, noise=0)]
    values = {
        "corpus": save("t.csv", rows),
        "cleaning": "any-script",
        "length": 14,
        "batch_size": 16,
    }
    values |= {"learning_rate": 0.05, "max_epochs": 4, **settings}
    return Inputs(Settings(model="mine.py:build", **values), load_machine().folders, Path.cwd())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("form", "classes"),
    [
        ("strings, adapted for it, own layer", 3),
        pytest.param("ids, uncompiled, logits", 3, marks=slow),
        pytest.param("one sigmoid, compiled", 2, marks=slow),
        pytest.param("one logit, with a lambda", 2, marks=slow),
        pytest.param("one-hot loss", 2, marks=slow),
        pytest.param("strings, adapted by it, subclassed", 3, marks=slow),
    ],
)
def test_a_keras_model_learns_and_is_audited_and_kept(form, classes, tmp_path):
    inputs = inputs_for(KERAS + textwrap.dedent(MODELS[form]), [60] * classes)
    fit = train_own(inputs, seed=1)
    y, scores = inputs.labels["test"], fit.arrays["test"]
    assert scores.shape == ((len(y),) if classes == 2 else (len(y), 3))
    assert np.mean((scores > 0.5 if classes == 2 else scores.argmax(axis=1)) == y) > 0.9
    details = inspect_network(fit, inputs)
    assert details["trainable"] == fit.parameters and details["flops"]["total"] > 0
    assert not [found for found in details["audit"] if found["severity"] == "error"]
    (folder := tmp_path / "kept").mkdir()
    keep_model(fit, inputs, folder)
    again = Predictor(folder).scores(inputs.raw_texts()["test"])
    assert np.allclose(again[:, 1] if classes == 2 else again, scores, atol=1e-5)


@slow
def test_the_seed_decides_a_keras_models_result():
    inputs = inputs_for(KERAS + textwrap.dedent(MODELS["ids, uncompiled, logits"]), max_epochs=1)
    first, again, other = (train_own(inputs, seed).arrays["test"] for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.allclose(first, other)


def test_a_model_sees_only_the_training_texts():
    inputs = inputs_for("def build(texts):\n    raise ValueError(len(texts))")
    with pytest.raises(InputError, match=f"line 2: .*ValueError: {len(inputs.parts['train'])}$"):
        train_own(inputs, 0)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def build():\n    pass", "returned nothing. Return a Keras model"),
        ("def build(vocab_size):\n    pass", "Did you mean 'vocabulary_size'"),
        ("build = 3", "is not a function"),
        (
            "import absent_module\ndef build(): pass",
            "line 1: running the file failed with ModuleNotFound",
        ),
        (
            "raise SystemExit(0)\ndef build(): pass",
            "line 1: running the file failed with SystemExit",
        ),
        (
            "from sklearn.svm import SVC\ndef build(): return SVC()",
            "training the model failed with ValueError",
        ),
        (
            KERAS + "def build(): return keras.Sequential([layers.Embedding(99, 2)])",
            "shape .14, 2., and there are 2",
        ),
    ],
)
def test_a_mistake_in_a_model_gets_one_message(source, message):
    with pytest.raises(InputError, match=message):
        train_own(inputs_for(source), 0)


def test_an_edited_helper_is_loaded_afresh():
    for number in (1, 2):
        Path("helper_of_mine.py").write_text(f"N = {number}")
        inputs = inputs_for("from helper_of_mine import N\ndef build(): raise ValueError(N)")
        with pytest.raises(InputError, match=f"ValueError: {number}"):
            train_own(inputs, 0)


def test_a_model_that_cannot_be_saved_still_counts_and_is_reported(capsys):
    source = own_data.BAYES.replace(
        "def build():", "import threading\ndef build():\n    lock = threading.Lock()"
    )
    Path("mine.py").write_text(source.replace("text.lower()", "lock and text.lower()"))
    save("t.csv", tickets())
    assert (
        command(capsys, "run", "t.csv", "--model", "mine.py", "--only", "mine", "--seeds", 1)[0]
        == 0
    )
    assert "Make mine a model that can be saved" in repr(build_report(analyse("t")))
    with pytest.raises(InputError, match="could not be kept.*pickle"):
        load_model("t")


@slow
def test_a_model_that_kills_its_process_is_refused_before_the_sweep():
    with pytest.raises(InputError, match="ended its process"):
        own_cost(inputs_for("import os\ndef build(): os._exit(1)"), threads=1)


@slow
def test_a_treebank_runs_the_tagging_study(capsys):
    only = ["--only", "most-frequent-tag", "--only", "tagger-unmasked", "--seeds", 1]
    small = [
        "--set",
        "units=8",
        "--set",
        "dimension=8",
        "--set",
        "learning_rate=0.03",
        "--set",
        "max_epochs=8",
    ]
    assert command(capsys, "run", save_treebank("t.conllu", 60), *only, *small)[0] == 0
    report = build_report(analysis := analyse("t"))
    assert "With padding counted, tagger-unmasked" in conclude(analysis)[-1]
    assert "padding-in-loss" in [row["code"] for row in report.tables["model_audit"].records]
    assert "<pad>" not in [
        row["label"] for row in report.tables["per_class"].records if row["examples"]
    ]
    assert load_model("t", "tagger-unmasked").predict(["the dog sees"])[0].split()[0] == "DET"


def test_a_classifier_without_a_vectoriser_is_told_to_add_one():
    from sklearn.linear_model import LogisticRegression

    from protocol_study.training.custom.pipelines import fit_pipeline

    with pytest.raises(ValueError, match="Begin with a vectoriser"):
        fit_pipeline(LogisticRegression(), {"train": ["a", "b"]}, np.arange(2), classes=2, seed=0)
