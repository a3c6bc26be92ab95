"""Predictions as tools write them give the answer that the same arrays do, or are refused."""

import json
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
import pytest
import typer
from scipy.special import logit, softmax

from protocol_study.cli.compare import compare as command
from protocol_study.significance import compare
from protocol_study.toolkit.errors import InputError

app = typer.Typer()
app.command()(command)
COMMAND = typer.main.get_command(app)

rng = np.random.default_rng(0)
N, NAMES = 90, np.array(["billing", "bug", "praise"])
Y, BIT = rng.integers(3, size=N), rng.integers(2, size=N)
LOGITS = rng.normal(size=(3, N, 3)) + 2 * np.eye(3)[Y]
SAID = LOGITS.argmax(-1)
RIVAL = np.where(rng.random(N) < 0.6, Y, (Y + 1) % 3)
P = np.clip(rng.normal(0.3 + 0.4 * BIT, 0.2, (3, N)), 0.01, 0.99)
WEAK = np.clip(rng.normal(0.4 + 0.2 * BIT, 0.2), 0.01, 0.99)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    save("b.csv", id=range(N), label=NAMES[Y], prediction=NAMES[RIVAL])

    def run(*words):
        COMMAND.main([*words, "--json"], standalone_mode=False)
        return json.loads(capsys.readouterr().out)

    return run


def save(name, **columns):
    Path(name).parent.mkdir(exist_ok=True, parents=True)
    pd.DataFrame(columns).to_csv(name, index=False, sep="," if name.endswith("csv") else "\t")
    return name


def agrees(report, expected):
    wanted = expected.to_dict()
    assert [report["difference"], *report["interval"]] == pytest.approx(
        [wanted["difference"], *wanted["interval"]]
    )
    assert (report["a"]["runs"], report["a"]["examples"]) == (
        wanted["a"]["runs"],
        wanted["a"]["examples"],
    )
    return True


def long_table(column="seed", values=(13, 7, 42), rows=slice(None), **more):
    frame = pd.DataFrame(
        {"id": np.tile(range(N), 3), column: np.repeat(values, N), "label": np.tile(NAMES[Y], 3)}
    ).assign(pred=NAMES[SAID].ravel(), **more)
    return save("a.csv", **frame.sample(frac=1, random_state=0)[rows])


def seed_folder():
    for seed, said in enumerate(SAID):
        rows = np.random.default_rng(seed).permutation(N)
        save(f"a/seed{seed}.csv", id=rows, seed=seed, label=NAMES[Y[rows]], pred=NAMES[said[rows]])
    return "a"


def glue_folder(order=slice(None)):
    for seed, said in enumerate(SAID):
        save(f"a/{seed}/predict_results_x.txt", index=range(N), prediction=NAMES[said[order]])
        Path(f"a/{seed}/config.json").write_text("{}")
    return "a"


def class_columns(pattern, scores=LOGITS, names=NAMES):
    columns = {pattern.format(s, c): scores[s, :, k] for s in range(3) for k, c in enumerate(names)}
    return save("a.csv", label=NAMES[Y], **columns)


THREE_SEEDS = {
    "long": long_table,
    "long, by run": lambda: long_table("run", ["run-1", "run-2", "run-3"]),
    "long, as typed": lambda: long_table(values=["13", "7.0", "42"], question="Is it so?"),
    "folder": seed_folder,
    "pattern": lambda: seed_folder() + "/seed*.csv",
    "run_glue": glue_folder,
    "probabilities": lambda: class_columns("seed{}_prob_{}", softmax(LOGITS, -1)),
    "logits": lambda: class_columns("{1} (seed {0})"),
    "numbered logits": lambda: class_columns("seed_{}_logit_{}", names="012"),
    "lists": lambda: save(
        "a.csv", label=NAMES[Y], **{f"logits_seed{s}": LOGITS[s].tolist() for s in range(3)}
    ),
}


@pytest.mark.parametrize("layout", THREE_SEEDS)
def test_each_layout_gives_the_answer_of_its_arrays(run, layout):
    assert agrees(run(THREE_SEEDS[layout](), "b.csv"), compare(Y, SAID, RIVAL))


def test_the_truth_may_be_a_file_of_its_own(run):
    save("test.tsv", idx=np.arange(N) + 500, sentence="so it goes", label=NAMES[Y])
    submitted = save("submitted.csv", label=NAMES[RIVAL])
    assert agrees(run(glue_folder(), submitted, "--truth", "test.tsv"), compare(Y, SAID, RIVAL))
    save("submitted_truth.csv", label=NAMES[Y])
    assert run("submitted*.csv", "b.csv", "--truth", "submitted_truth.csv")["difference"] == 0


def test_numbered_labels_are_paired_with_names_only_by_the_user(run):
    words = glue_folder(), save("b.csv", pred=RIVAL), "--truth", save("dev.tsv", label=Y)
    with pytest.raises(InputError, match="--classes"):
        run(*words)
    assert agrees(run(*words, "--classes", ",".join(NAMES)), compare(Y, SAID, RIVAL))


def test_numbered_scores_in_another_order_need_their_classes(run):
    a = class_columns("seed{}_p{}", LOGITS[..., [2, 0, 1]], "012")
    with pytest.raises(InputError, match="--classes"):
        run(a, "b.csv")
    assert agrees(run(a, "b.csv", "--classes", "praise,billing,bug"), compare(Y, SAID, RIVAL))


def test_a_class_that_no_test_example_has_can_still_be_the_answer(run):
    scores = softmax(np.c_[LOGITS[0], np.full(N, 1.5)], -1)
    a = save("a.csv", label=NAMES[Y], **dict(zip([*NAMES, "spam"], scores.T, strict=True)))
    assert run(a, "b.csv")["a"]["accuracy"] == pytest.approx(np.mean(scores.argmax(1) == Y))


def test_auc_takes_the_scores_of_many_classes(run):
    scores = softmax(LOGITS, -1)
    a, b = (
        save(
            name, label=NAMES[Y], pred=NAMES[SAID[k]], **dict(zip(NAMES, scores[k].T, strict=True))
        )
        for k, name in enumerate(["a.csv", "b.csv"])
    )
    assert agrees(run(a, b, "--metric", "auc"), compare(Y, scores[:1], scores[1:2], metric="auc"))


TWO_CLASSES = {
    "two probabilities": ({"prob_0": 1 - P[0], "prob_1": P[0]}, P[:1]),
    "two seeds": ({"prob_0": P[0], "prob_1": P[1]}, P[:2]),
    "two logits": ({"logit_0": -logit(P[0]) / 2, "logit_1": logit(P[0]) / 2}, P[:1]),
    "two seeds' logits": ({"logit_0": logit(P[0]), "logit_1": logit(P[1])}, P[:2]),
    "log-probabilities": ({"false": np.log(1 - P[0]), "true": np.log(P[0])}, P[:1]),
}


@pytest.mark.parametrize("kind", TWO_CLASSES)
def test_two_numbered_columns_are_classes_or_seeds_as_the_data_show(run, kind):
    columns, scores = TWO_CLASSES[kind]
    a, b = save("a.csv", label=BIT, **columns), save("b.csv", label=BIT, p=WEAK)
    assert agrees(run(a, b), compare(BIT, scores > 0.5, WEAK > 0.5))
    assert agrees(run(a, b, "--metric", "auc"), compare(BIT, scores, WEAK, metric="auc"))


def test_scores_on_an_unknown_scale_are_cut_only_as_logits(run):
    a, b = save("a.csv", label=BIT, z=logit(P[0])), save("b.csv", label=BIT, z=logit(WEAK))
    with pytest.raises(InputError, match="--logits"):
        run(a, b)
    assert agrees(run(a, b, "--logits"), compare(BIT, P[0] > 0.5, WEAK > 0.5))
    backwards = save("a.csv", label=BIT, z=5 - P[0])
    with pytest.raises(InputError, match="--positive"):
        run(backwards, b, "--metric", "auc")


@pytest.mark.parametrize("scores", [P[0], 1 - P[0]])
def test_f1_of_one_class_takes_the_probability_of_either(run, scores):
    a, b = save("a.csv", label=BIT, p=scores), save("b.csv", label=BIT, pred=1 * (WEAK > 0.5))
    expected = compare(BIT, 1 * (P[0] > 0.5), 1 * (WEAK > 0.5), metric="f1", positive=0)
    assert agrees(run(a, b, "--metric", "f1", "--positive", "0"), expected)


def test_a_score_for_each_answer_needs_no_labels(run):
    a = save("a.csv", id=range(N), reply="Paris", rouge_1=P[0], rouge_2=P[1])
    b = save("b.csv", id=range(N)[::-1], rouge_1=WEAK[::-1])
    report = run(a, b, "--metric", "mean", "--predictions", "rouge_1")
    assert agrees(report, compare(None, P[0], WEAK, metric="mean"))
    with pytest.raises(InputError, match="--predictions"):
        run(a, b, "--metric", "mean")


def with_another_method():
    save(f"{seed_folder()}/baseline.csv", label=NAMES[Y], pred=NAMES[RIVAL])
    return "a", "b.csv"


REFUSED = {
    "is not in": lambda: (long_table(rows=slice(1, None)), "b.csv"),
    "several methods": lambda: (long_table("run", ["cnn", "rnn", "svm"]), "b.csv"),
    "with a pattern": with_another_method,
    "no prediction files": lambda: ("nothing*.csv", "b.csv"),
    "another order": lambda: (glue_folder(slice(None, None, -1)), "b.csv"),
    "--truth": lambda: (glue_folder(), "a/0/predict_results_x.txt"),
    "AUC needs scores": lambda: ("b.csv", "b.csv", "--metric", "auc"),
    "named as a cost": lambda: (save("a.csv", wer=P[0]), "a.csv", "--metric", "mean"),
    "not independent": lambda: (
        save("a.csv", task_id=[f"t{n // 3}" for n in range(N)], correct=BIT),
        "a.csv",
        "--marks",
    ),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_guess_that_could_change_the_verdict_is_refused(run, message):
    with pytest.raises(InputError, match=message):
        run(*REFUSED[message]())


TAGS = np.tile(["B-PER", "I-PER", "O", "O", "B-LOC", "O"], 15)
TAGGED = [np.where(rng.random(N) < skill, TAGS, "O") for skill in (0.9, 0.6)]
SENTENCES = np.arange(N) // 6


def conlleval(name, *columns, mark=" ", end="\n"):
    words = np.resize(["Ada", "Byron", "went", "to", "Rome", "."], N)
    lines = [mark.join(row) + "\n" for row in zip(words, *columns, strict=True)]
    Path(name).write_text(end.join("".join(lines[k : k + 6]) for k in range(0, N, 6)))
    return name


def sentence_lists(name, said):
    pd.DataFrame({"labels": [*TAGS.reshape(-1, 6)], "pred": [*said.reshape(-1, 6)]}).to_json(
        name, orient="records", lines=True
    )
    return name


@pytest.mark.parametrize(
    "write",
    [
        lambda name, said: conlleval(name, TAGS, said),
        lambda name, said: conlleval(name, ["NN"] * N, TAGS, said, mark="\t"),
        lambda name, said: conlleval(name, TAGS, said, end="-X- O O\n"),
        sentence_lists,
    ],
)
def test_tags_are_compared_by_sentence(run, write):
    a, b = write("a.txt", TAGGED[0]), write("b.txt", TAGGED[1])
    assert agrees(run(a, b), compare(TAGS, *TAGGED, SENTENCES))
    spans = compare(TAGS, *TAGGED, SENTENCES, metric="span-f1")
    assert agrees(run(a, b, "--metric", "span-f1"), spans)


def test_a_second_column_of_tags_is_not_taken_for_the_truth(run):
    a, b = conlleval("a.txt", TAGS, *TAGGED), conlleval("b.txt", TAGS, TAGGED[1])
    with pytest.raises(InputError, match="--label"):
        run(a, b)
    assert agrees(run(a, b, "--label", "2"), compare(TAGS, TAGGED, TAGGED[1], SENTENCES))


RIGHT, OTHER = 1 * (SAID == Y), 1 * (RIVAL == Y)


def marks_of(a, b=OTHER):
    return compare(np.ones(N, int), a, b, marks=True)


def harness(name, filters, docs=range(N), **more):
    records = [
        {"doc_id": k, "doc": {"question": f"Is {n} odd?", "page": n // 6}, "target": str(n % 2)}
        | {"arguments": {"gen_args_0": {"arg_0": name}}, "filtered_resps": [["-0.4", "False"]]}
        | {"filter": way, "metrics": ["acc", *more], "acc": float(marks[n]), **more}
        for way, marks in filters.items()
        for k, n in enumerate(docs)
    ]
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return name


def test_the_harness_marks_each_document(run):
    b = harness("b.jsonl", {"none": OTHER}, f1=[1, 0])
    assert agrees(run(harness("a.jsonl", {"none": RIGHT[0]}), b), marks_of(RIGHT[0]))
    with pytest.raises(InputError, match="'acc' and 'acc_norm'"):
        run(harness("a.jsonl", {"none": RIGHT[0]}, acc_norm=1.0), b)
    assert agrees(run("a.jsonl", b, "--predictions", "acc,none"), marks_of(RIGHT[0]))
    with pytest.raises(InputError, match="different examples"):
        run(harness("a.jsonl", {"none": RIGHT[0]}, range(N)[::-1]), b)
    with pytest.raises(InputError, match="macro-f1 cannot"):
        run(b, b, "--metric", "macro-f1")


def test_a_filter_is_no_more_evidence_and_subjects_are_joined(run):
    for name, marks in {"a": RIGHT[0], "b": OTHER}.items():
        for task, docs in {"law": range(40), "art": range(40, N)}.items():
            path = f"{name}/samples_{task}_2025-01-02T03-04-05.jsonl"
            harness(path, {"loose": RIGHT[1], "strict": marks}, docs)
    with pytest.raises(InputError, match="'acc,loose' and 'acc,strict'"):
        run("a", "b")
    assert agrees(run("a", "b", "--predictions", "acc,strict"), marks_of(RIGHT[0]))


def inspect_log(epochs, values="IC", **header):
    samples = [
        {
            "id": n,
            "epoch": epoch,
            "target": "yes",
            "metadata": {"page": n // 6},
            "scores": {"match": {"value": values[mark]}},
        }
        | {"input": [{"id": str(rng.random()), "role": "user", "content": f"Is {n} odd?"}]}
        for epoch, marks in enumerate(np.atleast_2d(epochs), 1)
        for n, mark in enumerate(marks)
    ]
    return {"version": 2, "status": "success", "eval": {"task": "odd"}, "samples": samples} | header


def as_json(name, log):
    Path(name).write_text(json.dumps(log))
    return name


def as_eval(name, log, zstandard=False):
    members = {f"samples/{s['id']}_epoch_{s['epoch']}.json": s for s in log.pop("samples")}
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED * (not zstandard)) as archive:
        for member, value in (members | {"header.json": log}).items():
            data = json.dumps(value).encode()
            archive.writestr(member, pyarrow.compress(data, "zstd", True) if zstandard else data)
            if zstandard:  # the directory, which is written last, then describes the packed bytes
                info = archive.getinfo(member)
                info.compress_type, info.file_size, info.CRC = 93, len(data), zlib.crc32(data)
    return name


@pytest.mark.parametrize("write", [as_json, as_eval, lambda *given: as_eval(*given, True)])
def test_inspects_epochs_are_runs_and_not_more_questions(run, write):
    a, b = write("a.eval", inspect_log(RIGHT)), as_json("b.json", inspect_log(OTHER))
    report, gaps = run(a, b), RIGHT.mean(axis=0) - OTHER
    assert (report["a"]["runs"], report["a"]["examples"]) == (3, N)
    assert report["difference"] == pytest.approx(gaps.mean())
    assert report["standard_error"] == pytest.approx(gaps.std(ddof=1) / N**0.5, rel=0.05)
    assert report["degrees_of_freedom"] > N / 2  # of the questions, not of three epochs
    repeated = run(write("a.eval", inspect_log([RIGHT[0]] * 5)), b)
    assert repeated["interval"] == pytest.approx(marks_of(RIGHT[0]).interval)


def test_several_logs_of_one_task_are_seeds(run):
    for seed, marks in enumerate(RIGHT):
        harness(f"a{seed}.jsonl", {"none": marks})
    assert agrees(run("a?.jsonl", harness("b.jsonl", {"none": OTHER})), marks_of(RIGHT))


def test_inspects_partial_credit_and_reducers_count_as_it_counts_them(run):
    b = as_json("b.json", inspect_log(OTHER))
    partial = run(as_json("a.json", inspect_log(RIGHT[0], "PC")), b)
    assert agrees(partial, compare(None, (1 + RIGHT[0]) / 2, OTHER, metric="mean"))
    best = [{"sample_id": n, "value": int(mark)} for n, mark in enumerate(RIGHT.max(0))]
    log = inspect_log(RIGHT, reductions=[{"scorer": "match", "reducer": "max", "samples": best}])
    log["eval"]["config"] = {"epochs_reducer": ["max"]}
    assert agrees(run(as_json("a.json", log), b), marks_of(RIGHT.max(0)))


def test_related_questions_may_be_grouped(run):
    expected = compare(np.ones(N, int), RIGHT[0], OTHER, SENTENCES, marks=True)
    a, b = harness("a.jsonl", {"none": RIGHT[0]}), harness("b.jsonl", {"none": OTHER})
    assert agrees(run(a, b, "--group", "doc.page"), expected)
    a, b = as_eval("a.eval", inspect_log(RIGHT[0])), as_json("b.json", inspect_log(OTHER))
    assert agrees(run(a, b, "--group", "page"), expected)


def test_a_log_that_is_not_whole_is_refused(run):
    b, failed = as_json("b.json", inspect_log(OTHER)), inspect_log(RIGHT[0])
    failed["samples"][4]["scores"] = None
    with pytest.raises(InputError, match=r"sample 4.*flatter"):
        run(as_json("a.json", failed), b)
    with pytest.raises(InputError, match="'error'"):
        run(as_eval("a.eval", inspect_log(RIGHT[0], status="error")), b)
    Path("a.eval").write_bytes(Path("a.eval").read_bytes()[:-50])
    with pytest.raises(InputError, match="Copy it again"):
        run("a.eval", b)


def test_epochs_that_differ_in_their_means_are_still_not_seeds(run):
    epochs = np.array([np.arange(N) < share * N for share in (0.3, 0.6, 0.9)], int)
    report = run(as_json("a.json", inspect_log(epochs)), as_json("b.json", inspect_log(OTHER)))
    gaps = epochs.mean(axis=0) - OTHER
    assert report["standard_error"] == pytest.approx(gaps.std(ddof=1) / N**0.5, rel=0.05)
    assert report["degrees_of_freedom"] > N / 2
