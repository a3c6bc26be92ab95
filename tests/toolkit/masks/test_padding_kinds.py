"""Padding that no single stated value tells, and audits that could not look."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

from protocol_study.masking import audit_masking, masked_accuracy
from protocol_study.toolkit.backend import keras
from protocol_study.toolkit.errors import InputError
from protocol_study.toolkit.masks.padding import by_value, looks_padded

layers, ops = keras.layers, keras.ops
pytestmark = pytest.mark.filterwarnings("ignore:Layer .* was passed an input with a mask")

LEAK = "padding-reaches-output"
RNG = np.random.default_rng(5)
LENGTHS = np.array([[2], [6], [3], [4], [2], [3], [5], [2]])
REAL = np.arange(6) < LENGTHS
WORDS = RNG.integers(3, 19, REAL.shape)
TAGS = RNG.integers(0, 3, REAL.shape)
STEPS = RNG.normal([4, -7], 1, (*REAL.shape, 2)).astype("float32")
ENDED = np.where(np.arange(6) < LENGTHS - 1, WORDS, 19)  # 19 ends each text, and pads it
LETTERS = RNG.integers(1, 9, (8, 6, 4)) * (np.arange(4) < RNG.integers(1, 5, (8, 6, 1)))
LETTERS *= REAL[..., None]


@pytest.fixture(autouse=True)
def seeded():
    keras.utils.set_random_seed(13)


def ids(*shape):
    return keras.Input(shape or (None,), dtype="int32")


def codes(audit, *severities):
    found = {
        it.code for it in audit.findings if it.severity in (severities or ("error", "warning"))
    }
    return found - {"empty-row"}


def tagger(loss="sparse_categorical_crossentropy", shape=(), **compiled):
    model = keras.Sequential([ids(*shape), layers.Embedding(20, 4), layers.Dense(3, "softmax")])
    model.compile(loss=loss, **compiled)
    return model


def ignoring():
    return keras.losses.SparseCategoricalCrossentropy(ignore_class=-100)


def pooled(obeys=True, inverted=False):
    words, flags = ids(), ids()
    mask = ops.equal(flags, int(not inverted))
    vectors = layers.Embedding(20, 4)(words)
    average = layers.GlobalAveragePooling1D()(vectors, mask=mask if obeys else None)
    return keras.Model([words, flags], average + 0 * ops.cast(flags[:, :1], "float32"))


@pytest.mark.slow
@pytest.mark.parametrize("pad", [0, 19])
@pytest.mark.parametrize("front", [False, True])
@pytest.mark.parametrize("inverted", [False, True])
def test_a_mask_among_the_inputs_tells_the_end_mark_from_padding(pad, front, inverted):
    x = [array[:, :: -1 if front else 1] for array in (ENDED, (inverted != REAL).astype(int))]
    assert not codes(audit_masking(pooled(True, inverted), x, pad=pad))
    assert codes(audit_masking(pooled(False, inverted), x, pad=pad)) == {LEAK}


def test_a_mask_is_the_truth_whatever_lies_under_it():
    assert not codes(audit_masking(pooled(), [WORDS, REAL.astype(int)]))
    assert "padding-in-loss" in codes(audit_masking(tagger(), WORDS, TAGS, mask=REAL), "error")


def test_labels_and_weights_tell_the_end_mark_from_padding():
    y = np.where(REAL, TAGS, -100)
    assert not codes(audit_masking(tagger(ignoring()), ENDED, y, pad=19))
    loss = keras.losses.SparseCategoricalCrossentropy(reduction="mean_with_sample_weight")
    assert not codes(audit_masking(tagger(loss), ENDED, TAGS, pad=19, sample_weight=REAL))
    shrunk = audit_masking(tagger(), ENDED, TAGS, pad=19, sample_weight=REAL)
    assert shrunk.findings[0].details["padding_share"] == pytest.approx(1 - REAL.mean())


def test_a_metric_that_counts_ignored_labels_is_an_error():
    model, y = tagger(ignoring(), metrics=["accuracy"]), np.where(REAL, TAGS, -100)
    y[:, 0] = -100
    (finding,) = audit_masking(model, WORDS * REAL, y).findings
    true = masked_accuracy(y, model(WORDS * REAL))
    assert finding.details["over_real_tokens"] == pytest.approx(true)


@pytest.mark.parametrize("start", [0, 2])
def test_a_wrong_pad_is_named_and_the_right_one_audited(start):
    x = np.where(REAL, WORDS, 1)
    x[:, 0] = start
    audit = audit_masking(tagger(), x, TAGS)
    assert codes(audit, "error") == {"padding-in-loss", "other-padding"}
    assert "padded with 1," in repr(audit)


def reader(*first):
    return keras.Sequential([keras.Input((None, 2)), *first, layers.SimpleRNN(2)])


@pytest.mark.slow
def test_padding_that_was_scaled_escapes_masking():
    padded = STEPS * REAL[..., None]
    assert not codes(audit_masking(reader(layers.Masking()), padded))
    scaled = (padded - padded.mean((0, 1))) / padded.std((0, 1))
    assert codes(audit_masking(reader(layers.Masking()), scaled), "error") == {
        LEAK,
        "other-padding",
    }
    for axis in (0, 1):  # position by position, and row by row
        x = padded - padded.mean(axis, keepdims=True)
        with pytest.raises(InputError, match="no one value pads"):
            audit_masking(reader(layers.Masking()), x)
        assert not audit_masking(reader(layers.Masking()), x, mask=REAL).ok


@pytest.mark.slow
@pytest.mark.parametrize("pad", [0, np.nan])
def test_nan_is_padding(pad):
    x = np.where(REAL[..., None], STEPS, np.nan)
    audit = audit_masking(reader(layers.Masking(np.nan)), x, pad=pad)
    assert not audit.ok and "padding is NaN" in audit.findings[0].message
    zeroed = layers.Lambda(ops.nan_to_num)
    audit = audit_masking(reader(zeroed), x, pad=pad)
    assert LEAK in codes(audit) and (pad != 0 or not audit.ok)
    assert LEAK not in codes(audit_masking(reader(zeroed, layers.Masking()), x, pad=pad))


def test_a_loss_that_padding_turns_to_nan_is_an_error():
    model = keras.Sequential([keras.Input((None, 2)), layers.Dense(2)])
    model.compile(loss="mse")
    x = np.where(REAL[..., None], STEPS, np.nan)
    audit = audit_masking(model, x, STEPS, pad=np.nan)
    assert codes(audit, "error") == {"padding-in-loss"}
    json.dumps(audit.to_dict(), allow_nan=False)


@pytest.mark.parametrize("positions", [False, True])
def test_a_last_token_found_by_counting_is_wrong_only_with_padding_in_front(positions):
    words = ids(6)
    vectors = layers.Embedding(20, 4)(words)
    if positions:
        vectors = layers.Lambda(lambda v: v + ops.arange(v.shape[1], dtype="float32")[:, None])(
            vectors
        )
    last = ops.sum(ops.cast(ops.not_equal(words, 0), "int32"), axis=1) - 1
    model = keras.Model(words, ops.take_along_axis(vectors, last[:, None, None], axis=1)[:, 0])
    x = WORDS * (np.arange(6) < np.maximum(LENGTHS, 4))
    assert not codes(audit_masking(model, x))
    assert codes(audit_masking(model, x[:, ::-1])) == {LEAK}


def test_at_a_fixed_width_zeroed_padding_may_be_averaged_but_not_read():
    words = ids(6)
    zeroed = (
        layers.Embedding(20, 4)(words) * ops.cast(ops.not_equal(words, 0), "float32")[..., None]
    )
    for layer, expected in [
        (layers.GlobalAveragePooling1D(), set()),
        (layers.SimpleRNN(2), {LEAK}),
    ]:
        assert codes(audit_masking(keras.Model(words, layer(zeroed)), WORDS * REAL)) == expected


def hierarchy(shape, inner, outer, reshaped):
    encoder = keras.Sequential([layers.Embedding(9, 3, mask_zero=inner), layers.SimpleRNN(2)])
    x = ids(*shape)
    if reshaped:
        steps = ops.reshape(encoder(ops.reshape(x, (-1, 4))), (-1, 6, 2))
    else:
        encoder.build((None, None))
        steps = layers.TimeDistributed(encoder)(x)
    mask = ops.any(ops.not_equal(x, 0), axis=-1) if outer else None
    return keras.Model(x, layers.SimpleRNN(2, name="outer")(steps, mask=mask))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "reshaped"), [((6, 4), False), ((None, None), False), ((6, 4), True)]
)
@pytest.mark.parametrize(("inner", "outer"), [(True, True), (True, False), (False, True)])
def test_each_padded_axis_is_audited(shape, reshaped, inner, outer):
    audit = audit_masking(hierarchy(shape, inner, outer, reshaped), LETTERS[:4])
    assert codes(audit) == (set() if inner and outer else {LEAK}), audit
    assert ("within each step." in repr(audit).replace("\n ", "")) == (not inner), audit
    assert outer or audit.findings[0].where == "outer", audit


@pytest.mark.slow
def test_probes_are_padded_on_the_second_axis_too():
    assert codes(audit_masking(hierarchy((3, 4), False, True, False))) == {LEAK}
    assert not codes(audit_masking(hierarchy((3, 4), True, True, False)))


def test_a_loss_over_the_second_axis_is_checked():
    y, real = LETTERS % 3, LETTERS != 0
    (finding,) = audit_masking(tagger(shape=(None, None)), LETTERS, y).findings
    assert finding.details["padding_share"] == pytest.approx(1 - real.mean())
    assert not codes(audit_masking(tagger(ignoring(), (6, 4)), LETTERS, np.where(real, y, -100)))


def test_ids_that_are_cut_on_their_way_to_the_embedding_are_still_audited():
    words = ids()
    model = keras.Model(words, layers.SimpleRNN(2)(layers.Embedding(20, 4)(words[:, 1:])))
    assert LEAK in codes(audit_masking(model, WORDS * REAL))


def test_attention_scores_among_the_outputs_are_compared():
    words = ids()
    vectors = layers.Embedding(20, 4, mask_zero=True)(words)
    outputs = layers.MultiHeadAttention(2, 2)(vectors, vectors, return_attention_scores=True)
    assert not codes(audit_masking(keras.Model(words, outputs[1]), WORDS * REAL))


@pytest.mark.parametrize("words", [(1, 20), (0, 4)])
def test_rows_without_padding_get_no_error(words):
    x = np.random.default_rng(0).integers(*words, (32, 10))
    model = keras.Sequential([ids(), layers.Embedding(20, 4), layers.SimpleRNN(3, "softmax")])
    assert audit_masking(model, x).ok
    assert audit_masking(tagger(), x, x % 3).ok


@pytest.mark.parametrize(
    ("last", "arguments", "message"),
    [
        (lambda: layers.SimpleRNN(1), {"x": 0 * WORDS}, "Nothing but padding"),
        (lambda: layers.Conv1D(1, 2), {"x": WORDS * REAL}, "not one to a token"),
        (lambda: layers.Dense(3), {"x": WORDS * REAL, "y": TAGS}, "not compiled"),
    ],
)
def test_an_audit_that_could_not_look_fails(last, arguments, message):
    model = keras.Sequential([ids(), layers.Embedding(20, 4, mask_zero=True), last()])
    audit = audit_masking(model, **arguments)
    assert codes(audit, "error") == {"not-checked"} and message in audit.findings[0].message


@pytest.mark.parametrize("pad", [-100, np.nan])
def test_a_pad_that_the_model_cannot_read_is_refused(pad):
    with pytest.raises(InputError, match="^pad: "):
        audit_masking(tagger(), WORDS, pad=pad)


def test_padding_is_seldom_seen_where_there_is_none_and_always_where_there_is():
    rng = np.random.default_rng(0)
    for rows, width, words in [(32, 12, 4), (32, 12, 50), (500, 40, 2000), (200, 30, 2)]:
        false = 0
        for _ in range(25):
            x = rng.integers(words, size=(rows, width))
            false += by_value(x, -1).pads(x) or looks_padded(rng.normal(size=(rows, width, 2)))
            lengths = rng.integers(1, width + 1, rows)
            x[np.arange(width) >= lengths[:, None]] = words
            assert (by_value(x, 0).lengths == lengths).all()
            assert (by_value(x[:, ::-1], 0).lengths == lengths).all()
        assert not false


@pytest.mark.parametrize("options", [{}, {"pad": -100}, {"mask": REAL}])
def test_an_ignored_label_is_never_a_class_and_0_then_is(options):
    y = np.where(REAL, TAGS, -100)
    y[:, 0] = -100
    expected = (TAGS == WORDS % 3)[y >= 0].mean()
    assert masked_accuracy(y, WORDS % 3, **options) == expected
    assert masked_accuracy(np.maximum(y, -1), np.eye(3)[WORDS % 3], **options) == expected


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (TAGS * REAL, "0 stands among the labels"),
        (np.where(REAL, TAGS, 3), "padded with 3"),
        (np.where(REAL, TAGS + 1, -1), "padded with -1"),
        (np.where(REAL, TAGS, -1).ravel(), "holds -1"),
        (np.array([[0, 1, -1], [2, -1, -1]]), "holds -1"),
        (np.where(np.arange(6), (TAGS + 1) * REAL, -100), "also seem to be padded"),
    ],
)
def test_labels_whose_padding_is_in_doubt_are_refused(y, message):
    with pytest.raises(InputError, match=message):
        masked_accuracy(y, np.ones_like(y))


def test_another_back_end_is_refused_by_name():
    command = [sys.executable, "-c", "import protocol_study.toolkit.backend"]
    environment = os.environ | {"KERAS_BACKEND": "jax"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert "InputError: KERAS_BACKEND" in done.stderr.splitlines()[-1]


def test_a_negative_label_under_the_mask_is_a_class_only_if_it_is_predicted():
    truth, mask = np.array([[0, -1, 2, 1, 0]]), [[1, 1, 1, 1, 0]]
    with pytest.raises(InputError, match="-1 is never predicted"):
        masked_accuracy(truth, [[0, 1, 2, 1, 0]], mask=mask)
    assert masked_accuracy(truth, [[0, -1, 2, 2, 1]], mask=mask) == 0.75


def test_padding_along_the_last_axis_is_refused_and_then_found():
    random = np.random.default_rng(0)
    frames = random.normal(size=(12, 3, 10)) * (np.arange(10) < random.integers(3, 10, (12, 1, 1)))
    pool = keras.layers.GlobalAveragePooling1D(data_format="channels_first")
    with pytest.raises(InputError, match="last axis"):
        audit_masking(keras.Sequential([keras.Input((3, None)), pool]), frames)
    turned = keras.Sequential([keras.Input((None, 3)), keras.layers.Permute((2, 1)), pool])
    assert audit_masking(turned, frames.swapaxes(1, 2)).findings[0].code == "padding-reaches-output"
