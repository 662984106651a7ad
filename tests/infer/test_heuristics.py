"""Each heuristic of src/ownership/rules.h has an input whose findings change when it is off."""
import json
import re

import pytest
from judges import INPUTS, package_flags

from conftest import ROOT

RULES = re.findall(r'X\(\w+, "([^"]+)"\)', (ROOT / "src/ownership/rules.h").read_text())
# The tier of a finding with the rule on and with it off; None where there is no finding.
FINDS, DOUBTS = ("default", None), ("doubtful", "default")
SILENCES, LOWERS = (None, "default"), ("minor", "default")
# A rule's input is heuristics/RULE.c, unless a fourth column names another.
EXAMPLES = {
    "empty-by-count": (DOUBTS, "stock", "leak"),
    "loop-runs": (DOUBTS, "loop_is_trusted_to_run", "leak", "rules/correlations.c"),
    "standard-stream": (DOUBTS, "takes_the_lowest_number", "leak", "rules/failures.c"),
    "may-not-exist": (DOUBTS, "learns_of_failure_elsewhere", "leak", "rules/habits.c"),
    "same-test": (DOUBTS, "tests_the_mark_twice", "leak", "rules/correlations.c"),
    "timers": (FINDS, "pot_clear_away", "use-after-free", "cases/tea-timer"),
    "unseen-value": (DOUBTS, "sort_pile", "use-after-free", "quiet/few_values/main.c"),
    "back-pointer": (SILENCES, "pages_to_read", "leak", "quiet/back_pointer_owner/main.c"),
    "votes-lend": (FINDS, "lends_and_forgets", "leak", "rules/habits.c"),
    "votes-make": (FINDS, "third_does_not", "leak", "rules/habits.c"),
    "votes-output": (FINDS, "fourth", "leak"),
    "no-escape": (FINDS, "weigh_copy", "leak"),
    "caller-lends": (FINDS, "preview", "leak"),
    "caller-makes": (FINDS, "post", "leak"),
    "caller-output": (FINDS, "post", "leak"),
    "filled-record": (FINDS, "copy_out", "leak"),
    "placeholder-hook": (FINDS, "peek", "use-after-free"),
    "joined-objects": (FINDS, "pack", "leak"),
    "says-no-memory": (LOWERS, "book", "leak"),
    "null-argument": (DOUBTS, "arrive", "leak"),
    "success-makes": (("default", "doubtful"), "shop", "leak"),
    "dead-on-arrival": (FINDS, "write_home", "dangling"),
    "still-in-array": (FINDS, "shelf_stock", "double-free", "cases/85-vector-owns/a.c"),
    "variant": (DOUBTS, "one_member_is_in_use", "double-free", "rules/correlations.c"),
    "reserved-text": (DOUBTS, "room_was_kept_ahead", "use-after-free", "rules/links.c"),
    "setter": (FINDS, "pet_adopt", "leak"),
    "offered": (DOUBTS, "receive", "leak"),
    "removes-by-key": (FINDS, "call_register", "use-after-free", "cases/50-choir-roster"),
    "revival": (FINDS, "group_announce", "double-free", "cases/61-tour-group"),
    "static-text": (FINDS, "restock", "invalid-free", "cases/46-vending-notice"),
    "suspect-release": (FINDS, "check_menu", "double-free", "cases/52-pizza-order"),
    "set-once": (SILENCES, "shop_visit", "leak"),
    "cursor": (DOUBTS, "move_down", "leak"),
    "library-node": (SILENCES, "entry_spend", "double-free"),
    "stored-result": (SILENCES, "travel", "leak"),
    "builder-fails": (LOWERS, "enrol", "leak"),
    "size-overflow": (LOWERS, "weigh", "leak"),
    "command-ends": (LOWERS, "greet", "leak"),
    "computed-success": (SILENCES, "announce", "leak"),
    "validity-test": (DOUBTS, "print_page", "leak"),
    "frees-on-failure": (FINDS, "send_letter", "double-free"),
    "cleans-up-after": (FINDS, "oven_fill", "double-free"),
    "gutted-node": (FINDS, "rota_free", "leak"),
    "receiver-lends": (FINDS, "read_at_night", "leak"),
    "plain-release": (FINDS, "picture_free", "leak"),
    "destroy-callback": (FINDS, "label_destroy", "leak"),
    "library-makes": (FINDS, "can_sail", "leak"),
    "two-owners": (FINDS, "card_clone", "double-free"),
    "pools": (SILENCES, "third", "leak"),
    "lock-file": (DOUBTS, "claim", "leak"),
    "option-loop": (LOWERS, "read_options", "leak"),
    "owned-by-flag": (DOUBTS, "loom_strip", "leak"),
    "kernel-protocols": (DOUBTS, "wheel_free", "leak"),
    "list-head": (DOUBTS, "climb", "invalid-free"),
    "destructor-releases": (FINDS, "water", "use-after-free"),
    "keyed-setter": (FINDS, "recipe_read_line", "leak"),
    "positive-status": (DOUBTS, "punch", "use-after-free"),
    "output-lent": (FINDS, "collect", "leak"),
    "replaced-siblings": (FINDS, "order_read_option", "leak"),
}


@pytest.mark.parametrize("rule", sorted({*RULES, *EXAMPLES}))
def test_rule_changes_a_finding(tenure, rule):
    assert rule in RULES, "the rule is gone: delete its example"
    assert rule in EXAMPLES, "a heuristic needs an input that shows what it does"
    tiers, function, kind, *other = EXAMPLES[rule]
    path = INPUTS / (other[0] if other else f"heuristics/{rule}.c")
    sources = sorted(set(path.glob("*.c")) - {path / "driver.c"}) if path.is_dir() else [path]
    listing = path / "packages"
    flags = package_flags(listing.read_text().split() if listing.exists() else [], "--cflags")
    if rule.startswith("kernel"):
        flags.append("-D__KERNEL__")
    # The two runs share a cache, which must not answer one with the other's findings.
    for rules_off, tier in zip(["", rule], tiers):
        result = tenure("check", "--no-database", "--minor", "--doubtful", "--format", "json",
                        *sources, "--", *flags, env={"TENURE_RULES_OFF": rules_off})
        assert result.returncode in (0, 1), result.stderr
        found = {finding["tier"] for finding in json.loads(result.stdout)["findings"]
                 if (finding["function"], finding["kind"]) == (function, kind)}
        highest = next((each for each in ("default", "minor", "doubtful") if each in found), None)
        assert highest == tier, f"with {rules_off or 'no rule'} off"


def test_the_manual_has_a_row_for_each_rule():
    section = (ROOT / "docs/inference.md").read_text().split("\n## Heuristics\n")[1]
    rows = re.findall(r"^\| `([a-z-]+)` \|", section.split("\n## ")[0], re.MULTILINE)
    assert sorted(rows) == sorted(RULES)
