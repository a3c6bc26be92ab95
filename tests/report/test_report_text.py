"""Users' text stays text, by the judgement of real Markdown readers."""

import json
import shutil
import string
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from protocol_study.report.render.text import csv_cell, styled
from protocol_study.toolkit.display import markdown_text, one_line
from protocol_study.toolkit.errors import InputError

AWKWARD = [
    *("<script>x</script>", "{{< env HOME >}}", "[a](b)", "![a](b)", "@key", "$x$", "a | b"),
    *("# a", "- a", "+ a", "1. a", "iv) a", "(@) a", "::: a", ": a", "> a", "---", "===", "% a"),
    *("`a`", "*a*", "_a_", "a_b", "^a^", "~a~", "&amp;", "\\n", "a--b", "a...", "{#id}"),
    *("http://example.invalid", ":smile:", "a\n\nb", "    a", "\x1b[31m"),
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(AWKWARD) | st.text(string.punctuation + "a1 \n", min_size=1, max_size=12))
def test_commonmark_reads_escaped_text_as_that_text(text):
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    blocks = reader.parse(markdown_text(text))
    assert [block.type for block in blocks] in ([], ["paragraph_open", "inline", "paragraph_close"])
    parts = blocks[1].children if blocks else []
    assert {part.type for part in parts} <= {"text"}
    assert "".join(part.content for part in parts) == one_line(text)


def test_pandoc_reads_escaped_text_as_that_text():
    pandoc = shutil.which("pandoc", path=Path(__file__).parents[2] / ".tools/quarto/bin")
    if not pandoc:
        pytest.skip("needs the Pandoc that comes with Quarto: run `make site`")
    source = "\n\n".join(map(markdown_text, AWKWARD))
    assert "<" not in source
    done = subprocess.run([pandoc, "-t", "json"], input=source.encode(), capture_output=True)
    for block, text in zip(json.loads(done.stdout)["blocks"], AWKWARD, strict=True):
        assert block["t"] == "Para" and {part["t"] for part in block["c"]} <= {"Str", "Space"}
        assert "".join(part.get("c", " ") for part in block["c"]) == one_line(text)


@pytest.mark.parametrize("text", ["=1", "+1", "-1+1", "@a", " =1", "\t=1", "\r=1"])
def test_a_formula_is_not_left_for_a_spreadsheet(text):
    assert csv_cell(text).startswith("'")


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (0.87966, "pct2", "87.97%"),
        (-0.0024, "pts2", "−0.24"),
        (-0.0024, "abs1", "0.2"),
        (23705861, "num0", "23,705,861"),
        (0.001, "p3", "0.001"),
        (0.0, "p3", "< 0.001"),
        (None, "pct2", "–"),
    ],
)
def test_styles(value, style, text):
    assert styled(value, style) == text


@pytest.mark.parametrize(("value", "style"), [(1, "pct"), (1, "percent1"), ("better", "pct1")])
def test_a_style_that_does_not_fit_is_refused(value, style):
    with pytest.raises(InputError, match="cannot be shown"):
        styled(value, style)
