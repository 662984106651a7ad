"""Findings as the tests' inputs mark them: `//~ KIND` on the line."""
import re
from pathlib import Path

INPUTS = Path(__file__).parent / "inputs"


def marked_in(file):
    return [(number, kind) for number, line in enumerate(file.read_text().splitlines(), 1)
            for kind in re.findall(r"//~ (\S+)", line)]


def placed(findings):
    return sorted((finding["line"], finding["kind"]) for finding in findings)
