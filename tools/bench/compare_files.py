"""Measure `compare` on two files of ten seeds, beside pandas and `compare` on the same arrays.

Each runs in a fresh process, at 100,000 and 1,000,000 rows. The command's time is all of its
process, with the imports; the yardstick's is only that of reading and comparing.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
import pyarrow.csv

from protocol_study.data.files import write_json
from protocol_study.runs.settings import load_machine
from protocol_study.runs.store import Store

# VmHWM is Linux's peak for this program alone; `ru_maxrss` would inherit the parent's.
REPORT = """
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
seconds = round(time.process_time() - start, 2)
print(json.dumps({"cpu_seconds": seconds, "mib": round(peak), "interval": list(interval)}))
"""
COMMAND = """
import contextlib, io, json, re, time
from protocol_study.cli.main import main
start = 0
with contextlib.redirect_stdout(said := io.StringIO()), contextlib.suppress(SystemExit):
    main(["compare", "a.csv", "b.csv", "--json"])
interval = json.loads(said.getvalue())["interval"]
"""
ARRAYS = """
import json, re, time
import pandas
from protocol_study.significance import compare
start = time.process_time()
a, b = pandas.read_csv("a.csv"), pandas.read_csv("b.csv")
runs = ((frame.filter(like="seed_").to_numpy().T > 0.5).astype(int) for frame in (a, b))
interval = compare(a["label"].to_numpy(), *runs).interval
"""


def measure(program: str, folder: Path) -> dict[str, Any]:
    printed = subprocess.check_output([sys.executable, "-c", program + REPORT], cwd=folder)
    return dict(json.loads(printed))


def write(path: Path, columns: dict[str, Any]) -> None:
    options = pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pyarrow.table(columns), path, options)


def at_size(rows: int, folder: Path) -> dict[str, Any]:
    random = np.random.default_rng(0)
    y = random.integers(2, size=rows)
    for name, accuracy in {"a.csv": 0.86, "b.csv": 0.85}.items():
        said = y ^ (random.random((10, rows)) > accuracy)
        scores = (said * 0.51 + random.random((10, rows)) * 0.49).round(4)
        seeds = {f"seed_{seed}": run for seed, run in enumerate(scores)}
        write(folder / name, {"id": np.arange(rows), "label": y, **seeds})
    command, arrays = measure(COMMAND, folder), measure(ARRAYS, folder)
    if not np.allclose(command.pop("interval"), arrays.pop("interval"), rtol=1e-9, atol=0):
        raise RuntimeError("The files and the arrays give different intervals.")
    ratio = round(command["cpu_seconds"] / arrays["cpu_seconds"], 2)
    return {"rows": rows, "command": command, "pandas_and_arrays": arrays, "ratio": ratio}


def with_answer_of(length: int, folder: Path) -> int:
    """The peak MiB for 20,000 answers of one letter, and one of `length` characters."""
    random, letters = np.random.default_rng(0), np.array([*"ABCD"])
    y = random.integers(4, size=20_000)
    for name in ("a.csv", "b.csv"):
        answers = letters[np.where(random.random(len(y)) < 0.8, y, 3 - y)].tolist()
        answers[7] = ("I think so " * length)[:length]
        write(folder / name, {"label": letters[y], "prediction": answers})
    return int(measure(COMMAND, folder)["mib"])


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        record = {
            "command": "python tools/bench/compare_files.py",
            "usual": at_size(100_000, folder),
            "large": at_size(1_000_000, folder),
            "short_answer_mib": with_answer_of(1, folder),
            "long_answer_mib": with_answer_of(50_000, folder),
        }
    write_json(Store(load_machine().outputs).measurement("compare-files"), record)
    print(json.dumps(record, indent=1))


if __name__ == "__main__":
    main()
