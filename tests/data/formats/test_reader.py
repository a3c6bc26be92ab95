"""Each form in which people save a table gives the same examples as a clean file."""

import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from protocol_study.data.formats import limits
from protocol_study.data.formats.decoding import decode, read_text
from protocol_study.data.reader import read_labelled, read_labelled_files, read_table
from protocol_study.data.user.labels import spellings
from protocol_study.toolkit.errors import InputError

ROWS = [
    ("A fine film, with a café scene…", "pos"),
    ('He said "wow"; twice | thrice', "neg"),
    ("Two\nlines,\n\nand a\ttab", "pos"),
    ("NA", "null"),
    ("null", "NA"),
    ("=1+1 is no formula", "neg"),
    ("Dull", "neg"),
]
RECORDS = [{"text": text, "label": label} for text, label in ROWS]
HEADER = ("text", "label")


def delimited(rows=(HEADER, *ROWS), **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


def json_lines(records=RECORDS, **style):
    return "".join(json.dumps(record, **style) + "\n" for record in records)


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def parquet(records):
    out = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), out)
    return out.getvalue()


def rezipped(data, old, new):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as before, zipfile.ZipFile(out, "w") as after:
        assert any(old in before.read(name) for name in before.namelist())
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(old, new))
    return out.getvalue()


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(content, name="data.csv"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


def pairs(data):
    return list(zip(data.texts, data.labels, strict=True))


CLEAN = delimited()
SHEET = workbook(reviews=[HEADER, *ROWS])
FORMS = {
    "clean.csv": CLEAN,
    "semicolons.csv": delimited(delimiter=";"),
    "tabs.tsv": delimited(delimiter="\t"),
    "tabs.csv": delimited(delimiter="\t"),
    "pipes.txt": delimited(delimiter="|"),
    "no-extension": CLEAN,
    "sep-line.csv": "sep=:\r\n" + delimited(delimiter=":"),
    "all-quoted.csv": delimited(quoting=csv.QUOTE_ALL),
    "backslashes.csv": delimited(quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"),
    "padded.csv": delimited(quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf-16.txt": delimited(delimiter="\t").replace("\n", "\r\n").encode("utf-16"),
    "utf-16-le.csv": CLEAN.encode("utf-16-le"),
    "utf-16-be.csv": CLEAN.encode("utf-16-be"),
    "utf-32.csv": CLEAN.encode("utf-32"),
    "windows-1252.csv": CLEAN.encode("cp1252"),
    "two-encodings.csv": CLEAN.encode().replace("é".encode(), b"\xe9"),
    "crlf.csv": CLEAN.replace("\n", "\r\n"),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "cr-crlf.csv": delimited(lineterminator="\r\r\n"),
    "no-last-line-end.csv": CLEAN.rstrip(),
    "blank-rows.csv": delimited([(), HEADER, ("", ""), *ROWS[:2], ("  ",), *ROWS[2:], (), ()]),
    "title.csv": "Reviews\n" + CLEAN,
    "title-with-comma.csv": "Reviews, March\nExported,3 March\n\n" + CLEAN,
    "title-padded.csv": "Reviews;\n;\n" + delimited(delimiter=";"),
    "title-with-quote.tsv": '"Best" reviews\n' + delimited(delimiter="\t"),
    "title-with-quote.csv": '"Best" reviews\n' + CLEAN,
    "comments.csv": "# exported by a tool\n# version 2\n" + CLEAN,
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "header-case.csv": delimited([(" TEXT ", "Label\xa0"), *ROWS]),
    "other-names.csv": delimited([("Review Text", "Sentiment"), *ROWS]),
    "unknown-names.csv": delimited([("Was gesagt wurde", "Urteil"), *ROWS]),
    "unknown-names-title.csv": "Kritiken\n" + delimited([("Aussage", "Urteil"), *ROWS]),
    "numbered-names.csv": delimited([(0, 1), *ROWS]),
    "no-header.csv": delimited(ROWS),
    "no-header-label-first.tsv": delimited([row[::-1] for row in ROWS], delimiter="\t"),
    "index.csv": delimited([("", *HEADER), *[(n, *row) for n, row in enumerate(ROWS)]]),
    "margins.csv": delimited([("", *row, "") for row in (HEADER, *ROWS)]),
    "label-spellings.csv": CLEAN.replace("Dull,neg", "Dull, NEG. "),
    "joined.csv": delimited([HEADER, *ROWS[:3]]) + "\ufeff" + delimited([HEADER, *ROWS[3:]]),
    "total.csv": CLEAN + "Total,7\n",
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "packed.csv": gzip.compress(CLEAN.encode("utf-16")),
    "unpacked.csv.gz": CLEAN,
    "packed.csv.bz2": bz2.compress(CLEAN.encode()),
    "packed.csv.xz": lzma.compress(CLEAN.encode(), preset=0),
    "lines.jsonl": json_lines(),
    "lines.txt": json_lines(ensure_ascii=False),
    "lines.jsonl.gz": gzip.compress(json_lines(ensure_ascii=False).encode("utf-16")),
    "indented.jsonl": "// reviews\n\n" + json_lines(indent=2),
    "key-case.jsonl": json_lines().replace('"label"', '" Label"', 2),
    "nested.jsonl": json_lines({"a": {"b": text}, "label": label} for text, label in ROWS),
    "list.json": json.dumps(RECORDS, indent=1),
    "wrapped.json": json.dumps({"version": 2, "data": RECORDS}),
    "split.json": json.dumps({"columns": HEADER, "data": ROWS}),
    "columns.json": json.dumps({key: [row[key] for row in RECORDS] for key in HEADER}),
    "pandas.json": json.dumps({key: dict(enumerate(r[key] for r in RECORDS)) for key in HEADER}),
    "by-id.json": json.dumps(dict(enumerate(RECORDS))),
    "table.parquet": parquet(RECORDS),
    "table.parquet.gz": gzip.compress(parquet(RECORDS)),
    "book.xlsx": SHEET,
    "book.xlsx.gz": gzip.compress(SHEET),
    "book.csv": SHEET,
    "wrong-size.xlsx": rezipped(SHEET, b'ref="A1:B8"', b'ref="A1:A1"'),
    "titled.xlsx": workbook(a=[("Reviews",), (), (None, *HEADER), *[(None, *r) for r in ROWS]]),
    "sheets.xlsx": workbook(about=[("Notes",)], hidden=[HEADER], data=[HEADER, *ROWS], empty=[]),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_examples(save, name):
    data = read_labelled(save(FORMS[name], name))
    assert pairs(data) == ROWS
    assert not data.skipped


@pytest.mark.parametrize("character", "\x85\u2028\u2029\x0b\x0c\x1c")
@pytest.mark.parametrize("name", ["data.csv", "data.jsonl", "data.txt"])
def test_only_a_line_end_ends_a_row(save, name, character):
    rows = [(f"one{character}row", "1"), ("other", "0"), ("third", "0")]
    content = {
        "data.csv": delimited([HEADER, *rows]),
        "data.jsonl": json_lines([dict(zip(HEADER, r, strict=True)) for r in rows], ensure_ascii=0),
        "data.txt": "".join(f"{label} {text}\n" for text, label in rows),
    }
    assert pairs(read_labelled(save(content[name], name))) == rows


def test_fasttext_lines(save):
    name = save("__label__pos good , very\n__label__neg bad , very\n", "data.txt")
    assert pairs(read_labelled(name)) == [("good , very", "pos"), ("bad , very", "neg")]


@pytest.mark.parametrize(
    ("content", "name", "texts"),
    [
        ('good\nslow , dull , long\n"bad\n', "a.txt", ["good", "slow , dull , long", '"bad']),
        ('text\n"good, very"\n"two\nlines"\n', "a.csv", ["good, very", "two\nlines"]),
        ("text\ngood, very\nbad, very\n", "a.csv", ["good, very", "bad, very"]),
        ("3 stars at most\n10 out of 10\n", "a.txt", ["3 stars at most", "10 out of 10"]),
    ],
)
def test_one_column_of_texts(save, content, name, texts):
    data = read_labelled(save(content, name), need_label=False)
    assert (data.texts, data.labels) == (texts, None)


def test_quotes_are_text_in_a_research_tsv(save):
    rows = [('"Bravo" I said', "1"), ('"Never closed', "0"), ('a 12" screen', "0"), ("Fine", "1")]
    name = save("sentence\tlabel\n" + "".join(f"{t}\t{label}\n" for t, label in rows), "dev.tsv")
    assert pairs(read_labelled(name)) == rows


@pytest.mark.parametrize(
    ("content", "cells"),
    [
        ("0,1\n1,1\n0,0\n", {"column 1": ["0", "1", "0"], "column 2": ["1", "1", "0"]}),
        ("0.25\n0.5\n", {"column 1": ["0.25", "0.5"]}),
        ("model_a\n0.25\n0.5\n", {"model_a": ["0.25", "0.5"]}),
        ("pos\nneg\nneg\npos\n", {"column 1": ["pos", "neg", "neg", "pos"]}),
        ("id;score\n007;0,5\n008;0,25\n", {"id": ["007", "008"], "score": ["0,5", "0,25"]}),
        ("a,a,\n1,2,3\n", {"a": ["1"], "a (2)": ["2"], "column 3": ["3"]}),
    ],
)
def test_tables_of_predictions_keep_every_row_as_written(save, content, cells):
    assert read_table(save(content)).cells == cells


def test_whole_numbers_are_one_label_in_every_form(save):
    files = [
        save("text;label\none;1,0\ntwo;0.0\n"),
        save('{"text": "one", "label": 1.0}\n{"text": "two", "label": 0}\n', "a.jsonl"),
        save(parquet([{"text": "one", "label": 1.0}, {"text": "two", "label": 0.0}]), "a.parquet"),
        save(workbook(a=[HEADER, ("one", 1), ("two", "0.0")]), "a.xlsx"),
    ]
    assert [data.labels for data in read_labelled_files(files)] == [["1", "0"]] * 4


def test_a_word_among_numbers_is_kept_and_pointed_out(save):
    data = read_labelled(save("text,label\na,1E+00\nb,0\nc,n/a\nd,1\ne,0\n"))
    assert data.labels == ["1", "0", "n/a", "1", "0"]
    assert "Kept 'n/a' among labels that are numbers: line 4." in data.notes


def test_labels_that_differ_stay_apart():
    distinct = ["1.1", "1.10", "007", "7", "1,000", "1", "12e3", "12000", ".", "..", "C", "C++"]
    assert list(spellings(distinct).values()) == distinct


def test_files_read_together_spell_labels_alike(save):
    train = save("text,label\na,Café\nb,Café\nc,bug\n", "train.csv")
    test = save("text,label\nd,CAFE\u0301\ne,ＢＵＧ\n", "test.csv")
    data = read_labelled_files([train, test])[1]
    assert data.labels == ["Café", "bug"]
    assert "'ＢＵＧ' as 'bug'" in data.headline()


def test_rows_left_out_are_reported_where_the_user_sees_them(save):
    data = read_labelled(save('Title\n\ntext,label\n"a\nb",x\n,x\n\nc,\nd,y\ne\n'))
    assert (data.places, data.skipped) == ([4, 9], {"no text": [6], "no label": [8, 10]})
    assert "Left out 2 rows with no label: lines 8 and 10." in repr(data)
    assert "Left out line 1, above the header" in repr(data)


def test_missing_values_of_typed_forms_are_reported(save):
    records = [{"text": "a", "label": 1.0}, {"text": None, "label": 1.0}]
    records += [{"text": "b", "label": float("nan")}, {"text": "c"}]
    sheet = workbook(a=[HEADER, ("a", 1), (None, 1), ("b", "#N/A"), ("c",)])
    for content, first in ((json_lines(records), 2), (parquet(records), 2), (sheet, 3)):
        skipped = read_labelled(save(content, "data")).skipped
        assert skipped == {"no text": [first], "no label": [first + 1, first + 2]}


def test_a_formula_is_read_as_its_saved_value(save):
    sheet = workbook(a=[HEADER, ("a_x000D_\nb", "=0+1"), ("c", 0)])
    name = save(rezipped(sheet, b"<f>0+1</f><v", b"<f>0+1</f><v>1</v><x"), "a.xlsx")
    assert pairs(read_labelled(name)) == [("a\nb", "1"), ("c", "0")]


def test_half_an_emoji_can_be_written_out(save):
    name = save(r'{"text": "cut \ud83d", "label": "a"}', "a.jsonl")
    assert read_labelled(name).texts == ["cut \ufffd"]


def test_groups_and_splits(save):
    name = save("text,label,Film,Set\na,x,7,Train\nb,y,7.0,dev\nc,x,,TEST\nd,y,,test\ne,x,8,\n")
    data = read_labelled(name, group="film")
    assert data.splits == ["train", "validation", "test", "test"]
    assert data.groups[:2] == ["7", "7"] and len(set(data.groups)) == 3
    assert data.skipped == {"no split": [6]}
    plain = read_labelled(name, split="")
    assert (len(plain), plain.splits, plain.groups) == (5, None, None)


def test_a_label_that_is_also_a_column_name_is_not_the_header(save):
    rows = [
        ("What time does the shop open on Sundays", "topic"),
        ("text", "comment"),
        ("Nice", "comment"),
        ("So", "topic"),
    ]
    assert pairs(read_labelled(save(delimited([("Mail", "Kind"), *rows])))) == rows
    assert pairs(read_labelled(save(delimited(rows)))) == rows


def test_conllu(save):
    words = [("1", "Go", "VERB"), ("2", '"', "PUNCT")]
    text = "# sent_id = s1\n" + "".join(f"{n}\t{w}\t_\t{t}" + "\t_" * 6 + "\n" for n, w, t in words)
    for name in (save(gzip.compress(text.encode()), "a.conllu.gz"), save(text, "a.txt")):
        data = read_labelled(name, need_label=False)
        assert (data.form, data.texts, data.tags) == ("conllu", ['Go "'], [["VERB", "PUNCT"]])
        assert data.place(0) == "sentence s1"


def test_a_folder_for_each_label(save):
    save("Café\r\nnoir".encode("cp1252"), "films/pos/10.txt")
    save(gzip.compress(b"Fine"), "films/pos/9.txt.gz")
    save("Dull".encode("utf-16"), "films/neg/deeper/1.txt")
    save("", "films/neg/2.txt")
    save(b"\0\0\0\1Bud1", "films/neg/.DS_Store")
    save("About", "films/README")
    data = read_labelled("films")
    assert pairs(data) == [("Dull", "neg"), ("Fine", "pos"), ("Café\nnoir", "pos")]
    assert data.skipped == {"no text": ["neg/2.txt"]}
    assert "Left out README" in data.headline()


def test_label_folders_inside_split_folders(save):
    for name in ("train/pos/1", "train/neg/1", "test/pos/1"):
        save("A film", f"films/{name}.txt")
    data = read_labelled("films")
    assert (data.splits, data.labels) == (["test", "train", "train"], ["pos", "neg", "pos"])


@pytest.mark.parametrize("pattern", ["{}.txt", "polarity.{}", "{}.txt.gz"])
def test_a_file_for_each_label(save, pattern):
    save(b"well\x85 fine\n\ngood , too\n", "films/" + pattern.format("pos"))
    save(b"dull\n", "films/" + pattern.format("neg"))
    data = read_labelled("films")
    assert pairs(data) == [("dull", "neg"), ("well… fine", "pos"), ("good , too", "pos")]
    assert data.places[2] == pattern.format("pos") + ":3"


@pytest.mark.slow
def test_real_corpora(data_folder):
    polarity = read_labelled(data_folder / "rt-polarity")
    for label in ("pos", "neg"):
        path = data_folder / "rt-polarity" / f"rt-polarity.{label}"
        expected = [line.decode("cp1252").strip() for line in path.read_bytes().split(b"\n")[:-1]]
        assert len(expected) == 5331
        assert [text for text, given in pairs(polarity) if given == label] == expected
        assert read_labelled(path, need_label=False).texts == expected
    sst = [data_folder / "sst2" / f"stsa.binary.{name}" for name in ("train", "dev", "test")]
    assert [len(data) for data in read_labelled_files(sst)] == [6920, 872, 1821]
    assert len(read_table(data_folder / "ewt-r2.16" / "en_ewt-ud-test.conllu.gz")) == 2077


OTHER_ENCODINGS = {
    "cp1251": "Очень хороший фильм",
    "cp1253": "Πολύ καλή ταινία",
    "shift_jis": "とても良い映画でした",
    "gbk": "这部电影非常好看",
    "euc_kr": "정말 좋은 영화였다",
    "cp1250": "Książka była świetna może trochę długa",
    "mac_roman": "Un café très sucré déjà préparé",
}


@pytest.mark.parametrize(("encoding", "text"), OTHER_ENCODINGS.items())
def test_other_encodings_are_never_garbled(save, encoding, text):
    name = save(f"text,label\n{text},1\n".encode(encoding))
    if encoding == "shift_jis":  # these ten characters are too few to tell
        with pytest.raises(InputError, match=r"data\.csv.*--encoding"):
            read_labelled(name)
    else:
        assert read_labelled(name).texts == [text]
    assert read_labelled(name, encoding=encoding).texts == [text]


@pytest.mark.parametrize(
    "text",
    ["Größe, süß, Maß", "“It’s fine…” – 5 €, £3", "AÇÃO não ¿qué?", "œuvre «\xa0été\xa0»", "é"],
)
def test_western_text_is_recognised(text):
    assert decode(text.encode("cp1252"), "a.txt").text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_needs_no_flag(save, encoding):
    text = "text,label\n" + "".join(f"{text},1\n" for text in OTHER_ENCODINGS.values())
    assert read_text(save(text.encode(encoding))) == text


TWO_SHEETS = workbook(train=[HEADER, ("a", 1)], test=[HEADER, ("b", 0)])
MERGED = 'label\ttext\n1\t"Bravo\n0\tA 12"\n'
LONG_FIRST = "I liked this film a great deal,pos\nDull,neg\n"
TWO_HEADERS = "Details,Values\nProblem,Team\nab,1\ncd,0\nef,1\n"


@pytest.mark.parametrize(
    ("content", "flag", "options", "texts"),
    [
        ("ab,c;x\nde,f;x\n", "--separator", {"separator": "semicolon"}, ["ab,c", "de,f"]),
        ("text~label\na~x\n", "--separator", {"separator": "~"}, ["a"]),
        (MERGED, "--quotes", {"quotes": "literal"}, ['"Bravo', 'A 12"']),
        (MERGED, "--quotes", {"quotes": "standard"}, ["Bravo\n0\tA 12"]),
        ('text,label\n"a,x\nb,y\n', "--quotes", {"quotes": "literal"}, ['"a', "b"]),
        (LONG_FIRST, "--header-row", {"header_row": 0, "label": "2"}, [LONG_FIRST[:30], "Dull"]),
        (TWO_HEADERS, "--header-row", {"header_row": 2}, ["ab", "cd", "ef"]),
        (TWO_SHEETS, "--sheet", {"sheet": "TEST"}, ["b"]),
        (TWO_SHEETS, "--sheet", {"sheet": "1"}, ["a"]),
        ("premise,reply,label\nab,cd,x\n", "--text", {"text": "Reply"}, ["cd"]),
        ("text,Text,label\nab,cd,x\n", "--text", {"text": "Text"}, ["cd"]),
        ("text,topic,sentiment\na,b,c\n", "--label", {"label": "topic"}, ["a"]),
        ("text,label,label\na,b,c\n", "--label", {"label": "3"}, ["a"]),
    ],
)
def test_an_ambiguous_file_names_the_flag_that_settles_it(save, content, flag, options, texts):
    name = save(content)
    with pytest.raises(InputError, match=rf"data\.csv.*{flag}"):
        read_labelled(name)
    assert read_labelled(name, **options).texts == texts


def tar_archive():
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("empty.txt"))
    return out.getvalue()


REFUSED = [
    ("", {}, "is empty"),
    ("text,label\n", {}, "no rows"),
    ("text,label\na,\n", {}, "no usable row has a label"),
    ("id,text\n1,a\n2,b\n", {}, "found no label column"),
    ("id,label\n1,a\n2,b\n", {}, "found no text column"),
    ("text,label\na,x\nb, c,y\n", {}, "line 3: 3 cells, where the header has 2"),
    ("a b,x\nb, c,y\nc,x\nd,x\ne,y\nf,y\n", {}, "line 2: 3 cells, where most rows have 2"),
    ('text,label\n"a",x\n"b, cut sho', {}, "line 3: a quote opens"),
    ('text,label\n"a,x\nb,y\n"c",x\n', {}, "line 2: a quote opens"),
    (CLEAN, {"label": "lable"}, r"no column 'lable' \(--label\).*Did you mean 'label'"),
    (CLEAN, {"label": "text", "text": "1"}, "both name 'text'"),
    (CLEAN, {"header_row": 99}, "line 99: no row starts here"),
    (CLEAN, {"encoding": "klingon"}, "not a known text encoding"),
    (CLEAN, {"encoding": "base64"}, "not a known text encoding"),
    (CLEAN, {"encoding": "ascii"}, "line 2: byte 0xc3"),
    (CLEAN, {"separator": "tabs"}, "cannot separate"),
    (CLEAN, {"quotes": "literl"}, "Did you mean 'literal'"),
    (gzip.compress(CLEAN.encode(), mtime=0)[:-12], {}, "cut short"),
    ('{"text": "a"}\n{"text": "b\n{"text": "c"}\n', {}, "line 2: not valid JSON"),
    ('{"text": "a"}\n[1]\n', {}, "line 2: this is not an object"),
    ('{"text": "a", "text": "b"}\n', {}, "'text' comes twice"),
    ('{"a":' * 5000, {}, "nested too deeply"),
    ("__label__a __label__b text\n", {}, "line 1: several labels"),
    (parquet(RECORDS)[:-30], {}, "cannot be read as Parquet"),
    (SHEET[:-100], {}, "cannot be read as a workbook"),
    (SHEET, {"sheet": "other"}, "no sheet 'other'.*'reviews'"),
    (b"PK\x05\x06" + bytes(18), {}, "not an xlsx workbook"),
    (b"\xd0\xcf\x11\xe0" + bytes(20), {}, "old or password-protected Excel"),
    (tar_archive(), {}, "tar archive"),
    ("<!DOCTYPE html><p>Sign in", {}, "web page"),
    (bytes(range(256)) * 4, {}, "not a text file"),
]


@pytest.mark.parametrize(("content", "options", "message"), REFUSED, ids=[r[2] for r in REFUSED])
def test_unusable_files_are_refused_with_the_cause(save, content, options, message):
    with pytest.raises(InputError, match=rf"data\.csv.*{message}"):
        read_labelled(save(content), **options)


def test_unusable_paths_are_refused(save, tmp_path):
    save(CLEAN, "tables/march.csv")
    save(CLEAN, "tables/april.csv")
    save("Fine", "films/pos/1.txt")
    (tmp_path / "films/pos/again").symlink_to(tmp_path / "films/pos")
    for name, message in (
        ("absent.csv", "does not exist"),
        ("tables", "Name the files themselves"),
        ("films", "link to a folder that holds it"),
    ):
        with pytest.raises(InputError, match=message):
            read_labelled(name)


@pytest.mark.parametrize("name", ["clean.csv", "lines.jsonl", "table.parquet", "book.xlsx"])
@pytest.mark.parametrize(
    ("limit", "needed"),
    [("ROWS", 7), ("COLUMNS", 2), ("CELLS", 14), ("TEXT_LENGTH", 31), ("CLASSES", 4)],
)
def test_each_limit_is_exact(save, monkeypatch, name, limit, needed):
    save(FORMS[name], name)
    monkeypatch.setattr(limits, f"MAX_{limit}", needed)
    assert len(read_labelled(name)) == 7
    monkeypatch.setattr(limits, f"MAX_{limit}", needed - 1)
    with pytest.raises(InputError, match="limit"):
        read_labelled(name)


@pytest.mark.parametrize("form", ["plain", "gzip", "parquet", "xlsx", "folder"])
def test_the_size_limit_counts_unpacked_bytes(save, monkeypatch, form):
    rows = [("word " * 2000, "a")] * 20
    if form == "folder":
        for number, (text, label) in enumerate(rows):
            save(text, f"data/{label}/{number}.txt")
    else:
        content = {
            "plain": delimited(rows),
            "gzip": gzip.compress(delimited(rows).encode()),
            "parquet": parquet([{"text": text} for text, _ in rows]),
            "xlsx": workbook(a=[(f"{text}{n}",) for n, (text, _) in enumerate(rows)]),
        }
        save(content[form], "data")
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    with pytest.raises(InputError, match="more than 100,000 bytes"):
        read_table("data")


def test_a_text_may_be_longer_than_the_csv_modules_own_limit(save):
    text = "long, " * 50_000 + "text"
    assert read_labelled(save(delimited([HEADER, (text, "a")]))).texts == [text]


def test_a_numpy_array_is_named_in_its_refusal(tmp_path):
    (path := tmp_path / "answers.npy").write_bytes(b"\x93NUMPY\x01\x00v\x00{'descr': '<i8'}")
    with pytest.raises(InputError, match="is a NumPy array"):
        read_labelled(path)
