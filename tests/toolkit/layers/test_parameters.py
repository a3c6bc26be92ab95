import json
import math
import random

import numpy as np
import pytest
from architectures import Classifier, Gated, random_model, worked_out
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol_study.parameters import count_parameters
from protocol_study.toolkit.backend import keras
from protocol_study.toolkit.errors import InputError

layers = keras.layers


def agreed(model):
    """The count of `model`, once Keras has confirmed it."""
    count = count_parameters(model)
    assert count.total == model.count_params()
    assert count.trainable == sum(math.prod(weight.shape) for weight in model.trainable_weights)
    assert all(worked_out(layer.formula) == layer.total for layer in count.layers)
    return count


@pytest.mark.slow
@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 2**32))
def test_formulas_alone_give_keras_count_of_random_architectures(seed):
    count = agreed(random_model(random.Random(seed)))
    assert {layer.source for layer in count.layers} == {"formula"}


@pytest.mark.parametrize(
    "make, shape, expected",
    [
        (lambda: layers.Conv1D(6, 3, groups=2), (9, 4), (3 * 2 + 1) * 6),
        (lambda: layers.Conv1D(6, 3, data_format="channels_first"), (4, 9), (3 * 4 + 1) * 6),
        (lambda: layers.Conv2D(5, (2, 3), use_bias=False), (8, 8, 4), 2 * 3 * 4 * 5),
        (lambda: layers.RNN(layers.GRUCell(3)), (5, 4), 3 * (6 * 3 + 9)),
        (lambda: layers.RNN([layers.LSTMCell(3), layers.SimpleRNNCell(2)]), (5, 4), 96 + 12),
        (lambda: layers.BatchNormalization(axis=1), (5, 4), 4 * 5),
        (lambda: layers.TimeDistributed(layers.LSTM(3)), (2, 5, 4), 96),
        (lambda: layers.TimeDistributed(keras.Sequential([layers.Dense(3)])), (5, 4), 15),
    ],
)
def test_unusual_settings_have_formulas(make, shape, expected):
    count = agreed(keras.Sequential([keras.Input(shape), make()]))
    assert count.total == expected
    assert {layer.source for layer in count.layers} == {"formula"}


def test_formulas_survive_saving_and_ignore_the_optimiser(tmp_path):
    tokens = keras.Input((4,), dtype="int32")
    x = layers.Bidirectional(layers.GRU(2, return_sequences=True))(layers.Embedding(9, 3)(tokens))
    x = layers.MultiHeadAttention(2, 3, output_shape=(2, 3))(x, x)
    model = keras.Model(tokens, layers.LayerNormalization()(x))
    before = agreed(model)
    model.compile("adam", "mse", metrics=["mae"])
    model.optimizer.build(model.trainable_weights)
    model.save(tmp_path / "model.keras")
    assert agreed(keras.saving.load_model(tmp_path / "model.keras")) == before
    assert {layer.source for layer in before.layers} == {"formula"}


def test_a_frozen_model_has_nothing_trainable_and_running_statistics_never_are():
    model = keras.Sequential([keras.Input((4,)), layers.BatchNormalization()])
    assert agreed(model).trainable == 8
    model.trainable = False
    assert agreed(model).trainable == 0


def test_a_layer_in_two_nested_models_is_counted_once():
    shared, x = layers.Dense(4), keras.Input((4,))
    model = keras.Model(x, keras.Sequential([shared])(keras.Sequential([shared])(x)))
    assert [layer.total for layer in agreed(model).layers] == [20]


def test_tied_weights_are_counted_once_and_said_to_be_shared():
    class Tied(keras.Layer):
        def __init__(self, table):
            super().__init__()
            self.table = table

        def call(self, x):
            return keras.ops.matmul(x, keras.ops.transpose(self.table))

    words, tokens = layers.Embedding(10, 4), keras.Input((3,))
    x = words(tokens)
    count = agreed(keras.Model(tokens, Tied(words.embeddings)(x)))
    assert [(layer.total, layer.shared) for layer in count.layers] == [(40, 0), (0, 40)]
    assert "40 shared" in repr(count)


def test_other_layers_are_counted_from_their_weights_and_marked():
    stack = [layers.SeparableConv1D(4, 3, name="separable"), Gated(name="gated")]
    count = agreed(keras.Sequential([keras.Input((9, 2)), *stack]))
    assert [(layer.name, layer.total, layer.source) for layer in count.layers] == [
        ("separable", 3 * 2 + 2 * 4 + 4, "weights"),
        ("gated", 4, "weights"),
        ("gated/dense", 20, "formula"),
    ]
    assert repr(count).count("from its weights") == 2


def test_a_formula_that_misses_weights_is_not_used():
    model = keras.Sequential([keras.Input((6,)), layers.Dense(4)])
    model.layers[0].enable_lora(2)
    (layer,) = agreed(model).layers
    assert (layer.total, layer.trainable, layer.source) == (28 + 20, 4 + 20, "weights")


def test_a_subclassed_model_names_the_layers_it_never_built():
    model = Classifier()
    model(np.ones((1, 2)))
    count = agreed(model)
    assert count.total == 40 + 96 + 4
    assert json.loads(json.dumps(count.to_dict()))["unbuilt"] == ["spare"]
    assert "spare" in count.headline()


def test_a_vectorizer_has_no_parameters():
    vectorizer = layers.TextVectorization(vocabulary=["good", "bad"])
    count = agreed(keras.Sequential([keras.Input((), dtype="string"), vectorizer]))
    assert (count.total, count.unbuilt) == (0, [])


def test_a_model_without_weights_yet_is_refused_and_left_unbuilt():
    hollow = Classifier()
    hollow.build((None, 5))  # marks the model as built, and builds none of its layers
    for model in (keras.Sequential([layers.Dense(1)]), Classifier(), hollow):
        with pytest.raises(InputError, match="is not built.*keras.Input"):
            count_parameters(model)
        assert not model.weights


def test_a_path_is_not_a_model():
    with pytest.raises(InputError, match="got str.*load_model"):
        count_parameters("model.keras")
