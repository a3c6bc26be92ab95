"""A notebook that the site does not render still says why it exists, and shows that it works."""

import json
import re
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[1]
PATTERNS = yaml.safe_load((ROOT / "_quarto.yml").read_bytes())["project"]["render"]
RENDERED = {path for pattern in PATTERNS for path in ROOT.glob(pattern)}
UNRENDERED = sorted(
    path.relative_to(ROOT).as_posix()
    for path in ROOT.glob("nbs/**/*.ipynb")
    if path not in RENDERED and ".ipynb_checkpoints" not in path.parts
)
NOT_AN_EXAMPLE = re.compile(r"^#\| *(export|eval: *false)", re.MULTILINE)
ASSERTION = re.compile(r"\b(assert |raise AssertionError|ExceptionExpected\(|(test|assert)_\w+\()")


@pytest.mark.parametrize("notebook", UNRENDERED)
def test_a_notebook_says_why_it_exists_and_has_an_example_that_asserts(notebook):
    cells = json.loads((ROOT / notebook).read_bytes())["cells"]
    assert re.match(r"# .+\n\n> \S", "".join(cells[0]["source"])), "Open with a title and '> why'."
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    examples = [source for source in code if not NOT_AN_EXAMPLE.search(source)]
    assert any(map(ASSERTION.search, examples)), "Add an example that asserts."


def test_each_possessive_group_ends_as_python_3_11_2_needs():
    sources = (path.read_text("utf-8") for path in ROOT.glob("protocol_study/**/*.py"))
    endings = {end for source in sources for end in re.findall(r"(.{5})\)[*+?]\+", source)}
    assert endings == {"|(?!)"}
