"""Counts of models that are packed, or held inside something else."""

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from protocol_study.flops import count_flops
from protocol_study.parameters import count_parameters
from protocol_study.toolkit.backend import keras
from protocol_study.toolkit.errors import InputError
from protocol_study.training.custom.pipelines import count_weights

layers = keras.layers


def network():
    words = keras.Input((5,), dtype="int32")
    vectors = layers.Embedding(11, 7)(words)
    attended = layers.MultiHeadAttention(2, 3, name="attention")(vectors, vectors)
    return keras.Model(words, layers.Dense(3, name="head")(attended))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("mode", ["int4", "int8", "float8"])
def test_quantising_changes_no_count(mode):
    model = network()
    before, work = model.count_params(), count_flops(model).multiply_adds
    model.quantize(mode)
    count, flops = count_parameters(model), count_flops(model)
    assert count.total == before and count.trainable <= before
    assert all(layer.source == "formula" for layer in count.layers)
    assert flops.multiply_adds == work and {"attention", "head"} <= set(flops.uncounted)
    if mode != "float8":
        model.get_layer("head").enable_lora(2)
        assert count_parameters(model).total == before + 2 * (7 + 3)


def test_bytes_of_unknown_packing_are_refused():
    class Packed(layers.Layer):
        def build(self, shape):
            self.bits = self.add_weight((4,), "zeros", "uint8", trainable=False)

    layer = Packed()
    layer.build((None, 8))
    with pytest.raises(InputError, match="several parameters"):
        count_parameters(layer)


class Holder(layers.Layer):
    def __init__(self, inner):
        super().__init__()
        self.inner = inner

    def call(self, x):
        return self.inner(x)


def wrapped(wrap):
    inner = keras.Sequential([keras.Input((4,)), layers.Dense(3)])
    x = keras.Input((4,))
    return keras.Model(x, wrap(inner)(x))


@pytest.mark.parametrize("wrap", [Holder, lambda inner: layers.Pipeline([inner])])
def test_a_wrapper_has_the_counts_of_what_it_holds(wrap):
    model = wrapped(wrap)
    assert (count_parameters(model).total, count_flops(model).total) == (15, 27)


@pytest.mark.parametrize("kind", [layers.Lambda, Holder])
def test_weights_that_keras_does_not_list_are_refused(kind):
    model = wrapped(lambda inner: kind(lambda x: inner(x)))
    with pytest.raises(InputError, match="2 weight.* none of its layers holds"):
        count_parameters(model)
    assert count_flops(model).uncounted


def linear():
    return make_pipeline(CountVectorizer(), LogisticRegression())


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (make_pipeline(linear()), 5),
        (GridSearchCV(linear(), {"logisticregression__C": [1, 2]}, cv=2), 5),
        (CalibratedClassifierCV(linear(), cv=2), 2 * 5),
        (VotingClassifier([("a", linear()), ("b", linear())]), 2 * 5),
        (make_pipeline(CountVectorizer(), OneVsRestClassifier(LogisticRegression())), 5),
        (make_pipeline(CountVectorizer(), TruncatedSVD(2), LogisticRegression()), 2 * 4 + 3),
        (make_pipeline(CountVectorizer(), SVC()), None),
        (make_pipeline(CountVectorizer(), RandomForestClassifier(2)), None),
    ],
)
def test_a_scikit_learn_model_is_counted_through_its_wrappers(model, expected):
    model.fit(["warm soup", "cold tea"] * 4, np.array([0, 1] * 4))
    assert count_weights(model) == expected
