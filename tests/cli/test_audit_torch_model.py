"""`audit model` on Hugging Face models and on functions that build a module."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from protocol_study.cli.main import main

MINE = """
from torch import nn

class Reader(nn.Module):
    def __init__(self, packs):
        super().__init__()
        self.words, self.lstm = nn.Embedding(30, 4, 0), nn.LSTM(4, 3, batch_first=True)
        self.packs, self.dropout = packs, nn.Dropout()

    def forward(self, text, lengths):
        x = self.dropout(self.words(text))
        if self.packs:
            x = nn.utils.rnn.pack_padded_sequence(x, lengths, True, enforce_sorted=False)
        return self.lstm(x)[1][0][-1]

def build():
    print("building")
    return Reader(True)

def faulty(): return Reader(False)
def reading(): return Reader(True), lambda text: [1 + ord(letter) % 29 for letter in text]
def weights(): return Reader(True).state_dict()
def sized(words): return Reader(True)
made = Reader(True)
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the command in an empty folder; give its status, and its object or its message."""
    monkeypatch.chdir(tmp_path)

    def invoke(*words):
        with pytest.raises(SystemExit) as exit:
            main(["audit", "model", *words, "--json"])
        out, error = capsys.readouterr()
        return exit.value.code, json.loads(out) if out else error

    return invoke


@pytest.fixture
def tiny(run):
    """A small classifier, saved in the folder `tiny`."""
    import transformers

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "good", "bad", "film"]
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.BertConfig(
        vocab_size=len(words), num_hidden_layers=1, max_position_embeddings=32, **sizes
    )
    transformers.set_seed(0)
    model = transformers.BertForSequenceClassification(config)
    model.save_pretrained("tiny")
    transformers.BertTokenizer({word: i for i, word in enumerate(words)}).save_pretrained("tiny")
    return model


class Trap:
    """Leaves a file behind if it is unpickled."""

    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def edit(file, **changes):
    Path(file).write_text(json.dumps(json.loads(Path(file).read_text()) | changes))


@pytest.mark.parametrize("name", ["model.pt", "model.PTH", "pytorch_model.bin", "last.ckpt"])
def test_a_checkpoint_is_not_unpickled_and_the_message_says_how_to_go_on(run, name):
    Path(name).write_bytes(pickle.dumps(Trap()))
    status, message = run(name)
    assert status == 2 and "FILE.py:FUNCTION" in message and "weights_only=True" in message
    assert not Path("ran").exists()


def test_what_is_neither_here_nor_a_name_on_the_hub_is_refused(run):
    Path("empty").mkdir()
    Path("model.safetensors").touch()
    for name, cause in {
        "absent.pt": "no such file",
        "./absent": "no such file or folder",
        "absent.py:build": "no such file",
        "empty": "holds no Hugging Face model",
        "model.safetensors": "config.json",
    }.items():
        status, message = run(name)
        assert status == 2 and cause in message, name


@pytest.mark.torch
def test_a_folder_is_audited_with_its_head_and_tokenizer(run, tiny):
    status, report = run("tiny")
    assert (status, report["parameters"]["total"]) == (0, tiny.num_parameters())
    assert (report["flops"]["length"], report["flops"]["uncounted"]) == (30, [])
    assert "BertForSequenceClassification" in report["notes"][0]
    Path("reviews.csv").write_text("text,label\na good film,1\nbad,0\na zany bad bad film,0\n")
    status, report = run("tiny", "--data", "reviews.csv", "--length", "6")
    assert (status, report["tokenizer"]["texts"], report["tokenizer"]["truncated"]) == (0, 3, 1)
    assert report["flops"]["multiply_adds"] == 6 * (4 * 64 + 2 * 128 + 6 * 16) + 64 + 16


@pytest.mark.torch
def test_arrays_are_passed_by_name_and_a_wrong_mask_fails(run, tiny):
    ids = np.array([[2, 5, 6, 8, 3], [2, 7, 3, 0, 0], [2, 3, 0, 0, 0]])
    np.savez("right.npz", input_ids=ids, attention_mask=(ids != 0).astype(int))
    np.savez("wrong.npz", input_ids=ids, attention_mask=np.ones_like(ids))
    status, report = run("tiny", "--data", "right.npz")
    assert (status, report["flops"]["length"]) == (0, 5)
    assert run("tiny", "--data", "wrong.npz")[0] == 1


@pytest.mark.torch
@pytest.mark.parametrize(
    "change, cause",
    [
        ({"auto_map": {"AutoModel": "mine.Net"}}, "code of its own"),
        ({"architectures": ["pipeline"]}, "not one of Transformers' own"),
        ({"architectures": ["BertForMaskedLM"]}, "weights lack"),
    ],
)
def test_a_model_that_is_not_plain_is_refused(run, tiny, change, cause):
    Path("tiny/mine.py").write_text("open('ran', 'w')")
    edit("tiny/config.json", **change)
    status, message = run("tiny")
    assert status == 2 and cause in message and not Path("ran").exists()


@pytest.mark.torch
def test_a_folders_code_and_pickles_are_never_opened(run, tiny):
    Path("tiny/custom_generate").mkdir()
    for file in ("mine.py", "custom_generate/generate.py"):
        Path("tiny", file).write_text("open('ran', 'w')")
    Path("tiny/pytorch_model.bin").write_bytes(pickle.dumps(Trap()))
    edit("tiny/tokenizer_config.json", auto_map={"AutoTokenizer": ["mine.Words", None]})
    edit("tiny/config.json", transformers_weights="pytorch_model.bin")
    assert run("tiny")[0] == 0
    Path("tiny/model.safetensors").unlink()
    status, message = run("tiny")
    assert status == 2 and "is a pickle" in message and not Path("ran").exists()


@pytest.mark.torch
def test_a_function_builds_a_module(run):
    Path("mine.py").write_text(MINE)
    x = np.array([[3, 1, 2, 4, 9, 5], [2, 2, 0, 0, 0, 0], [7, 8, 6, 0, 0, 0]])
    np.savez("data.npz", x=x, lengths=(x != 0).sum(1))
    status, report = run("mine.py:build", "--data", "data.npz")
    assert "dropout-on" not in [found["code"] for found in report["findings"]]
    assert (status, report["parameters"]["total"]) == (0, 120 + 4 * 3 * (4 + 3 + 2))
    assert report["flops"]["multiply_adds"] == 6 * 4 * 3 * (4 + 3)
    status, report = run("mine.py:faulty")
    assert (status, report["findings"][0]["where"], report["flops"]["length"]) == (1, "lstm", 100)
    Path("texts.csv").write_text("text\ngood film\nbad\n")
    assert run("mine.py:reading", "--data", "texts.csv")[0] == 0
    for words, cause in {
        "mine.py --data texts.csv": "(module, tokenizer)",
        "mine.py:weights": "Return a PyTorch module",
        "mine.py:sized": "no arguments",
        "mine.py:made": "is not a function",
        "mine.py:biuld": "Did you mean 'build'",
    }.items():
        status, message = run(*words.split())
        assert status == 2 and cause in message, words


@pytest.mark.torch
def test_the_command_does_not_import_tensorflow(tiny):
    Path("mine.py").write_text(MINE)
    Path("texts.csv").write_text("text\ngood film\nbad\n")
    script = """
import sys
from protocol_study.cli.main import main
for model in ("tiny", "mine.py:reading"):
    try:
        main(["audit", "model", model, "--data", "texts.csv"])
    except SystemExit as exit:
        assert exit.code == 0
print({"tensorflow", "keras"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("\nset()\n")
