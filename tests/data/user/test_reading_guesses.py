"""A guess about a file that could change a verdict is checked against the data, or refused."""

import json
import random
from itertools import permutations
from pathlib import Path

import openpyxl
import pytest

from protocol_study.data.formats.decoding import decode
from protocol_study.data.privacy import OWNER, readers
from protocol_study.data.reader import read_labelled, read_labelled_files, read_table
from protocol_study.data.user.file_audit import audit_files
from protocol_study.data.user.parts import file_parts
from protocol_study.own.draft import draft_study
from protocol_study.runs.file_corpus import read_files
from protocol_study.runs.settings import load_machine
from protocol_study.toolkit.errors import InputError

pytestmark = pytest.mark.usefixtures("in_scratch")

WORDS = [a + b + c for a in "bdgkmt" for b in "aeiou" for c in "lnprs"]
TEXTS = [" ".join(random.Random(n).sample(WORDS, 8)) for n in range(200)]
ROWS = [(text, ("bill", "app")[n % 2]) for n, text in enumerate(TEXTS)]


@pytest.fixture
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, content):
    if not isinstance(content, str):
        content = "".join(",".join(map(str, row)) + "\n" for row in content)
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content, encoding="utf-8")
    return name


def labelled(name, rows, *more):
    return save(name, [("text", "label", *more), *rows])


def audit(*names, **flags):
    return audit_files(read_labelled_files(names, need_label=False, **flags))


def errors(found):
    return [(each.code, each.where) for each in found.findings if each.severity == "error"]


def sizes(found):
    return {name: split["rows"] for name, split in found.facts["splits"].items()}


def each_line(form):
    return "".join(form.format(text=text, label=label) + "\n" for text, label in ROWS[:20])


RECORDS = [{"text": text, "label": label} for text, label in ROWS[:6]]
UNKNOWN = {
    "bio.tsv": ("Mia\tB-PER\nsaw\tO\nOslo\tB-LOC\n" * 40, "token in each row"),
    "chat.json": (json.dumps([{"turns": [r], "n": 1} for r in RECORDS]), "nested records"),
    "plain.txt": (each_line("{label} {text}"), "--separator space"),
    "labels.txt": (each_line("{label}"), "holds labels"),
    "tuples.txt": (each_line("('{text}', '{label}')"), "as Python prints"),
    "brown.txt": (each_line("{text} ").replace(" ", "/nn "), "each word has a tag"),
    "turns.txt": (each_line("{text}\n{label}"), "take 2 lines"),
    "reads.fa": (each_line(">{label} {text}\n{text}"), "take 2 lines"),
    "keys.txt": (
        each_line("mail/topic: {label}\nmail/body: {text}\nmail/seen: no\n"),
        "take 3 lines",
    ),
    "signs.txt": (each_line("{text}::{label}::{text}"), "--separator '::'"),
    "classes.json": (
        json.dumps([{"intent": n, "text": TEXTS[n::50]} for n in range(4)]),
        "list of",
    ),
    "tags.txt": (each_line("<doc>\n<body>{text}</body>\n</doc>"), "tags such as"),
}


@pytest.mark.parametrize("name", UNKNOWN)
def test_an_unknown_layout_is_refused_with_what_was_seen(name):
    content, seen = UNKNOWN[name]
    with pytest.raises(InputError, match=f"{name}: .*{seen}"):
        read_labelled(save(name, content), need_label=False)


ORDINARY = {
    "questions.txt": [f"{w} is the {word} ?" for w in ("Who", "Where") for word in WORDS[:12]],
    "articles.txt": [
        f"{w} {word} came {when}"
        for w, when in [("a", "late"), ("the", "early")]
        for word in WORDS[:12]
    ],
    "apostrophes.txt": ["'Tis the fans'", "It's dull", "'Fine' he said", "Not the kids' film"],
    "paragraphs.txt": [line for text in TEXTS[:9] for line in (text, text[::-1], "")],
    "links.txt": [f"{text} at https://example.org/{n}" for n, text in enumerate(TEXTS[:20])],
    "japanese.txt": [f"{n}番目の注文がまだ届いていません" for n in range(20)],
}


@pytest.mark.parametrize("name", ORDINARY)
def test_plain_lines_stay_plain_lines(name):
    data = read_labelled(save(name, "\n".join(ORDINARY[name])), need_label=False)
    assert data.texts == list(filter(None, ORDINARY[name]))


def test_ordinary_tables_are_not_taken_for_other_layouts():
    forms = [(" ".join(WORDS[n : n + 2 + n % 7]), ("I-130", "B-2")[n % 2]) for n in range(30)]
    assert read_labelled(labelled("forms.csv", forms)).labels[:2] == ["I-130", "B-2"]
    records = [{"text": TEXTS[n : n + 2], "label": n % 2} for n in range(0, 30, 3)]
    assert len(read_labelled(save("sentences.json", json.dumps(records)))) == 10
    tagged = [(*row, " ".join(WORDS[n : n + 3])) for n, row in enumerate(ROWS[:30])]
    data = read_labelled(save("tagged.csv", [("review", "label", "keywords"), *tagged]))
    assert data.texts == TEXTS[:30] and data.notes == ("Did not read the text in 'keywords'.",)


def test_the_flag_in_a_refusal_settles_it():
    name = save("plain.txt", UNKNOWN["plain.txt"][0])
    assert read_labelled(name, separator="space").texts == TEXTS[:20]
    assert read_labelled(name, separator="none", need_label=False).labels is None
    name = save("signs.txt", each_line("{label}::{text}"))
    assert read_labelled(name, separator="::").texts == TEXTS[:20]


@pytest.mark.parametrize(
    "files",
    [
        {"asked.txt": "{text}", "wanted.txt": "{label}"},
        {"bill.csv": "{text},{label}", "app.csv": "{text},{label}"},
        {f"{label}/{part}/1.txt": "{text}" for label in "ab" for part in ("train", "test")},
    ],
)
def test_a_folder_whose_names_are_no_labels_is_refused(files):
    for name, form in files.items():
        save(f"corpus/{name}", each_line(form))
    with pytest.raises(InputError, match=r"parallel files|files themselves"):
        read_labelled("corpus", need_label=False)


def test_a_column_of_a_few_codes_is_never_guessed_to_be_the_text():
    rows = [(n, n % 2, ("north", "south", "west")[n % 3]) for n in range(60)]
    with pytest.raises(InputError, match="no text column"):
        read_labelled(save("a.csv", [("id", "label", "region"), *rows]))


def test_a_nearly_empty_column_is_never_the_text():
    rows = [(*row, "see the earlier long thread" * (n < 2)) for n, row in enumerate(ROWS[:30])]
    data = read_labelled(save("a.csv", [("ask", "label", "message"), *rows]))
    assert data.texts == TEXTS[:30] and "Did not read the text in 'message'." in data.notes
    with pytest.raises(InputError, match=r"only 2 of 30 rows.*--text"):
        read_labelled(save("b.csv", [("label", "message"), *(row[1:] for row in rows)]))


@pytest.mark.parametrize("names", [("text", "reply"), ("sentence", "kysymys"), ("text", "other")])
def test_a_second_column_of_text_is_never_dropped_in_silence(names):
    rows = [(TEXTS[n // 3], TEXTS[100 + n][:15], n % 2) for n in range(30)]
    name = save("pairs.csv", [(*names, "label"), *rows])
    with pytest.raises(InputError, match=rf"'{names[0]}' and '{names[1]}' both.*--text"):
        read_labelled(name)
    assert f"Did not read the text in '{names[1]}'." in read_labelled(name, names[0]).notes


def test_columns_about_a_text_need_no_flag():
    rows = [
        (*row, f"a {row[1]} that went wrong", f"Acme {WORDS[n]} deluxe")
        for n, row in enumerate(ROWS[:30])
    ]
    data = read_labelled(labelled("a.csv", rows, "label_text", "product_name"))
    assert data.texts == TEXTS[:30]
    assert data.notes == ("Did not read the text in 'product_name'.",)


@pytest.mark.parametrize(
    "first",
    [("stop it", "quit"), ("hello", "greeting"), ("track it", "status"), ("so good", "comment")],
)
def test_a_first_row_is_not_taken_for_a_header_on_a_guess(first):
    name = save("a.csv", [first, *ROWS[:12]])
    with pytest.raises(InputError, match="--header-row 0"):
        read_labelled(name)
    assert len(read_labelled(name, header_row=0)) == 13


@pytest.mark.parametrize(
    "first",
    [
        ("Anliegen", "Abteilung"),
        ("complaint", "dept"),
        ("v1", "v2"),
        ("raw_input", "out"),
        ("user query", "assigned team"),
    ],
)
def test_a_header_that_shows_itself_needs_no_flag(first):
    assert read_labelled(save("a.csv", [first, *ROWS[:12]])).texts == TEXTS[:12]


def test_rows_without_a_label_stay_in_the_leak_audit():
    test = [*ROWS[100:110], *((text, "") for text in TEXTS[:5])]
    found = audit(labelled("train.csv", ROWS[:40]), labelled("test.csv", test))
    assert errors(found) == [("split-overlap", "test")] and sizes(found)["test"] == 15
    assert len(read_labelled("test.csv")) == 10


def test_a_merged_cell_counts_for_each_of_its_rows():
    book = openpyxl.Workbook()
    for row in [("Tickets",), ("label", "text"), *(row[::-1] for row in ROWS[:6])]:
        book.active.append(row)
    for cells in ("A1:B1", "A3:A5", "A6:A7"):
        book.active.merge_cells(cells)
    book.save("a.xlsx")
    assert read_labelled("a.xlsx").labels == ["bill"] * 3 + ["app"] * 3


def test_a_bare_newdoc_starts_a_document_that_no_other_file_has():
    for name in ("one", "two"):
        sentence = f"1\t{name}\t_\tNUM" + "\t_" * 6 + "\n\n"
        save(f"{name}.conllu", f"# newdoc\n{sentence * 2}" * 2)
    one, two = (read_table(f"{name}.conllu")["document"] for name in ("one", "two"))
    assert one[0] == one[1] != one[2] == one[3] and not {*one} & {*two}


PARTS = [
    [["train-00000-of-00002.csv", "train-00001-of-00002.csv"], ["test-00000-of-00001.csv"]],
    [["train-0-of-1-ab12cd34ef.csv"], ["test-0-of-2-0a0a0a0a.csv", "test-1-of-2-1b1b1b1b.csv"]],
    [["x/train/0.csv"], ["x/validation/0.csv"], ["x/test/a.csv", "x/test/b.csv"]],
    [["TrainSet.csv", "train_extra.csv"], ["evalData.csv"], ["holdout.csv"]],
    [["test_data_train.csv"], ["test_data_test.csv"]],
    [["test_run/reviews.csv"], ["test_run/dev.csv"]],
    [["eng.train"], ["eng.testa"]],
    [["tr.csv"], ["va.csv"], ["te.csv"]],
]


@pytest.mark.parametrize("parts", PARTS)
def test_files_find_their_parts_in_any_order(parts):
    for names in permutations(name for part in parts for name in part):
        assert [[names[n] for n in part] for part in file_parts(names).values()] == parts


def test_files_that_their_names_do_not_join_or_order_stay_as_given():
    assert list(file_parts(["b.csv", "a.csv"])) == ["b", "a"]
    assert len(file_parts(["train.csv", "test_1.csv", "test_2.csv"])) == 3


def test_a_leak_between_shards_is_found_and_placed():
    names = [labelled("test-00000-of-00001.csv", ROWS[70:90])]
    names += [labelled(f"train-0000{n}-of-00002.csv", ROWS[40 * n : 40 * n + 40]) for n in (0, 1)]
    found = audit(*names)
    assert errors(found) == [("split-overlap", "test")]
    assert sizes(found) == {"train": 80, "test": 20}
    assert found.findings[0].details["matches"]["row"][0] == "train-00001-of-00002.csv:32"


def test_an_order_that_no_name_confirms_may_not_decide_the_verdict():
    small, large = labelled("april.csv", ROWS[145:165]), labelled("march.csv", ROWS[:150])
    with pytest.raises(InputError, match=r"Give march\.csv first"):
        audit(small, large)
    assert not audit(large, small).ok
    assert audit(labelled("april.csv", ROWS[160:180]), large).ok


def test_a_file_given_as_one_part_may_not_divide_itself():
    names = divided("use", "train", "dev"), labelled("test.csv", [(*ROWS[99], "test")], "split")
    with pytest.raises(InputError, match=r"all\.csv is given as one part.*--split ''"):
        audit(*names, as_parts=True)
    assert sizes(audit(*names, as_parts=True, split="")) == {"all": 40, "test": 1}


def divided(column, train, test):
    rows = [(*row, train) for row in ROWS[:30]] + [(*row, test) for row in ROWS[25:35]]
    return labelled("all.csv", rows, column)


@pytest.mark.parametrize(
    "codes",
    [
        ("wave", "TR", "TE"),
        ("isTest", False, True),
        ("in_train", 1.0, 0.0),
        ("holdout", "", "x"),
        ("use", "Training set", "Test set"),
        ("split", "train", "unseen"),
    ],
)
def test_a_split_column_that_says_which_part_is_which_is_read(codes):
    found = audit(divided(*codes))
    assert list(sizes(found).values()) == [30, 10] and not found.ok


@pytest.mark.parametrize(
    "codes", [("split", 1, 0), ("data_split", "b", "a"), ("is_valid", 0, 1), ("wave", "z", "k")]
)
def test_a_column_of_codes_is_asked_about_and_then_the_largest_part_trains(codes):
    with pytest.raises(InputError, match=f"--split '{codes[0]}'"):
        audit(divided(*codes))
    found = audit("all.csv", split=codes[0])
    assert list(sizes(found).values()) == [30, 10] and not found.ok
    assert sizes(audit("all.csv", split="")) == {"all": 40}


def test_repeats_in_training_do_not_hide_a_split_column():
    rows = [(*row, "z") for row in ROWS[:30] * 2] + [(*row, "k") for row in ROWS[25:35]]
    with pytest.raises(InputError, match="--split 'wave'"):
        audit(labelled("all.csv", rows, "wave"))


def test_other_columns_of_few_values_are_no_split():
    rows = [(*row, n % 2, ("tr", "te", "en")[n % 3], "web") for n, row in enumerate(ROWS[:30])]
    assert read_labelled(labelled("a.csv", rows, "urgent", "lang", "dataset")).splits is None


def numbered(name, labels, start=0):
    return labelled(name, zip(TEXTS[start:], labels, strict=False))


def test_a_part_of_nothing_but_minus_one_has_no_labels():
    names = numbered("train.csv", [0, 1] * 10), numbered("test.csv", [-1.0] * 10, 15)
    found = audit(*names)
    assert found.facts["splits"]["test"]["labels"] == {} and not found.ok
    with pytest.raises(InputError, match=r"test\.csv has no labels"):
        read_labelled_files(names)


@pytest.mark.parametrize("labels", [[0, 1] * 20 + [-1] * 3, [0, 1, 2, -1] * 9, ["a", "b", -1] * 9])
def test_a_minus_one_that_does_not_fit_is_asked_about(labels):
    with pytest.raises(InputError, match="--unlabelled -1"):
        read_labelled(numbered("a.csv", labels))
    assert len(read_labelled("a.csv", unlabelled=-1)) == len(labels) - labels.count(-1)
    assert len(read_labelled("a.csv", unlabelled="")) == len(labels)


@pytest.mark.parametrize("labels", [[1] * 30 + [-1], [-1, 0, 0, 1, 1] * 8, [-2, -1, 0, 1, 2] * 8])
def test_an_ordinary_minus_one_stays_a_class(labels):
    assert read_labelled(numbered("a.csv", labels)).labels == list(map(str, labels))


@pytest.mark.parametrize("mark", [-100, -99])
def test_other_marks_for_no_label_are_told_as_minus_one_is(mark):
    with pytest.raises(InputError, match=f"--unlabelled {mark} "):
        read_labelled(numbered("a.csv", [0, 1, mark] * 9))
    found = audit(numbered("train.csv", [0, 1] * 10), numbered("test.csv", [mark] * 10, 30))
    assert found.facts["splits"]["test"]["labels"] == {}
    assert len(read_labelled(numbered("scale.csv", [mark, 0, -mark] * 9))) == 27


@pytest.mark.parametrize("forms", [("P{:05}", "P{}"), ("'{:05}", "{}"), ('"{:,}"', "{}")])
def test_a_serial_number_is_one_group_however_it_was_saved(forms):
    train, test = (
        labelled(name, [(*r, form.format(1000 + n % 5)) for n, r in enumerate(rows)], "group")
        for name, rows, form in zip(
            ("train.csv", "test.csv"), (ROWS[:30], ROWS[30:40]), forms, strict=True
        )
    )
    assert errors(audit(train, test)) == [("shared-groups", "test")]


@pytest.mark.parametrize("name", ["Group", "groups", "group_id"])
def test_a_column_named_group_is_the_group_with_or_without_its_zeros(name):
    train = labelled("train.csv", [(*r, f"{n % 5:03}") for n, r in enumerate(ROWS[:30])], name)
    test = labelled("test.csv", [(*r, n % 5) for n, r in enumerate(ROWS[30:40])], "group")
    assert errors(audit(train, test)) == [("shared-groups", "test")]
    assert audit(train, test, group="").ok
    assert audit(train, labelled("test.csv", ROWS[30:40])).ok


def test_a_group_that_only_names_the_class_is_asked_about():
    with pytest.raises(InputError, match="--group ''"):
        read_labelled(labelled("a.csv", [(*r, f"rec.{r[1]}") for r in ROWS[:20]], "group"))


SAID = {
    "cp1254": "Yarın sabah erkenden çıkacağız, hava çok soğuk değilse yürüyüş yaparız",
    "cp1250": "Včera večer jsme šli přes řeku a děti běžely napřed",
    "iso8859-2": "Wczoraj wieczorem poszliśmy nad rzekę, a dzieci biegły przed siebie śpiewając",
    "cp1251": "Вчера вечером мы долго гуляли по набережной",
    "cp932": "昨日の夜は友達と川のそばを歩いて、とても楽しかったです",
    "gbk": "昨天晚上我们和朋友一起在河边散步，大家都很高兴",
    "cp1252": "It’s €5 at the café",
}


@pytest.mark.parametrize("english", [0, 2000])
@pytest.mark.parametrize("encoding", SAID)
def test_a_legacy_encoding_is_read_and_named_after_any_amount_of_english(encoding, english):
    text = "text\n" + "The parcel came a week late\n" * english + f"{SAID[encoding]}\n" * 3
    decoded = decode(text.encode(encoding), "a.csv")
    assert decoded.text == text and decoded.encoding in decoded.notes[0]


def drafted(*names, **reading):
    machine = load_machine(cache="cache", outputs="outputs")
    settings = draft_study(names, machine, reading=reading).study.conditions["cnn"].settings
    return settings, read_files(settings, Path.cwd()).corpus


@pytest.mark.parametrize(
    "names",
    [
        ("test-00000-of-00001.csv", "train-00000-of-00002.csv", "train-00001-of-00002.csv"),
        ("hub [1]/test/data.csv", "hub [1]/train/a.csv", "hub [1]/train/b.csv"),
    ],
)
def test_run_trains_on_every_training_file_and_no_other(names):
    for number, name in enumerate(names):
        labelled(name, ROWS[40 * number : 40 * number + 40])
    _, corpus = drafted(*names)
    assert corpus.texts == TEXTS[40:120] + TEXTS[:40]
    assert corpus.parts == ["train"] * 80 + ["test"] * 40


def test_a_copy_of_shards_is_as_private_as_the_most_private():
    for number, mode in enumerate((0o644, 0o600)):
        Path(labelled(f"part-{number}.csv", ROWS[:2])).chmod(mode)
    assert readers([Path("part-*.csv")], Path()) == OWNER


def test_run_keeps_a_column_named_group_whole():
    name = labelled("a.csv", [(*row, n // 4) for n, row in enumerate(ROWS[:80])], "Group")
    settings, corpus = drafted(name)
    assert settings.together
    assert len(set(corpus.groups)) == 20 and drafted(name, group="")[1].groups is None


def test_run_asks_about_a_stray_minus_one():
    name = numbered("a.csv", [0, 1] * 40 + [-1] * 3)
    with pytest.raises(InputError, match="--unlabelled -1"):
        drafted(name)
    assert drafted(name, unlabelled="-1")[1].classes == ["0", "1"]
