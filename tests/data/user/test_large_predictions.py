"""Arrow's reading of a large file is the reader's, or else is not used."""

import tracemalloc
from pathlib import Path

import numpy as np
import pyarrow
import pytest
from pyarrow import parquet

from protocol_study.data.reader import parse_table
from protocol_study.data.user.predictions import large
from protocol_study.data.user.predictions.asked import Asked
from protocol_study.data.user.predictions.cells import Cells
from protocol_study.data.user.predictions.lineup import line_up
from protocol_study.data.user.predictions.sources import open_files
from protocol_study.data.user.predictions.verdicts import compare_lineup
from protocol_study.toolkit.errors import InputError

rng = np.random.default_rng(0)
Y = rng.integers(2, size=200)
SCORES = np.clip(rng.normal(0.3 + 0.4 * Y, 0.2, (2, 200)), 0, 1)
LINES = ["id,label,seed_1,seed_2", *(f"r{n},{Y[n]},{a},{b}" for n, (a, b) in enumerate(SCORES.T))]
TEXT = "\n".join(LINES) + "\n"


@pytest.fixture(autouse=True)
def small_is_large(monkeypatch, tmp_path):
    monkeypatch.setattr(large, "LARGE", 0)
    monkeypatch.setattr(large, "_TOP", 120)
    monkeypatch.chdir(tmp_path)


def late(line):
    """The file with `line` below the part that the reader is shown."""
    return "\n".join([*LINES[:151], line, *LINES[152:]]) + "\n"


ROW = f"r150,{Y[150]}"
REGULAR = {
    "plain": TEXT,
    "windows": "\ufeff" + TEXT.replace("\n", "\r\n") + "\r\n",
    "decimal commas": TEXT.replace(",", ";").replace(".", ","),
    "tabs": TEXT.replace(",", "\t").rstrip(),
    "quotes": late(f'"r150","{Y[150]}",0.5,"0,25"'),
    "spaces": late(f"r150\xa0, {Y[150]} , 0.5,0.25 "),
    "other spellings": late(f"{ROW},+.5,25%"),
    "a gap": late(f"{ROW},,0.25"),
    "not a number": late(f"{ROW},nan,1e999"),
    "a logit": late(f"{ROW},-2.5,0.25"),
    "a repeated id": late(LINES[3]),
}
IRREGULAR = {
    "a blank line": late(f"\n{LINES[151]}"),
    "a blank row": late(f",,,\n{LINES[151]}"),
    "the header again": late(f"{LINES[0]}\n{LINES[151]}"),
    "a short row": late(f"{ROW},0.5"),
    "a long row": late(f"{ROW},0.5,0.5,0.5"),
    "an open quote": late(f'{ROW},"0.5,0.5'),
    "text after a quote": late(f'{ROW},"0."5,0.5'),
    "a cell of two lines": late(f'{ROW},"0.5\n",0.5'),
    "a lone return": late(f"{ROW},0.5,0.5\rr200,1,0.5,0.5"),
    "a title": f"Results\n{TEXT}",
    "totals": f"{TEXT}Total,99,100.5,100.5\n",
}


def outcome():
    try:
        sources, _ = open_files(["a.csv", "b.csv"], Asked())
        return compare_lineup(line_up(sources, Asked())).to_dict()
    except InputError as refusal:
        return str(refusal)


@pytest.mark.slow
@pytest.mark.parametrize("kind", REGULAR | IRREGULAR)
def test_the_answer_or_the_refusal_is_the_same(kind, monkeypatch):
    data = (REGULAR | IRREGULAR)[kind].encode()
    table = large.parse_large(data, lambda content: parse_table(content, "a.csv"))
    assert (table is not None) == (kind in REGULAR)
    Path("a.csv").write_bytes(data)
    Path("b.csv").write_text("\n".join(line.rpartition(",")[0] for line in LINES))
    fast = outcome()
    monkeypatch.setattr(large, "LARGE", 10**9)
    assert fast == outcome()


def test_another_encoding_is_left_to_the_reader():
    data = late("café,1,0.5,0.5").encode("cp1252")
    assert large.parse_large(data, lambda content: parse_table(content, "a.csv")) is None


@pytest.mark.parametrize("gap", [0.5, None, np.nan])
@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_parquet_gives_the_same_answer_or_refusal(gap, kind, monkeypatch):
    scores = pyarrow.array([*SCORES[0, :-1], gap], pyarrow.from_numpy_dtype(kind))
    table = pyarrow.table(
        {"id": range(200), "label": Y == 1, "seed_1": scores, "note": [" a"] * 200}
    )
    parquet.write_table(table, "a.csv")
    parquet.write_table(table.set_column(2, "seed_1", [SCORES[1]]), "b.csv")
    assert large.parse_large(Path("a.csv").read_bytes(), lambda data: parse_table(data, "a.csv"))
    fast = outcome()
    monkeypatch.setattr(large, "_TOP", 10**9)
    assert fast == outcome() and isinstance(fast, dict) == (gap == 0.5)


def test_cells_do_as_a_list_does():
    cells = [*map(str, rng.integers(9, size=60))]
    rows = rng.integers(60, size=20)
    assert Cells.of(cells).take(rows).same(Cells.of([cells[row] for row in rows]))
    assert Cells.of(cells).again().tolist() == [cell in cells[:k] for k, cell in enumerate(cells)]


@pytest.mark.slow
@pytest.mark.parametrize("column", ["id", "group", "prediction"])
def test_one_long_cell_costs_the_other_rows_nothing(column):
    def peak(length):
        rows = [
            {"id": f"r{n}", "group": f"g{n // 2}", "label": "AB"[y], "prediction": "AB"[y]}
            for n, y in enumerate(Y)
        ]
        rows[7][column] = "x" * length
        text = "\n".join(map(",".join, [rows[0], *(row.values() for row in rows)]))
        for name in ("a.csv", "b.csv"):
            Path(name).write_text(text)
        tracemalloc.start()
        assert outcome()["difference"] == 0
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(50_000) - peak(2) < 50 * 50_000  # an array of such strings takes 800 times as much
