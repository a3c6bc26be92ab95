"""Install the package in each way that a user can, and run its jobs from each installation.

wheel   the whole distribution, built from the working tree, with the locked dependencies
git     the same from the last commit
slim    the slim wheel as pip installs it, and the recipes of docs/ci.qmd from the last commit
lowest  the whole wheel with the lowest version of each dependency that it declares

Each gets a clean environment outside the checkout, in a path with spaces and accents.
"""

import argparse
import csv
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from functools import partial
from pathlib import Path

import yaml

from file_jobs import Run, check_file_jobs, check_slim_refusals, expect, require, write_files

ROOT = Path(__file__).resolve().parents[1]
NOISE = ("oneDNN", "absl::", "cuda", "Warning", "Traceback")
SLIM, SLIM_MEGABYTES = "protocol-study-slim", 400


def call(*command: str | Path, cwd: Path = ROOT, env: dict[str, str] | None = None) -> str:
    """What a command prints, if it succeeds."""
    done = subprocess.run(
        command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    require(done.returncode == 0, f"{' '.join(map(str, command))}\n{done.stdout}")
    return done.stdout


def contents(wheel: Path) -> dict[str, int]:
    """The checksum of each file of the package."""
    with zipfile.ZipFile(wheel) as archive:
        return {i.filename: i.CRC for i in archive.infolist() if ".dist-info/" not in i.filename}


def build_wheel(project: Path, folder: Path) -> Path:
    call("uv", "build", "--wheel", "--out-dir", folder, project)
    (wheel,) = folder.glob("*.whl")
    names = set(contents(wheel))
    bundled = ["nbs/trial.ipynb", *(f"params/{p.name}" for p in ROOT.glob("params/*.yaml"))]
    needed = {
        "protocol_study/py.typed",
        "protocol_study/__init__.pyi",
        *(f"protocol_study/bundled/{name}" for name in bundled),
    }
    require(needed <= names, f"the wheel lacks {sorted(needed - names)}")
    extra = [n for n in names if not n.startswith("protocol_study/") or "/outputs/" in n]
    require(not extra, f"the wheel should not hold {extra}")
    print(f"{wheel.name}: {len(names)} files, {wheel.stat().st_size / 1e3:.0f} kB", flush=True)
    return wheel


def install(source: str, folder: Path) -> Path:
    """A new environment with the package and no extra; returns its folder of programs."""
    call("uv", "venv", "--seed", "--python", sys.executable, folder)
    python, lock = folder / "bin/python", ROOT / "requirements.lock"
    call("uv", "pip", "install", "--python", python, "-r", "pyproject.toml", "-c", lock.name)
    call(python, "-m", "pip", "install", source, cwd=folder)
    return python.parent


def clean_variables(home: Path) -> dict[str, str]:
    """A new user's variables. Their only Jupyter kernel is broken, and must not be used."""
    spec = home / "jupyter/kernels/python3/kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": ["false"], "display_name": "", "language": "python"}))
    jupyter = str(home / "jupyter")
    return {"PATH": os.defpath, "HOME": str(home), "LANG": "C.UTF-8", "JUPYTER_PATH": jupyter}


def write_texts(path: Path) -> None:
    draw = random.Random(0)
    common = [f"mot{letter}{other}" for letter in "abcdefgh" for other in "abcdefgh"]
    telling = {"été": ["soleil", "plage", "chaleur"], "hiver": ["neige", "glace", "écharpe"]}
    rows = [
        (" ".join(draw.choices(common + 8 * telling[label], k=15)), label)
        for label in list(telling) * 150
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])


def check_job(program: Path, job: list[str], work: Path, variables: dict[str, str]) -> None:
    """Run one job, and check its report and that the terminal got no noise."""
    start, before = time.perf_counter(), set(work.glob("outputs/*/manifest.json"))
    printed = call(program, "run", *job, cwd=work, env=variables)
    require(not any(word in printed for word in NOISE), f"`run {job[0]}` was noisy:\n{printed}")
    (manifest,) = set(work.glob("outputs/*/manifest.json")) - before
    study = manifest.parent
    status = [str(program), "status", study.name, "--json"]
    state = json.loads(subprocess.run(status, cwd=work, env=variables, capture_output=True).stdout)
    require(state["done"] == state["total"] > 0, f"`run {job[0]}` left trials: {state}")
    require((study / "report.md").is_file(), f"`run {job[0]}` wrote no report")
    with (study / "tables/by_condition.csv").open(encoding="utf-8") as table:
        best = max(float(row["accuracy_mean"]) for row in csv.DictReader(table))
    require(best > 0.8, f"`run {job[0]}` learned nothing: its best accuracy is {best}")
    seconds = time.perf_counter() - start
    print(f"  run {job[0]}: {state['done']} trials in {seconds:.0f} s", flush=True)


def check_install(source: str, folder: Path) -> None:
    programs, work = install(source, folder / "environnement"), folder / "mes études"
    variables = clean_variables(folder / "home")
    work.mkdir()
    where = "import protocol_study; print(*protocol_study.__path__)"
    package = Path(call(programs / "python", "-c", where, cwd=work, env=variables).strip())
    require(package.is_relative_to(folder), f"the package was taken from {package}")

    def installed() -> set[Path]:
        return {path for path in package.rglob("*") if "__pycache__" not in path.parts}

    before = installed()
    write_texts(work / "avis d'été.csv")
    for job in (["avis d'été.csv", "--seeds", "13"], ["quick"]):
        check_job(programs / "protocol-study", job, work, variables)
    require(installed() == before, "a run wrote into the installed package")


def runner(program: Path, work: Path, variables: dict[str, str]) -> Run:
    work.mkdir(exist_ok=True)
    return lambda *words: subprocess.run(
        [program, *words], cwd=work, env=variables, capture_output=True, text=True
    )


def check_lowest(wheel: Path, folder: Path) -> None:
    programs, work = folder / "environnement/bin", folder / "mes études"
    call("uv", "venv", "--python", sys.executable, programs.parent)
    add = ["uv", "pip", "install", "--python", str(programs / "python")]
    call(*add, "--resolution", "lowest-direct", "--only-binary", ":all:", "-r", "pyproject.toml")
    call(*add, wheel, "pytest")
    variables = clean_variables(folder / "home")
    run = runner(programs / "protocol-study", work, variables)
    print("  " + ", ".join(expect(run, "--version").splitlines()), flush=True)
    for command in ("--help", "run --help", "compare --help", "audit splits --help"):
        expect(run, command)
    check_file_jobs(run, work)
    write_texts(work / "avis.csv")
    check_job(programs / "protocol-study", ["avis.csv", "--seeds", "13"], work, variables)
    expect(run, "predict avis avis.csv")
    shutil.copy(ROOT / "tests/data/test_download.py", work)
    call(programs / "pytest", "test_download.py", cwd=work, env=variables)


def recipes() -> dict[str, str]:
    """The files that docs/ci.qmd shows, by name, pointed at this repository's last commit."""
    page = (ROOT / "docs/ci.qmd").read_text(encoding="utf-8")
    commit = call("git", "rev-parse", "HEAD").strip()
    page = page.replace("REPOSITORY@COMMIT", f"{ROOT.as_uri()}@{commit}")
    return dict(re.findall(r'(?ms)^```\{\.\w+ filename="(.+?)"\}\n(.*?)^```', page))


def check_recipes(programs: Path, folder: Path) -> None:
    """Each recipe passes sound files, and fails for the faults that it is meant to catch."""
    work, files = folder / "their project", recipes()
    for name, text in files.items():
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        (work / name).write_text(text)
    (job,) = yaml.safe_load(files[".github/workflows/evidence.yml"])["jobs"].values()
    install, *steps = (step["run"] for step in job["steps"] if "run" in step)
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "PRE_COMMIT_HOME": str(folder / "pre-commit"),
        "GITHUB_STEP_SUMMARY": str(folder / "summary.md"),
    }
    run = runner(Path("bash"), work, variables)
    setup = f"pip uninstall -y {SLIM}; {install}; pip install pytest pre-commit; git init"
    call("bash", "-ec", setup, cwd=work, env=variables)
    commands = {
        "pytest": "pytest",
        "pre-commit": "git add data; pre-commit run",
        "the workflow": "\n".join(steps),
    }
    for fault in ("", "leak", "worse"):
        write_files(work, leak=fault == "leak", worse=fault == "worse")
        for name, command in commands.items():
            fails = bool(fault) and (name, fault) != ("pre-commit", "worse")
            done = run("-ec", command)
            said = f"{name}, on {fault or 'sound'} files:\n{done.stdout}{done.stderr}"
            require(done.returncode == fails and "Traceback" not in said, said)
    require("new.csv" in (folder / "summary.md").read_text(), "the workflow wrote no summary")
    print(f"  recipes: {', '.join(commands)}", flush=True)


def check_slim(wheel: Path, folder: Path) -> None:
    programs, work = folder / "environnement/bin", folder / "mes études"
    call(sys.executable, "-m", "venv", programs.parent)
    call(programs / "python", "-I", "-m", "pip", "install", wheel)
    run = runner(programs / "protocol-study", work, clean_variables(folder / "home"))
    check_file_jobs(run, work)
    check_slim_refusals(run, work)
    megabytes = sum(path.lstat().st_blocks for path in programs.parent.rglob("*")) * 512 / 1e6
    print(f"  the environment takes {megabytes:.0f} MB of disk", flush=True)
    require(megabytes < SLIM_MEGABYTES, f"the slim environment is over {SLIM_MEGABYTES} MB")
    check_recipes(programs, folder)


def main() -> None:
    kinds = ["wheel", "git", "slim", "lowest"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", choices=kinds, help="test one kind of installation")
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory(prefix="essai à part ") as scratch:
        folder = Path(scratch).resolve()
        whole, slim = build_wheel(ROOT, folder / "a"), build_wheel(ROOT / "slim", folder / "b")
        require(contents(whole) == contents(slim), "the two wheels hold different files")
        checks = {
            "wheel": partial(check_install, str(whole)),
            "git": partial(check_install, f"git+{ROOT.as_uri()}"),
            "slim": partial(check_slim, slim),
            "lowest": partial(check_lowest, whole),
        }
        for kind in [only] if only else kinds:
            print(f"Installing: {kind}", flush=True)
            checks[kind](folder / kind)
    print("Every job ran from every installation.")


if __name__ == "__main__":
    main()
