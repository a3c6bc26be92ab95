"""Small models with known verdicts. Each faulty one is then mended as its finding advises."""

import numpy as np
import pytest

from protocol_study.masking import audit_masking
from protocol_study.toolkit.backend import keras

layers, ops = keras.layers, keras.ops
pytestmark = pytest.mark.filterwarnings("ignore:Layer .* was passed an input with a mask")

X = np.array([[3, 4, 5, 6], [7, 2, 0, 0], [8, 1, 0, 0]])
Y = np.array([[1, 2, 1, 2], [2, 2, 0, 0], [1, 1, 0, 0]])
OTHER = np.array([[2, 0, 0, 0], [5, 6, 0, 0], [3, 0, 0, 0]])
REAL = X != 0
FEATURES = np.where(REAL[..., None], np.linspace(1, 2, 24).reshape(3, 4, 2), 0)
WORDS = ["a", "fine", "dull", "film"]
LEAK, LOSS, METRIC = "padding-reaches-output", "padding-in-loss", "padding-in-metric"
SPARSE = "sparse_categorical_crossentropy"


@pytest.fixture(autouse=True)
def seeded():
    keras.utils.set_random_seed(13)


def ids(width=None, name=None):
    return keras.Input((width,), dtype="int32", name=name)


def embed(mask=True, size=10):
    return layers.Embedding(size, 4, mask_zero=mask)


def stack(*middle, mask=True, width=None):
    return keras.Sequential([ids(width), embed(mask), *middle, layers.Dense(1, "sigmoid")])


def functional(body, width=None, mask=True, pad=0):
    """A model of `body(vectors, real)`."""
    words = ids(width)
    return keras.Model(words, body(embed(mask)(words), ops.not_equal(words, pad)))


def rnn(name=None, **options):
    return layers.SimpleRNN(2, name=name, **options)


def average(name=None):
    return layers.GlobalAveragePooling1D(name=name)


def passing(layer, passes=True):
    """`layer`, passing its mask on or not, whatever this release of Keras does by default."""
    layer.supports_masking = passes
    return layer


def zeroed(vectors, real):
    return vectors * ops.cast(real, vectors.dtype)[..., None]


def tagger(*middle, mask=True, width=None, classes=3, loss=SPARSE, **compiled):
    head = layers.Dense(classes, "softmax" if classes > 1 else "sigmoid", name="tags")
    model = keras.Sequential([ids(width), embed(mask), *middle, head])
    model.compile(loss=loss, **compiled)
    return model


def weighted_loss():
    return keras.losses.SparseCategoricalCrossentropy(reduction="mean_with_sample_weight")


class Reader(keras.Model):
    """Subclassed; `careless` averages with plain arithmetic."""

    def __init__(self, careless=False):
        super().__init__()
        self.careless = careless
        self.words, self.pool, self.head = embed(), average(), layers.Dense(1, name="head")

    def call(self, words):
        vectors = self.words(words)
        if self.careless:
            return self.head(ops.mean(vectors, axis=1))
        return self.head(self.pool(vectors, mask=ops.not_equal(words, 0)))


class WithPositions(layers.Layer):
    def __init__(self, width):
        super().__init__()
        self.words, self.places = embed(), embed(False, width)

    def build(self, shape):
        self.words.build()
        self.places.build()

    def call(self, words):
        return self.words(words) + self.places(ops.arange(ops.shape(words)[1]))

    def compute_output_shape(self, shape):
        return (*shape, 4)

    def compute_mask(self, words, mask=None):
        return ops.not_equal(words, 0)


def transformer(width):
    words = ids(width)
    vectors = WithPositions(4)(words)
    attended = layers.MultiHeadAttention(1, 2)(vectors, vectors)
    return keras.Model(words, average()(attended, mask=ops.not_equal(words, 0)))


def pair(*, second_masked=True):
    first, second, words, reader = ids(name="a"), ids(name="b"), embed(), rnn("shared")
    other = words if second_masked else embed(False)
    return keras.Model([first, second], reader(words(first)) - reader(other(second)))


def with_second_input(second, body):
    words = ids()
    return keras.Model([words, second], body(words, second))


def joined(mask):
    def body(words, shapes):
        return rnn("reader")(layers.Concatenate(name="join")([embed()(words), embed(mask)(shapes)]))

    return with_second_input(ids(), body)


def texts(*middle, mask=True, **options):
    tokeniser = layers.TextVectorization(vocabulary=WORDS, **options)
    return keras.Sequential([keras.Input((1,), dtype="string"), tokeniser, embed(mask), *middle])


def looked_up(mask_token):
    lookup = layers.StringLookup(vocabulary=WORDS, mask_token=mask_token)
    words = layers.Embedding(10, 4, mask_zero=True, name="words")
    return keras.Sequential([keras.Input((None,), dtype="string"), lookup, words, rnn()])


def steps(*body):
    return keras.Sequential([keras.Input((None, 2)), *body])


def two_heads(passes):
    words = ids()
    states = passing(rnn("reader", return_sequences=True), passes)(embed()(words))
    tags = layers.Dense(3, "softmax", name="tags")(states)
    mood = layers.Dense(1, "sigmoid", name="mood")(rnn()(states, mask=ops.not_equal(words, 0)))
    model = keras.Model(words, {"tags": tags, "mood": mood})
    model.compile(loss={"tags": SPARSE, "mood": "binary_crossentropy"})
    return model


def loss_by_sentence(tags, scores):
    real = ops.cast(tags != 0, "float32")
    losses = keras.losses.sparse_categorical_crossentropy(tags, scores) * real
    return ops.sum(losses, axis=1) / ops.sum(real, axis=1)


def graver(audit):
    """The errors and warnings, but for the warning that any masked average earns."""
    found = {(finding.code, finding.severity) for finding in audit.findings}
    return {item for item in found if item[1] != "note"} - {("empty-row", "warning")}


HEADS = {"tags": Y, "mood": np.array([1, 0, 1])}
TOKENS = np.array([["a", "odd", "film"], ["dull", "", ""]])

# Each gives the model and the arguments of the audit.
SOUND = {
    "lstm": lambda: (stack(layers.LSTM(2)), {"x": X}),
    "bidirectional gru": lambda: (stack(layers.Bidirectional(layers.GRU(2))), {"x": X}),
    "fixed width": lambda: (stack(rnn(), width=4), {}),
    "front padded": lambda: (stack(rnn()), {"x": X[:, ::-1]}),
    "dropout and normalisation": lambda: (
        stack(layers.Dropout(0.5), layers.BatchNormalization(), average()),
        {},
    ),
    "not yet built": lambda: (keras.Sequential([embed(), average()]), {}),
    "nested": lambda: (stack(keras.Sequential([layers.Dense(2), average()])), {}),
    "subclassed": lambda: (Reader(), {}),
    "shared layers": lambda: (pair(), {"x": {"a": X, "b": OTHER}}),
    "transformer": lambda: (transformer(None), {"x": X}),
    "transformer, padded in front to a fixed width": lambda: (transformer(4), {"x": X[:, ::-1]}),
    "mask as an input": lambda: (
        with_second_input(
            keras.Input((None,), dtype="bool"),
            lambda words, real: average()(embed(False)(words), mask=real),
        ),
        {},
    ),
    "segment ids": lambda: (
        with_second_input(
            ids(),
            lambda words, segments: average()(
                embed(False)(words) + embed(False, 2)(segments), mask=ops.not_equal(words, 0)
            ),
        ),
        {"x": [X, np.array([[0, 0, 1, 1], [0, 1, 0, 0], [0, 0, 0, 0]])]},
    ),
    "side features": lambda: (
        with_second_input(
            keras.Input((4,)), lambda words, extras: average()(embed()(words)) + extras
        ),
        {"x": [X, np.array([[1.5, 0, 2, 0], [0, 0, 1, 3], [1, 0, 0, 0]])]},
    ),
    "sum of masked zeros": lambda: (
        steps(layers.Masking(), layers.Lambda(lambda vectors: ops.sum(vectors, axis=1))),
        {"x": FEATURES},
    ),
    "masking another value": lambda: (steps(layers.Masking(-1.0), average()), {}),
    "strings": lambda: (texts(average()), {}),
    "strings of fixed width": lambda: (
        texts(average(), output_sequence_length=5),
        {"x": ["a fine film", "dull"]},
    ),
    "half precision": lambda: (
        stack(layers.Dense(4, dtype="mixed_float16"), average()),
        {"x": X},
    ),
    "dropout that stays on": lambda: (
        functional(lambda vectors, _: average()(layers.Dropout(0.5)(vectors, training=True))),
        {"x": X},
    ),
    "tagger, labels made up": lambda: (tagger(), {}),
    "tagger that ignores a class, labels made up": lambda: (
        tagger(mask=False, loss=keras.losses.SparseCategoricalCrossentropy(ignore_class=-1)),
        {},
    ),
    "tagger with weights, labels made up": lambda: (
        tagger(mask=False, loss=weighted_loss(), weighted_metrics=["accuracy"]),
        {},
    ),
    "tagger with a loss by sentence": lambda: (
        tagger(mask=False, loss=loss_by_sentence),
        {"x": X, "y": Y},
    ),
    "tagger with penalties": lambda: (
        tagger(layers.Dense(2, kernel_regularizer="l2", activity_regularizer="l2")),
        {"x": X, "y": Y},
    ),
    "tagger for which 0 is a class": lambda: (tagger(), {"x": X, "y": Y % 2}),
    "classifier with as many classes as positions": lambda: (
        tagger(average(), width=4, classes=4, loss="categorical_crossentropy"),
        {"x": X, "y": np.eye(4)[:3]},
    ),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_model_passes(name):
    model, arguments = SOUND[name]()
    audit = audit_masking(model, **arguments)
    assert not graver(audit), audit
    assert not [found for found in audit.findings if found.code == "not-checked"], audit


def convolved(vectors, real, mended):
    convolution = layers.Conv1D(2, 3, padding="same", name="conv")
    if mended:
        return average()(convolution(zeroed(vectors, real)), mask=real)
    return average()(convolution(vectors))


def maximum(vectors, real, mended):
    if mended:
        return ops.max(ops.where(real[..., None], vectors, -1e9), axis=1)
    return layers.GlobalMaxPooling1D(name="max")(vectors)


def text_cnn(vectors, real, mended):
    convolution = layers.Conv1D(2, 3, padding="same", name="conv")
    return maximum(convolution(zeroed(vectors, real) if mended else vectors), real, mended)


def residual(vectors, real, mended):
    attended = layers.MultiHeadAttention(1, 2)(vectors, vectors)
    both = layers.Add()([passing(layers.Dense(4), False)(vectors), attended])
    return average("average")(both, mask=real if mended else None)


def flattened(vectors, real, mended):
    return layers.Dense(1)(
        layers.Flatten(name="flat")(zeroed(vectors, real) if mended else vectors)
    )


def doubled(vectors, real, mended):
    vectors = layers.Lambda(lambda values: 2 * values, name="double")(vectors)
    return rnn("reader")(vectors, mask=real if mended else None)


def counted(vectors, real, mended):
    if not mended:
        return average("average")(vectors)
    count = ops.sum(ops.cast(real, "float32"), axis=1, keepdims=True)
    return ops.sum(zeroed(vectors, real), axis=1) / ops.maximum(count, 1)


def built(body, mended, **options):
    return functional(lambda vectors, real: body(vectors, real, mended), **options)


def nested(mended):
    vectors, real = keras.Input((None, 4)), keras.Input((None,), dtype="bool")
    pooled = maximum(vectors, real, mended)
    inner = keras.Model([vectors, real], [pooled, ops.any(real, axis=1)], name="inner")
    return functional(lambda vectors, real: inner([vectors, real])[0])


def length_judge(mask):
    """Predicts 1 when a row is mostly words, unless it is masked."""
    model = stack(average("average"), mask=mask)
    model.set_weights(
        [np.sign(np.arange(10))[:, None] * np.ones(4), np.ones((4, 1)), -np.ones(1) * 3]
    )
    return model


def by_weights(mended, **compiled):
    if mended:
        return {"loss": weighted_loss(), "weighted_metrics": ["accuracy"], **compiled}
    return {"metrics": ["accuracy"], **compiled}


def always_positive(mended):
    argument = "weighted_metrics" if mended else "metrics"
    model = tagger(classes=1, loss="binary_crossentropy", **{argument: [keras.metrics.Precision()]})
    model.layers[-1].bias.assign([3.0])
    return model


def error(*codes):
    return {(code, "error") for code in codes}


def warning(code):
    return {(code, "warning")}


# Each has: the findings, the first one's place, words of its fix, and a function that gives the
# model and the arguments of the audit, with that fix applied or not.
FAULTY = {
    "no mask": (
        warning(LEAK),
        "reader",
        "mask_zero=True",
        lambda mended: (stack(rnn("reader"), mask=mended), {}),
    ),
    "no mask, and labels change": (
        error(LEAK),
        "average",
        "mask_zero=True",
        lambda mended: (length_judge(mended), {"x": X}),
    ),
    "no mask, fixed width": (
        warning(LEAK),
        "flat",
        "Zero the padding",
        lambda mended: (built(flattened, mended, width=4, mask=mended), {"x": X}),
    ),
    "convolution": (
        error(LEAK),
        "conv",
        "padding='same'",
        lambda mended: (built(convolved, mended), {}),
    ),
    "convolution, then maximum, no mask": (
        warning(LEAK),
        "conv",
        "ops.where",
        lambda mended: (built(text_cnn, mended, mask=mended), {}),
    ),
    "residual attention": (
        error(LEAK),
        "average",
        "pass `mask=mask`",
        lambda mended: (built(residual, mended), {"x": X}),
    ),
    "maximum": (error(LEAK), "max", "ops.where", lambda mended: (built(maximum, mended), {})),
    "flatten": (
        error(LEAK),
        "flat",
        "Zero the padding",
        lambda mended: (built(flattened, mended, width=4), {}),
    ),
    "flatten, x has no padding": (
        error(LEAK),
        "flat",
        "Zero the padding",
        lambda mended: (built(flattened, mended, width=4), {"x": X[:1]}),
    ),
    "lambda": (
        error(LEAK),
        "reader",
        "pass `mask=mask`",
        lambda mended: (built(doubled, mended), {"x": X}),
    ),
    "stacked recurrent layers": (
        error(LEAK),
        "upper",
        "supports_masking = True",
        lambda mended: (stack(passing(rnn(return_sequences=True), mended), rnn("upper")), {"x": X}),
    ),
    "average of recurrent states, fixed width": (
        error(LEAK),
        "average",
        "supports_masking = True",
        lambda mended: (
            stack(passing(rnn(return_sequences=True), mended), average("average"), width=4),
            {"x": X},
        ),
    ),
    "masked joined to unmasked": (
        error(LEAK),
        "reader",
        "every input of the merge",
        lambda mended: (joined(mended), {"x": [X, X % 3 + REAL]}),
    ),
    "nested": (
        error(LEAK),
        "inner/max",
        "ops.where",
        lambda mended: (nested(mended), {}),
    ),
    "subclassed": (
        error(LEAK),
        "head",
        "GlobalAveragePooling1D()(x, mask=mask)",
        lambda mended: (Reader(careless=not mended), {"x": X}),
    ),
    "one of two inputs unmasked": (
        warning(LEAK),
        "shared",
        "mask_zero=True",
        lambda mended: (pair(second_masked=mended), {"length": 4}),
    ),
    "mask of 0, padding of 9": (
        error(LEAK),
        "average",
        "ops.not_equal(ids, 9)",
        lambda mended: (
            functional(
                lambda vectors, real: average("average")(vectors, mask=real if mended else None),
                mask=not mended,
                pad=9,
            ),
            {"x": np.where(REAL, X, 9), "pad": 9},
        ),
    ),
    "features without Masking": (
        warning(LEAK),
        "average",
        "Masking",
        lambda mended: (steps(*[layers.Masking()] * mended, average("average")), {"x": FEATURES}),
    ),
    "strings, no mask": (
        warning(LEAK),
        "average",
        "mask_zero=True",
        lambda mended: (texts(average("average"), mask=mended), {}),
    ),
    "tagger, no mask": (
        error(LOSS, METRIC),
        "tags",
        "weighted_metrics",
        lambda mended: (
            tagger(mask=False, **by_weights(mended)),
            {"x": X, "y": Y, "sample_weight": REAL if mended else None},
        ),
    ),
    "tagger, no mask, labels made up": (
        error(LOSS, METRIC),
        "tags",
        "mean_with_sample_weight",
        lambda mended: (tagger(mask=False, **by_weights(mended)), {}),
    ),
    "tagger, one-hot, fixed width": (
        error(LOSS),
        "tags",
        "mask_zero=True",
        lambda mended: (
            tagger(mask=mended, width=4, loss="categorical_crossentropy"),
            {"x": X, "y": np.eye(3)[Y]},
        ),
    ),
    "tagger, mask stops at the BiLSTM": (
        error(LOSS),
        "reader",
        "supports_masking = True",
        lambda mended: (
            tagger(
                passing(
                    layers.Bidirectional(layers.LSTM(2, return_sequences=True), name="reader"),
                    mended,
                )
            ),
            {"x": X, "y": Y},
        ),
    ),
    "recurrent tagger, no mask": (
        error(LOSS),
        "tags",
        "supports_masking = True",
        lambda mended: (
            tagger(passing(rnn(return_sequences=True), mended), mask=mended),
            {"x": X, "y": Y},
        ),
    ),
    "tagger, not compiled": (
        warning("mask-dropped"),
        "reader",
        "supports_masking = True",
        lambda mended: (stack(passing(rnn("reader", return_sequences=True), mended)), {"x": X}),
    ),
    "tagger, weights shrink the loss": (
        error(LOSS),
        "tags",
        "mean_with_sample_weight",
        lambda mended: (
            tagger(mask=False, loss=weighted_loss() if mended else SPARSE),
            {"x": X, "y": Y, "sample_weight": REAL},
        ),
    ),
    "tagger, precision ignores the mask": (
        error(METRIC),
        "tags",
        "weighted_metrics",
        lambda mended: (
            always_positive(mended),
            {"x": X, "y": (Y % 2)[..., None], "sample_weight": REAL if mended else None},
        ),
    ),
    "two outputs": (
        error(LOSS),
        "reader",
        "supports_masking = True",
        lambda mended: (two_heads(mended), {"x": X, "y": HEADS}),
    ),
    "empty row, dropped": (
        error("empty-row"),
        "average",
        "Drop such rows",
        lambda mended: (stack(average("average")), {"x": X if mended else np.vstack([X, 0 * X])}),
    ),
    "empty row, counted": (
        error("empty-row"),
        "average",
        "ops.maximum(count, 1)",
        lambda mended: (built(counted, mended), {"x": np.vstack([X, 0 * X])}),
    ),
    "empty text": (
        error("empty-row"),
        "average",
        "one token",
        lambda mended: (
            texts(average("average")),
            {"x": ["a film", "unknown" if mended else "?!"]},
        ),
    ),
    "index 0 is a word": (
        warning("pad-is-word"),
        "x",
        "from 1",
        lambda mended: (stack(rnn()), {"x": np.where(REAL, X % 4 + mended, 0)}),
    ),
    "unknown words are 0": (
        warning("pad-is-word"),
        "words",
        "the unknown word, from 1",
        lambda mended: (looked_up("" if mended else None), {"x": TOKENS}),
    ),
    "padded in front, moved to the end": (
        warning("cudnn-mask"),
        "reader",
        "padding='post'",
        lambda mended: (stack(layers.GRU(2, name="reader")), {"x": X if mended else X[:, ::-1]}),
    ),
    "padded in front, cuDNN turned off": (
        warning("cudnn-mask"),
        "reader",
        "use_cudnn=False",
        lambda mended: (
            stack(layers.LSTM(2, name="reader", use_cudnn=False if mended else "auto")),
            {"x": X[:, ::-1]},
        ),
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_is_found_and_its_fix_works(name):
    expected, where, advice, make = FAULTY[name]
    model, arguments = make(False)
    audit = audit_masking(model, **arguments)
    assert graver(audit) == expected, audit
    assert audit.ok == all(severity != "error" for _, severity in expected)
    assert audit.findings[0].where == where, audit
    assert advice in " ".join(found.fix for found in audit.findings), audit

    model, arguments = make(True)
    mended = audit_masking(model, **arguments)
    assert not graver(mended), mended
