"""Measure the CPU time and peak memory of `audit splits` and `predict` as the rows grow tenfold."""

import json
import os
import random
import subprocess
import sys
import tempfile
from itertools import accumulate
from pathlib import Path

from harness import describe_hardware
from protocol_study.data.files import write_json
from protocol_study.runs.settings import load_machine
from protocol_study.runs.store import Store

CLASSES = 1000
# VmHWM is Linux's peak for this program alone; `ru_maxrss` would inherit the parent's.
MEASURED = """
import atexit, json, re, sys, time
from protocol_study.cli.main import main

@atexit.register
def report():
    peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
    used = {"cpu_seconds": round(time.process_time(), 1), "mib": round(peak)}
    print(json.dumps(used), file=sys.stderr)

main()
"""
COMMANDS = {"audit_splits": "audit splits train.csv test.csv", "predict": "predict small all.csv"}


def made_up(count: int, words: int, vocabulary: int) -> list[str]:
    """Lines of CSV. A text has words with Zipf's frequencies, and one that tells its class."""
    draw, known = random.Random(0), [f"word{number}" for number in range(vocabulary)]
    weights = list(accumulate(1 / rank for rank in range(1, vocabulary + 1)))
    texts = (" ".join(draw.choices(known, cum_weights=weights, k=words - 1)) for _ in range(count))
    return [f"{text} cue{n % CLASSES},class{n % CLASSES}\n" for n, text in enumerate(texts)]


def measure(command: str, folder: Path) -> dict[str, float]:
    variables = {k: v for k, v in os.environ.items() if not k.startswith("PROTOCOL_STUDY")}
    variables["PROTOCOL_STUDY_QUARTO"] = variables["PROTOCOL_STUDY_ENCODER"] = "none"
    words = [sys.executable, "-c", MEASURED, *command.split()]
    done = subprocess.run(words, cwd=folder, env=variables, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"`{command}` failed:\n{done.stdout[-2000:]}{done.stderr}")
    return dict(json.loads(done.stderr.splitlines()[-1]))


def main() -> None:
    results: list[dict[str, object]] = []
    rows = made_up(500_000, words=20, vocabulary=30_000)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def write(name: str, lines: list[str]) -> None:
            (folder / f"{name}.csv").write_text("text,label\n" + "".join(lines))

        write("small", made_up(5 * CLASSES, words=5, vocabulary=100))
        measure("run small.csv --only tfidf-svc", folder)
        for count in (50_000, 500_000):
            write("all", rows[:count])
            write("train", rows[: count * 4 // 5])
            write("test", rows[count * 4 // 5 : count])
            used = {name: measure(command, folder) for name, command in COMMANDS.items()}
            results.append({"rows": count, **used})
            print(results[-1], flush=True)
    record = {"command": "python tools/bench/growth.py", "hardware": describe_hardware()}
    path = Store(load_machine().outputs).measurement("growth")
    write_json(path, record | {"classes": CLASSES, "results": results})


if __name__ == "__main__":
    main()
