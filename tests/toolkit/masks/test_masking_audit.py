"""The auditor's figures against outside answers, its manners, and its refusals."""

import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from protocol_study.masking import audit_masking, masked_accuracy
from protocol_study.toolkit.backend import keras, tf
from protocol_study.toolkit.errors import InputError
from protocol_study.toolkit.masks.audit import cudnn_refuses
from protocol_study.toolkit.masks.trace import all_layers

layers, ops = keras.layers, keras.ops
pytestmark = pytest.mark.filterwarnings("ignore:Layer .* was passed an input with a mask")

X = np.array([[3, 4, 5, 6], [7, 2, 0, 0], [8, 1, 0, 0]])
Y = np.array([[1, 2, 1, 2], [2, 2, 0, 0], [1, 1, 0, 0]])
SPARSE = "sparse_categorical_crossentropy"
TABLE = Path(__file__).parents[3] / "outputs" / "measurements" / "keras-versions.json"


@pytest.fixture(autouse=True)
def seeded():
    keras.utils.set_random_seed(13)


def stack(*rest, mask=True, width=None):
    embedding = layers.Embedding(10, 4, mask_zero=mask)
    return keras.Sequential([keras.Input((width,), dtype="int32"), embedding, *rest])


def tagger(*middle, mask=False, **compiled):
    model = stack(*middle, layers.Dense(3, "softmax"), mask=mask)
    model.compile(loss=SPARSE, run_eagerly=True, **compiled)
    return model


def found(audit, code):
    return [finding for finding in audit.findings if finding.code == code]


def test_the_reported_scores_are_evaluates_and_the_true_ones_are_numpys():
    model = tagger(metrics=["accuracy"])
    model.set_weights([np.eye(4)[[0, 1, 1, 1, 2, 2, 2, 1, 1, 1]], 3 * np.eye(4, 3), np.zeros(3)])
    audit = audit_masking(model, X, Y)
    (loss,), (accuracy,) = found(audit, "padding-in-loss"), found(audit, "padding-in-metric")

    scores, real = np.asarray(model(X)), X != 0
    true_loss = -np.log(scores[real, Y[real]]).mean()
    reported = [loss.details["reported"], accuracy.details["reported"]]
    assert reported == pytest.approx(model.evaluate(X, Y, verbose=0))
    assert loss.details["over_real_tokens"] == pytest.approx(true_loss)
    assert accuracy.details["over_real_tokens"] == pytest.approx(masked_accuracy(Y, scores))
    assert json.loads(json.dumps(audit.to_dict(), allow_nan=False))["ok"] is False


def test_the_change_in_predictions_is_the_one_worked_out_by_hand():
    model = stack(layers.GlobalAveragePooling1D(), layers.Dense(1, "sigmoid"), mask=False)
    model.set_weights(
        [np.sign(np.arange(10))[:, None] * np.ones(4), np.ones((4, 1)), np.array([-3.0])]
    )
    (leak,) = audit_masking(model, X).findings
    # A row's logit is 4 * (share of words) - 3: the full row goes from 4/4 to 4/12.
    expected = float(ops.sigmoid(1.0) - ops.sigmoid(4 / 3 - 3))
    assert leak.details["change_with_amount"] == pytest.approx(expected, rel=1e-5)
    assert leak.details["labels_changed"] == 3
    assert audit_masking(model).ok  # probes are not the user's rows


def test_a_regression_has_no_labels_to_change():
    model = stack(layers.GlobalAveragePooling1D(), layers.Dense(4), mask=False)
    model.set_weights([np.eye(4)[np.sign(np.arange(10))] * [1, 2, 0, 0], np.eye(4), np.zeros(4)])
    assert not audit_masking(model, X).ok
    model.compile(loss="mse")
    assert [finding.severity for finding in audit_masking(model, X).findings] == ["warning"]


def test_the_cudnn_rule_is_kerass_own():
    rnn = pytest.importorskip("keras.src.backend.tensorflow.rnn")
    masks = (np.arange(16)[:, None] >> np.arange(4) & 1).astype(bool)
    for mask, refused in zip(masks, cudnn_refuses(masks), strict=True):
        accepted = rnn._is_sequence_right_padded(mask[None])
        assert refused == bool(rnn._has_fully_masked_sequence(mask[None]) or not accepted)


def state(model):
    variables = [*model.variables, *model.optimizer.variables, *model.metrics_variables]
    attributes = [
        {key: id(value) for key, value in vars(part).items()} for part in all_layers(model)
    ]
    return [np.asarray(variable).tobytes() for variable in variables], attributes


def test_weights_optimiser_metrics_and_seeds_are_untouched():
    counter = keras.metrics.SparseCategoricalAccuracy()
    model = tagger(layers.BatchNormalization(), layers.Dropout(0.5), metrics=[counter])
    model.train_on_batch(X, Y)
    counter.update_state(Y, model(X))
    before = state(model)
    audit = audit_masking(model, X, Y)
    audit_masking(model)
    assert state(model) == before
    (loss,) = found(audit, "padding-in-loss")  # earlier batches are not averaged in
    assert loss.details["reported"] == pytest.approx(model.evaluate(X, Y, verbose=0)[0])


def test_a_model_audited_before_training_trains_as_its_twin_does():
    histories = []
    for audited in (False, True):
        keras.utils.set_random_seed(13)
        model = tagger(layers.Dropout(0.5), metrics=["accuracy"])
        if audited:
            audit_masking(model, X, Y)
            assert not model.optimizer.built and len(model.metrics_variables) == 2
        histories.append([model.train_on_batch(X, Y, return_dict=True) for _ in range(2)])
    assert histories[0] == histories[1]


def test_a_stateful_layer_keeps_its_state_and_its_batch_size():
    reader = layers.SimpleRNN(2, stateful=True)
    words = keras.Input(batch_shape=(3, 4), dtype="int32")
    model = keras.Model(words, reader(layers.Embedding(10, 4, mask_zero=True)(words)))
    model(X)
    before = np.asarray(reader.states[0])
    assert not audit_masking(model).findings
    assert reader.stateful and (np.asarray(reader.states[0]) == before).all()
    with pytest.raises(ValueError, match="incompatible|Invalid input shape"):
        model(X[:, :3])


def test_an_interrupted_audit_leaves_the_model_as_it_was():
    class Impatient(layers.Layer):
        def call(self, vectors):
            if vectors.shape[1] not in (None, 4):
                raise KeyboardInterrupt
            return vectors

    model = tagger(Impatient())
    model(X)
    before = state(model)
    with pytest.raises(KeyboardInterrupt):
        audit_masking(model, X, Y)
    assert state(model) == before and not tf.config.functions_run_eagerly()


class OwnStep(keras.Sequential):
    """Masks its loss in a `test_step` of its own."""

    def test_step(self, data):
        x, y = data
        losses = keras.losses.sparse_categorical_crossentropy(y, self(x))
        return {"loss": ops.mean(tf.boolean_mask(losses, x != 0))}


def test_a_models_own_test_step_is_what_is_judged():
    model = OwnStep([layers.Embedding(10, 4), layers.Dense(3, "softmax")])
    model.compile(loss=SPARSE)
    assert not audit_masking(model, X, Y).findings


def test_the_scores_of_a_decoder_are_judged_by_the_decoders_padding():
    source, target = keras.Input((None,), dtype="int32"), keras.Input((None,), dtype="int32")
    context = layers.GlobalAveragePooling1D(keepdims=True)(
        layers.Embedding(10, 4, mask_zero=True)(source)
    )
    tags = layers.Dense(3, "softmax")(layers.Embedding(10, 4)(target) + context)
    model = keras.Model([source, target], tags)
    model.compile(loss=SPARSE)
    x = [np.array([[1, 0, 0, 0], [2, 2, 2, 0], [4, 0, 0, 0]]), X]
    audit = audit_masking(model, x, Y)
    (loss,) = found(audit, "padding-in-loss")
    assert loss.details["padding_share"] == pytest.approx(4 / 12)
    assert not found(audit, "padding-reaches-output")


def test_one_empty_row_among_thousands_is_found():
    x = np.tile(X, (2000, 1))
    x[4321] = 0
    (empty,) = audit_masking(stack(layers.GlobalAveragePooling1D()), x, max_rows=4).findings
    assert (empty.severity, empty.details["rows"]) == ("error", [4321])

    tokeniser = layers.TextVectorization(vocabulary=["fine", "film"])
    embedding = layers.Embedding(4, 2, mask_zero=True)
    model = keras.Sequential([tokeniser, embedding, layers.GlobalAveragePooling1D()])
    reviews = pd.Series(["fine film", "film"] * 1000 + ["..."])
    (empty,) = audit_masking(model, reviews, max_rows=4).findings
    assert (empty.severity, empty.details["rows"]) == ("error", [2000])


def test_an_empty_row_that_gives_a_number_is_a_note():
    (empty,) = audit_masking(stack(layers.SimpleRNN(2)), np.vstack([X, 0 * X[:1]])).findings
    assert (empty.code, empty.severity) == ("empty-row", "note")


def test_a_diverged_model_does_not_pass():
    model = stack(layers.GlobalAveragePooling1D(), layers.Dense(1, name="head"))
    model.layers[-1].bias.assign([np.nan])
    (broken,) = audit_masking(model).findings
    assert (broken.code, broken.severity, broken.where) == ("not-finite", "error", "head")


def test_an_unbuilt_model_is_left_open_to_any_width():
    model = keras.Sequential([layers.Embedding(10, 4), layers.GlobalMaxPooling1D()])
    assert found(audit_masking(model, X), "padding-reaches-output")
    assert model.input_shape == (None, None)


def test_probes_are_as_wide_as_asked_or_as_the_model_needs():
    widths = []

    def note_width(vectors):
        widths.append(vectors.shape[1])
        return ops.sum(vectors, axis=1)

    audit_masking(stack(layers.Lambda(note_width, output_shape=(4,))), length=7)
    assert widths[0] == 7
    wide = stack(layers.Conv1D(1, 20, name="wide"), layers.GlobalMaxPooling1D())
    assert audit_masking(wide).findings[0].where == "wide"


@pytest.mark.parametrize(
    ("make", "arguments", "message"),
    [
        (lambda: keras.Sequential([keras.Input((5,)), layers.Dense(1)]), {}, "No input is"),
        (lambda: stack(layers.Dense(3)), {"x": X}, "not compiled"),
        (lambda: stack(layers.GlobalAveragePooling1D()), {"x": X[:1]}, "pads none"),
    ],
)
def test_a_question_that_does_not_arise_is_a_note(make, arguments, message):
    audit = audit_masking(make(), **arguments)
    assert audit.ok and message in found(audit, "not-checked")[0].message


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"model": "model.keras"}, "load_model"),
        ({"model": keras.Sequential([layers.Embedding(9, 2), layers.Flatten()])}, "not built"),
        ({"y": Y}, "Pass x as well"),
        ({"x": X, "sample_weight": X != 0}, "Pass y as well"),
        ({"x": [[1, 2], [3]]}, "differ in length"),
        ({"x": iter(X)}, "one batch"),
        ({"x": X[:0]}, "empty"),
        ({"x": X + 50}, "cannot run"),
        ({"x": [["a", "film"]]}, "cannot run"),
        ({"x": X, "y": Y[:2]}, "3 rows"),
        ({"x": X, "y": Y + 5}, "cannot be scored"),
        ({"x": X, "pad": "<pad>"}, "is text"),
        ({"pad": None}, "pad: None"),
        ({"pad": 10}, "Check `pad`"),
        ({"length": 0}, "length: 0"),
        ({"max_rows": 2.5}, "max_rows: 2.5"),
        ({"side": "post"}, "'end' or 'front'"),
    ],
)
def test_unusable_input_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        audit_masking(**{"model": tagger(), **arguments})


@pytest.mark.slow
def test_the_stored_version_table_holds_for_the_installed_keras():
    tool = runpy.run_path(str(Path(__file__).parents[3] / "tools" / "keras_versions.py"))
    table = json.loads(TABLE.read_text(encoding="utf-8"))
    assert table["truth"] == tool["truth"]() and table["truth"]["accuracy"] == 0.4
    stored = {release["keras"]: release for release in table["releases"]}
    if keras.__version__ not in stored:
        pytest.skip(f"Keras {keras.__version__} is not in the table: run `make keras-table`")
    release = stored[keras.__version__]
    assert tool["measure_traps"](keras) == release["traps"]
    measured, expected = tool["measure_tagger"](keras, "textbook"), release["taggers"]["textbook"]
    assert measured == {**expected, "loss": pytest.approx(expected["loss"], abs=1e-5)}


def test_a_batch_of_inputs_and_labels_is_not_taken_for_x():
    model = keras.Sequential([keras.Input((3,)), keras.layers.Embedding(5, 2)])
    with pytest.raises(InputError, match=r"such as \(x, y\)"):
        audit_masking(model, (np.array([[1, 2, 0], [3, 0, 0]]), np.array([0, 1])))


def test_the_fix_gets_a_mask_past_the_layers_of_a_tutorial_transformer():
    class Placed(keras.Layer):
        def __init__(self, masked):
            super().__init__()
            self.words = keras.layers.Embedding(5, 4, mask_zero=masked)
            self.places = keras.layers.Embedding(4, 4)

        def call(self, ids):
            return self.words(ids) + self.places(keras.ops.arange(4))

    def audit(masked, by_hand):
        ids = keras.Input((4,), dtype="int32")
        mask, words = keras.ops.not_equal(ids, 0) if by_hand else None, Placed(masked)(ids)
        seen = keras.ops.expand_dims(mask, 1) if by_hand else None
        attended = keras.layers.MultiHeadAttention(1, 2)(words, words, attention_mask=seen)
        pooled = keras.layers.GlobalAveragePooling1D()(attended, mask=mask)
        return audit_masking(keras.Model(ids, pooled))

    fix = audit(False, False).findings[0].fix
    assert "mask_zero=True" in fix and "Your own layers do not hand a mask on" in fix
    assert not audit(True, False).ok  # the first half alone is not enough
    assert "padding-reaches-output" not in {found.code for found in audit(True, True).findings}
