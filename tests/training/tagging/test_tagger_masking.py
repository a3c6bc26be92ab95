"""The masked tagger ignores padding, judged by behaviour. Run as a script, this checks whichever
Keras comes first on the path, and prints its version."""

import os
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest

from protocol_study.toolkit.backend import keras
from protocol_study.training.tagging.tagger import build_tagger

X = np.array([[0, 0, 0, 0, 0, 2, 3, 4], [0, 0, 0, 0, 0, 0, 5, 6]], dtype=np.int32)
Y = np.array([[0, 0, 0, 0, 0, 1, 2, 3], [0, 0, 0, 0, 0, 0, 1, 2]], dtype=np.int32)
REAL = X != 0
BEHAVIOURS = {"output", "loss", "accuracy", "update"}


def tagger(masked):
    """A tagger that always predicts tag 1: two of five words are right, and no padding."""
    model = build_tagger(7, 4, masked=masked, dimension=3, units=3)
    model.layers[-1].bias.assign([0, 1, 0, 0])
    return model


def reached_by_padding(model):
    """Those of BEHAVIOURS in which padding plays a part."""
    start = model.get_weights()
    wider = np.pad(X, ((0, 0), (4, 0)))
    output = np.asarray(model(X))[REAL]
    assert (output.argmax(axis=-1) == 1).all()
    same = {"output": np.allclose(np.asarray(model(wider))[wider != 0], output, atol=1e-7, rtol=0)}

    # Had padding a part in the update, its tags would matter, and its vector would move.
    fresh = [variable.numpy() for variable in model.optimizer.variables]
    logs, trained = [], []
    for y in (Y, np.where(REAL, Y, 1)):
        model.set_weights(start)
        for index, variable in enumerate(model.optimizer.variables):
            variable.assign(fresh[index] if index < len(fresh) else np.zeros(variable.shape))
        model.reset_metrics()
        logs.append(model.train_on_batch(X, y, return_dict=True))
        trained.append(model.get_weights())
    assert not np.array_equal(trained[0][0], start[0])
    unmoved = np.array_equal(trained[0][0][0], start[0][0])
    same["update"] = unmoved and all(map(np.array_equal, *trained))

    model.set_weights(start)
    logs.append(model.evaluate(X, Y, verbose=0, return_dict=True))
    loss = -np.log(output[np.arange(len(output)), Y[REAL]]).mean()
    same["loss"] = np.allclose([log["loss"] for log in logs], loss, rtol=1e-5)
    same["accuracy"] = np.allclose([log["accuracy"] for log in logs], 0.4)
    return {name for name, unchanged in same.items() if not unchanged}


@pytest.mark.slow
def test_padding_plays_no_part_in_the_masked_tagger():
    with warnings.catch_warnings():
        warnings.filterwarnings("error", message=".*mask")
        assert reached_by_padding(tagger(masked=True)) == set()


@pytest.mark.slow
def test_the_same_check_finds_padding_everywhere_in_the_unmasked_tagger():
    assert reached_by_padding(tagger(masked=False)) == BEHAVIOURS


@pytest.mark.filterwarnings("ignore:.*does not support masking")
def test_the_mask_survives_saving(tmp_path):
    model = tagger(masked=True)
    model.optimizer.build(model.trainable_weights)
    model.save(tmp_path / "tagger.keras")
    loaded = keras.saving.load_model(tmp_path / "tagger.keras")
    loaded.run_eagerly = True
    logs = loaded.evaluate(X, Y, verbose=0, return_dict=True)
    words = np.asarray(loaded(X))[REAL]
    loss = -np.log(words[np.arange(5), Y[REAL]]).mean()
    assert logs == pytest.approx({"accuracy": 0.4, "loss": loss}, rel=1e-5)


@pytest.mark.slow
def test_the_same_holds_on_keras_3_15_1(tmp_path):
    beside_python = str(Path(sys.executable).parent)
    uv = shutil.which("uv") or shutil.which("uv", path=beside_python)
    if not uv:
        pytest.skip("needs uv to install Keras 3.15.1")
    options = ["--python", sys.executable, "--no-deps", "--target", str(tmp_path)]
    install = [uv, "pip", "install", *options, "keras==3.15.1"]
    installed = subprocess.run(install, capture_output=True, text=True)
    if installed.returncode:
        pytest.skip(f"could not install Keras 3.15.1: {installed.stderr.strip()}")
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": path}
    check = subprocess.run(
        [sys.executable, __file__], env=environment, capture_output=True, text=True
    )
    assert check.returncode == 0, check.stderr
    assert check.stdout.strip() == "3.15.1"


if __name__ == "__main__":
    test_padding_plays_no_part_in_the_masked_tagger()
    test_the_same_check_finds_padding_everywhere_in_the_unmasked_tagger()
    print(keras.__version__)
