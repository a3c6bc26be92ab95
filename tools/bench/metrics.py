"""Time macro-F1's interval against SciPy's bootstrap over scikit-learn, and at ten times the rows.

Both sides have ten seeds, on 77 classes. Times are of the processor; memory is the peak allocated.
"""

import statistics
import time
import timeit
import tracemalloc
from typing import Any

import numpy as np
from scipy import stats
from sklearn.metrics import f1_score

from harness import describe_hardware
from protocol_study.data.files import write_json
from protocol_study.runs.settings import load_machine
from protocol_study.runs.store import Store
from protocol_study.significance import compare
from protocol_study.toolkit.tasks import Task, draw_task

EXAMPLES, DRAWS = 10_000, 1_000


def draw(examples: int) -> tuple[Any, Any, Any]:
    task = Task("macro-f1", (10, 10), examples=examples, classes=77)
    y, (a, b), _ = draw_task(task, np.random.default_rng(0))
    return y, a, b


def ours(examples: int) -> dict[str, Any]:
    y, a, b = draw(examples)

    def interval() -> tuple[float, float]:
        return compare(y, a, b, metric="macro-f1").interval

    times = timeit.repeat(interval, timer=time.process_time, number=1, repeat=5)
    tracemalloc.start()
    found, peak = interval(), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    seconds = statistics.median(times)
    return {"examples": examples, "cpu_seconds": seconds, "peak_mb": peak / 1e6, "interval": found}


def bootstrap() -> dict[str, Any]:
    """The percentile method, which is SciPy's cheapest. It resamples the examples only."""
    y, a, b = draw(EXAMPLES)

    def gap(rows: Any) -> float:
        scores = [
            [f1_score(y[rows], run[rows], average="macro") for run in side] for side in (a, b)
        ]
        return float(np.mean(scores[0]) - np.mean(scores[1]))

    start, rows, rng = time.process_time(), np.arange(EXAMPLES), np.random.default_rng(0)
    found = stats.bootstrap((rows,), gap, n_resamples=DRAWS, method="percentile", random_state=rng)
    interval = [float(end) for end in found.confidence_interval]
    return {"draws": DRAWS, "cpu_seconds": time.process_time() - start, "interval": interval}


def main() -> None:
    small, large, rival = ours(EXAMPLES), ours(10 * EXAMPLES), bootstrap()
    record = {
        "command": "python tools/bench/metrics.py",
        "hardware": describe_hardware(),
        "compare": small,
        "tenfold": large,
        "bootstrap": rival,
        "speedup": rival["cpu_seconds"] / small["cpu_seconds"],
        "time_growth": large["cpu_seconds"] / small["cpu_seconds"],
        "memory_growth": large["peak_mb"] / small["peak_mb"],
    }
    write_json(Store(load_machine().outputs).measurement("metrics"), record)
    print(record)


if __name__ == "__main__":
    main()
