"""The models and the shared loop."""

import math
from contextlib import nullcontext

import numpy as np
import pytest

from protocol_study.toolkit.backend import keras
from protocol_study.toolkit.errors import InputError
from protocol_study.training import loop
from protocol_study.training.engine import log_probabilities
from protocol_study.training.epochs import gradient_norms
from protocol_study.training.fast_engine.engine import find_encoder
from protocol_study.training.models import assemble, build_model
from protocol_study.training.stock import avoid_cudnn_where_it_fails
from protocol_study.training.stopping import Stopping

random = np.random.default_rng(0)
TABLE = random.normal(size=(20, 4)).astype(np.float32)
X = random.integers(1, 20, size=(60, 6), dtype=np.int32)
X[np.arange(6) >= np.arange(60)[:, None] % 7] = 0
Y = X[:, 0] % 2
DATA = (X[:40], Y[:40]), (X[40:53], Y[40:53]), X[53:]


class Scripted:
    """An engine with given validation losses, whose model's bias counts the epochs trained."""

    name = "scripted"

    def __init__(self, model, losses):
        self.bias, self.losses, self.calls = model.layers[-1].bias, [5.0, *losses], []

    def train(self, x, y):
        self.calls.append("train")
        self.bias.assign_add([1])
        return 1.0, 0.5

    def logits(self, x):
        epoch = int(self.bias[0])
        if len(x) == len(DATA[2]):
            self.calls.append("test")
            return np.full((len(x), 1), -epoch, np.float32)
        logit = -np.log(np.expm1(self.losses[epoch]))
        return (logit * (2 * DATA[1][1][:, None] - 1)).astype(np.float32)


@pytest.fixture
def scripted(monkeypatch):
    def run(losses, **settings):
        model = build_model("snn", TABLE, 6, seed=1)
        engine = Scripted(model, losses)
        monkeypatch.setattr(loop, "start_engine", lambda *_, **__: nullcontext(engine))
        result = loop.fit(model, *DATA, seed=1, engine="fast", max_epochs=len(losses), **settings)
        assert engine.calls == sorted(engine.calls, reverse=True), "test rows were seen too early"
        assert int(engine.bias[0]) == result.best_epoch == epoch_behind(result.arrays["test"])
        return result

    return run


def epoch_behind(scores):
    return round(math.log(1 / float(scores[0]) - 1))


@pytest.mark.parametrize("patience", [0, 1, 3])
def test_stopping_is_keras_s_early_stopping(patience):
    model = build_model("snn", TABLE, 6, seed=1)
    for losses in np.random.default_rng(patience).integers(1, 6, size=(40, 10)).tolist():
        ours, theirs = Stopping(patience), keras.callbacks.EarlyStopping(patience=patience)
        theirs.restore_best_weights, model.stop_training = True, False
        theirs.set_model(model)
        theirs.on_train_begin()
        for epoch, loss in enumerate(losses):
            ours.observe(loss)
            if not model.stop_training:
                theirs.on_epoch_end(epoch, {"val_loss": loss})
                last = epoch + 1
        assert (ours.best_epoch, ours.last_epoch) == (theirs.best_epoch + 1, last)
        assert ours.stopped == model.stop_training


LOSSES = [0.6, 0.4, 0.5, 0.5, 0.1, 0.2, 0.3]


@pytest.mark.parametrize(
    ("settings", "best", "stopped", "run", "fixed"),
    [
        ({"patience": 2}, 2, 4, 4, None),
        ({"patience": 3}, 5, 7, 7, None),
        ({"patience": None}, 5, 7, 7, None),
        ({"patience": 2, "fixed_epoch": 3}, 2, 4, 4, 3),
        ({"patience": 2, "fixed_epoch": 6}, 2, 4, 6, 6),
        ({"patience": 2, "fixed_epoch": 8}, 2, 4, 4, None),
    ],
)
def test_which_epochs_are_run_and_kept(scripted, settings, best, stopped, run, fixed):
    seen = []
    result = scripted(LOSSES, **settings, on_epoch=lambda epoch, logs: seen.append(epoch))
    assert (result.best_epoch, result.stopped_epoch, result.diverged) == (best, stopped, False)
    assert seen == list(range(1, run + 1))
    assert result.history["val_loss"] == pytest.approx(LOSSES[:run])
    scores = result.arrays.get("test_fixed")
    assert fixed == (None if scores is None else epoch_behind(scores))


@pytest.mark.parametrize(
    ("losses", "best", "stopped", "diverged"),
    [
        ([0.6, 0.4, math.nan, 0.1], 2, 3, True),
        ([math.nan, 0.1, 0.1, 0.1], 0, 1, True),
        ([0.4, 0.5, math.nan, 0.1], 1, 2, False),  # only on the way to the fixed epoch
    ],
)
def test_divergence_is_an_outcome(scripted, losses, best, stopped, diverged):
    result = scripted(losses, patience=1, fixed_epoch=4)
    assert (result.best_epoch, result.stopped_epoch, result.diverged) == (best, stopped, diverged)
    assert result.details["diverged_epoch"] == len(result.history["loss"])
    assert sorted(result.arrays) == ["test", "validation"]
    assert np.isfinite(result.arrays["validation"]).all()


@pytest.mark.slow
@pytest.mark.parametrize("engine", loop.ENGINES)
def test_a_real_overflow_is_reported_as_divergence(engine):
    model = build_model("snn", TABLE * 1e10, 6, seed=1)
    result = loop.fit(model, *DATA, seed=1, engine=engine, learning_rate=1e30, batch_size=20)
    assert result.diverged and result.best_epoch == 0
    assert np.isfinite(result.arrays["test"]).all()


def test_the_seed_decides_the_predictions():
    def predictions(weights_seed, order_seed):
        model = build_model("snn", TABLE, 6, seed=weights_seed)
        result = loop.fit(model, *DATA, seed=order_seed, engine="fast", batch_size=8, max_epochs=2)
        return result.arrays["test"].tolist()

    first = predictions(1, 1)
    assert first == predictions(1, 1)
    assert first != predictions(2, 1) and first != predictions(1, 2)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Layer .lstm.*does not support masking")  # yet it uses the mask
def test_an_lstm_s_result_is_that_of_the_stock_model_it_returns(tmp_path):
    model = build_model("lstm", TABLE, 6, seed=1, classes=3, masked=True, units=4)
    y = X[:, 0] % 3
    result = loop.fit(model, (X, y), (X[:8], y[:8]), X, seed=1, engine="fast", max_epochs=2)
    assert result.details == {"engine": "fast"}
    assert result.parameters == 20 * 4 + 4 * (5 * 4 + 4 * 4) + 5 * 3
    assert list(result.history) == ["loss", "accuracy", "val_loss", "val_accuracy", "seconds"]

    result.model.save(tmp_path / "model.keras")
    reloaded = keras.models.load_model(tmp_path / "model.keras")(X).numpy()
    assert result.arrays["test"].dtype == np.float32
    np.testing.assert_allclose(result.arrays["test"], reloaded, rtol=1e-5)
    kept = float(keras.losses.SparseCategoricalCrossentropy()(y[:8], reloaded[:8]))
    assert result.history["val_loss"][result.best_epoch - 1] == pytest.approx(kept, rel=1e-5)

    assert result.arrays["gradient_padding"].tolist() == [-1, 5, 4, 3, 2, 1, 0, -1]
    assert (result.arrays["gradient_norm"] > 0).tolist() == [[False, *[True] * 6, False]] * 3


def test_tiny_gradients_keep_their_norm():
    class Faint:
        def last_token_gradients(self, x, y):
            return np.float32([[3e-30, 4e-30]])

    np.testing.assert_allclose(gradient_norms(Faint(), DATA[1]), [5e-30], rtol=1e-6)


def test_a_new_architecture_falls_back_on_keras():
    model = assemble("mean", [keras.layers.GlobalAveragePooling1D()], TABLE, 6, seed=1)
    result = loop.fit(model, *DATA, seed=1, engine="fast", max_epochs=1)
    assert result.details == {"engine": "keras"}
    np.testing.assert_allclose(result.arrays["test"], model(DATA[2])[:, 0], rtol=1e-5)


@pytest.mark.parametrize(
    "encoder",
    [
        lambda layers: [layers.LSTM(3, go_backwards=True)],
        lambda layers: [layers.LSTM(3, kernel_regularizer="l2")],
        lambda layers: [layers.LSTM(3, trainable=False)],
        lambda layers: [layers.Conv1D(3, 2), layers.GlobalMaxPooling1D()],
        lambda layers: [layers.Conv1D(3, 2, 2, activation="relu"), layers.GlobalMaxPooling1D()],
    ],
)
def test_the_fast_engine_takes_no_model_that_only_looks_familiar(encoder):
    assert find_encoder(assemble("odd", encoder(keras.layers), TABLE, 6, seed=1)) is None


@pytest.mark.parametrize(("x", "use_cudnn"), [(X[1:7], "auto"), (X, False), (X[1:7, ::-1], False)])
def test_cudnn_is_kept_from_empty_and_front_padded_rows(x, use_cudnn):
    model = build_model("lstm", TABLE, 6, seed=1, masked=True, units=2)
    avoid_cudnn_where_it_fails(model, x)
    assert model.layers[1].use_cudnn == use_cudnn


def test_extreme_logits_lose_nothing():
    assert log_probabilities(np.float32([[1e4], [-1e4]])).tolist() == [[-1e4, 0], [0, -1e4]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"engine": "kersa"}, "Did you mean 'keras'"),
        ({"batch_size": 0}, "`batch_size` is 0"),
        ({"learning_rate": -1.0}, "`learning_rate` is -1"),
        ({"test_x": X + 19}, "test token ids hold"),
        ({"test_x": X[:, :5]}, r"shaped \(60, 5\)"),
        ({"test_x": X[:0]}, "at least one row"),
        ({"train": (X, Y + 1)}, "training labels hold 2"),
        ({"train": (X, Y / 2)}, "Pass integers"),
        ({"validation": (X, Y[:5])}, "one label per row"),
    ],
)
def test_bad_input_is_refused(change, message):
    arguments = dict(zip(["train", "validation", "test_x"], DATA, strict=True))
    with pytest.raises(InputError, match=message):
        loop.fit(
            build_model("snn", TABLE, 6, seed=1),
            seed=1,
            **{**arguments, "engine": "fast", **change},
        )
