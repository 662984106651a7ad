"""`tenure explain FUNCTION` tells the contract that the checker works with."""
import pytest
from judges import INPUTS

CONTRACTS = [
    ("wrappers.c", "copy", ["returns an owned object", "borrows `text`"]),
    ("wrappers.c", "discard", ["releases `text` when `owned` is 1"]),
    ("wrappers.c", "fill", ["stores an owned object in `*out` when it returns 0"]),
    ("wrappers.c", "take_unless_empty",
     ["releases `text` when it returns 0", "borrows `text` when it returns -1"]),
    ("wrappers.c", "fail", ["never returns"]),
    ("counts.c", "hold", ["takes a reference to `s`"]),
    ("counts.c", "let_go", ["releases `s` when `s->holders` is 1"]),
]


@pytest.mark.parametrize("file, function, clauses", CONTRACTS, ids=[row[1] for row in CONTRACTS])
def test_contract(tenure, file, function, clauses):
    result = tenure("explain", function, INPUTS / "rules" / file)
    assert result.returncode == 0, result.stderr
    assert set(clauses) <= {line.strip() for line in result.stdout.splitlines()}, result.stdout
