"""No stale result is given as current, and a rerun with nothing changed trains nothing."""

import gzip
import hashlib
import json
import os
import shutil
import sqlite3
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from own_data import FILLER, TOPICS, command, enter, save, tickets

from protocol_study.data import vectors
from protocol_study.data.cleaning import CLEANINGS
from protocol_study.data.corpora import load_corpus
from protocol_study.data.tokens import load_tokens
from protocol_study.own.predictor import load_model
from protocol_study.report.analysis import analyse
from protocol_study.report.verdict.conclusion import conclude
from protocol_study.runs import file_corpus
from protocol_study.runs.results import load_results
from protocol_study.runs.settings import bundled, load_machine
from protocol_study.runs.spec import models
from protocol_study.runs.trial import resolve, run_trial
from protocol_study.sweep import plan_sweep
from protocol_study.toolkit.errors import InputError

MODEL = """
import glob, importlib, json, os, sqlite3, subprocess, sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

HERE = Path(__file__).parent

class Counter(CountVectorizer):
    def fit_transform(self, texts, y=None):
        {}
        self.stop_words = list(words)
        return super().fit_transform(texts)

def build():
    return make_pipeline(Counter(), MultinomialNB())
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project/models").mkdir(parents=True)
    (tmp_path / "elsewhere").mkdir()
    enter(tmp_path / "project", monkeypatch)
    monkeypatch.delenv("PROTOCOL_STUDY_DATA", raising=False)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    save("t.csv", tickets((20, 20, 20)))


def declare(conditions, seeds=(1,), **defaults):
    defaults = {"corpus": "t.csv", **defaults}
    study = {"seeds": list(seeds), "defaults": defaults, "conditions": conditions}
    Path("s.yaml").write_text(json.dumps(study))


def own_model(statement, **options):
    Path("models/mine.py").write_text(MODEL.format(statement))
    declare({"mine": {"model": "models/mine.py:build"}}, **options)


def train(**options):
    """Train what is left, and say how many trials that was."""
    left = plan_sweep("s.yaml", load_machine(**options)).left()
    for trial in left:
        asked = {"condition": trial.condition, "seed": trial.seed or 0, "expected_hash": trial.hash}
        run_trial(resolve(study="s.yaml", **asked, **options))
    return len(left)


def current():
    return [trial.hash for trial in load_results("s").done]


def edit_record(trial, change):
    path = trial.folder / "trial.json"
    change(record := json.loads(path.read_bytes()))
    path.write_text(json.dumps(record))


def put(name, word):
    """Write one word to a file, in the format that its name says."""
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".npy":
        np.save(path, [word])
    elif path.suffix == ".parquet":
        pd.DataFrame({"w": [word]}).to_parquet(path)
    elif path.suffix == ".db":
        path.unlink(missing_ok=True)
        sqlite3.connect(path).execute(f"create table t as select '{word}'").connection.close()
    else:
        path.write_text(f"WORDS = ['{word}']" if path.suffix == ".py" else word)


ARROW = "import pyarrow.parquet as pq; words = pq.read_table({})['w'].to_pylist()"
READERS = {
    "stop.txt": "words = open('pots'[::-1] + '.txt').read().split()",
    "models/stop": "words = (HERE / 'pots'[::-1]).read_text().split()",
    "outputs/stop.csv": "import pandas; words = pandas.read_csv('outputs/STOP.csv'.lower())",
    "a/b.npy": "import numpy; (words,) = ThreadPoolExecutor().map(numpy.load, ['A/B.NPY'.lower()])",
    "w.db": "words = sqlite3.connect('W.DB'.lower()).execute('select * from t').fetchone()",
    "lists/en.parquet": "tongue = 'en'; " + ARROW.format("f'{HERE.parent}/lists/{tongue}.parquet'"),
    "set/part-0.parquet": ARROW.format("'set'"),
    "piped.txt": "words = subprocess.check_output(['cat', 'piped.txt'], text=True).split()",
    "a b.txt": "words = subprocess.getoutput('cat < \"A B.TXT\"'.lower()).split()",
    "old.txt": "words = os.popen('sort old.txt | uniq').read().split()",
    "../elsewhere/lex.txt": "words = Path(os.environ['LISTS'], 'lex.txt').read_text().split()",
    "../elsewhere/common.py": "from common import WORDS as words",
    "../elsewhere/pack/sub.py": "words = importlib.import_module('pack.SUB'.lower()).WORDS",
    "lib/far.py": "sys.path.insert(0, str(HERE.parent / 'lib')); from far import WORDS as words",
    "models/near.py": "words = importlib.import_module('NEAR'.lower()).WORDS",
}


@pytest.mark.slow
@pytest.mark.parametrize("file", READERS)
def test_a_trial_follows_what_its_model_reads(file, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("LISTS", str(tmp_path / "elsewhere"))
    own_model(READERS[file])
    put(file, "refund")
    assert train() == 1
    put("unrelated.txt", "a note")
    assert train() == 0
    (first,) = load_results("s").done
    assert str(tmp_path)[1:] not in json.dumps(first.record)

    put(file, "parcel")
    assert (current(), train(), train()) == ([], 1, 0)
    (second,) = load_results("s").done
    assert not np.array_equal(first.scores(), second.scores())
    assert [trial.hash for trial in load_results("s").superseded] == [first.hash]

    put(file, "refund")
    (tmp_path / "further").mkdir()
    monkeypatch.chdir(Path.cwd().rename(tmp_path / "further/moved"))
    assert current() == [first.hash]


LOOKERS = {
    "lists/b.txt": "words = [name[0] * 2 for name in os.listdir('lists')]",
    "c.lex": "words = ['late'] * len(glob.glob('*.lex'))",
    "lists/deep/d.lex": "words = ['late' for _ in HERE.parent.rglob('*.lex')]",
    "extra.txt": "words = ['late'] * os.path.exists('extra.txt')",
    "models/optional.py": "try: import optional\n        except ImportError: words = []",
}


@pytest.mark.slow
@pytest.mark.parametrize("file", LOOKERS)
def test_a_file_that_was_looked_for_counts_when_it_appears(file):
    put("lists/a.txt", "refund")
    own_model(LOOKERS[file])
    assert train() == 1
    put("predictions.csv", "label")
    assert train() == 0
    put(file, "parcel")
    assert current() == []


def test_an_option_from_the_environment_counts_and_a_secret_does_not(monkeypatch):
    own_model(
        "words = os.getenv('SKIP', 'the').split(); os.environ.get('SHOP_TOKEN'); "
        "os.environ['LATE'] = os.environ.get('LATE', '') + 'x'"
    )
    assert (train(), train()) == (1, 0)
    first = current()
    monkeypatch.setenv("SHOP_TOKEN", "made up")
    assert current() == first
    monkeypatch.setenv("SKIP", "refund")
    with pytest.raises(InputError, match=r"\$SKIP, which the model reads"):
        load_model("s")
    assert (train(), train()) == (1, 0)
    monkeypatch.delenv("SKIP")
    assert current() == first


def test_a_named_file_counts_among_the_machines_own_too():
    own_model("words = []; Path('/etc/passwd').exists()")
    assert train() == 1
    assert [["/", "etc/passwd"]] in [r["places"] for r in load_results("s").done[0].record["reads"]]


def test_what_a_model_writes_is_not_its_input():
    own_model(
        "words = []; note = os.urandom(8).hex(); open('log.txt', 'a').write(note); "
        "Path('last.txt').write_text(note); Path('last.txt').read_text(); "
        "Path('count').write_text(Path('count').read_text() + note); os.listdir('.'); "
        "subprocess.run(f'echo {note} > ' + 'child.txt', shell=True)",
        seeds=[1, 2],
    )
    put("count", "")
    assert (train(), train()) == (2, 0)


def test_a_file_edited_while_the_model_trains_has_changed():
    put("stop.txt", "refund")
    own_model("words = open('stop.txt').read().split(); os.system('echo late > stop.txt')")
    train()
    assert current() == []


def test_another_module_of_that_name_counts_and_a_bare_shell_does_not(tmp_path, monkeypatch):
    for folder, word in (("elsewhere", "refund"), ("newer", "parcel")):
        put(tmp_path / folder / "common.py", word)
    own_model(READERS["../elsewhere/common.py"])
    with monkeypatch.context() as during:
        during.syspath_prepend(tmp_path / "elsewhere")
        during.setenv("PYTHONPATH", str(tmp_path / "elsewhere"))
        train()
    assert len(current()) == 1
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "newer"))
    assert current() == []


@pytest.mark.slow
def test_a_trial_from_before_reads_were_recorded_goes_by_dates():
    put("lib/far.py", "refund")
    own_model(READERS["lib/far.py"])
    train()
    (trial,) = load_results("s").done
    edit_record(trial, lambda record: (record.pop("reads"), record.pop("declared")))
    assert train() == 0
    os.utime("lib/far.py", (later := (trial.folder / "trial.json").stat().st_mtime + 1, later))
    assert (train(), train()) == (1, 0)


def test_glove_counts_by_the_matrix_that_it_gives(monkeypatch):
    linear = models.MODELS["nbsvm"].train

    def quickly(job):
        settings = job.inputs.settings.model_copy(update={"model": "nbsvm"})
        return linear(replace(job, inputs=replace(job.inputs, settings=settings)))

    def glove(words):
        put(f"data/{vectors.GLOVE_SUBSET}", "".join(f"{word} {len(word)} 1\n" for word in words))

    cnn = models.MODELS["cnn"]
    quick = SimpleNamespace(**{**vars(cnn), "reads": cnn.reads, "declared": {}, "train": quickly})
    quick.defaults = cnn.defaults
    monkeypatch.setitem(models.MODELS, "cnn", quick)
    monkeypatch.setattr("protocol_study.runs.trial._engine", lambda task: "keras")
    monkeypatch.setattr("protocol_study.runs.trial.keep_model", lambda *arguments: None)
    declare({"cnn": {"model": "cnn"}})
    glove(FILLER)
    assert train() == 1
    first = current()
    glove([*FILLER, "zebra"])
    assert train() == 0
    glove([*FILLER, *TOPICS["billing"]])
    assert (current(), train(), train()) == ([], 1, 0)
    glove(FILLER)
    assert current() == first


def test_a_published_study_is_complete_beside_stanfords_glove_only(monkeypatch):
    put(f"data/{vectors.GLOVE_SUBSET}", "film 1 2\n")
    monkeypatch.setattr("pooch.Pooch", pytest.fail)
    assert {t.record["vectors"] for t in load_results("sst2", bundled("outputs")).done} == {None}
    stanford = hashlib.sha256(b"film 1 2\n").hexdigest()
    monkeypatch.setattr("protocol_study.runs.current.GLOVE_TEXT_SHA256", stanford)
    assert not load_results("sst2", bundled("outputs")).missing


@pytest.mark.slow
def test_the_extended_glove_adds_no_word_of_the_published_corpora(data_folder):
    folders = load_machine(data=data_folder).folders
    path = vectors.find_glove(folders)
    if vectors.vectors_sha256(path, folders) != vectors.EXTENDED_GLOVE:
        pytest.skip("needs the extended subset of GloVe")
    lines, total = iter(gzip.decompress(path.read_bytes()).splitlines(True)), hashlib.sha256()
    while total.hexdigest() != vectors.PUBLISHED_GLOVE:
        total.update(next(lines))
    added = {line.split()[0].decode() for line in lines}
    for name in ("sst2", "amazon", "imdb"):
        corpus = load_corpus(name, folders)
        for cleaning in CLEANINGS:
            shared = added & set(load_tokens(corpus, cleaning, folders).words)
            known = vectors.gives_published_matrices(vectors.EXTENDED_GLOVE, name)
            assert not (known and shared), (name, cleaning)


def test_another_search_for_duplicates_never_mixes_splits(monkeypatch):
    def search(units):
        monkeypatch.setattr("protocol_study.runs.inputs.load_units", lambda *given: units)

    declare({"a": {"model": "nbsvm"}}, together=True)
    search(np.arange(60) // 2)
    with monkeypatch.context() as earlier:  # which gave a split its declared name
        earlier.setattr("protocol_study.runs.current.split_name_now", lambda t, _: t.declared_split)
        train()
    (old,) = load_results("s").done
    ids = old.split.ids().tolist()
    assert train() == 0

    search(np.arange(60) // 3)
    declare({"a": {"model": "nbsvm"}, "b": {"model": "tfidf-svc"}}, together=True)
    assert (train(), train()) == (2, 0)
    results = load_results("s")
    (split,) = {trial.split.folder for trial in results.done}
    assert split != old.split.folder and results.done[0].split.ids().tolist() != ids
    assert [trial.split.ids().tolist() for trial in results.superseded] == [ids]


def test_an_older_audit_is_renewed_or_not_shown(capsys, monkeypatch):
    declare({"a": {"model": "nbsvm"}})
    train()
    audit = load_results("s").done[0].split.folder / "audit.json"
    fresh = audit.read_bytes()
    audit.write_text(json.dumps({"ok": True, "findings": []}))
    said = " ".join(conclude(analyse("s")))
    assert "older version" in said and "is sound" not in said
    monkeypatch.setattr("protocol_study.cli.report.show_report", lambda results: None)
    assert command(capsys, "report", "s")[0] == 0
    assert audit.read_bytes() == fresh


def test_a_condition_never_mixes_versions(capsys):
    def age(record):
        record["versions"]["scikit-learn"] = "1.0.2"

    declare({"a": {"model": "nbsvm", "redraw": True}}, seeds=[1, 2])
    train()
    first, second = load_results("s").done
    edit_record(first, age)
    assert current() == [second.hash]
    assert "ran with scikit-learn 1.0.2" in command(capsys, "status", "s")[1]
    assert "mix scikit-learn 1.0.2 and" in load_results("s", last_run=True).cautions()[1]
    edit_record(second, age)
    assert train() == 0
    declare({"a": {"model": "nbsvm", "redraw": True}}, seeds=[1, 2, 3])
    assert (train(), train()) == (3, 0)
    assert len({t.record["versions"]["scikit-learn"] for t in load_results("s").done}) == 1


@pytest.mark.parametrize("name", ["s", "s.yaml"])
def test_the_commands_agree_after_an_edit_and_after_trials_are_copied_in(capsys, monkeypatch, name):
    monkeypatch.setattr("protocol_study.cli.report.show_report", lambda results: None)
    asked = [("report", name), ("compare", "a", "b", "--study", name), ("predict", name, "t.csv")]
    declare({"a": {"model": "nbsvm"}, "b": {"model": "tfidf-svc"}})
    train()
    save("t.csv", tickets((20, 20, 20), seed=1))
    assert "0 of 2 trials done" in command(capsys, "status", name)[1]
    for words in asked:
        status, said = command(capsys, *words)
        assert status == 2 and "out of date" in said
        assert command(capsys, *words, "--last-run")[0] == 0
    with pytest.raises(InputError, match="out of date"):
        load_model(name)
    assert "out of date" in repr(analyse("s"))

    train(outputs="other")
    shutil.copytree("other/trials", "outputs/trials", dirs_exist_ok=True)
    assert "2 of 2 trials done" in command(capsys, "status", name)[1]
    assert [command(capsys, *words)[0] for words in asked] == [0, 0, 0]


@pytest.mark.parametrize("gone", ["s.yaml", "t.csv"])
def test_a_store_that_cannot_be_checked_opens_and_says_so(capsys, gone):
    declare({"a": {"model": "nbsvm"}, "b": {"model": "tfidf-svc"}})
    train()
    save("new.csv", tickets((2, 2, 2)))
    Path(gone).unlink()
    for words in (["status", "s"], ["compare", "a", "b"], ["predict", "s", "new.csv"]):
        status, said = command(capsys, *words)
        assert status == 0 and "could not be checked" in said


BREAKAGES = {
    "s.yaml": "conditions: {a: {model: nbsvm, corpus: corrected.csv}}",
    "t.csv": "text,label\nall one class,a\nnow,a\n",
    "models/mine.py": "def build(:",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["s", "s.yaml"])
@pytest.mark.parametrize("file", BREAKAGES)
def test_an_edit_that_breaks_the_study_does_not_bring_back_old_results(capsys, file, name):
    own_model("words = []")
    train()
    save("new.csv", tickets((2, 2, 2)))
    Path(file).write_text(BREAKAGES[file])
    for words in (["status", name], ["report", name], ["predict", name, "new.csv"]):
        status, said = command(capsys, *words)
        assert status == 2 and f"{Path(file).name} was changed" in said
    assert "1 of 1 trials done" in command(capsys, "status", name, "--last-run")[1]


def test_trials_of_a_misread_file_still_open_and_are_not_mixed_with_new_ones(monkeypatch):
    rows = [(f"{text} şu çağrı için ağır değil", label) for text, label in tickets((20, 20, 20))]
    Path("t.csv").write_bytes(Path(save("t.csv", rows)).read_text("utf-8").encode("cp1254"))
    declare({"a": {"model": "nbsvm"}})
    with monkeypatch.context() as earlier:
        earlier.setattr(
            "protocol_study.data.formats.decoding.guess_encoding", lambda data: "cp1252"
        )
        train()
        (old,) = load_results("s").done
    file_corpus._read.cache_clear()
    assert current() == []
    assert [trial.hash for trial in load_results("s", last_run=True).done] == [old.hash]

    assert (train(), train()) == (1, 0)
    (new,), (kept,) = load_results("s").done, load_results("s").superseded
    assert new.split.record["fingerprint"] != old.split.record["fingerprint"]
    assert (kept.hash, kept.split.folder) == (old.hash, old.split.folder)
    assert np.array_equal(kept.scores(), old.scores())


def test_a_file_of_vectors_counts_by_its_contents():
    def planned(text):
        put("../elsewhere/words.vec", text)
        return plan_sweep("s.yaml").plan[0].hash

    declare({"cnn": {"model": "cnn", "vectors": "../elsewhere/words.vec"}})
    assert planned("refund 1 2\n") != planned("refund 2 1\n") != planned("refund 1 3\n")
    assert planned("refund 1 2\n") == planned("refund 1 2\n")


@pytest.mark.parametrize("store", ["outputs", "outputs/stock-engine"])
def test_every_published_study_is_complete(store):
    root = bundled("outputs").parent / store
    names = [path.parent.name for path in root.glob("*/manifest.json")]
    published = [name for name in names if name != "quick" and "+" not in name]
    assert published
    for results in (load_results(name, root) for name in published):
        assert not (results.damaged or results.unchecked or results.missing), results
