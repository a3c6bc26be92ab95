"""Measure what `audit_masking` costs a PyTorch model, in forward passes over the same texts.

The texts are 256 IMDB reviews, cut to between 5 and 60 words. A forward pass is all of them, in
batches of 32 that are each padded to their longest row and tokenised beforehand: the median of
three. The audit's time includes its tokenising. Both are CPU time on one thread.
"""

import argparse
import os
import statistics
import time
import timeit
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from harness import describe_hardware
from protocol_study.data.corpora import load_corpus
from protocol_study.data.files import Folders, write_json
from protocol_study.masking import audit_masking

TEXTS, BATCH = 256, 32


def mask_dropped(model: Any, input_ids: Any) -> Any:
    return model(input_ids)


def measure(name: str, texts: list[str]) -> dict[str, Any]:
    model, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    batches = [
        tokenizer(texts[start : start + BATCH], padding=True, return_tensors="pt")
        for start in range(0, len(texts), BATCH)
    ]
    with torch.no_grad():
        times = timeit.repeat(
            lambda: [model(**batch) for batch in batches],
            timer=time.process_time,
            number=1,
            repeat=3,
        )
    record: dict[str, Any] = {"model": name, "forward_cpu_seconds": statistics.median(times)}
    for case, call in {"sound": None, "mask_dropped": mask_dropped}.items():
        start = time.process_time()
        audit = audit_masking(model, texts, tokenizer=tokenizer, call=call)
        seconds = time.process_time() - start
        passes = seconds / record["forward_cpu_seconds"]
        record[case] = {"ok": audit.ok, "cpu_seconds": seconds, "forward_passes": passes}
    return record


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="google/bert_uncased_L-2_H-128_A-2")
    parser.add_argument("--data", type=Path, default=os.getenv("PROTOCOL_STUDY_DATA", "data"))
    parser.add_argument("--cache", type=Path, default=os.getenv("PROTOCOL_STUDY_CACHE", ".cache"))
    parser.add_argument("--output", type=Path, default="outputs/measurements/masking-audit.json")
    options = parser.parse_args()
    torch.set_num_threads(1)
    reviews = load_corpus("imdb", Folders(options.data, options.cache)).texts
    random = np.random.default_rng(0)
    rows = random.choice(len(reviews), TEXTS, replace=False)
    texts = [" ".join(reviews[row].split()[: random.integers(5, 61)]) for row in rows]
    record = {
        "command": "python tools/bench/masking.py",
        "texts": TEXTS,
        **measure(options.model, texts),
        "processor": describe_hardware()["processor"],
        **{name: version(name) for name in ("torch", "transformers")},
    }
    write_json(options.output, record)
    print(record)


if __name__ == "__main__":
    main()
