"""Machines that the tests lack, each played by this one: a GPU, a container, Colab, a Mac."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import own_data
import pytest
from packaging.requirements import Requirement

from protocol_study.cli.main import explain
from protocol_study.runs.execute.pool import Kernel
from protocol_study.runs.saved_models.files import _open_safely
from protocol_study.runs.settings import default_workers
from protocol_study.runs.trial import resolve, run_trial
from protocol_study.toolkit import memory
from protocol_study.toolkit.errors import InputError

ROOT, GIB = Path(__file__).parents[2], 1 << 30
V1 = "memory/memory.limit_in_bytes"


@pytest.mark.parametrize(
    ("group", "files", "gibibytes"),
    [
        ("0::/", {"memory.max": 4 * GIB}, 4),
        ("0::/", {"memory.max": "max"}, 64),
        ("0::/slurm/job/step", {"slurm/job/memory.max": 6 * GIB, "other/memory.max": GIB}, 6),
        ("4:memory:/docker/abc\n0::/", {V1: 4 * GIB}, 4),  # it sees its own group as the top
        ("4:memory:/", {V1: 9223372036854771712}, 64),
        (None, {}, 64),
    ],
)
def test_workers_fit_a_containers_memory(tmp_path, monkeypatch, group, files, gibibytes):
    files = {f"sys/fs/cgroup/{name}": value for name, value in files.items()}
    for name, value in (files | ({"proc/self/cgroup": group} if group else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{value}\n")
    groups = list(memory._groups(tmp_path))
    monkeypatch.setattr(memory, "_groups", lambda root: groups)
    monkeypatch.setattr("joblib.cpu_count", lambda: 64)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=64 * GIB))
    assert default_workers(threads=1) == gibibytes // 2


def test_a_file_that_cannot_fit_in_the_container_is_refused_unread(tmp_path, monkeypatch):
    from protocol_study.data.reader import read_table

    monkeypatch.setattr("protocol_study.data.formats.limits._memory", lambda: 512 << 20)
    with (path := tmp_path / "large.csv").open("wb") as file:
        file.truncate(300 << 20)
    with pytest.raises(InputError, match="large.csv is too large for the 512 MiB"):
        read_table(path)


@pytest.mark.slow
def test_a_kernel_starts_under_colabs_system_settings(tmp_path):
    (tmp_path / "ipython_config.py").write_text(
        "c.IPKernelApp.kernel_class = 'google.colab._kernel.Kernel'\n"
    )
    (tmp_path / "sitecustomize.py").write_text(
        "import IPython.core.application as application\n"
        f"application.SYSTEM_CONFIG_DIRS.append({str(tmp_path)!r})\n"
    )
    python = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    cell = nbformat.v4.new_code_cell("print(6 * 7)")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=python), tmp_path / "in.ipynb")
    path = {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}
    kernel, files = Kernel(tmp_path), (tmp_path / "in.ipynb", tmp_path / "out.ipynb")
    try:
        kernel.thread.submit(kernel.execute, *files, {}, path).result()
    finally:
        kernel.close()
    assert nbformat.read(files[1], 4).cells[0].outputs[0].text == "42\n"


def test_an_intel_mac_installs_without_tensorflow_and_says_why(monkeypatch):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (marker,) = (each.marker for each in map(Requirement, declared) if each.name == "tensorflow")
    machines = [("darwin", "x86_64"), ("darwin", "arm64"), ("linux", "x86_64")]
    wanted = [marker.evaluate({"sys_platform": s, "platform_machine": m}) for s, m in machines]
    assert wanted == [False, True, True]
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    assert "Intel Macs" in explain(ModuleNotFoundError(name="tensorflow"))


@pytest.mark.slow
def test_tensorflow_starts_with_memory_growth_and_whatever_keras_backend_says():
    code = (
        "import contextlib, os; from protocol_study.cli.main import main\n"
        "with contextlib.suppress(SystemExit): main(['--help'])\n"
        "from protocol_study.toolkit.backend import keras\n"
        "print(keras.backend.backend(), os.environ['TF_FORCE_GPU_ALLOW_GROWTH'])"
    )
    variables = {k: v for k, v in os.environ.items() if k != "TF_FORCE_GPU_ALLOW_GROWTH"}
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env=variables | {"KERAS_BACKEND": "jax"}
    )
    assert printed.split()[-2:] == [b"tensorflow", b"true"]


@pytest.fixture
def determinism():
    from tensorflow.python.framework import config

    yield config.is_op_determinism_enabled
    config.disable_op_determinism()


@pytest.mark.parametrize(
    ("gpu", "variable", "on"), [(True, None, True), (True, "0", False), (False, None, False)]
)
def test_only_a_gpu_is_made_deterministic(determinism, monkeypatch, gpu, variable, on):
    from protocol_study.toolkit import backend

    monkeypatch.setattr(backend, "HAS_GPU", gpu)
    if variable:
        monkeypatch.setenv("TF_DETERMINISTIC_OPS", variable)
    backend.repeat_on_gpu()
    assert determinism() == on


OWN = """
import keras

def build(vocabulary_size, classes):
    layers = keras.layers
    middle = [layers.Dropout(0.1), layers.GlobalAveragePooling1D(), layers.Dense(3, "softmax")]
    return keras.Sequential([layers.Embedding(vocabulary_size, 4), *middle])
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "condition",
    [
        "model: cnn, corpus: t.csv, vectors: learned, dimension: 4, max_epochs: 1",
        "model: tagger, corpus: t.conllu, max_epochs: 1",
        "model: 'mine.py:build', corpus: t.csv, max_epochs: 1",
    ],
)
def test_each_kind_of_network_trains_with_a_gpus_settings(
    determinism, tmp_path, monkeypatch, condition
):
    own_data.enter(tmp_path, monkeypatch)
    own_data.save("t.csv", own_data.tickets())
    own_data.save_treebank("t.conllu")
    Path("mine.py").write_text(OWN)
    Path("s.yaml").write_text(f"seeds: [1]\nconditions: {{net: {{{condition}}}}}")
    monkeypatch.setattr("protocol_study.toolkit.backend.HAS_GPU", True)
    monkeypatch.setattr("protocol_study.runs.origin._keras_device", lambda: "a mock")
    run_trial(resolve(study="s.yaml", condition="net", seed=1, engine="keras"))
    assert determinism() and list(Path("outputs/trials").rglob("trial.json"))


@pytest.mark.filterwarnings("ignore:Layer .* mask")
def test_a_kept_network_is_opened_without_cudnn(tmp_path):
    from protocol_study.toolkit.backend import keras

    both = keras.layers.Bidirectional(keras.layers.LSTM(2, use_cudnn=False))
    stack = [keras.Input((3,), dtype="int32"), keras.layers.Embedding(5, 2, mask_zero=True), both]
    (model := keras.Sequential(stack)).save(path := tmp_path / "model.keras")
    opened = _open_safely(path, own=False)
    assert opened.layers[1].forward_layer.use_cudnn is False
    assert opened.layers[1].backward_layer.use_cudnn is False
    x = np.array([[0, 1, 2], [0, 0, 0]])
    np.testing.assert_array_equal(opened(x), model(x))


def test_a_checkout_for_windows_changes_no_byte(tmp_path):
    names = ["params/imdb.yaml", "outputs/a/trial.json", "tests/fixtures/a.csv", "mine.py"]
    (tmp_path / ".gitattributes").write_bytes((ROOT / ".gitattributes").read_bytes())
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(b"one\ntwo\n")
    for words in ("init", "add .", "checkout-index --all --prefix=copy/"):
        command = ["git", "-c", "core.autocrlf=true", *words.split()]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert {(tmp_path / "copy" / name).read_bytes() for name in names} == {b"one\ntwo\n"}
