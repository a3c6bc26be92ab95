"""Input past a limit gets one message, under a cap on memory and on processor time."""

import os
import random
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from protocol_study.cli.main import explain
from protocol_study.data.formats import limits
from protocol_study.data.reader import read_table
from protocol_study.runs.spec import grids, study, universes
from protocol_study.runs.store import _MANIFEST_START
from protocol_study.toolkit.errors import InputError

ROOT = Path(__file__).parents[2]
capped = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")


def refusal(folder, *words, mebibytes=500, seconds=15):
    """The one line that the command prints as it exits with 2."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (mebibytes << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)

    command = [sys.executable, "-c", "from protocol_study.cli.main import main; main()", *words]
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        command, cwd=folder, env=variables, preexec_fn=cap, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    return done.stderr


LAUGHS = "k0: &k0 [ha, ha]\n" + "".join(
    f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 9)}]\n" for n in range(12)
)
MANIFEST, START = "outputs/shop/manifest.json", _MANIFEST_START.decode()
PAST = limits.MAX_ROWS + 1
CASES = {  # the command, its file, a start and what is repeated after it, and the message
    "aliases": ("status a.yaml", "a.yaml", LAUGHS, "", 0, "with its aliases"),
    "deep yaml": ("status a.yaml", "a.yaml", "title: ", "[", 100_000, "over 20 deep"),
    "deep json": ("audit splits a.json", "a.json", "", '{"a":', 100_000, "nested too deeply"),
    "cut manifest": ("status shop", MANIFEST, START, "", 0, "json is damaged"),
    "deep manifest": ("status shop", MANIFEST, START, "[", 100_000, "json is damaged"),
    "csv": ("audit splits a.csv", "a.csv", "text,label\n", '"so, so",1\n', PAST, "5,000,000 rows"),
    "jsonl": ("audit splits a.jsonl", "a.jsonl", "", '{"text":"a"}\n', PAST, "5,000,000 rows"),
}


@capped
@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_input_past_a_limit_is_refused_quickly(tmp_path, case):
    command, name, start, repeated, times, message = CASES[case]
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text(start + repeated * times)
    assert message in refusal(tmp_path, *command.split())


@capped
@pytest.mark.slow
def test_a_sound_file_with_too_little_memory_is_no_failed_audit(tmp_path):
    draw = random.Random(0)
    rows = (f"{draw.randbytes(60).hex(' ', 3)},{n % 2}\n" for n in range(300_000))
    (tmp_path / "a.csv").write_text("text,label\n" + "".join(rows))
    assert "Memory ran out" in refusal(tmp_path, "audit", "splits", "a.csv", mebibytes=250)


@pytest.mark.parametrize(
    "error",
    [
        ImportError("libarrow.so: failed to map segment from shared object"),
        OSError(12, "Cannot allocate memory"),
        RuntimeError("can't start new thread"),
    ],
)
def test_memory_can_run_out_in_other_words(error):
    assert explain(error).startswith("Memory ran out")


@pytest.mark.parametrize(
    ("name", "start", "row"),
    [
        ("a.csv", "text,label\n", '"one\n\ntwo\nthree",1\n,\n\n'),
        ("a.txt", "text\n", "a fine film\n \n\n"),
        ("a.jsonl", "", '{"text": "}\\n{"}\n'),
    ],
)
def test_rows_are_counted_and_not_lines(tmp_path, monkeypatch, name, start, row):
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    (path := tmp_path / name).write_text(start + row * 10)
    assert len(read_table(path)) == 10
    path.write_text(start + row * 11)
    with pytest.raises(InputError, match="more than 10 rows"):
        read_table(path)


def test_the_manual_states_each_limit():
    files, studies = ((ROOT / f"docs/{n}.qmd").read_text() for n in ("files", "study-files"))
    for name in ("ROWS", "COLUMNS", "CELLS", "TEXT_LENGTH", "CLASSES", "SPLITS"):
        assert files.count(f"| {getattr(limits, f'MAX_{name}'):,} |") == 1
    assert f"| {limits.MAX_BYTES >> 30} GiB |" in files
    for phrase in (
        f"{study.MAX_TRIALS:,} trials",
        f"{study.MAX_STUDY_BYTES // 10**6} MB",
        f"{grids.MAX_ENTRIES:,} entries from",
        f"{grids.MAX_EXPANDED:,} characters or {grids.MAX_DEPTH} levels",
        f"{universes.MAX_UNIVERSES:,} cells",
    ):
        assert studies.count(phrase) == 1
