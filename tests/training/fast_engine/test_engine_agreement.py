"""The fast engine against stock Keras: outputs, gradients, and weights after twenty steps."""

from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np
import pytest

from protocol_study.toolkit.backend import keras, tf
from protocol_study.training.fast_engine.engine import FastEngine
from protocol_study.training.models import build_model
from protocol_study.training.stock import KerasEngine

TOLERANCE = 1e-4
FLAGS = ("front", "masked", "trainable", "dropout", "weighted")


@dataclass
class Case:
    architecture: str
    front: bool
    masked: bool
    trainable: bool
    classes: int
    dropout: float | None = None
    weighted: bool = False
    length: int = 14
    batch_size: int = 24
    words: int = 150
    width: int = 6
    sizes: dict = field(default_factory=lambda: {"units": 8, "filters": 8, "kernel": 3})

    def __str__(self):
        flags = [name for name in FLAGS if getattr(self, name)]
        return "-".join([self.architecture, *flags, f"{self.classes}classes"])

    def rows(self, count):
        """Rows of every length, with empty and full ones in the first batch and in the last."""
        random = np.random.default_rng(count)
        x = (random.zipf(1.3, (count, self.length)) % (self.words - 1) + 1).astype(np.int32)
        lengths = random.integers(self.length + 1, size=count)
        lengths[[0, 1, -2, -1]] = 0, self.length, self.length, 0
        x[np.arange(self.length) >= lengths[:, None]] = 0
        y = random.integers(self.classes, size=count)
        return (x[:, ::-1].copy() if self.front else x), y

    def model(self):
        """Biases and the padding's vector are not zero here, since a zero would hide mistakes."""
        random = np.random.default_rng(0)
        table = random.normal(scale=0.5, size=(self.words, self.width)).astype(np.float32)
        table[[3, 4]] = 0  # words without a vector
        settings = {
            key: getattr(self, key) for key in ("classes", "masked", "trainable", "dropout")
        }
        model = build_model(self.architecture, table, self.length, seed=1, **settings, **self.sizes)
        for weight in model.weights:
            if weight.ndim == 1:
                weight.assign_add(random.normal(scale=0.1, size=weight.shape))
        return model


def every_case(**settings):
    """Every architecture, mask, padding side and kind of embedding; the heads take turns."""
    models = [("snn", False), ("cnn", False), ("lstm", False), ("lstm", True)]
    return [
        Case(
            architecture, front, masked, trainable, 2 + (front + trainable + masked) % 2, **settings
        )
        for architecture, masked in models
        for front in (False, True)
        for trainable in (False, True)
    ]


def assert_close(ours, theirs, what, tolerance=TOLERANCE):
    """Agreement relative to the tensor's own size, which must not be zero."""
    ours, theirs = np.asarray(ours, np.float64), np.asarray(theirs, np.float64)
    assert ours.shape == theirs.shape, what
    size = np.abs(theirs).max()
    assert size > 0, f"{what} is all zeros, so the comparison shows nothing"
    assert np.abs(ours - theirs).max() / size < tolerance, what


@contextmanager
def eager():
    """For one small batch, running Keras step by step is quicker than tracing it."""
    tf.config.run_functions_eagerly(True)
    try:
        yield
    finally:
        tf.config.run_functions_eagerly(False)


def stock_logits(model, x):
    head = model.layers[-1]
    return keras.Model(model.inputs[0], head.input)(x) @ head.kernel + head.bias


def stock_gradients(model, x, y):
    """Keras's own loss, differentiated through Keras's own layers."""
    binary = model.layers[-1].units == 1
    losses = keras.losses
    loss = losses.BinaryCrossentropy() if binary else losses.SparseCategoricalCrossentropy()
    with tf.GradientTape() as tape:
        value = loss(y, model(x))
    return [tf.convert_to_tensor(g) for g in tape.gradient(value, model.trainable_weights)]


def fast_gradients(model, engine, x, y):
    """Read the gradients off Adam's first step, whose running mean is a tenth of them."""
    weights = model.get_weights()
    engine.train(x, y)
    gradients = [10 * mean.numpy() for _, mean, _ in engine.adam.slots]
    model.set_weights(weights)
    for state in [engine.adam.steps, *(slot for _, *slots in engine.adam.slots for slot in slots)]:
        state.assign(tf.zeros_like(state))
    return gradients


def stock_last_token_gradients(model, x, y):
    with eager():
        return KerasEngine(model).last_token_gradients(x, y)


def assert_same_gradients(model, engine, x, y):
    fast, stock = fast_gradients(model, engine, x, y), stock_gradients(model, x, y)
    for weight, ours, theirs in zip(model.trainable_weights, fast, stock, strict=True):
        assert_close(ours, theirs, f"the gradient of {weight.path}")
    return stock


def assert_same_probe(model, engine, x, y):
    """Row by row, each against its own size; returns the sizes."""
    ours, theirs = engine.last_token_gradients(x, y), stock_last_token_gradients(model, x, y)
    filled = x.any(axis=1)
    assert not ours[~filled].any() and not theirs[~filled].any()
    for row in np.flatnonzero(filled):
        assert_close(ours[row], theirs[row], f"the gradient at the last token of row {row}")
    return np.abs(theirs[filled]).max(axis=1)


def assert_engines_agree(case):
    x, y = case.rows(19 * case.batch_size + 5)  # twenty steps, the last one short
    model, reference = case.model(), case.model()
    weights = np.float32([0.2, 3, 1]) if case.weighted else None
    fast = FastEngine(model, x, batch_size=case.batch_size, class_weights=weights)
    stock = KerasEngine(reference, batch_size=case.batch_size, class_weights=weights)
    batch = x[: case.batch_size], y[: case.batch_size]

    assert_close(fast.logits(batch[0]), stock_logits(reference, batch[0]), "the logits")
    if not case.dropout and not case.weighted:  # those show in the steps below
        assert_same_gradients(model, fast, *batch)
    if case.architecture == "lstm":
        assert_same_probe(model, fast, *batch)

    initial = [weight.numpy() for weight in reference.weights]
    np.testing.assert_allclose(fast.train(x, y), stock.train(x, y), rtol=TOLERANCE)
    for ours, theirs, start in zip(model.weights, reference.weights, initial, strict=True):
        if not theirs.trainable:
            np.testing.assert_array_equal(ours, start)
            continue
        assert_close(ours, theirs, f"{theirs.path} after training")
        # Weights move little in twenty steps, so the movement itself is the harder test.
        assert_close(ours - start, theirs - start, f"the movement of {theirs.path}", 1e-3)

    tail = x[-case.batch_size - 5 :]
    assert_close(fast.logits(tail), stock_logits(reference, tail), "the logits after training")


# Between them and the tests further down, these reach every branch of the encoders.
SMALL = [
    Case("snn", front=False, masked=False, trainable=True, classes=2),
    Case("cnn", front=True, masked=False, trainable=True, classes=3),
    Case("lstm", front=True, masked=False, trainable=False, classes=3),
    Case("lstm", front=True, masked=True, trainable=True, classes=2),
    Case("snn", front=False, masked=False, trainable=False, classes=3, dropout=0.5, weighted=True),
]


@pytest.mark.slow
@pytest.mark.parametrize("case", SMALL, ids=str)
def test_engines_agree(case):
    assert_engines_agree(case)


@pytest.mark.slow
@pytest.mark.parametrize(
    "case", every_case(length=100, batch_size=128, words=5000, width=100, sizes={}), ids=str
)
def test_engines_agree_at_the_study_s_layer_sizes(case):
    if case.architecture == "cnn":
        model, (x, y) = case.model(), case.rows(case.batch_size)
        engine = FastEngine(model, x)
        assert_close(engine.logits(x), stock_logits(model, x), "the logits")
        assert_same_gradients(model, engine, x, y)
        # A maximum's gradient jumps. Twenty steps of 128 filters take a third of a million maxima,
        # and in about one of them two windows lie within a rounding error. The engines may then
        # choose differently, and that filter parts ways. So the twenty steps have fewer filters.
        case = replace(case, sizes={"filters": 8})
    assert_engines_agree(case)


@pytest.mark.slow
@pytest.mark.parametrize(
    "case", [*every_case(dropout=0.4, weighted=True)[1::2], *every_case(dropout=0.4)[::4]], ids=str
)
def test_engines_agree_under_dropout_and_class_weights(case):
    assert_engines_agree(case)


@pytest.mark.slow
def test_vanishing_gradients_agree():
    """The study's collapse: a fresh unmasked LSTM, and short rows before a long run of zeros."""
    random = np.random.default_rng(0)
    table = random.normal(size=(50, 6)).astype(np.float32)
    table[0] = 0
    x = random.integers(1, 50, size=(16, 150), dtype=np.int32)
    x[np.arange(150) >= random.integers(1, 30, size=(16, 1))] = 0
    y = np.arange(16) % 3 % 2
    model = build_model("lstm", table, 150, seed=1, units=8)
    engine = FastEngine(model, x, batch_size=16)

    assert assert_same_probe(model, engine, x, y).max() < 1e-7
    d_kernel, *_ = assert_same_gradients(model, engine, x, y)
    assert np.abs(d_kernel).max() < 1e-7
    assert_close(engine.logits(x), stock_logits(model, x), "the logits")


@pytest.mark.slow
@pytest.mark.parametrize(("architecture", "masked"), [("cnn", False), ("lstm", True)])
def test_batches_unlike_the_sample_still_fit(architecture, masked):
    """Nothing but empty rows, nothing but full rows of distinct words, and padding inside a row."""
    case = Case(architecture, False, masked, False, 2, words=400)
    model, (x, y) = case.model(), case.rows(case.batch_size)
    engine = FastEngine(model, x, batch_size=case.batch_size)
    full = np.arange(1, x.size + 1, dtype=np.int32).reshape(x.shape)
    odd = np.vstack([0 * x, full, full * (full % 3 == 0), full[:1]])
    assert_close(engine.logits(odd), stock_logits(model, odd), "the logits")
    assert_same_gradients(model, engine, full, y)
