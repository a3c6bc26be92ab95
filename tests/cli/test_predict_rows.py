"""`predict` gives every row and column back, and output that is cut short is an error."""

import csv
import gzip
import io
import json
import os
import resource
import subprocess
import sys
import tracemalloc
from pathlib import Path

import openpyxl
import own_data
import pytest
from own_data import save, tickets

from protocol_study.cli.main import main
from protocol_study.cli.predict import write_csv
from protocol_study.own.new_rows import read_rows
from protocol_study.own.predictor import load_model
from protocol_study.toolkit.errors import InputError

LATE, LOCKED, REFUND = "parcel courier late", "password locked reset", "invoice refund card"
FIRST = ["line", "text", "prediction", "score"]


def train(name, rows):
    with pytest.raises(SystemExit, match="0"):
        main(["run", save(name, rows), "--only", "tfidf-svc", "--unlabelled", ""])


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        own_data.enter(tmp_path_factory.mktemp("project"), patch)
        train("t.csv", tickets(labels=("+", "-1", "@home office")))
        yield


@pytest.fixture
def predict(project, capsys):
    def rows(name, content, *flags):
        if content is not None:
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        capsys.readouterr()
        with pytest.raises(SystemExit, match="0"):
            main(["predict", "t", name, *flags])
        return list(csv.reader(io.StringIO(capsys.readouterr().out, newline="")))

    return rows


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a.txt", "a", "a.log", "a.txt.gz"])
@pytest.mark.parametrize(
    "lines",
    [
        [f"Sorry, {LATE}", f"Well, {LOCKED}", f"Now, {REFUND}"],
        ["message", LATE, "", f"  {LOCKED} ", LATE],
        ["Thanks, message", "Sorry, no"],
        [f"1 {LATE}", f"1 {LOCKED}", f"2 {REFUND}"],
        [f'"{LATE};a', f"b\t{LOCKED};c", 'Größe\x85 12";d'],
        [f"{LATE},x"],
        ["review,please refund", LATE, f"so,{LOCKED}"],
        ["message;thanks"],
    ],
)
def test_each_line_of_a_text_file_is_one_text(name, lines, predict):
    content = "\r\n".join([*lines, ""]).encode()
    header, *rows = predict(name, gzip.compress(content) if ".gz" in name else content)
    assert header == FIRST
    assert [row[:2] for row in rows] == [[str(n), line] for n, line in enumerate(lines, 1)]
    assert [bool(row[2]) for row in rows] == [bool(line) for line in lines]


@pytest.mark.parametrize(("name", "mark"), [("a.csv", ","), ("a.csv", ";"), ("a.txt", "\t")])
def test_every_row_and_column_of_a_table_comes_back(name, mark, predict):
    given = [
        ["id", "Review", "label", "note"],
        ["007", f"{LATE},\n\nagain\n", "-1", " two\tspaces "],
        ["008", "", "+", "NA"],
        ["", "", "", ""],
        ["009", LOCKED, "", ""],
        ["009", LOCKED, "", ""],
        ["1e3", REFUND, "@home office", '"x"'],
    ]
    csv.writer(text := io.StringIO(), delimiter=mark).writerows(given)
    rows = predict(name, text.getvalue())
    assert [row[4:] for row in rows] == given
    assert [row[2] for row in rows[1:]] == ["-1", "", "", "@home office", "@home office", "+"]
    assert [row[0] for row in rows[1:]] == ["2", "6", "7", "8", "9", "10"]


def test_a_first_line_that_may_be_a_header_or_a_text_is_refused(project):
    Path("b.txt").write_text(f"review,please refund\nsorry,{LATE}\n")
    with pytest.raises(InputError, match="--separator none"):
        read_rows("b.txt")
    assert len(read_rows("b.txt", separator="none")[0]) == 2
    assert read_rows("b.txt", ["please refund"])[0]["review"] == ["sorry"]
    with pytest.raises(InputError, match="--sheet"):
        read_rows("b.txt", separator="none", sheet="1")


def test_a_markdown_tables_rule_is_no_row(predict):
    rows = predict("a.md", f"| Ticket no | Review |\n|---|---|\n| 7 | {LATE} |\n")
    assert [row[:3] for row in rows[1:]] == [["3", LATE, "-1"]]


def test_one_column_keeps_its_header_its_commas_and_its_blanks(predict):
    rows = predict("a.csv", f"text\nSo, {LATE}\n\n{REFUND}\n")
    assert [row[1:3] for row in rows[1:]] == [[f"So, {LATE}", "-1"], ["", ""], [REFUND, "+"]]
    rows = predict("a.csv", f"It says {LATE}, sadly\nMy {REFUND}, please\n")
    assert [row[1] for row in rows[1:]] == [f"It says {LATE}, sadly", f"My {REFUND}, please"]


def test_other_forms_keep_their_rows_and_columns(predict):
    records = [{"id": "a", "text": LATE}, {"id": "b", "text": None}]
    rows = predict("a.jsonl", "\n".join(map(json.dumps, records)))
    assert [(row[2], row[4]) for row in rows] == [("prediction", "id"), ("-1", "a"), ("", "b")]
    book = openpyxl.Workbook()
    for row in (["id", "text"], ["a", LATE], [], ["c", REFUND]):
        book.active.append(row)
    book.save("a.xlsx")
    rows = predict("a.xlsx", None)
    assert [(row[2], row[4]) for row in rows[1:]] == [("-1", "a"), ("", ""), ("+", "c")]


def test_a_column_whose_name_is_taken_is_renamed(predict):
    content = f"line,text,subject,prediction,score\n9,other,{LATE},old,5\n"
    header, row = predict("a.csv", content, "--text", "subject")
    assert header == [
        *FIRST,
        "input_line",
        "input_text",
        "subject",
        "input_prediction",
        "input_score",
    ]
    assert row[:3] + row[4:] == ["2", LATE, "-1", "9", "other", LATE, "old", "5"]


def written(cell):
    write_csv([[cell]], text := io.StringIO(), labels={cell})
    return next(csv.reader(io.StringIO(text.getvalue())))[0]


@pytest.mark.parametrize("label", ["+", "-", "--", "+/-", "=", "-1", "+2.5", "@home", "-ve", "@घर"])
def test_a_label_that_is_no_formula_is_unchanged(label):
    assert written(label) == label


@pytest.mark.parametrize(
    "cell", ["=1", "=home", "-2+3", "+A1", "@SUM(1)", "+cmd|' /C x'!A0", "\t=1", "-a&b", "-1-1"]
)
def test_a_formula_stays_text(cell):
    assert written(cell) == f"'{cell}"


def test_a_header_is_no_formula_and_a_text_moves_no_cursor(predict):
    header, row = predict("a.csv", f"text,=SUM(1)\n{LATE}\x1b[2J,x\n")
    assert (header[4], row[1]) == ("'=SUM(1)", LATE + r"\x1b[2J")


@pytest.mark.slow
def test_memory_does_not_grow_with_rows_times_classes(project):
    train("many.csv", [(f"cue{n % 250} w{n}", f"c{n % 250}") for n in range(1500)])
    model, texts = load_model("many"), [f"cue{n % 250}" for n in range(40_000)]
    model.predict(texts[:1])
    tracemalloc.start()
    labels = model.predict(texts)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert labels == [text.replace("cue", "c") for text in texts]
    assert peak < 40_000 * 250 * 8  # one table of margins


def run_command(*words, unbuffered="1", **options):
    program = [sys.executable, "-B", "-c", "from protocol_study.cli.main import main; main()"]
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    done = subprocess.run([*program, *words], env=environment, stderr=subprocess.PIPE, **options)
    return done.returncode, done.stderr.decode()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "unbuffered"), [(["predict", "t", "t.csv"], "1"), (["--version"], "")]
)
def test_a_full_disk_is_an_error(words, unbuffered, project):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30, 30))

    with Path("cut.csv").open("wb") as file:
        status, said = run_command(*words, unbuffered=unbuffered, stdout=file, preexec_fn=limit)
    assert status == 2 and said.splitlines()[-1].startswith("Error: Standard output: File too")


@pytest.mark.parametrize("word", ["--version", "--help"])
def test_a_closed_pipe_is_an_error_and_not_a_failed_audit(word):
    reader, writer = os.pipe()
    os.close(reader)
    status, said = run_command(word, stdout=writer)
    os.close(writer)
    assert status == 2 and said.count("\n") == 1 and "Broken pipe" in said
