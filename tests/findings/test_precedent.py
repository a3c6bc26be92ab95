"""What `lead` quotes of the multiverse is what the store holds."""

import json
from pathlib import Path

import numpy as np
import pytest

from protocol_study.findings.precedent import SUMMARY_FILE, multiverse_summary
from protocol_study.findings.site import Site
from protocol_study.findings.studies import Studies
from protocol_study.report.multiverse.curves import complete, floor, repeated
from protocol_study.report.multiverse.grids import corpora_of
from protocol_study.toolkit.stats.leads.precedent import find_precedent

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def studies():
    return Studies(ROOT / "outputs")


def test_only_complete_corpora_are_quoted_and_as_their_curves_have_it(studies):
    analysis = studies.get("multiverse")
    summary, whole = json.loads(multiverse_summary(analysis)), complete(analysis)
    assert whole and list(summary["complete"]) == [each.corpus for each in whole]
    for number, each in enumerate(whole):
        curves = repeated(each, metric="accuracy"), floor(each, metric="accuracy")
        for size in np.quantile(curves[0].leads, [0.1, 0.3, 0.5, 0.9]) + 1e-5:
            seen = find_precedent(size, summary).corpora[number]
            expected = [curve.at(size) for curve in curves]
            assert [seen.reversed, seen.floor] == pytest.approx(expected, abs=0.001)
    said = find_precedent(0.01, summary).sentence
    assert f"({', '.join(each.corpus for each in corpora_of(analysis))})" in said
    assert all(seen.reversed is None for seen in find_precedent(0.99, summary).corpora)


def test_a_stale_summary_is_drift_until_it_is_published(studies, tmp_path):
    (path := tmp_path / SUMMARY_FILE).parent.mkdir(parents=True)
    path.write_text("{}")
    site, before, after = Site(tmp_path, ROOT / "outputs"), {}, {}
    site._summarise(studies, before, write=False)
    assert list(before) == [path] and path.read_text() == "{}"
    site._summarise(studies, {}, write=True)
    site._summarise(studies, after, write=False)
    assert not after and json.loads(path.read_text())["complete"]
