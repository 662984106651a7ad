"""What each heuristic of inference is worth: the change in the findings when it is switched off.

The first row has the counts with every rule on. Each further row has the differences from it with
one rule off, so a rule earns its place by a fall in `faults` or `real`, or by a rise in `false`.

`faults` are those of the known and tuning tables that are found. `real` and `false` are the
model-labelled findings that are still reported. These three count minor findings too. `default` is
the number of default findings, labelled or not. The held-out table is never read.
"""
import argparse
import dataclasses
import re
from collections import Counter

from bench import corpus, faults, precision
from bench.checkers import Tenure, add_tenure_options, chosen_tenure
from bench.fault_tables import TUNING_SIDE, table
from bench.measure import ROOT, Row, progress

RULES = re.findall(r'X\(\w+, "([^"]+)"\)', (ROOT / "src/ownership/rules.h").read_text())
COLUMNS = ["faults", "real", "false", "default"]


def count(name: str, tenure: Tenure) -> Counter[str]:
    project = corpus.prepare(name)
    findings = faults.project_findings(project, tenure)
    by_key = {precision.key_of(project, finding): finding for finding in findings}
    counts = Counter(verdict.truth for key, verdict in precision.read_verdicts().items()
                     if key[0] == name and precision.is_kept(key, by_key))
    counts["faults"] = sum(faults.is_found(fault, tenure) for title in ("known", "tuning")
                           for fault in table(title) if fault.project == name)
    counts["default"] = sum(finding.tier == "default" for finding in findings)
    return counts


def rule_names(text: str) -> list[str]:
    for name in text.split(","):
        if name not in RULES:
            raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(RULES)}")
    return text.split(",")


def run(arguments: list[str]) -> list[Row]:
    parser = argparse.ArgumentParser(prog="./x bench rules", description=__doc__)
    parser.add_argument("--projects", type=corpus.project_names, default=sorted(TUNING_SIDE),
                        metavar="A,B", help="projects or groups (default: the tuning side)")
    parser.add_argument("--only", type=rule_names, default=RULES, metavar="A,B",
                        help="the rules to switch off (default: each)")
    add_tenure_options(parser)
    options = parser.parse_args(arguments)
    tenure = chosen_tenure(options)
    totals: dict[str, Counter[str]] = {rule: Counter() for rule in ["", *options.only]}
    # One project at a time, so that its parsed files stay in the cache.
    for name in dict.fromkeys(options.projects):
        progress(f"rules: {name}")
        for rule, total in totals.items():
            total.update(count(name, dataclasses.replace(tenure, rules_off=rule)))
    all_on = totals[""]
    return [{"case": f"without {rule}" if rule else "every rule on", "peer": None, "speedup": None,
             **{column: total[column] - (all_on[column] if rule else 0) for column in COLUMNS}}
            for rule, total in totals.items()]
