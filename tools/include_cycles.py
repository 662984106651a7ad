"""Fails when folders include each other, directly or round a longer cycle.

    python3 tools/include_cycles.py ROOT...

A subfolder counts as a folder of its own. An include is looked for beside its file, and then in
each root.
"""
import graphlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<](.+?)[">]', re.M)


def includes(roots: list[Path]) -> Iterator[tuple[Path, Path]]:
    for file in sorted(file for root in roots for file in root.rglob("*.[ch]")):
        for name in INCLUDE.findall(file.read_text()):
            places = (Path(os.path.normpath(folder / name)) for folder in [file.parent, *roots])
            if header := next(filter(Path.is_file, places), None):
                yield file, header


def main() -> int:
    examples = {(file.parent, header.parent): f"{file} includes {header}"
                for file, header in includes([Path(root) for root in sys.argv[1:]])
                if file.parent != header.parent}
    order: graphlib.TopologicalSorter[Path] = graphlib.TopologicalSorter()
    for user, used in examples:
        order.add(used, user)
    try:
        order.prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1]
        print("folders include each other:", *map(examples.get, zip(cycle, cycle[1:])),
              sep="\n    ", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
