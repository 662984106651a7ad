"""The tables of faults that maintainers fixed after Debian 12's version, and what finds one.

known-faults.tsv shaped the rules. fixed-faults-*.tsv were chosen from the projects' histories
without a look at any checker's output, and also name the object. They are split by project, and
the split was fixed first: a project is on the tuning side if `TUNING_SIDE` has it, and else held
out.
"""
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from bench.checkers import KINDS, Finding, is_same_kind
from bench.corpus import Project, Unit, prepare
from bench.measure import ROOT, BenchError
from bench.outline import Function, functions_of, read_source
from bench.recipes import CORE, FAULTY, TUNING

# Those of known-faults.tsv, those that the rules were written on, and those with 20 verdicts.
TUNING_SIDE = {*CORE, *TUNING, *FAULTY, "libgit2", "libarchive", "openvpn", "cairo", "rrdtool",
               "mdadm", "btrfs-progs", "lcms", "cyrus-sasl", "squashfs-tools", "elfutils"}
TABLES = {"known": "known-faults.tsv", "tuning": "fixed-faults-tuning.tsv",
          "held-out": "fixed-faults-held-out.tsv"}


@dataclass(frozen=True)
class Fault:
    project: str
    file: str
    functions: tuple[str, ...]  # a finding counts in any of them
    kind: str
    objects: tuple[str, ...] = ()  # variables and fields; without any, every object counts
    fix: str = ""
    what: str = ""

    def has_object_of(self, finding: Finding) -> bool:
        return not self.objects or not names_in(finding).isdisjoint(self.objects)

    def is_found_by(self, finding: Finding) -> bool:
        return (finding.function in self.functions and is_same_kind(finding.kind, self.kind)
                and self.has_object_of(finding))

    def units(self, project: Project) -> list[Unit]:
        """Its file, and the others that define one of its functions."""
        units = project.units()
        own = [unit for unit in units if unit.file == project.source / self.file]
        missing = set(self.functions) - {each.name for unit in own for each in functions_of(unit)}
        return own + [unit for unit in units if unit not in own and missing
                      and missing & set(re.findall(r"\w+", read_source(unit.file)))
                      and any(each.name in missing for each in functions_of(unit))]

    def places(self, units: list[Unit]) -> list[Function]:
        return [each for unit in units for each in functions_of(unit)
                if each.name in self.functions]

    def is_in_source(self, project: Project) -> bool:
        """Whether all its functions are in code that the configuration compiles."""
        return {each.name for each in self.places(self.units(project))} == set(self.functions)


def names_in(finding: Finding) -> set[str]:
    """The names after the last `->` of each place that a finding quotes.

    `s->items[i].key` gives `items` and `key`: what is embedded in an object is part of it, but a
    finding about a field that `s` points to is no finding about `s`.
    """
    texts = [finding.message, *(message for _, message in finding.notes)]
    places = [finding.object, *(place for text in texts
                                for place in re.findall(r"[`']([^`']+)[`']", text))]
    return {name for place in places for name in
            re.findall(r"[A-Za-z_]\w*", re.sub(r"\[.*?\]", "", place).rpartition("->")[2])}


def read_table(path: Path) -> list[Fault]:
    faults = []
    header, *lines = path.read_text().splitlines()
    columns = header.split("\t")
    for number, line in enumerate(lines, 2):
        fields = line.split("\t")
        if len(fields) != len(columns) or fields[3] not in KINDS:
            raise BenchError(f"{path}:{number}: expected {len(columns)} fields, the fourth a kind")
        project, file, functions, kind, *_, fix, what = fields
        objects = fields[columns.index("object")] if "object" in columns else ""
        faults.append(Fault(project, file, tuple(functions.split()), kind, tuple(objects.split()),
                            fix, what))
    return faults


def table(name: str) -> list[Fault]:
    return read_table(ROOT / "bench" / TABLES[name])


def main() -> int:
    """`python3 -m bench.fault_tables TABLE...` finds the rows that the corpus no longer has."""
    status = 0
    for name in sys.argv[1:]:
        absent = [number for number, fault in enumerate(table(name), 2)
                  if not fault.is_in_source(prepare(fault.project))]
        print(f"{TABLES[name]}: lines that are not in the source: {absent}")
        status |= bool(absent)
    return status


if __name__ == "__main__":
    sys.exit(main())
