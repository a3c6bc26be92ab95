import json
import math
import random
from pathlib import Path

import numpy as np
import pytest
from architectures import Classifier, Gated, random_model, worked_out
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol_study.flops import count_flops
from protocol_study.toolkit.backend import keras, tf
from protocol_study.toolkit.errors import InputError
from protocol_study.toolkit.profiler import profile_flops
from protocol_study.training.models import build_model

layers = keras.layers
STORED = Path(__file__).parents[3] / "outputs" / "measurements" / "profiler.json"


def chain(shape, *stack, dtype=None):
    return keras.Sequential([keras.Input(shape, dtype=dtype), *stack])


def totals(count):
    return {layer.name: layer.total for layer in count.layers}


def multiply_adds_in_graph(model):
    """An outside answer: the size of every product that TensorFlow would run for one example."""
    specs = [tf.TensorSpec((1, *x.shape[1:]), x.dtype) for x in model.inputs]
    run = tf.function(lambda *x: model(x[0] if len(x) == 1 else list(x)), autograph=False)
    total = 0
    for op in run.get_concrete_function(*specs).graph.get_operations():
        shapes = [tuple(x.shape) for x in op.inputs if x.shape.rank is not None]
        if op.type in ("MatMul", "BatchMatMulV2"):
            transposed = op.get_attr("transpose_a" if op.type == "MatMul" else "adj_x")
            total += op.outputs[0].shape.num_elements() * shapes[0][-2 if transposed else -1]
        elif op.type == "Einsum":
            operands = op.get_attr("equation").decode().split("->")[0].split(",")
            sizes = dict(zip("".join(operands), sum(shapes, ()), strict=True))
            total += math.prod(sizes.values())
        elif op.type == "Conv2D":
            total += op.outputs[0].shape.num_elements() * math.prod(shapes[1][:-1])
    return total


@pytest.mark.slow
@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(0, 2**32))
def test_random_architectures_do_the_multiply_adds_that_tensorflow_runs(seed):
    model = random_model(random.Random(seed), unroll=True)
    count = count_flops(model)
    assert count.uncounted == []
    assert count.multiply_adds == multiply_adds_in_graph(model)
    assert all(worked_out(layer.formula) == layer.total for layer in count.layers)


@settings(max_examples=12, derandomize=True, deadline=None)
@given(
    kind=st.sampled_from(["SimpleRNN", "GRU", "GRU before", "LSTM"]),
    steps=st.integers(1, 3),
    inputs=st.integers(64, 128),
    units=st.integers(64, 128),
    bias=st.booleans(),
    both_ways=st.booleans(),
)
def test_unrolled_recurrent_layers_agree_with_the_profiler(
    kind, steps, inputs, units, bias, both_ways
):
    options = {"kernel_initializer": "zeros", "recurrent_initializer": "zeros", "use_bias": bias}
    options |= {"reset_after": False} if kind == "GRU before" else {}
    layer = getattr(layers, kind.split()[0])(units, unroll=True, **options)
    model = chain((steps, inputs), layers.Bidirectional(layer) if both_ways else layer)
    count, profiled = count_flops(model), profile_flops(model, frozen=False)
    assert profiled == pytest.approx(count.total, rel=0.02)
    # The gap is known exactly: no activations, and one more sum for each unit of each block.
    sums = count.multiply_adds // (inputs + units)
    assert profiled == count.total - count.activation_flops + sums


def test_the_stored_measurements_hold_todays_formulas():
    vectors = np.zeros((2, 100), dtype="float32")
    rows = json.loads(STORED.read_text(encoding="utf-8"))["counts"]
    models = {name: build_model(name, vectors, 100, seed=0) for name in ("cnn", "lstm")}
    for row in rows:
        name, length = row["architecture"], row["length"]
        model = models.get(name) or build_model(name, vectors, length, seed=0)
        assert count_flops(model, length).total == row["formula"]
        if name == "lstm":
            assert row["profiler_unrolled"] == pytest.approx(row["formula"], rel=0.02)
    assert {row["condition"]: row["formula"] for row in rows}["lstm-masked-100"] == 23_705_861


@pytest.mark.parametrize(
    "make, expected",  # on 6 steps of 4 features
    [
        (lambda: layers.Dense(3, "relu"), 6 * (24 + 3 + 3)),
        (lambda: layers.Dense(3, "softmax", use_bias=False), 6 * (24 + 15)),
        (lambda: layers.Conv1D(2, 3), 4 * (48 + 2)),
        (lambda: layers.Conv1D(2, 3, dilation_rate=2), 2 * (48 + 2)),
        (lambda: layers.Conv1D(2, 3, groups=2, padding="same"), 6 * (24 + 2)),
        (lambda: layers.LSTM(2, activation="relu"), 6 * (96 + 2 * (4 + 12 + 2 + 4))),
        (lambda: layers.GRU(2), 6 * (72 + 2 * (6 + 12 + 5))),
        (lambda: layers.RNN([layers.SimpleRNNCell(2), layers.SimpleRNNCell(3)]), 6 * (34 + 45)),
        (lambda: layers.Bidirectional(layers.SimpleRNN(2), "ave"), 2 * 6 * 34 + 2 * 2),
        (lambda: layers.TimeDistributed(layers.Dense(3)), 6 * 27),
        (lambda: layers.SpectralNormalization(layers.Dense(3)), 6 * 27),
        (lambda: layers.BatchNormalization(), 24 * 4),
        (lambda: layers.LayerNormalization(center=False), 24 * 6),
        (lambda: layers.GroupNormalization(2), 24 * 7),
        (lambda: layers.RMSNormalization(), 24 * 4),
        (lambda: layers.UnitNormalization(), 24 * 3),
        (lambda: layers.MaxPooling1D(3, strides=1), 4 * 4 * 3),
        (lambda: layers.GlobalAveragePooling1D(), 24),
        (lambda: layers.Activation("tanh"), 24 * 4),
        (lambda: layers.Activation("swish"), 24 * 5),
        (lambda: layers.ReLU(max_value=6), 24 * 2),
        (lambda: layers.Softmax(), 24 * 5),
        (lambda: layers.SpatialDropout1D(0.5), 0),
        (lambda: layers.Dense(3, activity_regularizer="l2"), 6 * 27),
        (lambda: lambda x: layers.Add()([x, x, x]), 24 * 2),
        (lambda: lambda x: layers.Average()([x, x, x]), 24 * 3),
        (lambda: lambda x: layers.Concatenate()([x, x]), 0),
        (lambda: lambda x: layers.Dot(2)([x, x]), 2 * 36 * 4),
        (lambda: lambda x: keras.ops.mean(keras.ops.tanh(x + x), axis=1), 24 * (1 + 4 + 1)),
        (lambda: lambda x: x @ keras.ops.transpose(x, (0, 2, 1)), 2 * 36 * 4),
        (lambda: lambda x: layers.MultiHeadAttention(2, 3)(x, x), 3 * 324 + 36 + 72 * 17 + 312),
    ],
)
def test_layers_cost_what_the_convention_says(make, expected):
    x = keras.Input((6, 4))
    count = count_flops(keras.Model(x, make()(x)))
    assert (count.total, count.uncounted, count.length) == (expected, [], 6)


def test_attention_along_one_of_several_axes():
    x = keras.Input((3, 5, 4))
    model = keras.Model(x, layers.MultiHeadAttention(2, 3, attention_axes=2)(x, x))
    assert count_flops(model).multiply_adds == multiply_adds_in_graph(model)


@pytest.mark.filterwarnings("ignore:.*does not support masking")
def test_a_masked_encoder_decoder_with_named_inputs():
    inputs = {name: keras.Input((None,), name=name) for name in ("source", "target")}
    words = layers.Embedding(9, 4, mask_zero=True)
    _, state = layers.SimpleRNN(2, return_state=True)(words(inputs["source"]))
    x = layers.SimpleRNN(2, return_sequences=True)(words(inputs["target"]), initial_state=state)
    count = count_flops(keras.Model(inputs, layers.TimeDistributed(layers.Dense(3))(x)), 5)
    assert (count.total, count.uncounted) == (2 * 5 * 34 + 5 * 15, [])


def test_a_shared_layer_is_paid_for_at_each_call_and_length():
    reader = layers.SimpleRNN(2, name="reader")
    inputs = [keras.Input((None, 4)), keras.Input((3, 4))]
    (line,) = count_flops(keras.Model(inputs, [reader(x) for x in inputs]), 10).layers
    assert (line.calls, line.total) == (2, (10 + 3) * 34)


def test_a_model_of_sentences_in_documents():
    sentence = chain((5,), layers.Embedding(9, 4), layers.SimpleRNN(2))
    assert count_flops(chain((None, 5), layers.TimeDistributed(sentence)), 3).total == 3 * 5 * 34


def test_a_fixed_batch_is_counted_for_one_example():
    model = keras.Sequential([keras.Input((6, 4), 8), layers.SimpleRNN(2, stateful=True)])
    assert count_flops(model).total == 6 * 34


def test_texts_take_their_length_from_the_vectorizer_or_the_caller():
    def model(**options):
        vectorizer = layers.TextVectorization(vocabulary=["good", "bad"], **options)
        return chain((1,), vectorizer, layers.Embedding(4, 4), layers.SimpleRNN(2), dtype="string")

    padded, unpadded = model(output_sequence_length=7), model()
    assert count_flops(padded) == count_flops(padded, 7)
    assert (count_flops(padded).total, count_flops(padded).length) == (7 * 34, 7)
    assert count_flops(unpadded, 9).total == 9 * 34
    with pytest.raises(InputError, match="fixes its length at 7"):
        count_flops(padded, 9)
    with pytest.raises(InputError, match="any length"):
        count_flops(unpadded)


def test_a_bag_of_words_costs_the_same_at_any_length():
    bag = layers.TextVectorization(vocabulary=["good", "bad"], output_mode="count")
    model = chain((), bag, layers.Dense(1), dtype="string")
    assert count_flops(model).total == count_flops(model, 50).total == 2 * 3 + 1


def test_a_declared_width_gives_way_only_where_the_weights_allow():
    x = keras.Input((6, 4))
    assert count_flops(keras.Model(x, layers.SimpleRNN(2)(x)), np.int64(11)).total == 11 * 34
    for stack in ([layers.Flatten(), layers.Dense(1)], [layers.Permute((2, 1)), layers.GRU(2)]):
        with pytest.raises(InputError, match=r"cannot be traced on input of shape \(1, 11, 4\)"):
            count_flops(chain((6, 4), *stack), 11)


@pytest.mark.parametrize(
    "shape, length, message",
    [
        ((None, 4), 0, "whole number"),
        ((None, 4), 2.5, "whole number"),
        ((None, 4), True, "whole number"),
        ((None, 4), "7", "whole number"),
        ((None, None, 4), 7, "only one open axis"),
        ((5, 5, 4), 7, "takes no sequence"),
    ],
)
def test_a_length_that_means_nothing_is_refused(shape, length, message):
    with pytest.raises(InputError, match=message):
        count_flops(chain(shape, layers.Dense(1)), length)


def test_a_sequence_shorter_than_the_window_is_refused():
    with pytest.raises(InputError, match="cannot be traced"):
        count_flops(chain((None, 4), layers.Conv1D(2, 5)), 3)


def test_a_subclassed_model_is_counted_at_its_first_length_or_another():
    model = Classifier()
    model(np.ones((3, 2)))
    first, other = count_flops(model), count_flops(model, 10)
    assert (first.length, first.total, first.uncounted) == (2, 2 * 252 + 7, [])
    assert totals(other) == {"words": 0, "reader": 10 * 252, "head": 7}


def test_an_unbuilt_model_is_refused_and_left_unbuilt():
    hollow = Classifier()
    hollow.build((None, 5))
    for model in (keras.Sequential([layers.Dense(1)]), Classifier(), hollow):
        with pytest.raises(InputError, match="is not built"):
            count_flops(model, 5)
        assert not model.weights


@keras.saving.register_keras_serializable("tests")
class OwnLSTM(layers.LSTM):
    def call(self, sequences, initial_state=None, mask=None, training=False):
        return 2 * super().call(sequences, initial_state, mask, training)


class Looping(keras.Layer):
    def build(self, shape):
        self.dense = layers.Dense(shape[-1], name="dense")
        self.dense.build(shape)

    def call(self, x):
        return tf.while_loop(lambda i, _: i < 3, lambda i, x: (i + 1, self.dense(x)), (0, x))[1]


@pytest.mark.parametrize(
    "make, counted, reason",
    [
        (lambda: layers.Lambda(lambda x: x * x, name="odd"), 0, "Lambda"),
        (lambda: layers.SeparableConv1D(2, 3, name="odd"), 0, "SeparableConv1D"),
        (lambda: layers.Dense(3, keras.ops.sin, name="odd"), 6 * 27, "activation sin"),
        (lambda: layers.Dense(3, lora_rank=2, name="odd"), 6 * 27, "LoRA"),
        (lambda: Gated(name="odd"), 6 * 36, "its own code runs Mul"),
        (lambda: Looping(name="odd"), 0, "loop"),
        (lambda: OwnLSTM(2, name="odd"), None, "its own code"),
        (lambda: layers.Bidirectional(OwnLSTM(2), name="odd"), 0, "OwnLSTM"),
        (lambda: lambda x: layers.Dropout(0.5, name="odd")(x, training=True), 0, "training=True"),
    ],
)
def test_what_cannot_be_counted_is_listed(make, counted, reason):
    x = keras.Input((6, 4))
    count = count_flops(keras.Model(x, make()(x)))
    assert "odd" in json.loads(json.dumps(count.to_dict()))["uncounted"]
    assert count.headline().startswith("At least")
    assert reason in repr(count)
    assert counted in (None, count.total)


def test_an_unknown_operation_between_layers_is_listed():
    x = keras.Input((6, 4))
    count = count_flops(keras.Model(x, keras.ops.cumsum(x, axis=1), name="model"))
    assert count.uncounted == ["model"]
    assert "Cumsum" in repr(count)


def test_counting_changes_nothing_even_when_it_fails():
    stack = [layers.BatchNormalization(), layers.Dropout(0.5), layers.Flatten()]
    model = chain((6, 4), *stack, layers.Dense(1, activity_regularizer="l2"))
    model.compile("adam", "mse")
    model.optimizer.build(model.trainable_weights)
    x = np.ones((2, 6, 4), dtype="float32")

    def state():
        variables = [v.numpy().tolist() for v in [*model.variables, *model.optimizer.variables]]
        return variables, model.get_config(), [sorted(vars(layer)) for layer in model.layers]

    prediction, before = model(x).numpy(), state()
    count_flops(model)
    with pytest.raises(InputError):
        count_flops(model, 7)
    assert not any(tf.is_symbolic_tensor(loss) for loss in model.losses)
    assert state() == before
    assert (model(x).numpy() == prediction).all()


def test_a_subclassed_model_may_read_strings_and_insist_on_its_training_flag():
    class Reader(Classifier):
        def __init__(self):
            super().__init__()
            self.vectorizer = layers.TextVectorization(vocabulary=["good"])

        def call(self, texts, training):
            return super().call(self.vectorizer(texts))

    model = Reader()
    model(tf.constant(["good film"]), training=False)
    assert count_flops(model, 10).total == 10 * 252 + 7
