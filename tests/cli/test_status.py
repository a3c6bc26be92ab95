"""How `status` prints a study."""

import pytest
from own_data import save, tickets
from user_project import cli, put  # noqa: F401


@pytest.mark.parametrize(("conditions", "times"), [(2, 1), (40, 2)])
def test_a_long_table_does_not_scroll_the_total_away(cli, conditions, times):  # noqa: F811
    save("data.csv", tickets((30, 30, 30)))
    rows = "".join(f"  c{c}: {{model: tfidf-logreg, C: {c + 1}}}\n" for c in range(conditions))
    put("mine.yaml", f"seeds: [1]\ndefaults: {{corpus: data.csv}}\nconditions:\n{rows}")
    status, printed = cli("status", "mine.yaml")
    total = f"mine: 0 of {conditions} trials done."
    assert status == 0 and printed.count(total) == times
    assert printed.rstrip().endswith(total) == (times == 2)
